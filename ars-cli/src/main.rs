//! The `ars` command.

mod commands;
mod config;
mod console;
mod failure;
mod gate;
mod input;
mod print;
mod save;
mod scanning;
mod stored_audit;
mod style;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};
use serde_json::json;

use commands::Command;
use config::Config;
use console::{Console, Format};
use failure::Failure;

const EXAMPLES: &str = "\
Examples:
  ars scan https://docs.example.com
  ars scan https://docs.example.com --json > card.json
  ars explain llms-txt-exists";

const EXIT_CODES: &str = "\
Exit codes:
  0  done
  1  a gate failed
  2  wrong usage, or a file that cannot be read
  3  the target could not be scanned or audited, the gate saw too little of it to decide, or the
     result could not be written";

/// Tells how ready a site or a command-line tool is for AI agents.
///
/// Sites get an Agent Readiness Score (ARS), and tools a score by the agent-native CLI standard
/// (ANC). Results go to stdout and messages to stderr. Nothing ever prompts for input.
#[derive(Parser)]
#[command(
    name = "ars",
    version,
    max_term_width = 100,
    after_help = EXAMPLES,
    after_long_help = format!("{EXAMPLES}\n\n{EXIT_CODES}"),
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
}

fn main() -> ExitCode {
    let mut console = Console::from_unparsed_arguments();
    let outcome = run(&mut console);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console.report(&failure);
            failure.exit_code()
        }
    }
}

/// Leaves in `console` the best that is known of how to report a failure.
fn run(console: &mut Console) -> Result<(), Failure> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let config = match Cli::command().try_get_matches_from(&arguments) {
        Ok(matches) => Config::load(Cli::command(), &matches)?,
        Err(stop) => return answer(&stop, console),
    };
    let end_of_flags = arguments.iter().position(|it| it == "--").unwrap_or(arguments.len());
    arguments.splice(end_of_flags..end_of_flags, config.arguments);
    match Cli::try_parse_from(arguments) {
        Ok(cli) => {
            *console = cli.console;
            cli.command.run(console, &config.waivers)
        }
        Err(stop) => answer(&stop, console),
    }
}

/// The parser stops for `--help` and `--version` as well as for a mistake.
fn answer(stop: &clap::Error, console: &Console) -> Result<(), Failure> {
    match stop.kind() {
        ErrorKind::DisplayVersion if console.format() == Format::Json => {
            console.print_json(&json!({"name": "ars", "version": env!("CARGO_PKG_VERSION")}))
        }
        ErrorKind::DisplayVersion | ErrorKind::DisplayHelp => {
            console.print_styled(&stop.render().ansi().to_string())
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(Failure::usage("a command is required").with_help(stop.render()))
        }
        ErrorKind::UnknownArgument if may_quote_a_header(stop) => Err(Failure::usage(
            "there is an argument too many; quote a header, as in 'Name: value'",
        )),
        _ => {
            let text = stop.render().to_string();
            let (problem, help) = text.split_once("\n\n").unwrap_or((&text, ""));
            let words: Vec<_> = problem.trim_start_matches("error:").split_whitespace().collect();
            Err(Failure::usage(words.join(" ")).with_help(help))
        }
    }
}

/// A header without quotes falls apart into arguments, and the parser would show its value.
fn may_quote_a_header(stop: &clap::Error) -> bool {
    let stray = stop.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let mut arguments = std::env::args_os().map(|it| it.to_string_lossy().into_owned());
    !stray.starts_with('-')
        && arguments.any(|it| it.starts_with("--header") || it.starts_with("-H"))
}
