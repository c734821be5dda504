//! The subcommands. Each module has the command's `Args`, with its help, and a `run`.

mod audit;
mod batch;
mod board;
mod completions;
mod diff;
mod explain;
mod fix;
mod read;
mod report;
mod scan;
mod schema;
mod worker;

use ars_gate::Waivers;

use crate::console::Console;
use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Scan(Box<scan::Args>),
    Fix(fix::Args),
    Read(Box<read::Args>),
    Batch(Box<batch::Args>),
    Worker(Box<worker::Args>),
    Audit(audit::Args),
    Report(report::Args),
    Diff(diff::Args),
    Explain(explain::Args),
    Board(board::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, console: &Console, waivers: &Waivers) -> Result<(), Failure> {
        match self {
            Self::Scan(args) => scan::run(&args, console, waivers),
            Self::Fix(args) => fix::run(&args, console),
            Self::Read(args) => read::run(&args, console),
            Self::Batch(args) => batch::run(&args, console),
            Self::Worker(args) => worker::run(&args, console),
            Self::Audit(args) => audit::run(&args, console, waivers),
            Self::Report(args) => report::run(&args, console),
            Self::Diff(args) => diff::run(&args, console),
            Self::Explain(args) => explain::run(&args, console),
            Self::Board(args) => board::run(&args, console),
            Self::Schema(args) => schema::run(&args, console),
            Self::Completions(args) => completions::run(&args, console),
        }
    }
}
