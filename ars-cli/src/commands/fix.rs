//! `ars fix`

mod text;

use std::path::PathBuf;

use ars_core::{Rubric, Scanner};
use ars_fix::{Effect, Error, Fixer, Host, Plan};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use crate::console::{Console, Format};
use crate::failure::{Exit, Failure};
use crate::scanning;

/// Add Markdown pages, llms.txt and host settings to a built site
///
/// Derives a Markdown twin of every page, llms.txt, llms-full.txt and a sitemap from the site's own
/// HTML, and links to them from each page's head. It scans the folder with and without the changes,
/// and lists what is left for a person. Run it after the site's build.
///
/// Nothing changes without --write. No file that someone else wrote is replaced, and no request is
/// sent.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars fix ./dist --public-url https://docs.example.com
  ars fix ./dist --public-url https://docs.example.com --write --host nginx
  ars fix ./build --public-url https://example.com/docs/ --exclude drafts --json")]
pub(crate) struct Args {
    /// The folder of the built site, which has its index.html
    folder: PathBuf,

    /// The URL at which that folder is served
    #[arg(long, value_name = "URL", env = "ARS_PUBLIC_URL")]
    public_url: String,

    /// Make the changes
    #[arg(long)]
    write: bool,

    /// Also write what this host needs to serve Markdown on request, and real 404s
    #[arg(long, value_parser = hosts(), ignore_case = true)]
    host: Option<Host>,

    /// Where the host's settings go, which must be outside the site [default: the current folder]
    #[arg(long, value_name = "FOLDER", requires = "host")]
    config_dir: Option<PathBuf>,

    /// Write a robots.txt that allows every crawler, if the site has none
    #[arg(long, value_name = "POLICY", value_enum)]
    ai_crawlers: Option<Policy>,

    /// Leave out this file or subfolder of the site; can be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<String>,

    /// The rubric that measures the effect, as `ars scan --rubric` names it
    #[arg(long, env = "ARS_RUBRIC", default_value_t)]
    rubric: Rubric,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Policy {
    Allow,
}

fn hosts() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.iter().map(|it| it.name())).try_map(|it| it.parse::<Host>())
}

#[derive(Serialize)]
struct Outcome {
    written: bool,
    #[serde(flatten)]
    plan: Plan,
    effect: Effect,
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let format = console.format_among(&[Format::Text, Format::Json])?;
    let spinner = console.progress("{spinner} {msg}");
    spinner.set_message("Reading the pages");
    let plan = args.fixer()?.plan()?;
    spinner.set_message("Measuring the effect");
    let effect = scanning::block_on(plan.measure(Scanner::builder().rubric(args.rubric)))??;
    if args.write {
        spinner.set_message("Writing");
        plan.write()?;
    }
    drop(spinner);
    let outcome = Outcome { written: args.write, plan, effect };
    match format {
        Format::Json => console.print_json(&outcome),
        _ => console.print_styled(&text::render(&outcome, console.verbose)),
    }
}

impl Args {
    fn fixer(&self) -> Result<Fixer, Error> {
        let mut fixer = Fixer::new(&self.folder, &self.public_url)?;
        if let Some(host) = self.host {
            fixer = fixer.host(host, self.config_dir.clone().unwrap_or_else(|| ".".into()));
        }
        if let Some(Policy::Allow) = self.ai_crawlers {
            fixer = fixer.allow_ai_crawlers();
        }
        Ok(self.exclude.iter().fold(fixer, |fixer, path| fixer.exclude(path)))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Scan(error) => error.into(),
            Error::Read { .. } => Self::bad_file(error),
            Error::Write { .. } => Self::new(Exit::NoResult, "WRITE_FAILED", error),
            _ => Self::usage(error),
        }
    }
}
