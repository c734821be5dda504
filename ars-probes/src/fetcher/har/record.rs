//! Writes down each exchange of a scan.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderMap, StatusCode, Version};

use super::format::{
    self, Content, Creator, Entry, EntryNotes, FORMAT_VERSION, Har, Log, LogNotes, Pair, PostData,
    Timings, UNKNOWN_SIZE, to_millis,
};
use super::{HarError, variant_of};
use crate::fetcher::tap::{End, Fate, Tap};
use crate::fetcher::{Connection, Failure, Fetcher, Fetching, Medium, Request, Timing};
use crate::lock;
use crate::site::secrets::Secrets;

/// Wraps a fetcher, and records what scans ask of it for [`Replay`](super::Replay).
///
/// Give a scanner a clone, scan, then [`save`](Self::save). The file holds none of the caller's
/// headers, no token from a URL, no cookie, no session id,
/// and of an MCP tool's output only the kind of outcome.
#[derive(Clone)]
pub struct Recorder {
    inner: Arc<dyn Fetcher>,
    journal: Journal,
}

/// A recorder's entries, each with the time at which it began.
#[derive(Clone, Default)]
pub(crate) struct Journal(Arc<Mutex<Vec<(jiff::Timestamp, Entry)>>>);

/// One try as the scan saw it.
pub(crate) struct Transcript<'a> {
    pub(crate) request: Request,
    pub(crate) started: jiff::Timestamp,
    pub(crate) outcome: Result<Heard<'a>, Failure>,
    pub(crate) timing: Timing,
    pub(crate) fate: Fate,
}

/// An answer, decompressed.
pub(crate) struct Heard<'a> {
    pub(crate) status: StatusCode,
    pub(crate) version: Version,
    pub(crate) headers: &'a HeaderMap,
    pub(crate) connection: Connection,
    pub(crate) body: Vec<u8>,
    pub(crate) end: End,
}

impl Journal {
    pub(crate) fn write(&self, transcript: Transcript<'_>, secrets: &Secrets) {
        let entry = (transcript.started, describe_exchange(transcript, secrets));
        lock(&self.0).push(entry);
    }

    fn in_order(&self) -> Vec<Entry> {
        let mut entries = lock(&self.0).clone();
        entries.sort_by_key(|(started, _)| *started);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }
}

impl Recorder {
    /// Records the exchanges that go through `fetcher`.
    pub fn new(fetcher: impl Fetcher + 'static) -> Self {
        Self { inner: Arc::new(fetcher), journal: Journal::default() }
    }

    /// Writes everything recorded so far. The file is replaced whole or not at all.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), HarError> {
        let path = path.as_ref();
        let log = Log {
            version: "1.2".to_owned(),
            creator: Creator {
                name: "ars".to_owned(),
                version: env!("CARGO_PKG_VERSION").to_owned(),
            },
            ars: LogNotes { format_version: FORMAT_VERSION, medium: self.medium().reach },
            entries: self.journal.in_order(),
        };
        write_atomically(path, &Har { log })
            .map_err(|error| HarError::new(path, format!("cannot be written: {}", error.kind())))
    }
}

fn write_atomically(path: &Path, har: &Har) -> std::io::Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::NamedTempFile::new_in(folder)?;
    let mut writer = BufWriter::new(file.as_file());
    serde_json::to_writer_pretty(&mut writer, har)?;
    writer.write_all(b"\n")?;
    writer.into_inner()?.sync_all()?;
    file.persist(path)?;
    Ok(())
}

impl Fetcher for Recorder {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        if let Some(tap) = request.extensions().get::<Arc<Tap>>() {
            tap.session.journal.get_or_init(|| self.journal.clone());
        }
        self.inner.fetch(request)
    }

    fn medium(&self) -> Medium {
        self.inner.medium()
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}

