//! What the site says about paths that it does not have, and telling such answers from real ones.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use ars_registry::fetching::CatchAllControl;
use tokio::sync::OnceCell;
use url::{Origin, Url};

use super::Scan;
use super::reply::{Pretence, Reply};
use crate::client::{Answer, Ask, End};
use crate::evidence::Found;
use crate::evidence::files::Canary;
use crate::parse::html::{is_html, is_soft_404};
use crate::site::with_path;
use crate::text::pattern;
use crate::{lock, offload};

const TIMEOUT_MS: u64 = 3_500;
/// Of a body that never ended, only so much is compared.
const COMPARED_START: usize = 8_000;

/// What a site gives for any path, less that path.
struct CatchAll {
    status: u16,
    body: String,
    is_whole: bool,
}

/// What a made-up path gave, if it was no 404, or the trouble that it met.
type Known = Result<Option<Arc<CatchAll>>, &'static str>;

/// The answers for made-up paths, which other answers are compared with.
#[derive(Default)]
pub(super) struct CatchAlls {
    of_canary: OnceLock<Known>,
    /// Each origin's 2xx for a made-up name under `/.well-known/`.
    controls: Mutex<HashMap<Origin, Arc<OnceCell<Known>>>>,
}

pub(super) async fn canary(scan: &Scan) -> Found<Canary> {
    let url = scan.site().at(&scan.site().made_up_name());
    let reply = scan.send_plain(Ask::get(url, TIMEOUT_MS).live()).await;
    scan.catch_alls.of_canary.get_or_init(|| CatchAll::of(&reply));
    reply.telling().map(|doc| Canary { status: doc.answer.status(), source: doc.source })
}

async fn catch_all(scan: &Scan) -> Known {
    let _ = scan.canary().await;
    scan.catch_alls.of_canary.get().cloned().unwrap_or(Ok(None))
}

async fn control(scan: &Scan, beside: &Url) -> Known {
    let control = Arc::clone(lock(&scan.catch_alls.controls).entry(beside.origin()).or_default());
    let fetch = move || async move {
        let url = with_path(beside, &format!("/.well-known/{}", scan.site().made_up_name()));
        let reply = scan.send_plain(Ask::get(url, TIMEOUT_MS).live()).await;
        Ok(CatchAll::of(&reply)?.filter(|control| (200..300).contains(&control.status)))
    };
    control.get_or_init(fetch).await.clone()
}

/// Marks a reply that is a soft 404, or the site's answer to any path at all.
pub(super) async fn unmask(scan: &Scan, mut reply: Reply) -> Reply {
    let answer = match reply.answer() {
        Some(answer) if !matches!(answer.status(), 404 | 410) => Arc::clone(answer),
        _ => return reply,
    };
    let (is_success, path) = (answer.head.status.is_success(), reply.asked.path().to_owned());
    let is_comparable = scan.site().on_origin(&reply.asked) && reply.asked != scan.site().url;
    let is_controlled = is_success
        && scan.fetching().catch_all_control == CatchAllControl::WellKnown
        && path.starts_with("/.well-known/");
    let catch_all = if is_comparable { catch_all(scan).await } else { Ok(None) };
    let control = if is_controlled { control(scan, &reply.asked).await } else { Ok(None) };
    let (catch_all, control) = match (catch_all, control) {
        (Ok(catch_all), Ok(control)) => (catch_all, control),
        (Err(trouble), _) | (_, Err(trouble)) => {
            reply.pretence = Some(Pretence::Unknown(trouble));
            return reply;
        }
    };
    let compared =
        catch_all.iter().chain(&control).map(|known| known.body.len() + answer.text.len()).sum();
    reply.pretence = offload::parse(compared, move || {
        if catch_all.is_some_and(|known| known.equals(&answer, &path))
            || control.is_some_and(|known| known.resembles(&answer, &path))
        {
            Some(Pretence::CatchAll)
        } else {
            (is_success && is_soft_404(&answer.text)).then_some(Pretence::Soft404)
        }
    })
    .await;
    reply
}

impl CatchAll {
    fn of(reply: &Reply) -> Known {
        reply.trouble.map_or(Ok(()), Err)?;
        let Some(answer) = reply.answer().filter(|it| !matches!(it.status(), 404 | 410)) else {
            return Ok(None);
        };
        let body = without_path(&answer.text, reply.asked.path());
        Ok(Some(Arc::new(Self {
            status: answer.status(),
            body,
            is_whole: answer.end == End::Whole,
        })))
    }

    fn equals(&self, answer: &Answer, path: &str) -> bool {
        if answer.status() != self.status {
            return false;
        }
        // An app shell links to `/docs` whatever it was asked, so the path goes from both.
        let (known, seen) = (without_path(&self.body, path), without_path(&answer.text, path));
        if self.is_whole && answer.end == End::Whole {
            known == seen
        } else {
            known.bytes().take(COMPARED_START).eq(seen.bytes().take(COMPARED_START))
        }
    }

    /// The looser test under `/.well-known/`, which sees through request ids and times.
    fn resembles(&self, answer: &Answer, path: &str) -> bool {
        let shape = |body: &str| {
            pattern!(r"[0-9a-fA-F]{8,}|[0-9]+|\s+")
                .replace_all(&without_path(body, path), "")
                .into_owned()
        };
        is_html(&answer.text) || shape(&self.body) == shape(&answer.text)
    }
}

/// A body less each echo of a path: plain, in JSON, or as a query's value.
fn without_path(body: &str, path: &str) -> String {
    let path = path.trim_start_matches('/');
    let mut forms = vec![path.to_owned(), path.replace('/', "\\/"), path.replace('/', "%2F")];
    forms.dedup();
    forms
        .iter()
        .filter(|form| !form.is_empty())
        .fold(body.to_owned(), |body, form| body.replace(form, ""))
}
