//! A request as a probe describes it.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::header::{ACCEPT, HeaderName, HeaderValue};
use http::{HeaderMap, Method};
use url::Url;

const MAX_REDIRECTS: usize = 5;
const USUAL_CAP: usize = 2_000_000;

#[derive(Debug, Clone)]
pub(crate) struct Ask {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
    /// The least that each hop is given, before the caller's scale is applied.
    pub(crate) timeout: Duration,
    /// Counts decoded bytes.
    pub(crate) cap: usize,
    pub(crate) until: Until,
    pub(crate) audience: Audience,
    /// What a message calls the request, where its method does not say enough.
    pub(crate) name: Option<String>,
    /// Whether it may be sent again if it meets trouble.
    pub(crate) retries: bool,
    pub(crate) max_redirects: usize,
    pub(crate) is_host_guessed: bool,
    pub(crate) is_path_guessed: bool,
    pub(crate) silence_is_an_answer: bool,
    pub(crate) is_further: bool,
    pub(crate) stand_in: Option<StandIn>,
    /// Whether files alone cannot answer it.
    pub(crate) needs_server: bool,
    /// Whether it measures the site, and so may not reuse another request's answer.
    pub(crate) is_sample: bool,
    /// Whether the caller chose its host, which may then be private.
    pub(crate) callers_choice: bool,
    /// Whether it is gRPC: HTTP/2 only, and an answer that is not text.
    pub(crate) is_grpc: bool,
}

/// Makes what a recording keeps in place of an answer's message.
#[derive(Clone)]
pub(crate) struct StandIn(pub(crate) Arc<dyn Fn(&str) -> String + Send + Sync>);

impl std::fmt::Debug for StandIn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("StandIn")
    }
}

/// How much of an event stream is wanted. Any other body is read to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    End,
    /// None of it.
    Headers,
    FirstEvent,
    /// The JSON-RPC answer with this id.
    Answer(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// The site, asked as a browser would ask.
    Site,
    /// The site, asked under the scanner's own name.
    SiteOpenly,
    /// An outside service, asked under the scanner's own name and at a limited rate.
    Service,
}

impl Ask {
    pub(crate) fn get(url: Url, timeout_ms: u64) -> Self {
        Self {
            method: Method::GET,
            url,
            headers: HeaderMap::new(),
            body: Bytes::new(),
            timeout: Duration::from_millis(timeout_ms),
            cap: USUAL_CAP,
            until: Until::End,
            audience: Audience::Site,
            name: None,
            retries: true,
            max_redirects: MAX_REDIRECTS,
            is_host_guessed: false,
            is_path_guessed: false,
            silence_is_an_answer: false,
            is_further: false,
            stand_in: None,
            needs_server: false,
            is_sample: false,
            callers_choice: false,
            is_grpc: false,
        }
    }

    pub(crate) fn post(
        url: Url,
        timeout_ms: u64,
        content_type: &str,
        body: impl Into<Bytes>,
    ) -> Self {
        Self { method: Method::POST, body: body.into(), ..Self::get(url, timeout_ms) }
            .header("content-type", content_type)
            .live()
    }

    /// Adds a header, unless HTTP does not allow its value, which may have come from the site.
    pub(crate) fn header(mut self, name: &'static str, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.headers.insert(HeaderName::from_static(name), value);
        }
        self
    }

    pub(crate) fn accept(mut self, media_types: &'static str) -> Self {
        self.headers.insert(ACCEPT, HeaderValue::from_static(media_types));
        self
    }

    pub(crate) fn cap(self, cap: usize) -> Self {
        Self { cap, ..self }
    }

    pub(crate) fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(crate) fn live(self) -> Self {
        Self { needs_server: true, ..self }
    }

    /// Stops reading a stream early. A compressed one could not be read until it ended.
    pub(crate) fn until(self, until: Until) -> Self {
        Self { until, ..self }.header("accept-encoding", "identity")
    }

    pub(crate) fn head(url: Url, timeout_ms: u64) -> Self {
        Self { method: Method::HEAD, ..Self::get(url, timeout_ms) }.live()
    }

    pub(crate) fn delete(url: Url, timeout_ms: u64) -> Self {
        Self { method: Method::DELETE, ..Self::get(url, timeout_ms) }.live().once()
    }

    /// Nothing says that the host exists, so one failure to connect settles that it does not.
    pub(crate) fn guessed_host(self) -> Self {
        Self { is_host_guessed: true, ..self }
    }

    /// It is unlikely to be there, so it waits for likelier requests when the host throttles.
    pub(crate) fn guessed_path(self) -> Self {
        Self { is_path_guessed: true, ..self }
    }

    /// It looks in one more place, so a recording that lacks it still decides what the others show.
    pub(crate) fn further(self) -> Self {
        Self { is_further: true, ..self }
    }

    /// It is never sent a second time.
    pub(crate) fn once(self) -> Self {
        Self { retries: false, ..self }
    }

    /// A time-out is no trouble, as a server may hold this request open by design.
    pub(crate) fn silence_is_an_answer(self) -> Self {
        Self { silence_is_an_answer: true, ..self }
    }

    /// A redirect past the first `limit` is the answer.
    pub(crate) fn redirects(self, limit: usize) -> Self {
        Self { max_redirects: limit, ..self }
    }

    /// A recording keeps what `stand_in` makes of the answer's message, and not the answer.
    pub(crate) fn recorded_as(
        self,
        stand_in: impl Fn(&str) -> String + Send + Sync + 'static,
    ) -> Self {
        Self { stand_in: Some(StandIn(Arc::new(stand_in))), ..self }
    }
}
