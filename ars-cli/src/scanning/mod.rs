//! What `ars scan`, `ars batch` and `ars worker` share: their flags, and the runtime that they scan on.

mod headers;
mod options;
mod queue;
mod transport;

pub(crate) use headers::Headers;
pub(crate) use options::Options;
pub(crate) use queue::QueueFlags;
pub(crate) use transport::Transport;

use ars_core::ScanError;

use crate::failure::Failure;

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Runtime::new()
        .map_err(|error| ScanError::probes_failed(format!("it could not start: {error}")))?;
    let outcome = runtime.block_on(work);
    // A name lookup cannot be stopped, and must not keep the command from ending.
    runtime.shutdown_background();
    Ok(outcome)
}
