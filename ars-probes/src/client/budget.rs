//! The memory that large bodies may take at once, over all scans of one prober.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::offload::clock::off_the_clock;

/// A body of up to this many bytes needs no share.
pub(super) const SMALL_BODY: usize = 256_000;
const BYTES: usize = 96_000_000;
/// A scan may hold one body while it waits for another, and a site may send one ever so slowly.
/// So when no room is made for this long, one body goes on without a share.
const STANDSTILL: Duration = Duration::from_secs(2);

pub(super) struct Budget {
    bytes: Arc<Semaphore>,
    queue: Mutex<()>,
}

/// Room for one body, which is given back when it is dropped.
#[derive(Debug)]
pub(super) struct Share(Option<OwnedSemaphorePermit>);

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: Arc::new(Semaphore::new(BYTES)), queue: Mutex::default() }
    }
}

impl Budget {
    pub(super) async fn share(&self, bytes: usize) -> Share {
        off_the_clock(async {
            let _first = self.queue.lock().await;
            let room = Arc::clone(&self.bytes).acquire_many_owned(bytes.min(BYTES) as u32);
            Share(timeout(STANDSTILL, room).await.ok().and_then(Result::ok))
        })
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
    async fn bodies_wait_for_room_and_never_for_ever() {
        let (budget, started) = (Budget::default(), Instant::now());
        let mut all = budget.share(BYTES).await;
        tokio::join!(budget.share(1), budget.share(1));
        assert_eq!(started.elapsed(), 2 * STANDSTILL);
        all.shrink_to(BYTES - 1);
        budget.share(1).await;
        assert_eq!(started.elapsed(), 2 * STANDSTILL);
    }
}
