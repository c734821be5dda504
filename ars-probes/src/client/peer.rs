//! What one scan has learnt of each origin that it asks.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use url::Url;

use super::Client;
use super::ask::{Ask, Audience};
use super::control::{Control, Witness};
use super::manners::Visit;
use crate::fetcher::Failure;
use crate::lock;

/// Requests in flight to a host that throttles, or to a guessed one that may not exist.
const FEW: usize = 4;
/// The shortest time-out, which leaves a second to spare on an answer of four.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
/// The longest time-out, which is the methodology's.
pub(super) const MOST_PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Peer {
    pub(super) visit: Visit,
    /// This scan's share of the host's turns. Waiting for it is on the scan's own clock.
    pub(super) turns: Semaphore,
    pub(super) few_turns: Semaphore,
    /// The queue while the host throttles. Guesses queue to enter it, so others pass them.
    pub(super) line: tokio::sync::Mutex<()>,
    pub(super) guesses: tokio::sync::Mutex<()>,
    pub(super) controls_begun: AtomicUsize,
    /// The latest control, and how many had begun before it.
    pub(super) control: tokio::sync::Mutex<Option<(usize, Control)>>,
    pub(super) try_ended: Notify,
    pub(super) known: Mutex<Known>,
}

#[derive(Default)]
pub(super) struct Known {
    /// Tries that are queued or in flight.
    pub(super) under_way: usize,
    /// Whether it has given any status at all.
    pub(super) has_answered: bool,
    /// Whether it has given any answer that was not troubled.
    pub(super) has_served: bool,
    /// Whether a request that it had dropped was answered on another try.
    pub(super) is_flaky: bool,
    pub(super) slowest: Duration,
    pub(super) time_outs_in_a_row: usize,
    pub(super) witness: Option<Witness>,
    /// A guessed host's failure to connect, which answers every later guess.
    pub(super) absence: Option<Failure>,
    /// A status that it gave on every try, and so is what a guessed host gives for everything.
    pub(super) steady_status: Option<u16>,
    pub(super) is_walled: bool,
    /// Whether it is known to say 403 where others say 404.
    pub(super) is_bucket: bool,
}

/// Counts a try as under way while it lives.
pub(super) struct UnderWay<'a>(&'a Peer);

impl Peer {
    pub(super) fn begin_try(&self) -> UnderWay<'_> {
        lock(&self.known).under_way += 1;
        UnderWay(self)
    }

    /// How long an answer may take, by how slow the host has been and how often this one was late.
    pub(super) fn patience(&self, ask: &Ask, time_outs: u32) -> Duration {
        let usual = ask.timeout.max(LEAST_PATIENCE).max(lock(&self.known).slowest * 3);
        (usual * (time_outs + 1)).min(MOST_PATIENCE.max(ask.timeout))
    }
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        lock(&self.0.known).under_way -= 1;
        self.0.try_ended.notify_waiters();
    }
}

impl Client {
    pub(super) fn peer(&self, url: &Url, audience: Audience) -> Arc<Peer> {
        let mut peers = lock(&self.peers);
        let peer = peers.entry(url.origin()).or_insert_with(|| {
            let host = url.host_str().unwrap_or_default().trim_end_matches('.');
            Arc::new(Peer {
                visit: self.manners.visit(host, audience == Audience::Service),
                turns: Semaphore::new(self.settings.requests_per_host),
                few_turns: Semaphore::new(FEW),
                line: Default::default(),
                guesses: Default::default(),
                controls_begun: AtomicUsize::new(0),
                control: Default::default(),
                try_ended: Notify::new(),
                known: Mutex::default(),
            })
        });
        Arc::clone(peer)
    }

    pub(super) fn home(&self) -> Arc<Peer> {
        self.peer(&self.site.served, Audience::Site)
    }
}
