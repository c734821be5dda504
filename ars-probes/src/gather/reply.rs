//! An answer as the rules speak of it: ok, reachable, a file, or why it is none of these.

use std::sync::Arc;

use url::Url;

use crate::client::{Answer, Ask, End, Outcome};
use crate::evidence::page::{Format, Page};
use crate::evidence::{Cause, Citation, Found, Miss};
use crate::fetcher::Failure;
use crate::offload;
use crate::parse::html::is_html;
use crate::parse::json::Json;
use crate::text::clip;

#[derive(Debug, Clone)]
pub(crate) struct Reply {
    pub(crate) source: Citation,
    pub(crate) asked: Url,
    pub(crate) outcome: Outcome,
    /// Set if the answer only pretends to be what was asked for.
    pub(crate) pretence: Option<Pretence>,
    /// Why nothing may be concluded from it, if that is so.
    pub(crate) trouble: Option<&'static str>,
    cap: usize,
    /// It only looked in one more place, and the recording has not been there.
    is_unrecorded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pretence {
    Soft404,
    /// The same answer as the site gives for a made-up path.
    CatchAll,
    /// It was redirected to the homepage.
    Homepage,
    /// It was redirected to a sign-in page.
    SignIn,
    /// It may be that answer, which this trouble kept the scan from seeing.
    Unknown(&'static str),
}

/// An answer that is worth reading.
#[derive(Debug, Clone)]
pub(crate) struct Doc {
    pub(crate) source: Citation,
    pub(crate) answer: Arc<Answer>,
}

impl Reply {
    pub(crate) fn new(source: Citation, ask: &Ask, outcome: Outcome, is_replayed: bool) -> Self {
        let trouble = outcome.trouble();
        let is_unrecorded = is_replayed
            && ask.is_further
            && trouble.is_none()
            && matches!(outcome.result, Err(Failure::Unknown(_)));
        Self {
            source,
            asked: ask.url.clone(),
            outcome,
            trouble,
            pretence: None,
            cap: ask.cap,
            is_unrecorded,
        }
    }

    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.outcome.result.as_ref().err()
    }

    /// Whether the URL policy kept the request from being sent.
    pub(crate) fn was_refused(&self) -> bool {
        matches!(self.failure(), Some(Failure::Policy(_) | Failure::PrivateAddress))
    }

    /// The site's answer, unless it was only trouble.
    pub(crate) fn answer(&self) -> Option<&Arc<Answer>> {
        self.outcome.result.as_ref().ok().filter(|_| self.trouble.is_none())
    }

    pub(crate) fn status(&self) -> Option<u16> {
        self.answer().map(|answer| answer.status())
    }

    /// Any answer that is not trouble.
    pub(crate) fn any(&self) -> Found<Doc> {
        let doc = self.at_face_value();
        if self.trouble.is_none() {
            return doc;
        }
        let miss = match doc.and_then(|doc| self.whole(doc)) {
            Ok(doc) => doc.unwanted_status(),
            Err(miss) => miss,
        };
        Err(miss.through(self.trouble))
    }

    /// Whatever came back, trouble or not.
    pub(crate) fn at_face_value(&self) -> Found<Doc> {
        let (cause, outcome) = match &self.outcome.result {
            Ok(answer) => {
                return Ok(Doc { source: self.source.clone(), answer: Arc::clone(answer) });
            }
            Err(_) if self.is_unrecorded => (Cause::Absent, "is not in the recording".to_owned()),
            // The system's own words differ from one run to the next.
            Err(Failure::NoAnswer(_)) => (Cause::Faulty, "got no answer".to_owned()),
            Err(Failure::TimedOut) => (Cause::TimedOut, "timed out".to_owned()),
            Err(Failure::Deadline) => {
                (Cause::Unverified, "had no answer by the scan's deadline".to_owned())
            }
            Err(refusal @ (Failure::Policy(_) | Failure::PrivateAddress)) => {
                (Cause::Absent, format!("was refused: {refusal}"))
            }
            Err(why @ (Failure::Unknown(_) | Failure::Local(_) | Failure::Elsewhere)) => {
                (Cause::Unverified, format!("was not sent: {}", clip(&why.to_string(), 200)))
            }
        };
        Err(self.source.miss(cause, outcome))
    }

    /// An answer that says something about this URL: it is no catch-all, and not throttled.
    pub(crate) fn telling(&self) -> Found<Doc> {
        let doc = self.any()?;
        match (doc.answer.status(), self.pretence) {
            (status @ 200..300, Some(Pretence::CatchAll)) => {
                let body = if is_html(doc.text()) { "HTML page" } else { "body" };
                Err(self
                    .source
                    .absent(format!("gave {status} with the same {body} as a made-up path")))
            }
            (_, Some(Pretence::Unknown(trouble))) => {
                let outcome = "may have given what any path gives: a made-up path got no answer";
                Err(self.source.unverified(outcome).through(Some(trouble)))
            }
            (429, _) | (_, Some(Pretence::CatchAll)) => Err(doc.unwanted_status()),
            _ => Ok(doc),
        }
    }

    /// A 2xx with a real body, which may be over the cap.
    pub(crate) fn reachable(&self) -> Found<Doc> {
        let doc = self.telling()?;
        if !doc.answer.head.status.is_success() {
            return Err(doc.unwanted_status());
        }
        let pretence = match self.pretence {
            Some(Pretence::Soft404) => Some("gave a page that says it was not found"),
            Some(Pretence::Homepage) => Some("redirected to the homepage"),
            Some(Pretence::SignIn) => Some("redirected to a sign-in page"),
            _ => None,
        };
        if let Some(outcome) = pretence {
            return Err(self.source.absent(outcome));
        }
        if doc.answer.end == End::OverCap {
            return Ok(doc);
        }
        let doc = self.whole(doc)?;
        if doc.text().trim().is_empty() {
            Err(self.source.absent(format!("gave {} with an empty body", doc.answer.status())))
        } else {
            Ok(doc)
        }
    }

    /// Reachable, and within the cap.
    pub(crate) fn ok(&self) -> Found<Doc> {
        self.whole(self.reachable()?)
    }

    /// Ok, and not HTML.
    pub(crate) fn file(&self) -> Found<Doc> {
        self.ok()?.not_html()
    }

    /// `doc`, if all of its body arrived.
    pub(crate) fn whole(&self, doc: Doc) -> Found<Doc> {
        let (cause, outcome) = match doc.answer.end {
            End::Whole => return Ok(doc),
            End::OverCap if self.cap >= 1_000_000 => {
                (Cause::Faulty, format!("gave more than the limit of {} MB", self.cap / 1_000_000))
            }
            End::OverCap => {
                (Cause::Faulty, format!("gave more than the limit of {} KB", self.cap / 1_000))
            }
            End::Cut => (Cause::Faulty, "gave a body that was cut short".to_owned()),
            End::Corrupt => {
                (Cause::Faulty, "gave a body that its Content-Encoding does not decode".to_owned())
            }
            End::TimedOut => (Cause::TimedOut, "timed out before its body ended".to_owned()),
            End::Deadline => (Cause::Unverified, "had not ended by the scan's deadline".to_owned()),
        };
        Err(self.source.miss(cause, outcome))
    }

    /// Reads a file that must be one JSON object.
    pub(crate) async fn read_object<T: Send + 'static>(
        &self,
        read: impl FnOnce(Json<'_>) -> T + Send + 'static,
    ) -> Found<(Citation, T)> {
        let doc = self.file()?;
        let summary = doc.read_json(|json| json.is_object().then(|| read(json))).await.flatten();
        summary
            .map(|summary| (doc.source, summary))
            .ok_or_else(|| self.source.malformed("gave something other than a JSON object"))
    }
}

impl Doc {
    pub(crate) fn text(&self) -> &str {
        &self.answer.text
    }

