//! Answers a scan from a recording.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Version};

use super::format::{Entry, FORMAT_VERSION, Har, from_millis};
use super::{HarError, SAMPLE, variant_of};
use crate::fetcher::tap::{AS_AGENTS_ASK, Decoded, End, Fate, Tap};
use crate::fetcher::{
    Connection, Failure, FetchError, Fetcher, Fetching, Medium, Reach, Request, Response, Timing,
};
use crate::lock;
use crate::parse::json::Json;
use crate::text::pattern;

/// Answers from a HAR file, with no network. A check whose request the file lacks is skip.
///
/// Requests are matched by method, URL and `Accept` and, for JSON-RPC, by method, name and cursor.
/// Those that match alike are answered in their recorded order, afresh for each scan.
#[derive(Clone)]
pub struct Replay(Arc<Recording>);

struct Recording {
    reach: Reach,
    exchanges: HashMap<Key, Vec<Exchange>>,
    /// Whether the recorded scan ran out of time, and left out what it then never sent.
    met_deadline: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    method: String,
    url: String,
    accept: String,
    call: [String; 3],
}

struct Exchange {
    variant: String,
    timing: Timing,
    fate: Fate,
    /// The made-up name in its URL, which the body may echo.
    made_up: Option<String>,
    outcome: Result<Recorded, Failure>,
}

#[derive(Clone)]
struct Recorded {
    status: StatusCode,
    version: Version,
    headers: HeaderMap,
    connection: Connection,
    body: Bytes,
    end: End,
}

/// How many exchanges of each kind one scan has had.
#[derive(Default)]
pub(crate) struct Playhead(Mutex<HashMap<(Key, String), usize>>);

impl Replay {
    /// Reads the recording at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not HAR, or is in a format of a later release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, HarError> {
        let path = path.as_ref();
        let bytes = std::fs::read(path)
            .map_err(|error| HarError::new(path, format!("cannot be read: {error}")))?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|problem| HarError::new(path, problem))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let version = Json::parse(text)
            .unwrap_or_default()
            .get("log")
            .get("_ars")
            .get("formatVersion")
            .number();
        if let Some(version) = version.filter(|version| *version > f64::from(FORMAT_VERSION)) {
            return Err(format!(
                "has format version {version}, and this release reads up to {FORMAT_VERSION}; upgrade ars"
            ));
        }
        let Har { log } = serde_json::from_str(text).map_err(|error| {
            format!("is not a HAR file: {}", crate::text::clip(&error.to_string(), 200))
        })?;
        let says_fates = log.ars.format_version >= 2;
        let met_deadline = !says_fates
            && log.entries.iter().any(|entry| {
                entry.ars.end == End::Deadline || entry.ars.failure == Some(Failure::Deadline)
            });
        let mut exchanges = HashMap::<_, Vec<Exchange>>::new();
        for (number, entry) in (1..).zip(log.entries).filter(|(_, entry)| !entry.ars.set_aside) {
            let request = &entry.request;
            let accept =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("accept"));
            let body = request.post_data.as_ref().map_or("", |post| &post.text);
            let key = Key::new(
                &request.method,
                &request.url,
                accept.map_or("*/*", |header| &header.value),
                body,
            );
            let mut exchange = Exchange::read(entry)
                .map_err(|problem| format!("is not a valid HAR file: entry {number} {problem}"))?;
            let alike = exchanges.entry(key).or_default();
            if !says_fates && let Some(place) = alike.iter().position(|it| exchange.retries(it)) {
                exchange.fate.earlier = alike.remove(place).timing.total();
            }
            alike.push(exchange);
        }
        Ok(Self(Arc::new(Recording { reach: log.ars.medium, exchanges, met_deadline })))
    }

    fn find(&self, request: &Request, tap: Option<&Arc<Tap>>) -> Option<&Exchange> {
        let accept =
            request.headers().get("accept").and_then(|value| value.to_str().ok()).unwrap_or("*/*");
        let (url, mut body) =
            (request.uri().to_string(), String::from_utf8_lossy(request.body()).into_owned());
        let plain = Key::new(request.method().as_str(), &url, accept, &body);
        let masked = tap.map(|tap| {
            tap.session.secrets.mask(&mut body);
            Key::new(&plain.method, &tap.session.secrets.masked_url(&url), accept, &body)
        });
        let (key, alike) =
            masked.iter().chain([&plain]).find_map(|key| self.0.exchanges.get_key_value(key))?;
        let variant = variant_of(request);
        let is_sample = variant == SAMPLE;
        let mut fitting: Vec<_> =
            alike.iter().filter(|exchange| exchange.variant == variant).collect();
        if fitting.is_empty() && !is_sample {
            fitting = alike.iter().filter(|exchange| exchange.variant != SAMPLE).collect();
        }
        let position = tap.map_or(0, |tap| {
            *lock(&tap.session.playhead.0)
                .entry((key.clone(), variant))
                .and_modify(|position| *position += 1)
                .or_insert(0)
        });
        // Requests that were in flight together were recorded once, so the last answer repeats.
        fitting.get(position).or(fitting.last().filter(|_| !is_sample)).copied()
    }

    fn answer(&self, request: &Request) -> Result<Response, FetchError> {
        let tap = request.extensions().get::<Arc<Tap>>();
        let Some(exchange) = self.find(request, tap) else {
            return Err(if self.0.met_deadline {
                FetchError(Failure::Deadline)
            } else {
                FetchError::cannot_know("the recording does not have it")
            });
        };
        if let Some(tap) = tap {
            tap.recorded.get_or_init(|| (exchange.timing, exchange.fate));
        }
        let mut recorded = exchange.outcome.clone().map_err(FetchError)?;
        if let (Some(then), Some(now)) = (&exchange.made_up, made_up_name(request.uri().path())) {
            let mut body = recorded.body.to_vec();
            for start in memchr::memmem::find_iter(&recorded.body, then) {
                body[start..start + now.len()].copy_from_slice(now.as_bytes());
            }
            recorded.body = body.into();
        }
        let mut response = Response::new(recorded.body.into());
        (*response.status_mut(), *response.version_mut(), *response.headers_mut()) =
            (recorded.status, recorded.version, recorded.headers);
        response.extensions_mut().insert(recorded.connection);
        response.extensions_mut().insert(exchange.timing);
        response.extensions_mut().insert(Decoded(recorded.end));
        Ok(response)
    }
}

