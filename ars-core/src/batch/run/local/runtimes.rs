//! The runtimes that scans are spread over, and how busy they are.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::task::{Id, JoinSet};
use tokio::time::{Instant, sleep_until};

/// How often a runtime's load is measured.
const BEAT: Duration = Duration::from_millis(100);
/// What a runtime holds open to wait for its sockets.
const DESCRIPTORS_EACH: usize = 4;

/// How the runtimes fared for one beat.
#[derive(Clone, Copy, Default)]
pub(super) struct Beat {
    /// How late a task among the scans was woken.
    pub(super) lag: Duration,
    /// The share of the time for which the threads had work.
    pub(super) load: f64,
}

pub(super) struct Runtimes {
    all: Vec<Runtime>,
    beats: JoinSet<(usize, Beat)>,
}

struct Runtime {
    handle: Handle,
    /// Each of its scans holds a clone.
    scans: Arc<()>,
    latest: Beat,
}

impl Runtimes {
    /// With no handles, scans run where the caller does.
    pub(super) fn new(handles: &[Handle]) -> Self {
        let handles = if handles.is_empty() { &[Handle::current()] } else { handles };
        let mut runtimes = Self { all: Vec::new(), beats: JoinSet::new() };
        for (place, handle) in handles.iter().cloned().enumerate() {
            runtimes.all.push(Runtime { handle, scans: Arc::new(()), latest: Beat::default() });
            runtimes.start_beat(place);
        }
        runtimes
    }

    pub(super) fn descriptors(&self) -> usize {
        self.all.len() * DESCRIPTORS_EACH
    }

    /// Starts a scan on the runtime that has the fewest.
    pub(super) fn spawn<T: Send + 'static>(
        &self,
        tasks: &mut JoinSet<T>,
        scan: impl Future<Output = T> + Send + 'static,
    ) -> Id {
        let idlest = self.all.iter().min_by_key(|runtime| Arc::strong_count(&runtime.scans));
        let Runtime { handle, scans, .. } = idlest.expect("there is always a runtime");
        let counted = Arc::clone(scans);
        let scan = async move {
            let _counted = counted;
            scan.await
        };
        tasks.spawn_on(scan, handle).id()
    }

    /// The next beat of any runtime and, once in each round, that of all together.
    ///
    /// There is none if a runtime has shut down. Cancelling it loses nothing.
    pub(super) async fn beat(&mut self) -> Option<(Beat, Option<Beat>)> {
        let (place, beat) = self.beats.join_next().await?.ok()?;
        self.all[place].latest = beat;
        self.start_beat(place);
        let latest = || self.all.iter().map(|runtime| runtime.latest);
        let of_all = (place == 0).then(|| Beat {
            lag: latest().map(|beat| beat.lag).max().unwrap_or_default(),
            load: latest().map(|beat| beat.load).sum::<f64>() / self.all.len() as f64,
        });
        Some((beat, of_all))
    }

    fn start_beat(&mut self, place: usize) {
        let handle = &self.all[place].handle;
        let metrics = handle.metrics();
        let worked = move || {
            let each = (0..metrics.num_workers()).map(|it| metrics.worker_total_busy_duration(it));
            each.sum::<Duration>() / metrics.num_workers() as u32
        };
        let (began, worked_before) = (Instant::now(), worked());
        let beat = async move {
            sleep_until(began + BEAT).await;
            let lasted = began.elapsed();
            let load = (worked() - worked_before).div_duration_f64(lasted);
            (place, Beat { lag: lasted.saturating_sub(BEAT), load })
        };
        self.beats.spawn_on(beat, handle);
    }
}

#[cfg(test)]
mod tests {
    use tokio::runtime::Builder;

    use super::*;

    #[test]
    fn a_scan_goes_where_the_fewest_are() {
        let pair = [(); 2].map(|()| Builder::new_current_thread().enable_time().build().unwrap());
        let runtimes = Runtimes::new(&pair.each_ref().map(|it| it.handle().clone()));
        let mut tasks = JoinSet::new();
        for _ in 0..4 {
            runtimes.spawn(&mut tasks, async { Handle::current().id() });
        }
        let mut ended_on = |place: usize| pair[place].block_on(tasks.join_next()).unwrap().unwrap();
        assert_eq!([ended_on(1), ended_on(1)], [pair[1].handle().id(); 2]);

        runtimes.spawn(&mut tasks, async { Handle::current().id() });
        let counts = runtimes.all.iter().map(|it| Arc::strong_count(&it.scans) - 1);
        assert_eq!(counts.collect::<Vec<_>>(), [2, 1]);
    }
}
