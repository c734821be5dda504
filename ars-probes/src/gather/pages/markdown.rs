//! Fetches a page's Markdown forms, and compares one of them with the page.

use std::sync::Arc;

use url::Url;

use super::links::{cache_life, fate_of, own_links, try_link};
use super::map::{Fate, Holder};
use super::visit::{PAGE_CAP, TIMEOUT_MS, Visit};
use crate::client::{Answer, Ask};
use crate::evidence::links::first_distinct;
use crate::evidence::pages::{MarkdownFacts, Negotiation, Part, Twin};
use crate::gather::Scan;
use crate::gather::markdown::{PREFERS_MARKDOWN, only_markdown, twins_of};
use crate::gather::reply::{Doc, Pretence};
use crate::parse::html::is_html;
use crate::parse::link_header;
use crate::parse::markdown::unclosed_fence;
use crate::parse::markdown_page::MarkdownPage;
use crate::site::Site;
use crate::text::{clip, pattern};

pub(super) struct Forms {
    pub(super) markdown: Option<MarkdownFacts>,
    pub(super) twin: Twin,
    pub(super) negotiation: Negotiation,
}

/// `declared` are the twins that the site names, and `lines` those of the page's content.
pub(super) async fn of_page(
    scan: &Scan,
    site: &Arc<Site>,
    page: &Url,
    declared: Vec<Url>,
    lines: Vec<String>,
    visit: &mut Visit,
) -> Forms {
    let ((twin, of_twin), (negotiation, negotiated, is_troubled)) =
        tokio::join!(find_twin(scan, page, declared, visit), negotiate(scan, page));
    visit.is_troubled |= is_troubled;
    // Without the negotiated form, a missing twin would be taken for no Markdown at all.
    let twin = if is_troubled && matches!(twin, Twin::Missing) { Twin::Unknown } else { twin };
    let markdown = match of_twin.or(negotiated) {
        Some(doc) => Some(summarise(scan, site, doc, lines, visit).await),
        None => None,
    };
    Forms { markdown, twin, negotiation }
}

/// For Markdown that has no HTML page.
pub(super) async fn of_itself(scan: &Scan, site: &Arc<Site>, doc: Doc, visit: &mut Visit) -> Forms {
    let markdown = Some(summarise(scan, site, doc, Vec::new(), visit).await);
    Forms { markdown, twin: Twin::Sound, negotiation: Negotiation::Unknown }
}

async fn find_twin(
    scan: &Scan,
    page: &Url,
    declared: Vec<Url>,
    visit: &mut Visit,
) -> (Twin, Option<Doc>) {
    let mut guesses = twins_of(page, "md");
    if page.path().ends_with('/') && guesses.len() > 2 {
        guesses.swap(0, 1);
    }
    let mut twin = Twin::Missing;
    for url in first_distinct(declared.iter().cloned().chain(guesses), usize::MAX) {
        let is_declared = declared.contains(&url);
        let reply = scan.send(Ask::get(url.clone(), TIMEOUT_MS).cap(PAGE_CAP)).await;
        let fate = fate_of(&reply);
        let doc = reply.any().ok().filter(|doc| doc.answer.head.status.is_success());
        let fault = match (&doc, reply.pretence) {
            _ if fate == Fate::Troubled => {
                visit.is_troubled = true;
                return (Twin::Unknown, None);
            }
            (None, _) | (_, Some(Pretence::CatchAll | Pretence::Homepage)) if !is_declared => {
                continue;
            }
            (None, _) if fate == Fate::Resolves => None,
            (None, _) => Some("is not there"),
            (_, Some(Pretence::Soft404 | Pretence::CatchAll)) => Some("says that it was not found"),
            (Some(doc), _) if is_html(doc.text()) => Some("is an HTML page"),
            (Some(doc), _) if doc.text().trim().is_empty() => Some("is blank"),
            (Some(_), _) => {
                visit.fates.push((url, Fate::Resolves));
                return (
                    if let Twin::Broken { is_declared: true, .. } = twin {
                        twin
                    } else {
                        Twin::Sound
                    },
                    doc,
                );
            }
        };
        // What answers is reported as the twin that it fails to be, and not as a link too.
        visit.fates.push((url.clone(), if doc.is_some() { Fate::Resolves } else { fate }));
        if let (Some(fault), Twin::Missing) = (fault, &twin) {
            twin = Twin::Broken { url, fault, is_declared };
        }
    }
    (twin, None)
}

