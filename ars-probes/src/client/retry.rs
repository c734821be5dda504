//! Gets an answer for one hop if it can, and else decides whether the lack of one is trouble.

use std::time::Duration;

use http::Method;
use tokio::time::sleep;

use super::Client;
use super::answer::Received;
use super::ask::Audience;
use super::control::{Control, Witness};
use super::hop::{Dispatch, Hop, Try};
use super::peer::MOST_PATIENCE;
use super::throttle::Refusal;
use crate::fetcher::tap::{End, Fate, Trouble};
use crate::fetcher::{Failure, Reach};
use crate::lock;
use crate::site::policy::same_origin;

const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// A host that drops requests at random drops one of a hundred three times in a row, now and then.
const PAUSES_IF_FLAKY: [Duration; 4] = [PAUSES[0], PAUSES[1], PAUSES[1], PAUSES[1]];
const AT_RANDOM: [Trouble; 3] = [Trouble::NoAnswer, Trouble::CutShort, Trouble::BadGateway];
/// An outage on our own side is waited out for longer, and uses up none of the site's tries.
const OUTAGE_PAUSES_MS: [u64; 5] = [100, 400, 1_000, 1_000, 1_500];
/// After so many time-outs with no answer between them, a host is not asked the same twice.
const HOPELESS_TIME_OUTS: usize = 24;

/// The tries of one hop before the latest.
#[derive(Default)]
struct History {
    /// What each met, but for outages of our own.
    met: Vec<Trouble>,
    outages: usize,
    took: Duration,
}

impl History {
    fn count(&self, wanted: &[Trouble]) -> usize {
        self.met.iter().filter(|trouble| wanted.contains(trouble)).count()
    }
}

impl Client {
    /// The last try of a hop, and what to make of it.
    pub(super) async fn persist(&self, hop: &Hop<'_>) -> (Try, Fate) {
        let mut history = History::default();
        loop {
            let tried = self.try_once(hop, history.count(&[Trouble::TimedOut]) as u32).await;
            let symptom = symptom(hop, &tried);
            if symptom.is_none() && tried.result.is_ok() {
                let was_refused = history.count(&[Trouble::Throttled, Trouble::Unavailable]) > 0;
                hop.peer.visit.host.throttle.answered(was_refused);
                lock(&hop.peer.known).is_flaky |= history.count(&AT_RANDOM) > 0;
            }
            if let Some(pause) = self.pause_before_retry(hop, &tried, symptom, &history) {
                self.write_down(hop, &tried, Fate { is_set_aside: true, ..Fate::default() });
                history.took += tried.timing.total();
                history.met.extend(symptom);
                history.outages += usize::from(symptom.is_none());
                drop(tried);
                sleep(pause).await;
                continue;
            }

            let fate = if self.medium.replayed {
                tried.tap.recorded.get().map(|recorded| recorded.1).unwrap_or_default()
            } else {
                let trouble = self.trouble(hop, &tried, symptom, &history).await;
                Fate { is_set_aside: false, earlier: history.took, trouble }
            };
            self.write_down(hop, &tried, fate);
            if let Err(Failure::Local(cause)) = &tried.result {
                let _ = self.local_failure.set(cause.clone());
            }
            return (tried, fate);
        }
    }

    /// How long to wait, if the hop is to be tried again.
    fn pause_before_retry(
        &self,
        hop: &Hop<'_>,
        tried: &Try,
        symptom: Option<Trouble>,
        history: &History,
    ) -> Option<Duration> {
        if self.medium.replayed || self.medium.reach == Reach::Files {
            return None;
        }
        // Nothing reached the site, so even a request that is never repeated may go.
        if matches!(tried.result, Err(Failure::Local(_))) {
            return OUTAGE_PAUSES_MS.get(history.outages).copied().map(Duration::from_millis);
        }
        let (symptom, known) = (symptom?, lock(&hop.peer.known));
        let head = tried.result.as_ref().ok().map(|received| &received.head);
        let is_futile = match symptom {
            Trouble::Deadline => true,
            Trouble::TimedOut => {
                let had_longest = tried.timing.total() >= self.scaled(MOST_PATIENCE);
                known.time_outs_in_a_row > HOPELESS_TIME_OUTS
                    || (had_longest && (head.is_some() || !history.met.is_empty()))
            }
            _ => head.is_some_and(|head| head.challenge().is_some()),
        };
        let is_settled = hop.is_host_guessed()
            && (known.absence.is_some()
                || (!known.has_served
                    && known.steady_status.is_some()
                    && known.steady_status == tried.status()));
        // A sample is only timed by the try that is answered.
        let may_repeat = hop.ask.retries || hop.ask.is_sample;
        if is_futile || is_settled || !may_repeat || matches!(tried.dispatch, Dispatch::Withheld(_))
        {
            return None;
        }
        let asked = head.and_then(|head| head.retry_after()).unwrap_or_default();
        let is_by_chance = known.is_flaky && AT_RANDOM.contains(&symptom);
        let pauses = if is_by_chance { &PAUSES_IF_FLAKY[..] } else { &PAUSES };
        Some(asked.max(*pauses.get(history.met.len())?)).filter(|pause| self.has_time_for(*pause))
    }

