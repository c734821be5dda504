//! The one way from a probe to a fetcher. All that keeps a scan safe and polite is here, where
//! no fetcher can lose it: the URL policy, redirects, caps, time-outs, retries and turns.

mod answer;
mod arriving;
mod ask;
mod budget;
mod control;
mod decompress;
mod events;
mod hop;
mod manners;
mod peer;
mod request;
mod retry;
mod services;
mod sharing;
mod stopwatch;
mod throttle;
mod transcript;
mod turn;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http::Method;
use tokio::sync::{Semaphore, SetOnce};
use url::{Origin, Url};

use self::answer::Received;
pub(crate) use self::answer::{Answer, Head};
pub(crate) use self::ask::{Ask, Audience, Until};
pub(crate) use self::decompress::codings;
use self::hop::Hop;
pub(crate) use self::manners::Manners;
use self::peer::Peer;
pub use self::services::SharedRates;
use self::sharing::InFlight;
pub(crate) use crate::fetcher::LARGEST_CAP;
pub(crate) use crate::fetcher::tap::End;
use crate::fetcher::tap::{Session, Trouble};
use crate::fetcher::{Failure, Fetcher, Medium, Reach, Timing};
use crate::header::Header;
use crate::offload::clock::Clock;
use crate::settings::Checked;
use crate::site::secrets::Secrets;
use crate::site::{Site, policy};
use crate::text::clip;
use crate::{ScanError, lock, offload};

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// How a request ended, after all its hops and tries.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    pub(crate) result: Result<Arc<Answer>, Failure>,
    /// The time that the site took, over all tries. Waiting for a turn or a retry is not in it.
    pub(crate) took: Duration,
    /// Whether it ended at the first hop.
    pub(crate) direct: bool,
    trouble: Option<Trouble>,
}

impl Outcome {
    pub(crate) fn unsent(failure: Failure) -> Self {
        Self { result: Err(failure), took: Duration::ZERO, direct: true, trouble: None }
    }

    /// Why nothing may be concluded from it, if that is so. If not, even a failure is an answer.
    pub(crate) fn trouble(&self) -> Option<&'static str> {
        self.trouble.map(Trouble::cause)
    }
}

/// The client of one scan.
pub(crate) struct Client {
    pub(crate) site: Site,
    pub(crate) medium: Medium,
    pub(crate) settings: Arc<Checked>,
    pub(crate) secrets: Arc<Secrets>,
    fetcher: Arc<dyn Fetcher>,
    session: Arc<Session>,
    manners: Arc<Manners>,
    account: budget::Account,
    headers: Vec<Header>,
    clock: Arc<Clock>,
    peers: Mutex<HashMap<Origin, Arc<Peer>>>,
    /// One for each request in flight, to whichever host.
    sockets: Semaphore,
    in_flight: InFlight,
    local_failure: SetOnce<String>,
}

impl Client {
    pub(crate) fn new(
        site: Site,
        headers: Vec<Header>,
        fetcher: Arc<dyn Fetcher>,
        settings: Arc<Checked>,
        manners: Arc<Manners>,
    ) -> Self {
        let secrets = Arc::new(settings.secrets(&site.served, &headers));
        Self {
            session: Arc::new(Session::new(Arc::clone(&secrets), settings.connections_per_scan())),
            medium: fetcher.medium(),
            clock: Arc::new(Clock::start(settings.deadline)),
            account: manners.budget.account(),
            peers: Mutex::default(),
            sockets: Semaphore::new(settings.connections_per_scan()),
            in_flight: InFlight::default(),
            local_failure: SetOnce::new(),
            secrets,
            site,
            settings,
            fetcher,
            manners,
            headers,
        }
    }

    /// Whether any request to the site's origin has had an answer.
    pub(crate) fn origin_answered(&self) -> bool {
        lock(&self.home().known).has_answered
    }

    /// Ends when the scan's deadline passes.
    pub(crate) async fn deadline(&self) {
        self.clock.expired().await;
    }

    /// Moves the deadline for one more page or link.
    pub(crate) fn allow_more_time(&self) {
        self.clock.extend(self.settings.deadline / 8, self.settings.deadline);
    }

    /// Runs a scan's gathering, and gives it up if our own side stays down.
    pub(crate) async fn watch<T>(
        &self,
        gathering: impl Future<Output = T>,
    ) -> Result<T, ScanError> {
        let gathered = tokio::select! {
            biased;
            _ = self.local_failure.wait() => None,
            gathered = self.clock.time(gathering) => Some(gathered),
        };
        gathered.filter(|_| self.local_failure.get().is_none()).ok_or_else(|| {
            let mut cause = self.local_failure.get().cloned().unwrap_or_default();
            self.secrets.mask(&mut cause);
            ScanError::LocalFailure { cause: clip(&cause, 300) }
        })
    }

    pub(crate) async fn send(&self, ask: &Ask) -> Outcome {
        if ask.needs_server && self.medium.reach == Reach::Files {
            return Outcome::unsent(Failure::Unknown(
                "it needs a live server, and a folder has none".to_owned(),
            ));
        }
        // A replay answers each request as it was answered then, whatever overlaps now.
        let is_unlike_others = ask.is_sample || ask.headers.contains_key("user-agent");
        if ask.method != Method::GET || is_unlike_others || self.medium.replayed {
            Box::pin(self.follow_redirects(ask)).await
        } else if ask.audience == Audience::Service {
            Box::pin(self.ask_service(ask)).await
        } else {
            self.in_flight.share(ask, || Box::pin(self.follow_redirects(ask))).await
        }
    }

    async fn follow_redirects(&self, ask: &Ask) -> Outcome {
        let start = self.site.to_served(ask.url.clone());
        let mut url = start.clone();
        let (mut timing, mut earlier, mut trouble) = (Timing::default(), Duration::ZERO, None);
        let (mut with_callers_headers, mut is_see_other) = (true, false);
        let mut redirects = 0;
        let result = loop {
            with_callers_headers &= policy::same_origin(&url, &start);
            let allow_private = match self.admit(ask, &start, &url, redirects) {
                Ok(allow_private) => allow_private,
                Err(failure) => break Err(failure),
            };
            let hop = Hop {
                ask,
                url: &url,
                peer: &self.peer(&url, ask.audience),
                is_first: redirects == 0,
                is_see_other,
                allow_private,
                with_callers_headers,
            };
            let (tried, fate) = self.persist(&hop).await;
            let Timing { wait, receive } = tried.timing;
            timing = Timing { wait: timing.total().saturating_add(wait), receive };
            (earlier, trouble) = (earlier.saturating_add(fate.earlier), fate.trouble);
            let received = match tried.result {
                Ok(received) => received,
                Err(failure) => break Err(failure),
            };
            let location = received.head.location().filter(|_| redirects < ask.max_redirects);
            match location.map(|location| self.next_hop(&url, &location)) {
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
            is_see_other |= received.head.status == 303 && ask.method != Method::HEAD;
            redirects += 1;
        };
        let took = timing.total().saturating_add(earlier);
        Outcome { result, took, direct: redirects == 0, trouble }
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
        let Received { head, body, end, event, share } = received;
        let (size, is_binary) = (body.len(), ask.is_grpc);
        // Checking UTF-8 is some thirty times quicker than parsing.
        let (head, text, binary) = offload::parse(size / 32, move || {
            let (text, binary) = if is_binary {
                (String::new(), body)
            } else if body.starts_with(GZIP_MAGIC) {
                (head.decode(&body), body)
            } else {
                (head.decode_owned(body), Vec::new())
            };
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
            _share: share,
        }
    }
}