/// The name that a scan made up to see what the site says of things that it does not have.
fn made_up_name(text: &str) -> Option<&str> {
    pattern!(r"ars[-_]probe[-_][0-9a-f]{16}").find(text).map(|found| found.as_str())
}

/// `text` less what may differ between a scan and its replay: secrets and the made-up name.
fn steady(text: &str) -> String {
    let varying = pattern!(r"\*+|hidden-[0-9a-f]{12}|ars[-_]probe[-_][0-9a-f]{16}");
    varying.replace_all(text, "*").into_owned()
}

impl Fetcher for Replay {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        Box::pin(std::future::ready(self.answer(&request)))
    }

    fn medium(&self) -> Medium {
        Medium { reach: self.0.reach, replayed: true }
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Replay").finish_non_exhaustive()
    }
}

impl Key {
    fn new(method: &str, url: &str, accept: &str, body: &str) -> Self {
        let [call, params] = Json::parse(body).unwrap_or_default().fields(["method", "params"]);
        let [name, uri, cursor] = params.fields(["name", "uri", "cursor"]);
        let call =
            [call, name.or(uri), cursor].map(|field| steady(&field.scalar().unwrap_or_default()));
        // Releases differ in what they accept from a made-up path, and from where it redirects to.
        let accept = if accept == AS_AGENTS_ASK { "*/*" } else { accept };
        Self {
            method: method.to_ascii_uppercase(),
            url: steady(url),
            accept: accept.to_owned(),
            call,
        }
    }
}

impl Exchange {
    /// Whether it looks like the second try of `earlier`, in a file that does not say.
    fn retries(&self, earlier: &Self) -> bool {
        let was_troubled = match &earlier.outcome {
            Ok(answer) => matches!(answer.status.as_u16(), 429 | 503),
            Err(failure) => matches!(failure, Failure::NoAnswer(_) | Failure::TimedOut),
        };
        was_troubled && self.variant == earlier.variant && self.variant != SAMPLE
    }

    fn read(entry: Entry) -> Result<Self, &'static str> {
        let Entry { request, response, timings, ars, .. } = entry;
        let made_up = made_up_name(&request.url).map(str::to_owned);
        let earlier = from_millis(ars.earlier.unwrap_or_default());
        let fate = Fate { is_set_aside: false, earlier, trouble: ars.trouble };
        let timing =
            Timing { wait: from_millis(timings.wait), receive: from_millis(timings.receive) };
        if let Some(failure) = ars
            .failure
            .or((response.status == 0).then(|| Failure::NoAnswer("none was recorded".to_owned())))
        {
            return Ok(Self { variant: ars.variant, timing, fate, made_up, outcome: Err(failure) });
        }
        let status = StatusCode::from_u16(response.status).map_err(|_| "has no valid status")?;
        let is_http2 = ["HTTP/2.0", "HTTP/2", "h2"]
            .iter()
            .any(|name| response.http_version.eq_ignore_ascii_case(name));
        let mut headers = HeaderMap::new();
        for header in &response.headers {
            // Browsers list pseudo-headers too, which are no headers.
            if let (Ok(name), Ok(value)) =
                (HeaderName::try_from(&header.name), HeaderValue::try_from(&header.value))
            {
                headers.try_append(name, value).map_err(|_| "has too many headers")?;
            }
        }
        let body = match response.content.encoding.as_deref() {
            Some("base64") => BASE64_STANDARD
                .decode(&response.content.text)
                .map_err(|_| "has a body that is not base64")?,
            _ => response.content.text.into_bytes(),
        };
        let recorded = Recorded {
            status,
            version: if is_http2 { Version::HTTP_2 } else { Version::HTTP_11 },
            headers,
            connection: ars.connection,
            body: body.into(),
            end: ars.end,
        };
        Ok(Self { variant: ars.variant, timing, fate, made_up, outcome: Ok(recorded) })
    }
}
