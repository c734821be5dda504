//! What the client and this crate's own fetchers tell each other beside the request and the answer.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Timing;
use super::har::{Journal, Playhead};
use crate::site::secrets::Secrets;

/// The `Accept` with which a made-up path is asked for.
pub(crate) const AS_AGENTS_ASK: &str = "text/html, text/markdown;q=0.9, */*;q=0.8";

/// What fetchers keep for one scan.
pub(crate) struct Session {
    pub(crate) secrets: Arc<Secrets>,
    /// Set by a recorder. The client writes to it, since a fetcher alone cannot tell a time-out
    /// from a request that was no longer needed.
    pub(crate) journal: OnceLock<Journal>,
    pub(super) playhead: Playhead,
    #[cfg(feature = "reqwest")]
    pub(super) connections: super::network::Connections,
}

impl Session {
    #[cfg_attr(not(feature = "reqwest"), expect(unused_variables))]
    pub(crate) fn new(secrets: Arc<Secrets>, most_connections: usize) -> Self {
        Self {
            secrets,
            journal: OnceLock::new(),
            playhead: Playhead::default(),
            #[cfg(feature = "reqwest")]
            connections: super::network::Connections::new(most_connections),
        }
    }
}

/// A request extension, for one try.
pub(crate) struct Tap {
    pub(crate) session: Arc<Session>,
    pub(crate) timeout: Duration,
    pub(crate) cap: usize,
    pub(crate) is_sample: bool,
    /// Set by the HTTP fetcher once the host has accepted a connection.
    pub(crate) connected: AtomicBool,
    /// Set by a replay.
    pub(crate) recorded: OnceLock<(Timing, Fate)>,
}

/// What the client made of one try.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fate {
    /// It was tried again or only served as a control, so no verdict rests on it.
    pub(crate) is_set_aside: bool,
    /// The time that the site took over the tries before it.
    pub(crate) earlier: Duration,
    pub(crate) trouble: Option<Trouble>,
}

/// A response extension from a replay: the body is decoded already, and this is how it ended.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decoded(pub(crate) End);

/// How the reading of a body ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum End {
    #[default]
    Whole,
    OverCap,
    Cut,
    /// It was not in the encoding that it claimed.
    Corrupt,
    TimedOut,
    Deadline,
}

/// Why an exchange is no evidence about the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Trouble {
    NoAnswer,
    TimedOut,
    CutShort,
    Throttled,
    BadGateway,
    Unavailable,
    GatewayTimeout,
    Wall,
    Deadline,
    OtherHost,
    Service,
}

impl Trouble {
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::NoAnswer => "the site left requests unanswered",
            Self::TimedOut => "the site did not answer in time",
            Self::CutShort => "the site cut answers short",
            Self::Throttled => "the site throttled the scan (429)",
            Self::BadGateway => "the site's gateway failed (502)",
            Self::Unavailable => "the site was unavailable (503)",
            Self::GatewayTimeout => "the site's gateway timed out (504)",
            Self::Wall => "the site began to block the scan (403)",
            Self::Deadline => "the scan's deadline passed",
            Self::OtherHost => "a host that the site points to did not answer",
            Self::Service => "an outside service did not answer",
        }
    }
}
