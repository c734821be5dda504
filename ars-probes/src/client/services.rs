//! Keeps to each outside service's rate, and asks it the same thing once.

use std::collections::{HashMap, VecDeque};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use url::Url;

use super::ask::Ask;
use super::{Client, Outcome};
use crate::lock;
use crate::settings::{Checked, Service};

/// Requests that a service may get at once after a quiet spell: those of a few scans.
const BURST: u32 = 10;
/// A minute, and a second for requests that are slow to arrive.
const MINUTE: Duration = Duration::from_secs(61);
const KEPT_FOR: Duration = Duration::from_secs(60 * 60);
const KEPT_BYTES: usize = 16_000_000;
/// What a kept answer costs beside its body.
const OVERHEAD_BYTES: usize = 2_000;

/// Turns at the outside services, for scans that run in several processes.
pub trait SharedRates: Send + Sync {
    /// Ends when one request may go to `host`. No other, from any process, goes for `spacing` after.
    fn wait_for_turn<'a>(
        &'a self,
        host: &'a str,
        spacing: Duration,
    ) -> Pin<Box<dyn Future<Output = ()> + Send + 'a>>;
}

#[derive(Default)]
pub(super) struct Services {
    pub(super) shared: Option<Box<dyn SharedRates>>,
    rates: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Rate>>>>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Rate {
    /// When the next request would be due, were there no burst.
    due: Option<Instant>,
    /// When the latest requests went, if the service counts them by the minute.
    sent: VecDeque<Instant>,
}

/// Whoever holds it empty is asking, and others wait.
type Slot = Arc<tokio::sync::Mutex<Option<Outcome>>>;

#[derive(Default)]
struct Kept {
    slots: HashMap<Url, (Slot, usize)>,
    oldest_first: VecDeque<(Url, Instant)>,
    bytes: usize,
}

impl Services {
    pub(super) async fn wait_for_rate(&self, url: &Url, settings: &Checked) {
        let host = url.host_str().unwrap_or_default();
        let rate = Arc::clone(lock(&self.rates).entry(host.to_owned()).or_default());
        let mut rate = rate.lock().await;
        let (interval, per_minute) = (settings.service_interval, settings.requests_a_minute(host));
        if let Some(shared) = &self.shared {
            let counted = per_minute.map_or(Duration::ZERO, |most| MINUTE / most as u32);
            return shared.wait_for_turn(host, interval.max(counted)).await;
        }
        let spaced = rate.due.and_then(|due| due.checked_sub(interval * (BURST - 1)));
        let is_full = per_minute.is_some_and(|most| rate.sent.len() >= most);
        let counted = rate.sent.front().filter(|_| is_full).map(|oldest| *oldest + MINUTE);
        if let Some(free) = spaced.max(counted).filter(|free| *free > Instant::now()) {
            sleep_until(free).await;
        }
        let now = Instant::now();
        rate.due = Some(rate.due.map_or(now, |due| due.max(now)) + interval);
        rate.sent.extend(per_minute.map(|_| now));
        if is_full {
            rate.sent.pop_front();
        }
    }
}

impl Kept {
    fn slot(&mut self, url: &Url) -> Slot {
        while let Some((oldest, _)) = self
            .oldest_first
            .pop_front_if(|(_, since)| self.bytes > KEPT_BYTES || since.elapsed() > KEPT_FOR)
        {
            self.bytes -= self.slots.remove(&oldest).map_or(0, |(_, bytes)| bytes);
        }
        let (slot, _) = self.slots.entry(url.clone()).or_insert_with(|| {
            self.oldest_first.push_back((url.clone(), Instant::now()));
            self.bytes += OVERHEAD_BYTES;
            (Slot::default(), OVERHEAD_BYTES)
        });
        Arc::clone(slot)
    }

    fn charge(&mut self, url: &Url, size: usize) {
        if let Some((_, bytes)) = self.slots.get_mut(url) {
            *bytes += size;
            self.bytes += size;
        }
    }
}

impl Client {
    /// Sites of one brand share an answer, so a list's order cannot favour one of them.
    pub(super) async fn ask_service(&self, ask: &Ask) -> Outcome {
        if self.settings.service_at(&ask.url).is_none_or(|service| service == Service::Dns) {
            return self.follow_redirects(ask).await;
        }
        let kept = &self.manners.services.kept;
        let slot = lock(kept).slot(&ask.url);
        let pause = self.clock.pause();
        let mut slot = slot.lock().await;
        drop(pause);
        if let Some(outcome) = &*slot {
            return outcome.clone();
        }
        let outcome = self.follow_redirects(ask).await;
        // MediaWiki reports an error with a 200 and this header.
        if let (Ok(answer), None) = (&outcome.result, outcome.trouble)
            && matches!(answer.status(), 200 | 404)
            && !answer.head.headers.contains_key("mediawiki-api-error")
        {
            lock(kept).charge(&ask.url, answer.size);
            *slot = Some(outcome.clone());
        }
        outcome
    }
}