    /// Notes what a try shows of its host.
    pub(super) fn learn(&self, hop: &Hop<'_>, tried: &Try) {
        let (symptom, mut known) = (symptom(hop, tried), lock(&hop.peer.known));
        let Ok(Received { head, body, end, .. }) = &tried.result else {
            known.time_outs_in_a_row += usize::from(symptom == Some(Trouble::TimedOut));
            let failure = tried.result.as_ref().err();
            if hop.is_host_guessed()
                && !(known.has_answered || tried.has_connected() || self.medium.replayed)
                && matches!(failure, Some(Failure::NoAnswer(_) | Failure::TimedOut))
            {
                known.absence = known.absence.take().or(failure.cloned());
            }
            return;
        };
        (known.has_answered, known.absence, known.time_outs_in_a_row) = (true, None, 0);
        known.has_served |= symptom.is_none();
        known.slowest = known.slowest.max(tried.timing.wait.min(MOST_PATIENCE));
        let status = head.status.as_u16();
        if hop.method() == Method::GET && *end == End::Whole && !head.is_stream() {
            Witness::offer(&mut known.witness, hop, status, body.len());
        }
        if let (429 | 503, Dispatch::Sent(round)) = (status, tried.dispatch)
            && !(self.medium.replayed || head.challenge().is_some())
        {
            hop.peer.visit.host.throttle.refused(&Refusal {
                url: hop.url,
                status,
                retry_after: head.retry_after(),
                round,
                is_general: hop.ask.audience == Audience::Service,
            });
        }
    }

    /// Why the last try is no evidence, unless it is an answer after all.
    async fn trouble(
        &self,
        hop: &Hop<'_>,
        tried: &Try,
        symptom: Option<Trouble>,
        history: &History,
    ) -> Option<Trouble> {
        if hop.ask.audience == Audience::Service {
            let has_failed = tried.status().is_some_and(|status| status >= 500);
            return (symptom.is_some() || has_failed).then_some(Trouble::Service);
        }
        let is_own = || same_origin(hop.url, &self.site.served) || self.site.owns(hop.url);
        let Some(symptom) = symptom else {
            let may_be_wall = tried.status() == Some(403) && is_own();
            return if may_be_wall { Box::pin(self.wall(hop.peer)).await } else { None };
        };
        if Box::pin(self.is_an_answer(hop, tried, symptom, history)).await {
            None
        } else if symptom == Trouble::Deadline || is_own() {
            Some(symptom)
        } else {
            Some(Trouble::OtherHost)
        }
    }

    /// Whether what looks like trouble is how things are.
    async fn is_an_answer(
        &self,
        hop: &Hop<'_>,
        tried: &Try,
        symptom: Trouble,
        history: &History,
    ) -> bool {
        let (has_answered, has_served, steady_status, is_absent) = {
            let known = lock(&hop.peer.known);
            (known.has_answered, known.has_served, known.steady_status, known.absence.is_some())
        };
        let is_elsewhere = !same_origin(hop.url, &self.site.served);
        let site_answers = async || self.control(&self.home()).await == Control::Answered;
        match symptom {
            Trouble::NoAnswer | Trouble::TimedOut if is_elsewhere && !has_answered => {
                let is_shut = symptom == Trouble::NoAnswer || !tried.has_connected();
                (is_absent && hop.is_host_guessed())
                    || hop.ask.silence_is_an_answer
                    || (is_shut && site_answers().await)
            }
            Trouble::NoAnswer => hop.ask.silence_is_an_answer && site_answers().await,
            Trouble::BadGateway | Trouble::Unavailable | Trouble::GatewayTimeout => {
                if hop.is_host_guessed() && !has_served && steady_status == tried.status() {
                    return true;
                }
                let is_limited =
                    symptom == Trouble::Unavailable && hop.peer.visit.host.throttle.is_limiting();
                let is_steady = history.count(&[symptom]) == history.met.len().max(PAUSES.len())
                    && !is_limited
                    && site_answers().await;
                if is_steady {
                    lock(&hop.peer.known).steady_status = tried.status();
                }
                is_steady
            }
            _ => false,
        }
    }
}

/// What is wrong with a try, taken by itself.
pub(super) fn symptom(hop: &Hop<'_>, tried: &Try) -> Option<Trouble> {
    if let Dispatch::Withheld(trouble) = tried.dispatch {
        return trouble;
    }
    let received = match &tried.result {
        Ok(received) => received,
        Err(Failure::NoAnswer(_)) => return Some(Trouble::NoAnswer),
        Err(Failure::TimedOut) if hop.ask.silence_is_an_answer || hop.ask.is_sample => return None,
        Err(Failure::TimedOut) => return Some(Trouble::TimedOut),
        Err(Failure::Deadline) => return Some(Trouble::Deadline),
        Err(_) => return None,
    };
    // A stream that is held open, or that talks of other things, is working as it was made to.
    let is_live_stream =
        || received.head.is_stream() && (hop.method() == Method::GET || !received.body.is_empty());
    match (received.head.status.as_u16(), received.end) {
        (429, _) => Some(Trouble::Throttled),
        (502, _) => Some(Trouble::BadGateway),
        (503, _) => Some(Trouble::Unavailable),
        (504, _) => Some(Trouble::GatewayTimeout),
        (404 | 410, _) => None,
        (_, End::Cut) => Some(Trouble::CutShort),
        (_, End::TimedOut) if !is_live_stream() => Some(Trouble::TimedOut),
        (_, End::Deadline) => Some(Trouble::Deadline),
        _ => None,
    }
}
