//! Slows down for a host that says it is asked too much. All scans of the host share this.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use crate::lock;

/// The pause after a refusal that names none.
const USUAL_HOLD: Duration = Duration::from_secs(1);
/// A longer pause may be meant for one URL, so it takes a second URL to hold the whole host.
const LONG_HOLD: Duration = Duration::from_secs(10);
const LONGEST_HOLD: Duration = Duration::from_secs(60 * 60);
const FIRST_INTERVAL: Duration = Duration::from_millis(125);
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);
/// Two URLs that get 503 within this time are a burst.
const BURST: Duration = Duration::from_secs(1);
/// After so many answers in a row, the pace doubles again.
const ANSWERS_TO_RECOVER: u32 = 50;
/// A host that refuses everything through so many slow-downs is left alone for a while.
const FUTILE_SLOW_DOWNS: u32 = 5;
const LEFT_ALONE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Throttle(Mutex<State>);

#[derive(Default)]
struct State {
    /// Counts the slow-downs. A refusal of what was sent before the last one is old news.
    round: u32,
    interval: Duration,
    last_sent: Option<Instant>,
    held_until: Option<Instant>,
    /// The refusal that caused the last slow-down.
    cause: Option<(Url, u16)>,
    first_503: Option<(Url, Instant)>,
    long_held: Option<Url>,
    /// Whether a refused request was served later, which tells a limit from a broken path.
    is_limiting: bool,
    answers: u32,
    futile: u32,
}

/// A 429 or a 503.
pub(super) struct Refusal<'a> {
    pub(super) url: &'a Url,
    pub(super) status: u16,
    pub(super) retry_after: Option<Duration>,
    pub(super) round: u32,
    /// Whether it speaks for the whole host, as an outside service's does.
    pub(super) is_general: bool,
}

pub(super) enum Signal {
    Go {
        round: u32,
    },
    /// The last request went too recently.
    Space(Duration),
    /// The host wants a pause, and said so with this status.
    Hold(Duration, u16),
}

impl Throttle {
    pub(super) fn round(&self) -> u32 {
        lock(&self.0).round
    }

    /// The round, if nothing needs to wait.
    pub(super) fn calm(&self) -> Option<u32> {
        let state = lock(&self.0);
        let is_held = state.held_until.is_some_and(|until| until > Instant::now());
        (state.interval.is_zero() && !is_held).then_some(state.round)
    }

    pub(super) fn is_limiting(&self) -> bool {
        lock(&self.0).is_limiting
    }

    /// Whether a request may go now. If so, it counts as sent.
    pub(super) fn signal(&self) -> Signal {
        let (mut state, now) = (lock(&self.0), Instant::now());
        if let Some(until) = state.held_until.filter(|until| *until > now) {
            return Signal::Hold(until - now, state.cause.as_ref().map_or(429, |cause| cause.1));
        }
        match state.last_sent.map(|sent| sent + state.interval).filter(|due| *due > now) {
            Some(due) => Signal::Space(due - now),
            None => {
                state.last_sent = Some(now);
                Signal::Go { round: state.round }
            }
        }
    }

    pub(super) fn answered(&self, was_refused: bool) {
        let mut state = lock(&self.0);
        state.is_limiting |= was_refused && !state.interval.is_zero();
        (state.futile, state.answers) = (0, state.answers + 1);
        if state.answers == ANSWERS_TO_RECOVER {
            state.answers = 0;
            state.interval =
                Some(state.interval / 2).filter(|it| *it >= FIRST_INTERVAL).unwrap_or_default();
        }
    }

    pub(super) fn refused(&self, refusal: &Refusal<'_>) {
        let &Refusal { url, status, retry_after, round, is_general } = refusal;
        let (mut state, now) = (lock(&self.0), Instant::now());
        let is_explicit = status == 429 || retry_after.is_some();
        if !is_explicit {
            let earlier = state.first_503.replace((url.clone(), now));
            let is_burst = earlier.is_some_and(|(other, at)| other != *url && now - at <= BURST);
            // Going ever slower would not mend paths that are broken.
            if !state.is_limiting && (!is_burst || !state.interval.is_zero()) {
                return;
            }
        }
        let is_news =
            round == state.round && state.cause.as_ref().is_none_or(|(other, _)| other != url);
        let mut hold = match retry_after {
            Some(asked)
                if asked <= LONG_HOLD
                    || is_general
                    || state.long_held.get_or_insert_with(|| url.clone()) != url =>
            {
                asked.min(LONGEST_HOLD)
            }
            _ if is_news => USUAL_HOLD,
            _ => Duration::ZERO,
        };
        if is_news {
            state.round += 1;
            state.interval = (state.interval * 2).clamp(FIRST_INTERVAL, LONGEST_INTERVAL);
            (state.cause, state.answers) = (Some((url.clone(), status)), 0);
            state.futile += 1;
            if state.futile >= FUTILE_SLOW_DOWNS {
                hold = hold.max(LEFT_ALONE);
            }
        }
        state.held_until = state.held_until.max(Some(now + hold));
    }
}
