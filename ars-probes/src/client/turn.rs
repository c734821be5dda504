//! Waits until a request may be sent.

use std::time::Duration;

use tokio::sync::SemaphorePermit;
use tokio::time::sleep;

use super::Client;
use super::ask::Audience;
use super::hop::Hop;
use super::throttle::Signal;
use crate::fetcher::Failure;
use crate::fetcher::tap::Trouble;
use crate::lock;

/// The right to have one request in flight.
pub(super) struct Turn<'a> {
    /// The round of the host's throttle in which it was given.
    pub(super) round: u32,
    _permits: [Option<SemaphorePermit<'a>>; 4],
}

/// Why a request is not sent.
pub(super) struct Withheld(pub(super) Failure, pub(super) Option<Trouble>);

impl Client {
    /// Queues behind this scan's own requests, then, off the clock, behind other scans'.
    pub(super) async fn wait_for_turn<'a>(&'a self, hop: &Hop<'a>) -> Result<Turn<'a>, Withheld> {
        let (peer, host) = (hop.peer, &hop.peer.visit.host);
        loop {
            let calm = host.throttle.calm();
            let round = match calm {
                Some(round) => round,
                None => Box::pin(self.wait_in_line(hop)).await?,
            };
            let is_unproven = hop.is_host_guessed() && !lock(&peer.known).has_answered;
            let few = if calm.is_none() || is_unproven {
                peer.few_turns.acquire().await.ok()
            } else {
                None
            };
            if hop.is_host_guessed()
                && let Some(absence) = lock(&peer.known).absence.clone()
            {
                return Err(Withheld(absence, None));
            }
            let few = few.filter(|_| calm.is_none() || !lock(&peer.known).has_answered);
            let own = peer.turns.acquire().await.ok();
            if hop.ask.audience == Audience::Service && !self.medium.replayed {
                let _pause = self.clock.pause();
                self.manners.services.wait_for_rate(hop.url, &self.settings).await;
            }
            let shared = match host.turns.try_acquire() {
                Ok(permit) => Some(permit),
                Err(_) => {
                    let _pause = self.clock.pause();
                    host.turns.acquire().await.ok()
                }
            };
            let socket = self.sockets.acquire().await.ok();
            // The host may have begun to throttle meanwhile.
            if host.throttle.round() == round {
                return Ok(Turn { round, _permits: [few, own, shared, socket] });
            }
        }
    }

    async fn wait_in_line(&self, hop: &Hop<'_>) -> Result<u32, Withheld> {
        let peer = hop.peer;
        let _guess = if hop.ask.is_path_guessed { Some(peer.guesses.lock().await) } else { None };
        let _first = peer.line.lock().await;
        loop {
            match peer.visit.host.throttle.signal() {
                Signal::Go { round } => return Ok(round),
                Signal::Space(wait) => {
                    let _pause = peer.visit.has_company().then(|| self.clock.pause());
                    sleep(wait).await;
                }
                Signal::Hold(wait, _) if self.has_time_for(wait) => sleep(wait).await,
                Signal::Hold(_, status) => {
                    let why = format!("the host had turned the scan away ({status})");
                    let trouble =
                        if status == 429 { Trouble::Throttled } else { Trouble::Unavailable };
                    return Err(Withheld(Failure::Unknown(why), Some(trouble)));
                }
            }
        }
    }

    /// Whether the deadline leaves time to wait so long and then to ask.
    pub(super) fn has_time_for(&self, wait: Duration) -> bool {
        wait.saturating_add(Duration::from_millis(500)) < self.clock.left()
    }
}
