//! One try of one hop: its turn, its exchange with the fetcher, and its time limit.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::Method;
use tokio::time::{Instant, timeout};
use url::Url;

use super::Client;
use super::answer::Received;
use super::arriving::Arriving;
use super::ask::{Ask, Until};
use super::peer::Peer;
use super::stopwatch::Stopwatch;
use super::turn::Withheld;
use crate::fetcher::tap::{End, Tap, Trouble};
use crate::fetcher::{Failure, Reach, Timing};
use crate::lock;

/// Where one hop goes, and what it may do there.
pub(super) struct Hop<'a> {
    pub(super) ask: &'a Ask,
    pub(super) url: &'a Url,
    pub(super) peer: &'a Peer,
    pub(super) is_first: bool,
    /// Whether a 303 has turned the request into a GET.
    pub(super) is_see_other: bool,
    pub(super) allow_private: bool,
    pub(super) with_callers_headers: bool,
}

impl Hop<'_> {
    pub(super) fn method(&self) -> &Method {
        if self.is_see_other { &Method::GET } else { &self.ask.method }
    }

    /// A host that a redirect names is no guess.
    pub(super) fn is_host_guessed(&self) -> bool {
        self.ask.is_host_guessed && self.is_first
    }
}

/// What came of one try.
pub(super) struct Try {
    pub(super) result: Result<Received, Failure>,
    pub(super) timing: Timing,
    pub(super) tap: Arc<Tap>,
    pub(super) started: jiff::Timestamp,
    pub(super) dispatch: Dispatch,
}

#[derive(Clone, Copy)]
pub(super) enum Dispatch {
    /// In this round of the host's throttle.
    Sent(u32),
    /// With the trouble that held it back, unless its answer was known already.
    Withheld(Option<Trouble>),
}

impl Try {
    pub(super) fn status(&self) -> Option<u16> {
        self.result.as_ref().ok().map(|received| received.head.status.as_u16())
    }

    pub(super) fn has_connected(&self) -> bool {
        self.tap.connected.load(Relaxed)
    }
}

impl Client {
    pub(super) async fn try_once(&self, hop: &Hop<'_>, time_outs: u32) -> Try {
        let _under_way = hop.peer.begin_try();
        let turn = tokio::select! {
            biased;
            () = self.clock.expired() => Err(past_deadline()),
            turn = self.wait_for_turn(hop) => turn,
        };
        let tap = Arc::new(Tap {
            session: Arc::clone(&self.session),
            timeout: hop.ask.timeout,
            cap: hop.ask.cap,
            is_sample: hop.ask.is_sample,
            connected: AtomicBool::new(false),
            recorded: OnceLock::new(),
        });
        let started = jiff::Timestamp::now();
        let turn = match turn {
            Ok(turn) => turn,
            Err(Withheld(failure, trouble)) => {
                let (timing, dispatch) = (Timing::default(), Dispatch::Withheld(trouble));
                return Try { result: Err(failure), timing, tap, started, dispatch };
            }
        };

        let (began, stopwatch) = (Instant::now(), Stopwatch::default());
        let mut arriving = None;
        let ending = tokio::select! {
            biased;
            ending = self.exchange(hop, &tap, &stopwatch, &mut arriving) => ending,
            failure = self.out_of_time(hop, &stopwatch, time_outs) => Err(failure),
        };
        let (elapsed, dispatch) = (began.elapsed(), Dispatch::Sent(turn.round));

        let (result, timing) = match arriving {
            Some(arriving) => {
                let timing = arriving.timing(elapsed);
                (Ok(arriving.finish(hop.ask, ending, &self.account).await), timing)
            }
            None => {
                let wait = tap.recorded.get().map_or(whole_micros(elapsed), |it| it.0.total());
                let failure = ending.err().unwrap_or(Failure::TimedOut);
                (Err(failure), Timing { wait, receive: Duration::ZERO })
            }
        };
        // Not sooner, or any number of bodies could be waiting for room to be unpacked in.
        drop(turn);
        let tried = Try { result, timing, tap, started, dispatch };
        self.learn(hop, &tried);
        tried
    }

    async fn out_of_time(&self, hop: &Hop<'_>, stopwatch: &Stopwatch, time_outs: u32) -> Failure {
        // Off the network only the deadline applies. It must hold for each request too, or two
        // scans that hang while waiting for each other's turns would both stay off the clock.
        let is_timed = self.medium.reach == Reach::Network;
        let limit = || self.scaled(hop.peer.patience(hop.ask, time_outs));
        tokio::select! {
            biased;
            () = stopwatch.run_out(limit), if is_timed => Failure::TimedOut,
            _ = timeout(self.settings.deadline, self.clock.expired()) => Failure::Deadline,
        }
    }

    pub(super) fn scaled(&self, time: Duration) -> Duration {
        time.mul_f64(self.settings.timeout_scale)
    }

    /// Fills `arriving` as it goes, so that what came before a time-out is kept.
    async fn exchange(
        &self,
        hop: &Hop<'_>,
        tap: &Arc<Tap>,
        stopwatch: &Stopwatch,
        arriving: &mut Option<Arriving>,
    ) -> Result<End, Failure> {
        let started = Instant::now();
        let response =
            self.fetcher.fetch(self.request(hop, tap)?).await.map_err(|error| error.0)?;
        let (arrived, body) = Arriving::begin(response, started.elapsed());
        let arriving = arriving.insert(arrived);
        let (is_stream, until) = (arriving.received.head.is_stream(), hop.ask.until);
        if arriving.received.head.location().is_some()
            || hop.method() == Method::HEAD
            || (until == Until::Headers && is_stream)
        {
            return Ok(End::Whole);
        }
        let reading = arriving.read(body, hop.ask, &self.account, stopwatch);
        if until != Until::FirstEvent || !is_stream {
            return Ok(reading.await);
        }
        // That an open stream stays silent is a verdict. It is had sooner, and even in process.
        let limit = || self.scaled(hop.ask.timeout.max(lock(&hop.peer.known).slowest));
        let silence = Stopwatch::default();
        Ok(tokio::select! {
            biased;
            end = reading => end,
            () = silence.run_out(limit) => End::TimedOut,
        })
    }
}

fn past_deadline() -> Withheld {
    Withheld(Failure::Deadline, Some(Trouble::Deadline))
}

/// A recording keeps no more than this, and must lead to the same verdict.
pub(super) fn whole_micros(duration: Duration) -> Duration {
    Duration::new(duration.as_secs(), duration.subsec_micros() * 1_000)
}
