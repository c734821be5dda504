//! `ars report`

use std::path::PathBuf;

use ars_core::Scorecard;

use crate::console::Console;
use crate::failure::Failure;
use crate::print;
use crate::stored_audit::{self, AuditReport, Stored};

/// Print the stored scorecard of a site or a tool in any format
///
/// One scan or audit can so feed a comment, a dashboard and a badge. No request is sent.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars report card.json --format html > report.html
  ars report card.json --since main.json --format markdown
  ars report card.json --json")]
pub(crate) struct Args {
    /// A scorecard from `ars scan --json` or `ars audit --json`
    #[arg(value_name = "CARD.json")]
    card: PathBuf,

    /// Show the changes since this earlier scorecard, in text, Markdown and HTML
    #[arg(long, value_name = "OLD.json")]
    since: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let since = args.since.as_deref();
    match Stored::read(&args.card)? {
        Stored::Site(card) => {
            let old = since.map(Scorecard::read).transpose()?;
            let diff = old.map(|old| old.diff(&card)).transpose()?;
            print::scorecard(console, &card, diff.as_ref())
        }
        Stored::Tool(card) => {
            let old = since.map(stored_audit::read).transpose()?;
            let diff = old.map(|old| ars_audit::Diff::between(&old, &card));
            AuditReport::of_stored(&card, diff.as_ref()).print(console)
        }
    }
}
