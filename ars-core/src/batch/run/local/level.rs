//! How many scans may run at once.

use std::time::Duration;

use tokio::time::Instant;

use super::runtimes::Beat;

const DEFAULT_CEILING: usize = 64;
/// Where a run starts, and what it keeps however busy the machine is.
const FLOOR: usize = 4;
/// For the standard streams, the output, the caller's runtime and a queue's connection.
const OTHER_DESCRIPTORS: usize = 20;
/// Scans that only wait for an outside service hold sockets for nothing, so a longer line is cut.
const LONGEST_LINE: Duration = Duration::from_secs(60);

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
    pub(super) fn new(
        asked: Option<usize>,
        descriptors_per_scan: usize,
        of_runtimes: usize,
    ) -> (Self, Option<String>) {
        let wanted = asked.unwrap_or(DEFAULT_CEILING).max(1);
        let needed = (wanted as u64).saturating_mul(descriptors_per_scan as u64);
        let others = (OTHER_DESCRIPTORS + of_runtimes) as u64;
        let needed = needed.saturating_add(others);
        let files = rlimit::increase_nofile_limit(needed).unwrap_or(needed);
        let fitting = files.saturating_sub(others) / descriptors_per_scan as u64;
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

    pub(super) fn note_lag(&mut self, lag: Duration) {
        if lag >= STALL {
            self.last_stall = Some(Instant::now());
        }
    }

    pub(super) fn adjust(&mut self, Beat { lag, load }: Beat, lacks_memory: bool, running: usize) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rises_to_the_ceiling_and_falls_with_a_busy_processor() {
        let mut level = Level::new(Some(32), 1, 0).0;
        let mut settle = |lag, load| {
            (0..30).for_each(|_| level.adjust(Beat { lag, load }, false, level.now));
            level.now
        };
        assert_eq!([settle(Duration::ZERO, 0.0), settle(BUSY, 0.0)], [32, FLOOR]);
        assert_eq!([settle(BUSY / 2, 0.8), settle(Duration::ZERO, 1.0)], [32, FLOOR]);
    }

    #[test]
    fn a_slow_service_keeps_the_line_short() {
        let mut level = Level::new(Some(32), 1, 0).0;
        level.keep_pace(Duration::from_secs(6));
        (0..30).for_each(|_| level.adjust(Beat::default(), false, level.now));
        assert_eq!(level.now, 10);
    }
}
