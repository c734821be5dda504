//! Records a scan as a HAR 1.2 file, and replays it with no network.

mod format;
mod record;
mod replay;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::record::Recorder;
pub(crate) use self::record::{Heard, Journal, Transcript};
pub(crate) use self::replay::Playhead;
pub use self::replay::Replay;
use crate::fetcher::Request;
use crate::fetcher::tap::Tap;

/// A recording that cannot be read or written. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("the recording {} {problem}", path.display())]
pub struct HarError {
    path: PathBuf,
    problem: String,
}

impl HarError {
    fn new(path: &Path, problem: impl Into<String>) -> Self {
        Self { path: path.to_owned(), problem: problem.into() }
    }
}

/// The variant of a latency sample, which no other exchange can stand in for.
const SAMPLE: &str = "sample";

/// Tells apart requests that match alike but were made for different ends, such as a page read
/// whole and the same page checked as a link. Their order differs from one scan to the next.
fn variant_of(request: &Request) -> String {
    let tap = request.extensions().get::<Arc<Tap>>();
    match tap {
        Some(tap) if tap.is_sample => SAMPLE.to_owned(),
        Some(tap) if request.body().is_empty() => {
            format!("{} ms, {} bytes", tap.timeout.as_millis(), tap.cap)
        }
        _ => request
            .headers()
            .get("mcp-protocol-version")
            .and_then(|value| value.to_str().ok())
            .unwrap_or("unversioned")
            .to_owned(),
    }
}
