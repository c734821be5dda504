//! Reads one page, and keeps only what is to be judged.

use std::sync::Arc;

use futures_util::future::join_all;
use url::Url;

use super::html::{Kind, read_html};
use super::links::fate_of;
use super::map::{Fate, Holder};
use super::markdown::{self, Forms};
use crate::client::{Ask, End};
use crate::evidence::pages::{Body, Negotiation, PageFacts, THIN, Twin};
use crate::gather::reply::{Doc, Pretence};
use crate::gather::{Scan, not_found};
use crate::parse::html;
use crate::site::Site;
use crate::{OptIn, offload};

/// What Claude Code downloads at most.
pub(super) const PAGE_CAP: usize = 10_000_000;
pub(super) const TIMEOUT_MS: u64 = 10_000;
const AGENTS: [(&str, &str); 2] = [
    (
        "Claude-User",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Claude-User/1.0; +Claude-User@anthropic.com)",
    ),
    (
        "ChatGPT-User",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; +https://openai.com/bot",
    ),
];

/// Where each link leads, with its line and what holds it.
type Links = Vec<(Url, usize, Holder)>;

/// What came of asking for one URL.
#[derive(Default)]
pub(super) struct Visit {
    /// `None` for what is no page.
    pub(super) page: Option<PageFacts>,
    /// What each URL gave that was asked for, the page's own first.
    pub(super) fates: Vec<(Url, Fate)>,
    /// The links of the page, and then those of its Markdown.
    pub(super) links: Vec<(Url, Links)>,
    pub(super) language: Option<String>,
    pub(super) is_troubled: bool,
}

pub(super) async fn visit(
    scan: &Scan,
    site: &Arc<Site>,
    url: Url,
    listed_twin: Option<Url>,
) -> Visit {
    scan.client.allow_more_time();
    let reply = scan.send_plain(Ask::get(url.clone(), TIMEOUT_MS).cap(PAGE_CAP)).await;
    let reply = not_found::unmask_unread(scan, reply).await;
    let fate = fate_of(&reply);
    let mut visit = Visit {
        is_troubled: fate == Fate::Troubled,
        fates: vec![(url.clone(), fate)],
        ..Visit::default()
    };
    let doc = reply
        .any()
        .ok()
        .filter(|_| !visit.is_troubled && reply.pretence != Some(Pretence::Homepage));
    let pretence = reply.pretence;
    drop(reply);
    if let Some(doc) = doc {
        let is_catch_all = pretence == Some(Pretence::CatchAll);
        let (ended, bytes) = (doc.answer.url.clone(), doc.answer.size);
        let body = read_body(scan, site, &url, doc, listed_twin, &mut visit, is_catch_all).await;
        visit.page = body.map(|(body, forms)| PageFacts {
            url: if matches!(body, Body::Wall(_) | Body::OnAnotherHost(_)) {
                url.clone()
            } else {
                ended
            },
            section: String::new(),
            is_listed: false,
            is_orphan: false,
            bytes,
            body,
            markdown: forms.markdown,
            twin: forms.twin,
            negotiation: forms.negotiation,
            refused: Vec::new(),
        });
    }
    if let Some(page @ PageFacts { body: Body::Html(_) | Body::Markdown, .. }) = &mut visit.page
        && scan.settings().opt_ins.contains(&OptIn::AgentUserAgents)
    {
        let (refused, is_troubled) = refusals(scan, &page.url).await;
        (page.refused, visit.is_troubled) = (refused, visit.is_troubled || is_troubled);
    }
    visit
}

async fn read_body(
    scan: &Scan,
    site: &Arc<Site>,
    asked: &Url,
    doc: Doc,
    listed_twin: Option<Url>,
    visit: &mut Visit,
    is_catch_all: bool,
) -> Option<(Body, Forms)> {
    let without_forms = |body| {
        Some((
            body,
            Forms { markdown: None, twin: Twin::Unknown, negotiation: Negotiation::Unknown },
        ))
    };
    let (answer, status) = (Arc::clone(&doc.answer), doc.answer.status());
    if let Some(mark) = answer.head.challenge() {
        return without_forms(Body::Wall(format!("a bot challenge ({mark})")));
    }
    if matches!(status, 401 | 403) && !is_catch_all {
        return without_forms(Body::Wall(format!("the status {status}")));
    }
    if !answer.head.status.is_success() {
        return None;
    }
    let host = |url: &Url| url.host_str().map(|it| it.trim_start_matches("www.").to_owned());
    let has_left = host(asked) != host(&answer.url) && *asked != site.url;
    if !html::is_html(&answer.text) && !answer.head.is_typed("text/html") {
        let is_text =
            answer.head.is_typed("text/markdown") || super::scope::names_markdown(&answer.url);
        if !is_text || has_left || visit.fates[0].1 != Fate::Resolves {
            return None;
        }
        return Some((Body::Markdown, markdown::of_itself(scan, site, doc, visit).await));
    }
    if answer.end == End::OverCap {
        return without_forms(Body::OverTheCap);
    }
    let (shared, was_asked, ended) = (Arc::clone(site), asked.clone(), answer.url.clone());
    drop(doc);
    // Even a small page is worth another processor, as there are many.
    let read = offload::parse(usize::MAX, move || read_html(&shared, &was_asked, &answer)).await?;
    match read.kind {
        Kind::Wall(wall) => {
            visit.fates[0].1 = Fate::Resolves;
            return without_forms(Body::Wall(wall));
        }
        _ if has_left => return without_forms(Body::OnAnotherHost(site.show(&ended))),
        Kind::NotFound => {
            visit.fates[0].1 = Fate::Broken("gave a page that says it was not found".to_owned());
            return None;
        }
        // An app's shell is what it gives for every path, real or not.
        _ if is_catch_all && read.facts.shell.is_none() => return None,
        _ => visit.fates[0].1 = Fate::Resolves,
    }
    visit.language = read.language;
    visit.links.push((ended.clone(), read.links));
    match read.kind {
        Kind::Page if read.facts.refresh.is_some() && read.facts.body_chars < THIN => {
            without_forms(Body::Html(Box::new(read.facts)))
        }
        Kind::Page => {
            let declared = read.advertised.into_iter().chain(listed_twin).collect();
            let forms = markdown::of_page(scan, site, &ended, declared, read.lines, visit).await;
            Some((Body::Html(Box::new(read.facts)), forms))
        }
        _ => None,
    }
}

/// The agents that the page is refused to, and whether trouble hid the answer for any.
async fn refusals(scan: &Scan, url: &Url) -> (Vec<(&'static str, u16)>, bool) {
    // A recording tells requests for one URL apart by their time-outs.
    let asks = AGENTS.iter().zip(1..).map(|((name, agent), number)| async move {
        let ask = Ask::get(url.clone(), TIMEOUT_MS + number).cap(64_000).live();
        (*name, scan.send_plain(ask.header("user-agent", agent)).await)
    });
    let (mut refused, mut is_troubled) = (Vec::new(), false);
    for (name, reply) in join_all(asks.collect::<Vec<_>>()).await {
        let head = reply.at_face_value().ok().map(|doc| doc.answer.head.clone());
        match head.filter(|it| {
            it.challenge().is_some() || (reply.trouble.is_none() && it.status.is_client_error())
        }) {
            Some(head) => refused.push((name, head.status.as_u16())),
            None => is_troubled |= reply.trouble.is_some(),
        }
    }
    (refused, is_troubled)
}
