//! An in-memory web, and what a scan saw of it.

use std::io::Read;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_probes::fetcher::http::{HeaderValue, StatusCode, Version};
use ars_probes::fetcher::{Bytes, FetchError, Fetcher, Fetching, Request, Response, Routes};
use ars_probes::{CheckId, Finding, Observations, Probe, Prober, Settings, Status};
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::Value;

pub(crate) const HOME: &str = "https://acme.example/";

/// What a URL answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    pub(crate) body: Bytes,
    delay: Duration,
    version: Version,
}

pub(crate) fn status(status: u16) -> Answer {
    Answer { status, ..Answer::default() }
}

pub(crate) fn typed(media_type: &str, body: impl AsRef<[u8]>) -> Answer {
    Answer { body: body.as_ref().to_vec().into(), ..status(200) }.header("content-type", media_type)
}

pub(crate) fn text(body: &str) -> Answer {
    typed("text/plain; charset=utf-8", body)
}

pub(crate) fn markdown(body: &str) -> Answer {
    typed("text/markdown; charset=utf-8", body)
}

pub(crate) fn html(body: &str) -> Answer {
    typed("text/html; charset=utf-8", format!("<!doctype html><html>{body}</html>"))
}

pub(crate) fn json(body: &Value) -> Answer {
    typed("application/json", body.to_string())
}

pub(crate) fn hang() -> Answer {
    status(200).after_ms(3_600_000)
}

/// A closed connection.
pub(crate) fn silence() -> Answer {
    status(0)
}

/// The ways in which a server fails to say anything about what was asked.
pub(crate) fn outages() -> [Answer; 5] {
    [silence(), hang(), status(429), status(500), status(403)]
}

/// The same for an outside service, whose 404 or strange answer says nothing of the site either.
pub(crate) fn service_faults() -> impl Iterator<Item = Answer> {
    let strange = [status(404), html("<h1>Sign in</h1>"), text("{"), text(r#"{"items": []}"#)];
    outages().into_iter().chain(strange)
}

impl Answer {
    pub(crate) fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub(crate) fn after_ms(self, delay: u64) -> Self {
        Self { delay: Duration::from_millis(delay), ..self }
    }

    pub(crate) fn gzipped(self) -> Self {
        let mut body = Vec::new();
        GzEncoder::new(&*self.body, Compression::fast()).read_to_end(&mut body).expect("memory");
        Self { body: body.into(), ..self }.header("content-encoding", "gzip")
    }

    pub(crate) fn over_http2(self) -> Self {
        Self { version: Version::HTTP_2, ..self }
    }

    fn respond(self) -> Response {
        let mut response = Response::new(self.body.clone().into());
        *response.status_mut() = StatusCode::from_u16(self.status).unwrap_or_default();
        *response.version_mut() = self.version;
        for (name, value) in &self.headers {
            response.headers_mut().append(*name, HeaderValue::from_str(value).expect("a header"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

/// Every host at once. A URL that is given no answer is a 404.
#[derive(Clone, Default)]
pub(crate) struct Web {
    routes: Routes,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Fetcher for Web {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        self.log.lock().expect("the log").push(request.clone());
        Box::pin(async move {
            let response = self.routes.fetch(request).await?;
            let Some(answer) = response.extensions().get::<Answer>().cloned() else {
                return Ok(response);
            };
            tokio::time::sleep(answer.delay).await;
            if answer.status == 0 { Err(FetchError::no_answer("closed")) } else { Ok(response) }
        })
    }
}

impl Web {
    /// `url` is a path on the site, or a whole URL.
    pub(crate) fn with(self, url: &str, answer: Answer) -> Self {
        self.handle(url, move |_| answer.clone())
    }

    pub(crate) fn without(self, urls: &[&str]) -> Self {
        urls.iter().fold(self, |web, url| web.with(url, status(404)))
    }

    pub(crate) fn handle(
        self,
        url: &str,
        answer: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let url = url.strip_prefix('/').map_or(url.to_owned(), |path| format!("{HOME}{path}"));
        Self { routes: self.routes.handle(&url, move |request| answer(request).respond()), ..self }
    }

    pub(crate) async fn scan(&self, probe: Probe) -> Seen {
        self.scan_with(extended(), &[probe]).await
    }

    pub(crate) async fn scan_with(&self, settings: Settings, probes: &[Probe]) -> Seen {
        self.scan_at(HOME, settings, probes).await
    }

    pub(crate) async fn scan_at(&self, target: &str, settings: Settings, probes: &[Probe]) -> Seen {
        let web = Self { log: Arc::default(), ..self.clone() };
        let prober = Prober::new(web.clone(), settings).expect("usable settings");
        let observations = prober.run(target, probes).await.expect("a scan");
        Seen { observations, requests: std::mem::take(&mut web.log.lock().expect("the log")) }
    }
}

pub(crate) fn extended() -> Settings {
    extended_with(|_| ())
}

pub(crate) fn extended_with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    settings.rubric = "extended".parse().expect("a rubric");
    change(&mut settings);
    settings
}

pub(crate) fn header<'a>(request: &'a Request, name: &str) -> &'a str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub(crate) fn parameter(request: &Request, name: &str) -> Option<String> {
    let mut query = url::form_urlencoded::parse(request.uri().query()?.as_bytes());
    query.find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
}

/// A copy of `document` with `value` at a JSON pointer, which may name a new member.
pub(crate) fn changed(document: &Value, pointer: &str, value: Value) -> Value {
    let mut document = document.clone();
    let (parent, key) = pointer.rsplit_once('/').expect("a JSON pointer");
    document.pointer_mut(parent).expect("its parent")[key.replace("~1", "/")] = value;
    document
}

/// Every text in a finding that a site could have had a hand in.
pub(crate) fn texts_of(finding: &Finding) -> impl Iterator<Item = &String> {
    let places = finding.locations.iter().flat_map(|it| [&it.url].into_iter().chain(&it.detail));
    places.chain([&finding.message])
}

pub(crate) struct Seen {
    pub(crate) observations: Observations,
    pub(crate) requests: Vec<Request>,
}

impl Seen {
    #[track_caller]
    pub(crate) fn finding(&self, check: CheckId) -> &Finding {
        let mut findings = self.observations.findings.iter();
        findings.find(|finding| finding.check == check).expect("the check has a finding")
    }

    /// Asserts a check's status, and that its message has the `words`.
    #[track_caller]
    pub(crate) fn gives(&self, check: CheckId, status: Status, words: &str) -> &Self {
        let finding = self.finding(check);
        assert_eq!(finding.status, status, "{finding:#?}");
        assert!(finding.message.contains(words), "{words:?} is not in {finding:#?}");
        self
    }

    /// The requests whose method and URL have `text` in them, in alphabetical order.
    pub(crate) fn asked(&self, text: &str) -> Vec<String> {
        let all = self.requests.iter().map(|it| format!("{} {}", it.method(), it.uri()));
        let mut asked: Vec<_> = all.filter(|line| line.contains(text)).collect();
        asked.sort();
        asked
    }
}
