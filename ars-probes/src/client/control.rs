//! Asks again for a URL that has answered, to tell one path's fault from the whole site's.

use std::sync::atomic::Ordering::Relaxed;

use url::Url;

use super::Client;
use super::ask::{Ask, Audience};
use super::hop::Hop;
use super::peer::Peer;
use super::retry::symptom;
use crate::fetcher::tap::{Fate, Trouble};
use crate::lock;

const TRIES: u32 = 3;

/// A request that was answered, and is cheap to send again.
#[derive(Clone)]
pub(super) struct Witness {
    ask: Ask,
    url: Url,
    allow_private: bool,
    with_callers_headers: bool,
    /// The lowest is the best. A 404 comes first, as no cache is likely to answer for it.
    rank: (bool, usize),
}

impl Witness {
    pub(super) fn offer(best: &mut Option<Self>, hop: &Hop<'_>, status: u16, size: usize) {
        let rank = (status != 404, size);
        if matches!(status, 200..400 | 404 | 410)
            && hop.ask.audience != Audience::Service
            && hop.ask.method == http::Method::GET
            && best.as_ref().is_none_or(|best| rank < best.rank)
        {
            let &Hop { allow_private, with_callers_headers, .. } = hop;
            let ask = Ask {
                is_path_guessed: false,
                silence_is_an_answer: false,
                is_sample: false,
                ..hop.ask.clone()
            };
            *best =
                Some(Self { ask, url: hop.url.clone(), allow_private, with_callers_headers, rank });
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    Answered,
    Forbidden,
    Troubled(Trouble),
    /// Nothing has answered that could be asked again.
    NoWitness,
}

impl Client {
    /// The trouble behind a 403, unless the site gives it for this request alone.
    pub(super) async fn wall(&self, peer: &Peer) -> Option<Trouble> {
        let gives_404 = || lock(&peer.known).witness.as_ref().is_some_and(|it| !it.rank.0);
        if lock(&peer.known).is_walled {
            return Some(Trouble::Wall);
        }
        let is_bucket = lock(&peer.known).is_bucket;
        if is_bucket && !gives_404() {
            return None;
        }
        match self.control(peer).await {
            Control::Forbidden => {
                lock(&peer.known).is_walled = true;
                Some(Trouble::Wall)
            }
            Control::Troubled(trouble) => Some(trouble),
            Control::Answered => {
                lock(&peer.known).is_bucket = true;
                None
            }
            Control::NoWitness => None,
        }
    }

    /// How the origin answers from now on. Those who ask together share one request.
    pub(super) async fn control(&self, peer: &Peer) -> Control {
        let begun_before = peer.controls_begun.load(Relaxed);
        let Some(witness) = witness_of(peer).await else { return Control::NoWitness };
        let mut latest = peer.control.lock().await;
        if let Some((_, control)) = latest.filter(|(number, _)| *number >= begun_before) {
            return control;
        }
        let number = peer.controls_begun.fetch_add(1, Relaxed);
        let hop = Hop {
            ask: &witness.ask,
            url: &witness.url,
            peer,
            is_first: false,
            is_see_other: false,
            allow_private: witness.allow_private,
            with_callers_headers: witness.with_callers_headers,
        };
        let mut control = Control::Troubled(Trouble::NoAnswer);
        for _ in 0..TRIES {
            let tried = self.try_once(&hop, 0).await;
            self.write_down(&hop, &tried, Fate { is_set_aside: true, ..Fate::default() });
            control = match (symptom(&hop, &tried), tried.status()) {
                (None, Some(403)) => Control::Forbidden,
                (None, Some(_)) => Control::Answered,
                (trouble, _) => Control::Troubled(trouble.unwrap_or(Trouble::NoAnswer)),
            };
            if !matches!(control, Control::Troubled(trouble) if trouble != Trouble::TimedOut) {
                break;
            }
        }
        *latest = Some((number, control));
        control
    }
}

/// Waits for the tries that are under way, if none has made a witness yet.
async fn witness_of(peer: &Peer) -> Option<Witness> {
    loop {
        let try_ended = peer.try_ended.notified();
        {
            let known = lock(&peer.known);
            if known.witness.is_some() || known.under_way == 0 {
                return known.witness.clone();
            }
        }
        try_ended.await;
    }
}
