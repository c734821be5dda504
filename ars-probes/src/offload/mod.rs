//! Keeps slow, synchronous work off the runtime's own threads.

pub(crate) mod clock;

use std::sync::LazyLock;

use tokio::sync::Semaphore;

/// Below this many bytes, parsing is quicker than handing over to another thread.
const INLINE_BYTES: usize = 32_000;

/// Runs `work` on a blocking thread. A panic in it goes on in the caller.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let task = tokio::task::spawn_blocking(work);
    let _cancel_if_not_started = AbortOnDrop(task.abort_handle());
    match task.await {
        Ok(result) => result,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this future.
        Err(_) => std::future::pending().await,
    }
}

/// Runs a parser over `bytes` of input: at once if that is little, else on a blocking thread.
pub(crate) async fn parse<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    // More at once would finish no sooner, take more memory, and starve the threads that do I/O.
    static PROCESSORS: LazyLock<Semaphore> = LazyLock::new(|| {
        Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from))
    });
    if bytes < INLINE_BYTES {
        return work();
    }
    let _processor = clock::off_the_clock(PROCESSORS.acquire()).await;
    blocking(work).await
}

struct AbortOnDrop(tokio::task::AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
