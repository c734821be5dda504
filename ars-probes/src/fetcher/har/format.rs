//! The parts of HAR 1.2 that a recording uses. What HAR has no field for is under `_ars`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::fetcher::tap::{End, Trouble};
use crate::fetcher::{Connection, Failure, Reach};

/// The version of what is under `_ars`. Version 1 did not say what the scan made of each try.
pub(super) const FORMAT_VERSION: u32 = 2;
/// HAR's value for a size that is not known.
pub(super) const UNKNOWN_SIZE: i64 = -1;

#[derive(Serialize, Deserialize)]
pub(super) struct Har {
    pub(super) log: Log,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Log {
    #[serde(default)]
    pub(super) version: String,
    #[serde(default)]
    pub(super) creator: Creator,
    #[serde(rename = "_ars", default)]
    pub(super) ars: LogNotes,
    pub(super) entries: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Creator {
    pub(super) name: String,
    pub(super) version: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LogNotes {
    pub(super) format_version: u32,
    pub(super) medium: Reach,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    #[serde(default)]
    pub(super) started_date_time: String,
    #[serde(default)]
    pub(super) time: f64,
    pub(super) request: Request,
    pub(super) response: Response,
    #[serde(default)]
    pub(super) cache: Nothing,
    #[serde(default)]
    pub(super) timings: Timings,
    #[serde(rename = "_ars", default)]
    pub(super) ars: EntryNotes,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Nothing {}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntryNotes {
    pub(super) variant: String,
    /// Why there was no answer. The status is then 0, as browsers write it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) failure: Option<Failure>,
    pub(super) end: End,
    pub(super) connection: Connection,
    /// It was tried again or only served as a control, so a replay passes over it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) set_aside: bool,
    /// The milliseconds that the site took over the tries before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) earlier: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) trouble: Option<Trouble>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Request {
    pub(super) method: String,
    pub(super) url: String,
    pub(super) http_version: String,
    pub(super) cookies: Vec<Nothing>,
    pub(super) headers: Vec<Pair>,
    pub(super) query_string: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) post_data: Option<PostData>,
    pub(super) headers_size: i64,
    pub(super) body_size: i64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PostData {
    pub(super) mime_type: String,
    pub(super) text: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Response {
    pub(super) status: u16,
    pub(super) status_text: String,
    pub(super) http_version: String,
    pub(super) cookies: Vec<Nothing>,
    pub(super) headers: Vec<Pair>,
    pub(super) content: Content,
    #[serde(rename = "redirectURL")]
    pub(super) redirect_url: String,
    pub(super) headers_size: i64,
    pub(super) body_size: i64,
}

/// A body, decompressed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Content {
    pub(super) size: i64,
    pub(super) mime_type: String,
    pub(super) text: String,
    /// `base64` for a body that is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) encoding: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pair {
    pub(super) name: String,
    pub(super) value: String,
}

/// In milliseconds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Timings {
    pub(super) send: f64,
    pub(super) wait: f64,
    pub(super) receive: f64,
}

pub(super) fn to_millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1_000.0
}

/// HAR's -1, for a time that does not apply, becomes zero.
pub(super) fn from_millis(millis: f64) -> Duration {
    Duration::from_micros((millis * 1_000.0).round() as u64)
}