fn describe_exchange(transcript: Transcript<'_>, secrets: &Secrets) -> Entry {
    let Transcript { request, started, outcome, timing, fate } = transcript;
    let mut ars = EntryNotes {
        variant: variant_of(&request),
        set_aside: fate.is_set_aside,
        earlier: (!fate.earlier.is_zero()).then(|| to_millis(fate.earlier)),
        trouble: fate.trouble,
        ..EntryNotes::default()
    };
    let response = match outcome {
        Ok(heard) => {
            (ars.end, ars.connection) = (heard.end, heard.connection);
            describe_response(heard, secrets)
        }
        Err(mut failure) => {
            if let Failure::NoAnswer(words) | Failure::Local(words) | Failure::Unknown(words) =
                &mut failure
            {
                secrets.mask(words);
            }
            ars.failure = Some(failure);
            format::Response::default()
        }
    };
    Entry {
        started_date_time: format!("{started:.3}"),
        time: to_millis(timing.total()),
        request: describe_request(&request, secrets),
        response: format::Response {
            headers_size: UNKNOWN_SIZE,
            body_size: UNKNOWN_SIZE,
            ..response
        },
        cache: format::Nothing {},
        timings: Timings {
            send: 0.0,
            wait: to_millis(timing.wait),
            receive: to_millis(timing.receive),
        },
        ars,
    }
}

fn describe_request(request: &Request, secrets: &Secrets) -> format::Request {
    let url = secrets.masked_url(&request.uri().to_string());
    let query = url.split_once('?').unwrap_or_default().1;
    let query_string = url::form_urlencoded::parse(query.as_bytes())
        .map(|(name, value)| Pair { name: name.into_owned(), value: value.into_owned() })
        .collect();
    let headers = pairs(request.headers(), secrets);
    let mut text = String::from_utf8_lossy(request.body()).into_owned();
    secrets.mask(&mut text);
    format::Request {
        method: request.method().to_string(),
        url,
        http_version: format!("{:?}", request.version()),
        cookies: Vec::new(),
        query_string,
        post_data: (!text.is_empty())
            .then(|| PostData { mime_type: value_of(&headers, "content-type"), text }),
        headers,
        headers_size: UNKNOWN_SIZE,
        body_size: request.body().len() as i64,
    }
}

fn describe_response(mut heard: Heard<'_>, secrets: &Secrets) -> format::Response {
    secrets.mask_bytes(&mut heard.body);
    let size = heard.body.len() as i64;
    let (text, encoding) = match String::from_utf8(heard.body) {
        Ok(text) => (text, None),
        Err(error) => (BASE64_STANDARD.encode(error.as_bytes()), Some("base64".to_owned())),
    };
    let headers = pairs(heard.headers, secrets);
    format::Response {
        status: heard.status.as_u16(),
        status_text: heard.status.canonical_reason().unwrap_or_default().to_owned(),
        http_version: format!("{:?}", heard.version),
        redirect_url: value_of(&headers, "location"),
        content: Content { size, mime_type: value_of(&headers, "content-type"), text, encoding },
        headers,
        ..format::Response::default()
    }
}

/// The headers less what must not be shared. The caller's own are the ones marked sensitive.
fn pairs(headers: &HeaderMap, secrets: &Secrets) -> Vec<Pair> {
    let kept =
        headers.iter().filter(|(_, value)| !value.is_sensitive()).filter_map(|(name, value)| {
            let value = match name.as_str() {
                "cookie"
                | "set-cookie"
                | "set-cookie2"
                | "authorization"
                | "proxy-authorization" => {
                    return None;
                }
                "mcp-session-id" => "recorded-session".to_owned(),
                name => secrets.masked_header(name, &String::from_utf8_lossy(value.as_bytes())),
            };
            Some(Pair { name: name.to_string(), value })
        });
    kept.collect()
}

fn value_of(headers: &[Pair], name: &str) -> String {
    headers.iter().find(|pair| pair.name == name).map(|pair| pair.value.clone()).unwrap_or_default()
}
