//! `ars batch`

use std::fs::File;
use std::io;
use std::path::PathBuf;

use ars_core::batch::{Event, List, Run, RunError, Shard, Summary};
use clap::{Arg, ValueHint};

use crate::config;
use crate::console::{Console, Format};
use crate::failure::{Exit, Failure};
use crate::scanning::{self, Cores, Options, QueueFlags};
use crate::style::BOLD;

/// How sites are reached. With a queue these would have no effect, which must not go unnoticed.
const WORKERS_OWN: [&str; 6] =
    ["allow_private", "cacert", "header", "proxy", "replay", "service_url"];

/// Scan a list of sites, and write a line of JSON for each
///
/// The list has one URL or bare domain a line, or is a CSV with a column of them. A site that fails
/// gets a line with the error, and stops nothing. Sites that did not answer in full are tried once
/// more at the end. If the run is stopped or fails, the same command goes on from where it was.
#[derive(clap::Args)]
#[command(mut_args = leave_to_the_workers, after_help = "\
Examples:
  ars batch sites.txt --out scans.jsonl
  ars batch ranking.csv --out part-2.jsonl --shard 2/8 --no-outside-services --json
  ars batch ranking.csv --out scans.jsonl --queue nats://10.0.0.2")]
pub(crate) struct Args {
    /// A text or CSV file of sites, or - for stdin
    #[arg(value_name = "LIST", value_hint = ValueHint::FilePath)]
    list: PathBuf,

    /// The file to add to; a site with a complete scorecard there is not scanned again
    #[arg(long, value_name = "FILE.jsonl", value_hint = ValueHint::FilePath)]
    out: PathBuf,

    /// The CSV's column of sites, by heading or by number from 1 [default: the one that has sites]
    #[arg(long, value_name = "NAME|N")]
    column: Option<String>,

    /// Scan only part I of N, counted from 1; the parts' outputs can be concatenated
    #[arg(long, value_name = "I/N", env = "ARS_SHARD")]
    shard: Option<Shard>,

    /// The most sites to scan at once; fewer are taken while the processor is busy [default: 64, or
    /// 4096 over all workers of a queue]
    #[arg(long, value_name = "N", env = "ARS_CONCURRENCY")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    concurrency: Option<u16>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    queue: QueueFlags,

    #[command(flatten)]
    config: config::Choice,
}

fn leave_to_the_workers(flag: Arg) -> Arg {
    let is_theirs = WORKERS_OWN.contains(&flag.get_id().as_str());
    if is_theirs { flag.conflicts_with("queue") } else { flag }
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let format = console.format_among(&[Format::Text, Format::Json])?;
    let scanner = args.options.scanner_of_many()?;
    let list = args.list(console)?;
    let bar = console.progress("{wide_bar} {pos}/{len} sites, {msg} failed, {eta} left");
    let show = |event: Event<'_>| match event {
        Event::Progress { done, failed, sites } => {
            bar.set_position(done as u64);
            bar.set_message(failed.to_string());
            if bar.length().is_none() {
                bar.set_length(sites as u64);
                bar.reset_eta();
            }
        }
        Event::Notice(notice) => bar.suspend(|| console.warn(notice)),
        _ => {}
    };
    let run = Run::new(&scanner, &list).shard(args.shard).on_event(show);
    let run = run.concurrency(args.concurrency.map(usize::from));
    let ended = scanning::block_on(async {
        Ok::<_, Failure>(match args.queue.connect().await? {
            Some(queue) => run.write_through(&queue, &args.out).await,
            None => {
                let cores = Cores::start(args.concurrency)?;
                run.runtimes(cores.handles()).write(&args.out).await
            }
        })
    })??;
    drop(bar);

    let print = |summary: &Summary| {
        if format == Format::Json {
            return console.print_json(summary);
        }
        let text = summary.to_string();
        let (headline, counts) = text.split_once('\n').unwrap_or_default();
        console.print_styled(&format!("{BOLD}{headline}{BOLD:#}\n{counts}"))
    };
    if let Err(RunError::Failed { summary, .. }) = &ended {
        print(summary)?;
    }
    print(&ended?)?;
    if format == Format::Text {
        console.hint("`ars board FOLDER --out SITE` ranks the batch files in a folder.");
    }
    Ok(())
}

impl Args {
    fn list(&self, console: &Console) -> Result<List, Failure> {
        let (path, column) = (&self.list, self.column.as_deref());
        let warn = |line, problem: &str| {
            console.warn(format_args!("{}, line {line}: {problem}", path.display()));
        };
        let list = if path == "-" {
            List::read(io::stdin(), column, warn)
        } else {
            let file = File::open(path).map_err(|error| Failure::cannot_read(path, error))?;
            List::read(file, column, warn)
        };
        list.map_err(|error| Failure::cannot_read(path, error))
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        let go_on = "Once that is mended, the same command goes on from where this one stopped.";
        match error {
            RunError::NotAFile(_) => Self::usage(error),
            RunError::CannotResume { .. } => Self::bad_file(error).with_help(
                "The file is unchanged. Use the flags that wrote it, mend that line, or choose another --out.",
            ),
            RunError::CannotWrite { .. } => {
                Self::new(Exit::NoResult, "WRITE_FAILED", error).with_help(go_on)
            }
            _ => Self {
                follows_result: matches!(error, RunError::Failed { .. }),
                ..Self::new(Exit::NoResult, "RUN_FAILED", error).with_help(go_on)
            },
        }
    }
}
