//! Reads a body: to its end, its cap, or the event that was awaited.

use std::time::Duration;

use http::header::CONTENT_LENGTH;

use super::answer::{Head, Received};
use super::ask::{Ask, Until};
use super::budget::{Account, SMALL_BODY};
use super::decompress::{Coding, codings, decompress};
use super::events::EventWatch;
use super::hop::whole_micros;
use super::stopwatch::Stopwatch;
use crate::fetcher::tap::{Decoded, End};
use crate::fetcher::{Body, Failure, Preparation, Response, Timing};
use crate::offload;

/// Nothing reads further than this into a body that did not arrive whole.
const KEPT_OF_UNFINISHED: usize = 256_000;
/// A guess at how far compressed bytes expand, to choose the thread that decodes them.
const LIKELY_EXPANSION: usize = 16;
const LEAST_EXPANSION: usize = 3;

/// An answer as far as it has arrived.
pub(super) struct Arriving {
    pub(super) received: Received,
    codings: Vec<Coding>,
    wait: Duration,
    preparation: Duration,
    stated_timing: Option<Timing>,
    recorded_end: Option<End>,
}

impl Arriving {
    pub(super) fn begin(response: Response, wait: Duration) -> (Self, Body) {
        let (parts, body) = response.into_parts();
        let connection = parts.extensions.get().copied().unwrap_or_default();
        let head = Head {
            status: parts.status,
            version: parts.version,
            headers: parts.headers,
            connection,
        };
        let recorded_end = parts.extensions.get::<Decoded>().map(|decoded| decoded.0);
        let codings = if recorded_end.is_some() { Vec::new() } else { codings(&head) };
        let received =
            Received { head, body: Vec::new(), end: End::Whole, event: None, share: None };
        (
            Self {
                received,
                codings,
                wait,
                preparation: parts.extensions.get().map_or(Duration::ZERO, |Preparation(it)| *it),
                stated_timing: parts.extensions.get().copied(),
                recorded_end,
            },
            body,
        )
    }

    /// The site's share of the time that has `elapsed` since the request was handed over.
    pub(super) fn timing(&self, elapsed: Duration) -> Timing {
        self.stated_timing.unwrap_or(Timing {
            wait: whole_micros(self.wait.saturating_sub(self.preparation)),
            receive: whole_micros(elapsed.saturating_sub(self.wait)),
        })
    }

    fn watch(&self, ask: &Ask) -> Option<EventWatch> {
        (ask.until != Until::End && self.received.head.is_stream())
            .then(|| EventWatch::new(ask.until, ask.cap))
    }

    pub(super) async fn read(
        &mut self,
        mut body: Body,
        ask: &Ask,
        account: &Account,
        stopwatch: &Stopwatch,
    ) -> End {
        let is_plain = self.codings.is_empty();
        // Compression can make bytes a little longer.
        let wire_cap = if is_plain { ask.cap } else { ask.cap + ask.cap / 8 + 1_024 };
        let mut watch = self.watch(ask).filter(|_| is_plain);
        let Received { head, body: wire, event, share, .. } = &mut self.received;
        let promised = head
            .headers
            .get(CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
        wire.reserve(promised.unwrap_or(0).min(wire_cap + 1).min(SMALL_BODY));

        while let Some(frame) = body.frame().await {
            let Ok(frame) = frame else { return End::Cut };
            let chunk = match frame.into_data() {
                Ok(chunk) => chunk,
                // gRPC puts its status in trailers. Anyone else's would pass for headers.
                Err(frame) => {
                    head.headers.extend(
                        frame.into_trailers().ok().filter(|_| ask.is_grpc).unwrap_or_default(),
                    );
                    continue;
                }
            };
            let chunk = &chunk[..chunk.len().min(wire_cap + 1 - wire.len())];
            stopwatch.count_bytes(chunk.len());
            if share.is_none() && wire.len() + chunk.len() > SMALL_BODY {
                // A compressed body may grow to the cap, whatever its length.
                let most = promised.filter(|_| is_plain).unwrap_or(usize::MAX).min(wire_cap + 1);
                *share = Some(stopwatch.stopped_for(account.share(most)).await);
                wire.reserve_exact(most.saturating_sub(wire.len()));
            }
            wire.extend_from_slice(chunk);
            *event = watch.as_mut().and_then(|watch| watch.feed(chunk));
            if event.is_some() {
                return End::Whole;
            }
            if wire.len() > wire_cap {
                return End::OverCap;
            }
        }
        self.recorded_end.unwrap_or(End::Whole)
    }

    pub(super) async fn finish(
        self,
        ask: &Ask,
        ending: Result<End, Failure>,
        account: &Account,
    ) -> Received {
        let watch = self.watch(ask);
        let Self { mut received, codings, .. } = self;
        received.end = ending.unwrap_or_else(|failure| {
            if failure == Failure::Deadline { End::Deadline } else { End::TimedOut }
        });
        if !codings.is_empty() {
            let (wire, end, cap) = (std::mem::take(&mut received.body), received.end, ask.cap);
            let decode = |wire: Vec<u8>, cap: usize, work: usize| {
                let codings = codings.clone();
                offload::parse(work, move || decompress(wire, end, &codings, cap))
            };
            // Most bodies are small, and only decoding shows which are not.
            let mut small = None;
            if received.share.is_none() && wire.len() * LEAST_EXPANSION < SMALL_BODY {
                let work = wire.len() * LIKELY_EXPANSION;
                small = Some(decode(wire.clone(), cap.min(SMALL_BODY), work).await)
                    .filter(|(body, _)| body.len() <= SMALL_BODY);
            }
            if small.is_none() && received.share.is_none() {
                received.share = Some(account.share(cap).await);
            }
            (received.body, received.end) = match small {
                Some(decoded) => decoded,
                None => decode(wire, cap, usize::MAX).await,
            };
            received.event = watch.and_then(|mut watch| watch.feed(&received.body));
        }
        if received.event.is_some() {
            received.end = End::Whole;
        } else if received.end != End::Whole {
            received.body.truncate(ask.cap.min(KEPT_OF_UNFINISHED));
        }
        if received.share.is_some() || received.end != End::Whole {
            received.body.shrink_to_fit();
        }
        received.share.iter_mut().for_each(|share| share.shrink_to(received.body.len()));
        received
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_the_start_of_an_unfinished_body_is_kept() {
        let ask = Ask::get("https://acme.example/".parse().unwrap(), 1_000);
        for (ending, kept) in [
            (Ok(End::Whole), 1_000_000),
            (Ok(End::OverCap), KEPT_OF_UNFINISHED),
            (Ok(End::Cut), KEPT_OF_UNFINISHED),
            (Err(Failure::TimedOut), KEPT_OF_UNFINISHED),
            (Err(Failure::Deadline), KEPT_OF_UNFINISHED),
        ] {
            let response = Response::new(vec![b'a'; 1_000_000].into());
            let (mut arriving, body) = Arriving::begin(response, Duration::ZERO);
            let account = Account::default();
            arriving.read(body, &ask, &account, &Stopwatch::default()).await;
            assert_eq!(arriving.finish(&ask, ending, &account).await.body.capacity(), kept);
        }
    }

    #[test]
    fn the_fetcher_s_preparation_is_not_the_site_s_time() {
        let mut response = Response::new("".into());
        response.extensions_mut().insert(Preparation(Duration::from_secs(2)));
        let (arriving, _) = Arriving::begin(response, Duration::from_secs(3));
        assert_eq!(arriving.timing(Duration::from_secs(7)).total(), Duration::from_secs(5));
    }
}
