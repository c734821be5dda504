//! The one way from a probe to a fetcher. All that keeps a scan safe and polite is here, where
//! no fetcher can lose it: the URL policy, redirects, caps, time-outs, retries and turns.

mod answer;
mod arriving;
mod ask;
mod clock;
mod decompress;
mod events;
mod hop;
mod manners;
mod sharing;
pub(crate) mod tap;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use url::Url;

pub(crate) use self::answer::{Answer, End, Head, Received};
pub(crate) use self::ask::{Ask, Audience, LARGEST_CAP, MAX_REDIRECTS, Until};
use self::clock::Clock;
pub(crate) use self::decompress::codings;
use self::hop::Hop;
pub(crate) use self::manners::Manners;
use self::manners::Turns;
use self::sharing::InFlight;
use crate::fetcher::{Failure, Fetcher, Medium, Reach, Timing};
use crate::har::Playhead;
use crate::header::{Header, Secrets};
use crate::offload;
use crate::settings::Checked;
use crate::site::{Site, policy};

const LONGEST_BACK_OFF: Duration = Duration::from_secs(2);
/// The wait after a 429 that names none.
const USUAL_BACK_OFF: Duration = Duration::from_secs(1);

/// How a request ended, after all its hops and any retry.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    pub(crate) result: Result<Arc<Answer>, Failure>,
    /// The time that the site took. Waiting for a turn is not in it.
    pub(crate) took: Duration,
    /// Whether it ended at the first hop.
    pub(crate) direct: bool,
}

impl Outcome {
    pub(crate) fn unsent(failure: Failure) -> Self {
        Self { result: Err(failure), took: Duration::ZERO, direct: true }
    }

    /// Why nothing may be concluded from it, if that is so.
    #[allow(dead_code)]
    pub(crate) fn trouble(&self) -> Option<&'static str> {
        match &self.result {
            Ok(answer) if answer.status() == 429 => Some("the site throttled the scan (429)"),
            Err(Failure::Deadline) => Some("the scan's deadline passed"),
            _ => None,
        }
    }
}

/// The client of one scan.
pub(crate) struct Client {
    pub(crate) site: Site,
    pub(crate) medium: Medium,
    pub(crate) settings: Arc<Checked>,
    pub(crate) secrets: Secrets,
    fetcher: Arc<dyn Fetcher>,
    manners: Arc<Manners>,
    headers: Vec<Header>,
    clock: Clock,
    own_turns: Turns,
    in_flight: InFlight,
    origin_answered: AtomicBool,
    playhead: Playhead,
    #[cfg(feature = "reqwest")]
    pools: crate::fetcher::network::Pools,
}

impl Client {
    pub(crate) fn new(
        site: Site,
        headers: Vec<Header>,
        fetcher: Arc<dyn Fetcher>,
        settings: Arc<Checked>,
        manners: Arc<Manners>,
    ) -> Self {
        Self {
            secrets: Secrets::of(&headers, &site.served),
            medium: fetcher.medium(),
            clock: Clock::start(settings.deadline),
            own_turns: Turns::new(manners.turns.limit),
            in_flight: InFlight::default(),
            origin_answered: AtomicBool::new(false),
            playhead: Playhead::default(),
            #[cfg(feature = "reqwest")]
            pools: Default::default(),
            site,
            settings,
            fetcher,
            manners,
            headers,
        }
    }

    /// Whether any request to the site's origin has had an answer.
    pub(crate) fn origin_answered(&self) -> bool {
        self.origin_answered.load(Ordering::Relaxed)
    }

    /// Ends when the scan's deadline passes.
    pub(crate) async fn deadline(&self) {
        self.clock.expired().await;
    }

    /// Runs a scan's gathering.
    #[allow(dead_code)]
    pub(crate) async fn watch<T>(
        &self,
        gathering: impl Future<Output = T>,
    ) -> Result<T, crate::ScanError> {
        Ok(gathering.await)
    }

    pub(crate) async fn send(&self, ask: &Ask) -> Outcome {
        if ask.needs_server && self.medium.reach == Reach::Files {
            return Outcome::unsent(Failure::Unknown(
                "it needs a live server, and a folder has none".to_owned(),
            ));
        }
        // A replay answers each request as it was answered then, whatever overlaps now.
        if ask.method == http::Method::GET && !ask.is_sample && !self.medium.replayed {
            self.in_flight
                .share(ask, self.time_limit(ask), || Box::pin(self.retry_if_throttled(ask)))
                .await
        } else {
            Box::pin(self.retry_if_throttled(ask)).await
        }
    }

