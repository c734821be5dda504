//! A time in which our own side cannot reach the network, or its queue.

use std::time::Duration;

use tokio::time::Instant;

use super::roughly;

const PATIENCE: Duration = Duration::from_secs(10 * 60);
/// A network that never worked is more likely set up wrongly than down for a while.
const PATIENCE_AT_THE_START: Duration = Duration::from_secs(30);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

pub(super) struct Outage {
    pub(super) since: Instant,
    cause: String,
    patience: Duration,
    next_try: Instant,
}

impl Outage {
    pub(super) fn begin(cause: String, has_ever_worked: bool) -> Self {
        let patience = if has_ever_worked { PATIENCE } else { PATIENCE_AT_THE_START };
        let since = Instant::now();
        Self { since, cause, patience, next_try: since + SHORTEST_PAUSE }
    }

    pub(super) fn notice(&self) -> String {
        format!("{}; waiting up to {} for that to pass", self.cause, roughly(self.patience))
    }

    /// The error says that it has lasted too long.
    pub(super) fn require_patience(&self) -> Result<(), String> {
        if self.since.elapsed() < self.patience {
            return Ok(());
        }
        Err(format!("{}, for {}", self.cause, roughly(self.patience)))
    }

    /// Whether it is time to try the network.
    pub(super) fn is_try_due(&mut self) -> Result<bool, String> {
        self.require_patience()?;
        let (now, lasted) = (Instant::now(), self.since.elapsed());
        let is_due = now >= self.next_try;
        if is_due {
            self.next_try = now + (lasted / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
        Ok(is_due)
    }
}
