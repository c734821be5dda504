//! How many scans may run at once.

use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::Instant;

const DEFAULT_CEILING: usize = 64;
/// Where a run starts, and what it keeps however busy the machine is.
const FLOOR: usize = 4;
/// For the standard streams, the output, the runtime and a queue's connection.
const OTHER_DESCRIPTORS: u64 = 24;
/// Scans that only wait for an outside service hold sockets for nothing, so a longer line is cut.
const LONGEST_LINE: Duration = Duration::from_secs(60);

/// How often the runtime's load is measured.
const BEAT: Duration = Duration::from_millis(100);
/// A task that is this late shows that the processor has all the work it can do.
const BUSY: Duration = Duration::from_millis(50);
/// So does this load. More scans at once would only push each other out of the processor's cache.
const FULL_LOAD: f64 = 0.93;
/// A lag that can make a site look slow.
const STALL: Duration = Duration::from_millis(250);

/// Rises while scans wait for the network, and falls when they wait for the processor or memory.
pub(super) struct Level {
    pub(super) now: usize,
    ceiling: usize,
    /// The most that outside services can keep busy.
    paced: usize,
    last_stall: Option<Instant>,
}

impl Level {
    /// Also gives a notice if the limit of open files allows less than the caller asked for.
    pub(super) fn new(asked: Option<usize>, descriptors_per_scan: usize) -> (Self, Option<String>) {
        let wanted = asked.unwrap_or(DEFAULT_CEILING).max(1);
        let needed = (wanted as u64).saturating_mul(descriptors_per_scan as u64);
        let needed = needed.saturating_add(OTHER_DESCRIPTORS);
        let files = rlimit::increase_nofile_limit(needed).unwrap_or(needed);
        let fitting = files.saturating_sub(OTHER_DESCRIPTORS) / descriptors_per_scan as u64;
        let ceiling = (fitting as usize).clamp(1, wanted);
        let notice = (asked.is_some() && ceiling < wanted)
            .then(|| format!("the limit of {files} open files lowers --concurrency to {ceiling}"));
        (Self { now: FLOOR.min(ceiling), ceiling, paced: usize::MAX, last_stall: None }, notice)
    }

    /// Takes note of how long outside services make each new scan wait.
    pub(super) fn keep_pace(&mut self, service_time: Duration) {
        let paced = LONGEST_LINE.as_millis().checked_div(service_time.as_millis());
        self.paced = paced.map_or(usize::MAX, |it| it as usize);
    }

    pub(super) fn adjust(&mut self, Beat { lag, load }: Beat, lacks_memory: bool, running: usize) {
        if lag >= STALL {
            self.last_stall = Some(Instant::now());
        }
        let is_busy = lag >= BUSY || load >= FULL_LOAD || lacks_memory;
        // Until the scans above the level have ended, the last cut has not had its effect.
        if is_busy && running <= self.now {
            self.set(self.now * 3 / 4);
        } else if !is_busy && running >= self.now {
            self.set(self.now + self.now.div_ceil(8));
        }
    }

    pub(super) fn start_over(&mut self) {
        self.set(FLOOR);
    }

    pub(super) fn has_stalled_since(&self, start: Instant) -> bool {
        self.last_stall.is_some_and(|stall| stall >= start)
    }

    fn set(&mut self, level: usize) {
        self.now = level.min(self.paced).max(FLOOR).min(self.ceiling);
    }
}

/// How the runtime fared for one beat.
#[derive(Clone, Copy, Default)]
pub(super) struct Beat {
    /// How late a task among the scans was woken.
    lag: Duration,
    /// The share of the time for which the runtime's threads had work.
    load: f64,
}

pub(super) fn beat() -> impl Future<Output = Beat> {
    let metrics = Handle::current().metrics();
    let worked = move || {
        let each = (0..metrics.num_workers()).map(|it| metrics.worker_total_busy_duration(it));
        each.sum::<Duration>() / metrics.num_workers() as u32
    };
    let (began, worked_before) = (Instant::now(), worked());
    async move {
        tokio::time::sleep_until(began + BEAT).await;
        let lasted = began.elapsed();
        let load = (worked() - worked_before).div_duration_f64(lasted);
        Beat { lag: lasted.saturating_sub(BEAT), load }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rises_to_the_ceiling_and_falls_with_a_busy_processor() {
        let mut level = Level::new(Some(32), 1).0;
        let mut settle = |lag, load| {
            (0..30).for_each(|_| level.adjust(Beat { lag, load }, false, level.now));
            level.now
        };
        assert_eq!([settle(Duration::ZERO, 0.0), settle(BUSY, 0.0)], [32, FLOOR]);
        assert_eq!([settle(BUSY / 2, 0.8), settle(Duration::ZERO, 1.0)], [32, FLOOR]);
    }

    #[test]
    fn a_slow_service_keeps_the_line_short() {
        let mut level = Level::new(Some(32), 1).0;
        level.keep_pace(Duration::from_secs(6));
        (0..30).for_each(|_| level.adjust(Beat::default(), false, level.now));
        assert_eq!(level.now, 10);
    }
}
