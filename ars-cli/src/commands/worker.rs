//! `ars worker`

use ars_core::batch::Worker;
use clap::Arg;

use crate::console::{Console, Format};
use crate::failure::Failure;
use crate::scanning::{self, Cores, Options, QueueFlags};

/// The flags of a scan that each batch sets for its own sites.
const SET_BY_THE_BATCH: [&str; 11] = [
    "archetype",
    "deadline",
    "inventory",
    "no_latency_check",
    "no_outside_services",
    "no_tool_call",
    "opt_in",
    "rubric",
    "timeout_scale",
    "use_case",
    "user_agent",
];

/// Scan sites for the batches that use a queue
///
/// Start a worker on each machine, before or during `ars batch --queue`. It runs until it is
/// stopped, and the sites that it had then go to other workers. The batch says how sites are
/// scored. The worker's own flags say how they are reached, and no batch can change those.
#[derive(clap::Args)]
#[command(mut_args = leave_to_the_batch, after_help = "\
Examples:
  ars worker --queue nats://10.0.0.2
  ars worker --queue tls://queue.example.com --queue-creds worker.creds --concurrency 256")]
pub(crate) struct Args {
    /// The most sites to scan at once; fewer are taken while the processor is busy [default: 64]
    #[arg(long, value_name = "N", env = "ARS_CONCURRENCY")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    concurrency: Option<u16>,

    #[command(flatten)]
    queue: QueueFlags,

    #[command(flatten)]
    options: Options,
}

fn leave_to_the_batch(flag: Arg) -> Arg {
    if !SET_BY_THE_BATCH.contains(&flag.get_id().as_str()) {
        return flag;
    }
    flag.hide(true).env(None).conflicts_with("queue")
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    console.format_among(&[Format::Text, Format::Json])?;
    let scanner = args.options.scanner_of_many()?;
    let cores = Cores::start(args.concurrency)?;
    scanning::block_on(async {
        let queue = args.queue.connect().await?;
        let queue = queue.ok_or_else(|| Failure::usage("a worker needs --queue nats://HOST"))?;
        console.hint(format_args!("Waiting for batches at {queue}."));
        let worker = Worker::new(&scanner, &queue).concurrency(args.concurrency.map(usize::from));
        let worker = worker.runtimes(cores.handles()).on_notice(|notice| console.warn(notice));
        Err(worker.run().await.into())
    })?
}
