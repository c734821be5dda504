//! `ars board`

use std::path::PathBuf;

use ars_core::Rubric;
use ars_core::board::{Board, BoardError};
use ars_core::report::plain;

use crate::console::{Console, Format};
use crate::failure::{Exit, Failure};

/// Build a static leaderboard from stored scorecards
///
/// Writes a ranking, a CSV, and pages and badges for the entries. With a registry.yaml it ranks
/// command-line tools, from scorecards named NAME-vVERSION.json. Without one it ranks sites, from
/// every .json scorecard and .jsonl batch file under FOLDER. A scorecard that cannot be read is
/// named and left off.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars board scans --out site
  ars board scans --out site --rubric extended --json
  ars board audits --registry registry.yaml --out site")]
pub(crate) struct Args {
    /// The folder of scorecards
    folder: PathBuf,

    /// The folder to write; an earlier board in it is replaced
    #[arg(long, value_name = "SITE")]
    out: PathBuf,

    /// The board's heading [default: by what it ranks]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The rubric whose scans of sites are ranked, as `ars scan --rubric` names it
    #[arg(long, env = "ARS_RUBRIC", default_value_t)]
    rubric: Rubric,

    /// How many sites, from the top of the ranking, get a page with every check
    #[arg(long, value_name = "N|all", value_parser = count, default_value_t = Board::DETAILS)]
    details: usize,

    /// The list of command-line tools [default: FOLDER/registry.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    registry: Option<PathBuf>,
}

fn count(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(usize::MAX);
    }
    text.parse().map_err(|_| "expected a number, or all")
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let format = console.format_among(&[Format::Text, Format::Json])?;
    let beside = || Some(args.folder.join("registry.yaml")).filter(|path| path.exists());
    let board = match args.registry.clone().or_else(beside) {
        Some(registry) => Board::of_tools(&args.folder, registry),
        None => Board::of_sites(&args.folder).rubric(args.rubric).details(args.details),
    };
    let board = args.title.iter().fold(board, Board::title);
    let summary = board.write(&args.out, |warning| console.warn(warning))?;
    if format == Format::Json {
        return console.print_json(&summary);
    }
    let mut text = format!("{summary}\n");
    if let Some(orphans) = &summary.orphans {
        let json = serde_json::to_string(orphans).expect("lists of names serialize");
        text += &format!("WARNINGS_JSON: {}\n", plain(&json));
    }
    console.print(&text)
}

impl From<BoardError> for Failure {
    fn from(error: BoardError) -> Self {
        match error {
            BoardError::NoScorecards(_) => Self::bad_file(error).with_help(
                "Store one with `ars scan URL --json`. To rank command-line tools, give --registry.",
            ),
            BoardError::WouldOverwrite(_) => Self::usage(error),
            BoardError::CannotWrite { .. } => Self::new(Exit::NoResult, "WRITE_FAILED", error),
            _ => Self::bad_file(error),
        }
    }
}
