//! A scan's deadline, which stands still while the scan waits for other scans or the processor.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::lock;

/// How often a clock that stands still is looked at again, at most.
const RECHECK: Duration = Duration::from_millis(20);

tokio::task_local! {
    /// The clock of the scan that is being polled.
    static RUNNING: Arc<Clock>;
}

/// Waits for something that scans share, with the clock of the scan that asks standing still.
pub(crate) async fn off_the_clock<T>(wait: impl Future<Output = T>) -> T {
    let clock = RUNNING.try_with(Arc::clone).ok();
    let _pause = clock.as_deref().map(Clock::pause);
    wait.await
}

pub(crate) struct Clock(Mutex<State>);

struct State {
    /// What was left at `since`.
    left: Duration,
    since: Instant,
    pauses: usize,
}

impl State {
    fn left(&self) -> Duration {
        if self.pauses > 0 { self.left } else { self.left.saturating_sub(self.since.elapsed()) }
    }
}

/// The clock stands still while one of these lives.
pub(crate) struct Pause<'a>(&'a Clock);

impl Clock {
    pub(crate) fn start(deadline: Duration) -> Self {
        Self(Mutex::new(State { left: deadline, since: Instant::now(), pauses: 0 }))
    }

    pub(crate) fn left(&self) -> Duration {
        lock(&self.0).left()
    }

    pub(crate) async fn expired(&self) {
        loop {
            let wait = match &*lock(&self.0) {
                state if state.left().is_zero() => return,
                state if state.pauses > 0 => state.left().max(RECHECK),
                state => state.left(),
            };
            tokio::time::sleep(wait).await;
        }
    }

    /// Adds `more`, as far as that leaves no more than `most`.
    pub(crate) fn extend(&self, more: Duration, most: Duration) {
        let mut state = lock(&self.0);
        (state.left, state.since) = ((state.left() + more).min(most), Instant::now());
    }

    /// Runs `scan` as the one whose clock this is.
    pub(crate) fn time<F: Future>(self: &Arc<Self>, scan: F) -> impl Future<Output = F::Output> {
        RUNNING.scope(Arc::clone(self), scan)
    }

    pub(crate) fn pause(&self) -> Pause<'_> {
        self.count_pauses(|pauses| pauses + 1);
        Pause(self)
    }

    fn count_pauses(&self, change: fn(usize) -> usize) {
        let mut state = lock(&self.0);
        *state = State { left: state.left(), since: Instant::now(), pauses: change(state.pauses) };
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.count_pauses(|pauses| pauses - 1);
    }
}
