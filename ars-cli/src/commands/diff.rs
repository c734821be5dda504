//! `ars diff`

use std::path::{Path, PathBuf};

use ars_core::Scorecard;
use ars_core::report::ToolReport;

use crate::console::{Console, Format};
use crate::failure::Failure;
use crate::print;
use crate::stored_audit::{self, AuditReport, Stored};

const FORMATS: [Format; 4] = [Format::Text, Format::Json, Format::Markdown, Format::Html];

/// Compare two stored scorecards of a site or of a tool
///
/// Lists the regressions and the improvements, and apart from them the checks that merely could
/// not be measured. A site's scorecards must have the same rubric, and both be of a URL or of a
/// folder. Markdown and HTML give the report on the new one, with the changes in it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars diff main.json branch.json
  ars diff main.json branch.json --json --exit-code")]
pub(crate) struct Args {
    /// The earlier scorecard
    #[arg(value_name = "OLD.json")]
    old: PathBuf,

    /// The later scorecard
    #[arg(value_name = "NEW.json")]
    new: PathBuf,

    /// Exit with 1 if there is a regression
    #[arg(long)]
    exit_code: bool,
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let regressions = match Stored::read(&args.old)? {
        Stored::Site(old) => compare_sites(&old, &args.new, console)?,
        Stored::Tool(old) => compare_tools(&old, &args.new, console)?,
    };
    if args.exit_code && !regressions.is_empty() {
        return Err(Failure::gate(format!("regressed: {}", regressions.join(", "))));
    }
    Ok(())
}

/// Prints the diff, and gives the ids that regressed.
fn compare_sites(old: &Scorecard, new: &Path, console: &Console) -> Result<Vec<String>, Failure> {
    let format = console.format_among(&FORMATS)?;
    let new = Scorecard::read(new)?;
    let diff = old.diff(&new)?;
    match format {
        Format::Text => console.print_styled(&print::diff_text(&diff))?,
        Format::Json => console.print_json(&diff)?,
        _ => print::scorecard(console, &new, Some(&diff))?,
    }
    Ok(diff.regressed().iter().map(ToString::to_string).collect())
}

fn compare_tools(
    old: &ars_audit::Scorecard,
    new: &Path,
    console: &Console,
) -> Result<Vec<String>, Failure> {
    let format = console.format_among(&FORMATS)?;
    let new = stored_audit::read(new)?;
    let diff = ars_audit::Diff::between(old, &new);
    match format {
        Format::Json => console.print_json(&diff)?,
        Format::Text => {
            console.print_styled(&ToolReport::new(&new).diff(&diff).color(true).changes_text())?
        }
        _ => AuditReport::of_stored(&new, Some(&diff)).print(console)?,
    }
    let mut ids: Vec<_> = diff.regressions.into_iter().map(|change| change.id).collect();
    ids.dedup();
    Ok(ids)
}