    fn time_limit(&self, ask: &Ask) -> Duration {
        ask.timeout.mul_f64(self.settings.timeout_scale)
    }

    async fn retry_if_throttled(&self, ask: &Ask) -> Outcome {
        let first = self.follow_redirects(ask).await;
        let Some(asked) =
            first.result.as_ref().ok().and_then(|answer| answer.back_off()).filter(|_| ask.retries)
        else {
            return first;
        };
        let asked = asked.map(|wait| wait.min(LONGEST_BACK_OFF));
        if !self.medium.replayed {
            let _ =
                tokio::time::timeout(asked.unwrap_or(USUAL_BACK_OFF), self.clock.expired()).await;
        }
        if self.clock.has_expired() {
            return first;
        }
        let second = self.follow_redirects(ask).await;
        Outcome { took: first.took + asked.unwrap_or_default() + second.took, ..second }
    }

    async fn follow_redirects(&self, ask: &Ask) -> Outcome {
        let start = self.site.to_served(ask.url.clone());
        let mut url = start.clone();
        let mut timing = Timing::default();
        let mut with_callers_headers = true;
        let mut redirects = 0;
        let result = loop {
            with_callers_headers &= policy::same_origin(&url, &start);
            let allow_private = match self.admit(ask, &start, &url, redirects) {
                Ok(allow_private) => allow_private,
                Err(failure) => break Err(failure),
            };
            let time_left = self.time_limit(ask).saturating_sub(timing.total());
            let (received, took) = self
                .hop(&Hop { ask, url: &url, time_left, allow_private, with_callers_headers })
                .await;
            timing =
                Timing { wait: timing.total().saturating_add(took.wait), receive: took.receive };
            let received = match received {
                Ok(received) => received,
                Err(failure) => break Err(failure),
            };
            self.origin_answered
                .fetch_or(policy::same_origin(&url, &self.site.served), Ordering::Relaxed);
            match received
                .head
                .location()
                .filter(|_| redirects < ask.max_redirects)
                .map(|location| self.next_hop(&url, &location))
            {
                Some(Ok(next)) => url = next,
                Some(Err(failure)) => break Err(failure),
                None => {
                    let public = if redirects == 0 {
                        ask.url.clone()
                    } else {
                        self.site.to_public(url.clone())
                    };
                    break Ok(Arc::new(
                        Self::answer(ask, received, public, &url, redirects, timing).await,
                    ));
                }
            }
            redirects += 1;
        };
        Outcome { result, took: timing.total(), direct: redirects == 0 }
    }

    fn next_hop(&self, from: &Url, location: &str) -> Result<Url, Failure> {
        let mut next = from.join(location).map_err(|_| {
            Failure::Policy("it redirected to something that is not a URL".to_owned())
        })?;
        next.set_fragment(None);
        Ok(if policy::same_origin(&next, &self.site.served) {
            next
        } else {
            self.site.to_served(next)
        })
    }

    /// Whether `url` may be requested and, if so, whether its address may be private.
    fn admit(&self, ask: &Ask, start: &Url, url: &Url, redirects: usize) -> Result<bool, Failure> {
        if self.medium.reach != Reach::Network
            && !policy::same_host_and_port(url, &self.site.served)
        {
            return Err(Failure::Elsewhere);
        }
        let is_allowed_target = (self.settings.allow_private || self.site.is_private)
            && policy::same_host_and_port(url, &self.site.served);
        let allow_private =
            is_allowed_target || (ask.callers_choice && policy::same_host_and_port(url, start));
        match policy::check(url) {
            Err(refusal) if !(allow_private && refusal.can_be_lifted()) => {
                let subject =
                    if redirects == 0 { "its URL" } else { "it redirected to a URL that" };
                Err(Failure::Policy(format!("{subject} {}", refusal.reason())))
            }
            _ => Ok(allow_private),
        }
    }

    async fn answer(
        ask: &Ask,
        received: Received,
        url: Url,
        served: &Url,
        redirects: usize,
        timing: Timing,
    ) -> Answer {
        let Received { head, body, end, event } = received;
        let (size, is_binary) = (body.len(), ask.is_grpc);
        // Checking UTF-8 is some thirty times quicker than parsing.
        let (head, text, binary) = offload::parse(size / 32, move || {
            let (text, binary) =
                if is_binary { (String::new(), body) } else { (head.decode(&body), Vec::new()) };
            (head, text, binary)
        })
        .await;
        Answer {
            head,
            url,
            redirected: redirects > 0,
            secure: served.scheme() == "https",
            text,
            binary,
            size,
            end,
            event,
            timing,
        }
    }
}
