//! The threads that scans run on.

use std::io;
use std::thread::available_parallelism;

use ars_core::ScanError;
use tokio::runtime::{Builder, Handle, Runtime};

use crate::failure::Failure;

/// A thread with fewer scans than this would mostly wait for the network.
const SCANS_FOR_A_THREAD: u16 = 4;
const USUAL_MOST_THREADS: u16 = 16;

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = Runtime::new().map_err(cannot_start)?;
    let outcome = runtime.block_on(work);
    // A name lookup cannot be stopped, and must not keep the command from ending.
    runtime.shutdown_background();
    Ok(outcome)
}

/// A runtime of one thread for each core, for a command that makes many scans.
pub(crate) struct Cores(Vec<Runtime>);

impl Cores {
    pub(crate) fn start(concurrency: Option<u16>) -> Result<Self, Failure> {
        let most = concurrency.map_or(USUAL_MOST_THREADS, |it| it.div_ceil(SCANS_FOR_A_THREAD));
        let count = available_parallelism().map_or(1, usize::from).min(most.into());
        let start = |_| Builder::new_multi_thread().worker_threads(1).enable_all().build();
        (0..count).map(start).collect::<Result<_, _>>().map(Self).map_err(cannot_start)
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = Handle> {
        self.0.iter().map(|runtime| runtime.handle().clone())
    }
}

impl Drop for Cores {
    fn drop(&mut self) {
        self.0.drain(..).for_each(Runtime::shutdown_background);
    }
}

fn cannot_start(error: io::Error) -> Failure {
    ScanError::probes_failed(format!("it could not start: {error}")).into()
}