    /// The miss for a status that is not the one that was looked for.
    pub(crate) fn unwanted_status(&self) -> Miss {
        let status = self.answer.status();
        match status {
            429 => self.source.unverified("was throttled (429)"),
            401 | 403 => self.source.miss(Cause::Faulty, format!("was blocked ({status})")),
            500.. => self.source.miss(Cause::Faulty, format!("gave {status}")),
            _ if self.answer.head.location().is_some() => {
                self.source.absent("redirected too many times")
            }
            _ => self.source.absent(format!("gave {status}")),
        }
    }

    pub(crate) fn not_html(self) -> Found<Self> {
        if is_html(self.text()) {
            Err(self.source.malformed("gave an HTML page"))
        } else {
            Ok(self)
        }
    }

    /// Neither HTML nor typed as it.
    pub(crate) fn not_html_by_any_sign(self) -> Found<Self> {
        let doc = self.not_html()?;
        if doc.answer.head.is_typed("text/html") {
            Err(doc.source.malformed("gave a body typed text/html"))
        } else {
            Ok(doc)
        }
    }

    /// A minified page may have no `html` tag, and is still no Markdown.
    pub(crate) fn format(&self) -> Format {
        let is_markup = is_html(self.text()) || self.answer.head.is_typed("text/html");
        if is_markup { Format::Html } else { Format::Markdown }
    }

    pub(crate) async fn page(&self) -> Found<Arc<Page>> {
        self.page_in(self.format()).await
    }

    pub(crate) async fn page_in(&self, format: Format) -> Found<Arc<Page>> {
        let Self { source, answer } = self.clone();
        let read =
            move |text: &str| Page::read(source, answer.url.clone(), &answer.head, text, format);
        self.read(read).await.map(Arc::new)
    }

    /// Summarises the body, off the runtime if it is large.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&str) -> T + Send + 'static,
    ) -> T {
        let answer = Arc::clone(&self.answer);
        offload::parse(answer.text.len(), move || read(&answer.text)).await
    }

    /// As [`read`](Self::read), for a body that may be packed, and so larger than it looks.
    pub(crate) async fn read_answer<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Answer) -> T + Send + 'static,
    ) -> T {
        let answer = Arc::clone(&self.answer);
        let work = if answer.binary.is_empty() { answer.size } else { usize::MAX };
        offload::parse(work, move || read(&answer)).await
    }

    /// Summarises the body off the runtime, whatever its size.
    pub(crate) async fn read_aside<T: Send + 'static>(
        &self,
        read: impl FnOnce(&str) -> T + Send + 'static,
    ) -> T {
        let answer = Arc::clone(&self.answer);
        offload::blocking(move || read(&answer.text)).await
    }

    /// Summarises the body, if it is JSON.
    pub(crate) async fn read_json<T: Send + 'static>(
        &self,
        read: impl FnOnce(Json<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        self.read(|text| Json::parse(text).map(read)).await
    }
}
