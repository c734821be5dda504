//! How requests reach a site: over HTTP, in process, from a recording, or by a [`Fetcher`] of your own.

mod body;
mod contract;
pub(crate) mod folder;
pub(crate) mod har;
#[cfg(feature = "reqwest")]
mod network;
mod routes;
#[cfg(feature = "tower")]
mod service;
pub(crate) mod tap;

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

pub use bytes::Bytes;
pub use http;

pub use self::body::Body;
pub use self::contract::{ContractBreach, check_contract};
pub use self::har::{HarError, Recorder, Replay};
#[cfg(feature = "reqwest")]
pub use self::network::HttpFetcher;
pub use self::routes::Routes;
#[cfg(feature = "tower")]
pub use self::service::ServiceFetcher;
pub use crate::site::address::is_public_address;

/// The cap on an OpenAPI document, and so on anything.
pub(crate) const LARGEST_CAP: usize = 12_000_000;

/// What a [`Fetcher`] is asked. Its URI is absolute.
pub type Request = http::Request<Bytes>;
/// What a [`Fetcher`] answers.
pub type Response = http::Response<Body>;
/// One exchange under way.
pub type Fetching<'a> = Pin<Box<dyn Future<Output = Result<Response, FetchError>> + Send + 'a>>;

/// Does one HTTP exchange. Policy, redirects, caps, time-outs and politeness are the scan's job.
///
/// # Contract
///
/// - Follow no redirect: a 3xx is an answer like any other, and so is a 404 or a 500.
/// - Leave the body encoded as it came, with its `Content-Encoding` header.
/// - Return once the headers are in, and stream the body: an event stream may never end.
/// - If you open sockets, refuse a host with any address that fails [`is_public_address`], unless
///   the request carries [`AllowPrivate`], and connect only to an address that you checked.
/// - Stop working when the future or the body is dropped.
///
/// [`check_contract`] tests the first four.
///
/// ```
/// use ars_probes::fetcher::{Fetcher, Fetching, Request, Response};
///
/// struct Teapot;
///
/// impl Fetcher for Teapot {
///     fn fetch(&self, request: Request) -> Fetching<'_> {
///         Box::pin(async move { Ok(Response::new(format!("tea at {}", request.uri()).into())) })
///     }
/// }
/// ```
pub trait Fetcher: Send + Sync {
    /// Sends `request` and returns the answer's head, with a body that may still be arriving.
    fn fetch(&self, request: Request) -> Fetching<'_>;

    /// What lies between the scan and the site. A fetcher that wraps another passes this on.
    fn medium(&self) -> Medium {
        Medium::NETWORK
    }
}

impl<F: Fetcher + ?Sized> Fetcher for Arc<F> {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        (**self).fetch(request)
    }

    fn medium(&self) -> Medium {
        (**self).medium()
    }
}

/// What lies between a scan and the site, which decides what the scan can observe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Medium {
    pub(crate) reach: Reach,
    /// The exchanges are over already, so there is nobody to be polite to and nothing to wait for.
    pub(crate) replayed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reach {
    #[default]
    Network,
    InProcess,
    Files,
}

impl Medium {
    /// A real network: every host can be asked, and time means something.
    pub const NETWORK: Self = Self { reach: Reach::Network, replayed: false };
    /// One site in this process. Nothing times out before the deadline, no other origin is asked,
    /// and checks of latency, TLS and outside services are skip.
    pub const IN_PROCESS: Self = Self { reach: Reach::InProcess, replayed: false };
    /// Files with no server. Checks that need a header, a status or a live answer are skip too.
    pub const FILES: Self = Self { reach: Reach::Files, replayed: false };
}

/// Why a [`Fetcher`] has no answer.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct FetchError(pub(crate) Failure);

impl FetchError {
    /// The host's address is private, so no connection was made.
    pub fn refused() -> Self {
        Self(Failure::PrivateAddress)
    }

    /// The connection or the TLS handshake failed, or the server hung up. The scan tries again.
    pub fn no_answer(cause: impl std::fmt::Display) -> Self {
        Self(Failure::NoAnswer(cause.to_string()))
    }

    /// The fault is on the scanner's side: no file descriptor is left, or its proxy, resolver or
    /// network is down. If it lasts, the scan fails and says so.
    pub fn local(cause: impl std::fmt::Display) -> Self {
        Self(Failure::Local(cause.to_string()))
    }

    /// The fetcher cannot tell what the site would answer. Checks that depend on it are skip, and
    /// their messages give `reason`.
    pub fn cannot_know(reason: impl std::fmt::Display) -> Self {
        Self(Failure::Unknown(reason.to_string()))
    }

    /// Whether this is [`refused`](Self::refused).
    pub fn is_refused(&self) -> bool {
        self.0 == Failure::PrivateAddress
    }
}

/// Every way in which a request can end without an answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Failure {
    #[error("its address is private")]
    PrivateAddress,
    #[error("{0}")]
    Policy(String),
    #[error("{0}")]
    NoAnswer(String),
    /// The scanner's own machine or network failed.
    #[error("{0}")]
    Local(String),
    #[error("it timed out")]
    TimedOut,
    #[error("the scan's deadline passed")]
    Deadline,
    #[error("{0}")]
    Unknown(String),
    /// The scan is confined to one origin or folder, and the URL is not in it.
    #[error("it is outside the local site that was scanned")]
    Elsewhere,
}

/// A request extension: the caller chose this request's host and port, so they may be private.
#[derive(Debug, Clone, Copy)]
pub struct AllowPrivate;

/// A response extension: how long the exchange took, for a fetcher that knows better than the clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Timing {
    /// From sending the request to the end of the answer's headers.
    pub wait: Duration,
    /// From there to the end of the body.
    pub receive: Duration,
}

impl Timing {
    pub(crate) fn total(self) -> Duration {
        self.wait.saturating_add(self.receive)
    }
}

/// A response extension: how long the fetcher took to get ready, which is not the site's time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Preparation(pub(crate) Duration);

/// A response extension: what only the fetcher that made the connection can know about it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Connection {
    /// Whether the site itself was offered HTTP/2, so that the answer's version was its choice.
    pub(crate) offered_http2: Option<bool>,
    pub(crate) private_peer: bool,
}
