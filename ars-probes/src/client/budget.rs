//! The memory that large bodies may take at once, over all scans of one prober.
//!
//! A scan holds bodies while it waits for others, so scans could wait for each other for ever. When
//! room is short, one scan at a time may therefore overdraw, until it ends.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OnceCell, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::offload::clock::off_the_clock;

/// A body of up to this many bytes needs no share.
pub(super) const SMALL_BODY: usize = 128_000;
const BYTES: usize = 64_000_000;
/// The scan that overdraws may have a slow site. After this long, the next one joins it.
const STANDSTILL: Duration = Duration::from_secs(5);

pub(super) struct Budget {
    bytes: Arc<Semaphore>,
    overdraft: Arc<Semaphore>,
    line_for_overdraft: Mutex<()>,
}

/// One scan's access to the budget.
#[derive(Default)]
pub(super) struct Account {
    budget: Arc<Budget>,
    /// Set once the scan may overdraw.
    overdraft: OnceCell<Option<OwnedSemaphorePermit>>,
}

/// Room for one body, which is given back when it is dropped.
#[derive(Debug)]
pub(super) struct Share(Option<OwnedSemaphorePermit>);

impl Default for Budget {
    fn default() -> Self {
        let [bytes, overdraft] = [BYTES, 1].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { bytes, overdraft, line_for_overdraft: Mutex::default() }
    }
}

impl Budget {
    pub(super) fn account(self: &Arc<Self>) -> Account {
        Account { budget: Arc::clone(self), overdraft: OnceCell::new() }
    }

    /// A body that waits takes all the room that is left, towards its share.
    pub(super) fn is_spent(&self) -> bool {
        self.bytes.available_permits() == 0
    }

    async fn allow_overdraft(&self) -> Option<OwnedSemaphorePermit> {
        let _first = self.line_for_overdraft.lock().await;
        timeout(STANDSTILL, Arc::clone(&self.overdraft).acquire_owned()).await.ok()?.ok()
    }
}

impl Account {
    pub(super) async fn share(&self, bytes: usize) -> Share {
        let room = Arc::clone(&self.budget.bytes).acquire_many_owned(bytes.min(BYTES) as u32);
        // Boxed, since few requests come here and each would carry it.
        Box::pin(off_the_clock(async {
            tokio::select! {
                biased;
                room = room => Share(room.ok()),
                _ = self.overdraft.get_or_init(|| self.budget.allow_overdraft()) => Share(None),
            }
        }))
        .await
    }
}

impl Share {
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        if let Some(permit) = &mut self.0 {
            permit.split(permit.num_permits().saturating_sub(bytes));
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn without_room_one_scan_at_a_time_goes_on_to_its_end() {
        let (budget, started) = (Arc::<Budget>::default(), Instant::now());
        let [first, second, third, fourth] = [(); 4].map(|()| budget.account());
        let mut all = first.share(BYTES).await;
        assert!(budget.is_spent());
        tokio::join!(first.share(1), first.share(1));
        drop(first);
        second.share(1).await;
        assert_eq!(started.elapsed(), Duration::ZERO);

        tokio::join!(third.share(1), third.share(1));
        all.shrink_to(BYTES - 1);
        fourth.share(1).await;
        assert_eq!(started.elapsed(), STANDSTILL);
    }
}
