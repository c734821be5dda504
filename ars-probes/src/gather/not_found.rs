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
use crate::fetcher::tap::AS_AGENTS_ASK;
use crate::parse::html::is_html;
use crate::parse::likeness::{is_same_answer, opens_alike};
use crate::parse::{not_found, sign_in};
use crate::site::{page_path, with_path};
use crate::{lock, offload};

const TIMEOUT_MS: u64 = 3_500;
const CONTROLLED: [&str; 13] = [
    "ai-catalog.json",
    "ap2",
    "api-catalog",
    "ard.json",
    "auth.md",
    "mcp.json",
    "mcp/manifest.json",
    "mcp/server-card.json",
    "oauth-authorization-server",
    "oauth-protected-resource",
    "poppy.json",
    "security.txt",
    "ucp",
];

/// What a site gives for any path.
#[derive(Clone)]
struct CatchAll {
    path: String,
    answer: Arc<Answer>,
}

/// What made-up paths gave that was no 404, or the trouble that one met.
type Known = Result<Vec<CatchAll>, &'static str>;

/// The answers for made-up paths, which other answers are compared with.
#[derive(Default)]
pub(super) struct CatchAlls {
    of_canary: OnceLock<Known>,
    /// Each origin's 2xx for a made-up name under `/.well-known/`.
    controls: Mutex<HashMap<Origin, Arc<OnceCell<Known>>>>,
}

pub(super) async fn canary(scan: &Scan) -> Found<Canary> {
    let ask = Ask::get(scan.site().at(&scan.site().made_up_name()), TIMEOUT_MS).live();
    let reply = scan.send_plain(ask.clone().accept(AS_AGENTS_ASK)).await;
    let mut known = CatchAll::of(&reply);
    // A site that has a note for agents may have an app shell for everyone else.
    if reply.answer().is_some_and(|answer| answer.head.is_typed("text/markdown")) {
        let for_others = CatchAll::of(&scan.send_plain(ask.further()).await);
        known = known.and_then(|for_agents| Ok([for_agents, for_others?].concat()));
    }
    scan.catch_alls.of_canary.get_or_init(|| known);
    reply.telling().map(|doc| Canary { status: doc.answer.status(), source: doc.source })
}

async fn catch_alls(scan: &Scan) -> Known {
    let _ = scan.canary().await;
    scan.catch_alls.of_canary.get().cloned().unwrap_or(Ok(Vec::new()))
}

async fn control(scan: &Scan, beside: &Url) -> Known {
    let control = Arc::clone(lock(&scan.catch_alls.controls).entry(beside.origin()).or_default());
    let fetch = move || async move {
        let url = with_path(beside, &format!("/.well-known/{}", scan.site().made_up_name()));
        let mut known = CatchAll::of(&scan.send_plain(Ask::get(url, TIMEOUT_MS).live()).await)?;
        known.retain(|control| control.answer.head.status.is_success());
        Ok(known)
    };
    control.get_or_init(fetch).await.clone()
}

fn is_controlled(scan: &Scan, path: &str) -> bool {
    match scan.fetching().catch_all_control {
        CatchAllControl::None => false,
        CatchAllControl::Listed => {
            path == "/ai-catalog.json"
                || path.strip_prefix("/.well-known/").is_some_and(|name| CONTROLLED.contains(&name))
        }
        CatchAllControl::WellKnown => path.starts_with("/.well-known/"),
    }
}

/// Marks a reply that is a soft 404, another page, or the site's answer to any path at all.
pub(super) async fn unmask(scan: &Scan, reply: Reply) -> Reply {
    mark(scan, reply, true).await
}

/// As [`unmask`], for a caller that reads an HTML body anyway, and sees for itself what it says.
pub(super) async fn unmask_unread(scan: &Scan, reply: Reply) -> Reply {
    mark(scan, reply, false).await
}

async fn mark(scan: &Scan, mut reply: Reply, reads_html: bool) -> Reply {
    let answer = match reply.answer() {
        Some(answer) if !matches!(answer.status(), 404 | 410) => Arc::clone(answer),
        _ => return reply,
    };
    let (is_success, asked) = (answer.head.status.is_success(), reply.asked.clone());
    let is_comparable = scan.site().on_origin(&asked) && asked != scan.site().url;
    let is_controlled = is_success && is_controlled(scan, asked.path());
    let catch_alls = if is_comparable { catch_alls(scan).await } else { Ok(Vec::new()) };
    let controls = if is_controlled { control(scan, &asked).await } else { Ok(Vec::new()) };
    let (catch_alls, controls) = match (catch_alls, controls) {
        (Ok(catch_alls), Ok(controls)) => (catch_alls, controls),
        (Err(trouble), _) | (_, Err(trouble)) => {
            reply.pretence = Some(Pretence::Unknown(trouble));
            return reply;
        }
    };
    let went_home = answer.redirected && leads_home(scan, &asked, &answer.url).await;
    let compared = catch_alls.iter().chain(&controls).map(|known| known.answer.text.len());
    let is_page = is_html(&answer.text);
    let parsed = if is_page && reads_html { answer.text.len() } else { 0 };
    reply.pretence = offload::parse(compared.sum::<usize>() + parsed, move || {
        if catch_alls.iter().any(|known| known.equals(&answer, asked.path()))
            || controls.iter().any(|known| known.resembles(&answer, asked.path()))
        {
            Some(Pretence::CatchAll)
        } else if !is_success {
            None
        } else if went_home {
            Some(Pretence::Homepage)
        } else if is_page && !reads_html {
            None
        } else if answer.redirected && sign_in::was_sent_to(&asked, &answer.url, &answer.text) {
            Some(Pretence::SignIn)
        } else {
            not_found::says_so(&answer.text).then_some(Pretence::Soft404)
        }
    })
    .await;
    reply
}

/// Whether a request for some other page `ended` on the homepage. A folder may well redirect to
/// the first page inside it.
pub(super) async fn leads_home(scan: &Scan, asked: &Url, ended: &Url) -> bool {
    let site = scan.site();
    let is_inside = format!("{}/", page_path(ended.path()))
        .starts_with(&format!("{}/", page_path(asked.path())));
    if is_inside || !site.on_origin(asked) || page_path(asked.path()) == page_path(site.url.path())
    {
        return false;
    }
    let is_at = |home: &Url| {
        home.origin() == ended.origin() && page_path(home.path()) == page_path(ended.path())
    };
    is_at(&site.at("/"))
        || is_at(&site.url)
        || scan.homepage().await.landing.as_ref().is_some_and(is_at)
}

impl CatchAll {
    fn of(reply: &Reply) -> Known {
        reply.trouble.map_or(Ok(()), Err)?;
        let answer = reply.answer().filter(|it| !matches!(it.status(), 404 | 410)).cloned();
        let path = reply.asked.path().to_owned();
        Ok(answer.map(|answer| Self { path, answer }).into_iter().collect())
    }

    fn equals(&self, answer: &Answer, path: &str) -> bool {
        let are_whole = self.answer.end == End::Whole && answer.end == End::Whole;
        let are_alike = if are_whole { is_same_answer } else { opens_alike };
        answer.status() == self.answer.status()
            && are_alike(&self.answer.text, &answer.text, [&self.path, path])
    }

    /// No file under `/.well-known/` is a page.
    fn resembles(&self, answer: &Answer, path: &str) -> bool {
        is_html(&answer.text) || is_same_answer(&self.answer.text, &answer.text, [&self.path, path])
    }
}
