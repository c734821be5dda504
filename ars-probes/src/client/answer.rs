//! What came back for a request.

use std::borrow::Cow;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use http::header::{CONTENT_TYPE, LOCATION};
use http::{HeaderMap, StatusCode, Version};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use url::Url;

use super::budget::Share;
use crate::fetcher::tap::End;
use crate::fetcher::{Connection, Timing};
use crate::parse::bot_wall;

/// The status line and headers of an answer.
#[derive(Debug, Clone)]
pub(crate) struct Head {
    pub(crate) status: StatusCode,
    pub(crate) version: Version,
    pub(crate) headers: HeaderMap,
    pub(crate) connection: Connection,
}

impl Head {
    /// A header's lines joined by commas, unless they are all empty.
    pub(crate) fn header(&self, name: &str) -> Option<String> {
        let lines = self.headers.get_all(name).iter().map(|line| line.as_bytes().trim_ascii());
        let lines = lines.filter(|line| !line.is_empty()).map(String::from_utf8_lossy);
        lines.reduce(|joined, line| joined + ", " + line).map(Cow::into_owned)
    }

    /// Whether a header that is a list has `member` in it, in any case.
    pub(crate) fn lists(&self, name: &str, member: &str) -> bool {
        self.header(name).is_some_and(|value| {
            value.split(',').any(|item| item.trim().eq_ignore_ascii_case(member))
        })
    }

    /// Whether `Content-Type` names this media type, whatever its parameters.
    pub(crate) fn is_typed(&self, media_type: &str) -> bool {
        let lines = self.headers.get_all(CONTENT_TYPE).iter();
        let mut parts = lines.flat_map(|line| line.as_bytes().split(|byte| b";,".contains(byte)));
        parts.any(|part| part.trim_ascii().eq_ignore_ascii_case(media_type.as_bytes()))
    }

    /// The `charset` parameter of `Content-Type`.
    pub(crate) fn charset(&self) -> Option<String> {
        self.header("content-type")?.split([';', ',']).skip(1).find_map(|parameter| {
            let (name, value) = parameter.split_once('=')?;
            name.trim()
                .eq_ignore_ascii_case("charset")
                .then(|| value.trim().trim_matches(['"', '\'']).to_owned())
        })
    }

    /// Where a redirect points.
    pub(crate) fn location(&self) -> Option<String> {
        let location = self
            .headers
            .get(LOCATION)
            .filter(|_| matches!(self.status.as_u16(), 301..=303 | 307 | 308))?;
        Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
    }

    pub(super) fn is_stream(&self) -> bool {
        self.is_typed("text/event-stream")
    }

    /// The header in which a firewall says that this is its challenge, which no wait will lift.
    pub(crate) fn challenge(&self) -> Option<&'static str> {
        bot_wall::in_headers(|name| self.header(name))
    }

    /// How long the host asks to be left alone. A date is read by the host's own clock.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        let date = |text: &str| DateTimeParser::new().parse_timestamp(text).ok();
        if let Ok(seconds) = value.parse::<f64>() {
            return Duration::try_from_secs_f64(seconds.min(f64::from(u32::MAX))).ok();
        }
        let now = self.header("date").and_then(|text| date(&text)).unwrap_or_else(Timestamp::now);
        Some(date(&value)?.duration_since(now).try_into().unwrap_or_default())
    }

    /// As [`decode`](Self::decode), with no copy of a body that is plain UTF-8 already.
    pub(super) fn decode_owned(&self, bytes: Vec<u8>) -> String {
        if self.encoding() != UTF_8 || Encoding::for_bom(&bytes).is_some() {
            return self.decode(&bytes);
        }
        String::from_utf8(bytes).unwrap_or_else(|error| self.decode(error.as_bytes()))
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> String {
        self.encoding().decode(bytes).0.into_owned()
    }

    fn encoding(&self) -> &'static Encoding {
        let encoding =
            self.charset().and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        encoding.unwrap_or(UTF_8)
    }
}

/// One event of a `text/event-stream` body.
#[derive(Debug, Clone)]
pub(crate) struct Event {
    pub(crate) name: String,
    pub(crate) data: String,
}

/// One hop's answer, decompressed.
#[derive(Debug)]
pub(crate) struct Received {
    pub(crate) head: Head,
    pub(crate) body: Vec<u8>,
    pub(crate) end: End,
    /// The event that the request waited for.
    pub(crate) event: Option<Event>,
    pub(super) share: Option<Share>,
}

/// The last hop's answer, as text.
#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) head: Head,
    /// Where the redirects led, under its public name.
    pub(crate) url: Url,
    pub(crate) redirected: bool,
    /// Whether the last hop was really requested over https.
    pub(crate) secure: bool,
    pub(crate) text: String,
    /// The body of a gRPC answer or a gzip file, which is no text.
    pub(crate) binary: Vec<u8>,
    /// The decoded bytes that were read.
    pub(crate) size: usize,
    pub(crate) end: End,
    pub(crate) event: Option<Event>,
    /// All hops together.
    pub(crate) timing: Timing,
    pub(super) _share: Option<Share>,
}

impl Answer {
    pub(crate) fn status(&self) -> u16 {
        self.head.status.as_u16()
    }
}