/// Also says whether trouble hid the answer.
async fn negotiate(scan: &Scan, page: &Url) -> (Negotiation, Option<Doc>, bool) {
    let ask = Ask::get(page.clone(), TIMEOUT_MS).cap(PAGE_CAP).accept(PREFERS_MARKDOWN).live();
    let reply = crate::gather::not_found::unmask_unread(scan, scan.send_plain(ask).await).await;
    match reply.reachable().and_then(only_markdown) {
        Ok(doc) => {
            let head = &doc.answer.head;
            // After a redirect, the two forms have URLs of their own.
            let varies =
                head.lists("vary", "accept") || head.lists("vary", "*") || doc.answer.url != *page;
            let is_typed = head.is_typed("text/markdown") || head.is_typed("text/plain");
            (Negotiation::Markdown { is_typed, varies }, Some(doc), false)
        }
        Err(miss) if miss.is_unverified() => (Negotiation::Unknown, None, miss.trouble.is_some()),
        Err(_) => (Negotiation::Refused, None, false),
    }
}

async fn summarise(
    scan: &Scan,
    site: &Arc<Site>,
    doc: Doc,
    lines: Vec<String>,
    visit: &mut Visit,
) -> MarkdownFacts {
    let (site, answer) = (Arc::clone(site), doc.answer);
    let (mut facts, links) =
        crate::offload::parse(usize::MAX, move || read(&site, &answer, &lines)).await;
    if let Some(Part { next: Some((url, _)), next_works, .. }) = &mut facts.part {
        let fate = try_link(scan, url.clone()).await;
        *next_works = *url != facts.url && !matches!(fate, Fate::Broken(_));
        visit.is_troubled |= fate == Fate::Troubled;
        visit.fates.push((url.clone(), fate));
    }
    visit.links.push((facts.url.clone(), links));
    facts
}

fn read(
    site: &Site,
    answer: &Answer,
    lines: &[String],
) -> (MarkdownFacts, Vec<(Url, usize, Holder)>) {
    let (text, page) = (&answer.text, MarkdownPage::read(&answer.text));
    let is_absolute = |href: &str| pattern!(r"^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)").is_match(href);
    let relative = page.links.iter().filter(|link| !is_absolute(&link.href));
    let relative = relative.min_by_key(|link| link.href.starts_with('/'));
    let facts = MarkdownFacts {
        url: answer.url.clone(),
        chars: text.chars().count(),
        unclosed_fence: unclosed_fence(text),
        drift: page.misses(text, lines),
        relative_link: relative.map(|link| (clip(&link.href, 200), link.line)),
        part: part(site, answer, &page, is_absolute),
        names_index: text.contains("llms.txt"),
        cache_life: cache_life(&answer.head),
    };
    (facts, own_links(site, &answer.url, page.links, |_| Holder::Content))
}

/// A link to the next page of a manual is no sign of a part. One to more of this page is.
fn part(
    site: &Site,
    answer: &Answer,
    page: &MarkdownPage,
    is_absolute: impl Fn(&str) -> bool,
) -> Option<Part> {
    let numbered = pattern!(r"/page/[0-9]+(?:/|\.md|/index\.md)?$|(?:/index)?\.md$|/$");
    let continues = |url: &Url| {
        let names_part =
            pattern!(r"/page/[0-9]+\b|[?&](?:page|offset|cursor)=").is_match(url.as_str());
        names_part
            && url.host() == answer.url.host()
            && numbered.replace(url.path(), "") == numbered.replace(answer.url.path(), "")
    };
    let may_continue =
        |href: &str| ["page", "offset=", "cursor="].iter().any(|word| href.contains(word));
    let links = page.links.iter().filter(|link| may_continue(&link.href));
    let linked = links
        .filter_map(|link| Some((site.resolve(&answer.url, &link.href)?, link)))
        .find(|it| continues(&it.0));
    let in_header = || {
        let links = link_header::parse(&answer.head.header("link")?);
        site.resolve(&answer.url, &links.iter().find(|link| link.is("next"))?.href)
            .filter(continues)
    };
    let counts =
        pattern!(r"(?mi)^[*_> ]*showing (?:[0-9,]+ ?(?:-|–|to) ?)?([0-9,]+) of ([0-9,]+)\b");
    let says_so = || {
        let found = counts.captures(&answer.text).filter(|it| it[1] != it[2]);
        // In a fence it is some program's output.
        found.is_some_and(|it| {
            answer.text[..it.get_match().start()].matches("```").count().is_multiple_of(2)
        })
    };
    let is_near_start = |line: usize| {
        answer.text.split('\n').take(line - 1).map(str::len).sum::<usize>()
            <= (answer.size / 10).clamp(1_000, 5_000)
    };
    let is_plain_to_see = linked
        .as_ref()
        .is_some_and(|(_, link)| is_absolute(&link.href) && is_near_start(link.line));
    let next =
        linked.map(|(url, link)| (url, Some(link.line))).or_else(|| Some((in_header()?, None)));
    (next.is_some() || says_so()).then_some(Part { next, is_plain_to_see, next_works: false })
}
