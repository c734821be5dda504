//! How the site is reached.

use std::time::Duration;

use super::Citation;

/// The connection that visitors get to the homepage.
pub(crate) struct Connection {
    pub(crate) source: Citation,
    pub(crate) is_secure: bool,
    pub(crate) is_http2: bool,
    /// Whether the site itself was offered HTTP/2, if the fetcher knows.
    pub(crate) offered_http2: Option<bool>,
}

/// How long the homepage took, to the end of its body.
pub(crate) struct Latency {
    pub(crate) source: Citation,
    pub(crate) took: Duration,
}

pub(crate) struct LatencySamples {
    pub(crate) source: Citation,
    /// The time to the headers of each request, unless it timed out.
    pub(crate) waits: Vec<Option<Duration>>,
}

/// What DNS says of who may issue the site's certificates.
pub(crate) enum Caa {
    /// The site is an address or has a local name.
    NoName,
    NoRecords {
        host: String,
    },
    /// The tags of the nearest set of records.
    Records {
        source: Citation,
        tags: Vec<String>,
    },
}
