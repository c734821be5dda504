//! A request's time limit, which counts only the time for which the site kept the scan waiting.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::{Instant, sleep};

const TICK: Duration = Duration::from_millis(500);
/// A timer may be this late on an idle machine.
const PUNCTUAL: Duration = Duration::from_millis(20);
/// A tick in which so many bytes arrive is not spent waiting. The cap and the deadline still hold.
const FLOWING_BYTES: usize = 50_000;

#[derive(Default)]
pub(super) struct Stopwatch {
    arrived: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Stopwatch {
    pub(super) fn count_bytes(&self, bytes: usize) {
        self.arrived.fetch_add(bytes, Relaxed);
    }

    pub(super) async fn stopped_for<T>(&self, wait: impl Future<Output = T>) -> T {
        self.is_stopped.store(true, Relaxed);
        let result = wait.await;
        self.is_stopped.store(false, Relaxed);
        result
    }

    /// Ends once `limit`, which may grow meanwhile, is used up.
    pub(super) async fn run_out(&self, limit: impl Fn() -> Duration) {
        let mut spent = Duration::ZERO;
        while let Some(left) = limit().checked_sub(spent).filter(|left| !left.is_zero()) {
            let (tick, began) = (left.min(TICK), Instant::now());
            sleep(tick).await;
            if self.arrived.swap(0, Relaxed) < FLOWING_BYTES && !self.is_stopped.load(Relaxed) {
                // If this timer is late, our processor is busy, and is as late in reading the answer.
                let late = began.elapsed().saturating_sub(tick + PUNCTUAL);
                spent += tick.saturating_sub(late);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn time_in_which_our_own_processor_was_busy_does_not_count() {
        let stopwatch = Stopwatch::default();
        let mut running = Box::pin(stopwatch.run_out(|| Duration::from_secs(5)));
        assert!((&mut running).now_or_never().is_none());
        sleep(Duration::from_secs(60)).await;
        let resumed = Instant::now();
        running.await;
        assert_eq!(resumed.elapsed().as_secs(), 5);
    }
}
