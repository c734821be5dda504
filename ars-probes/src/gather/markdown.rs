//! A page as Markdown: by content negotiation, and as a twin at a `.md` URL.

use std::sync::Arc;

use url::Url;

use super::places::seek;
use super::reply::Doc;
use super::sample::choice::{may_be_page, names_text};
use super::{START_ONLY, Scan, first_in};
use crate::client::{Ask, Head};
use crate::evidence::links::first_distinct;
use crate::evidence::page::{Alternate, Format, Markdown, Page};
use crate::evidence::{Cause, Citation, Found, Miss};
use crate::parse::html::Link;
use crate::parse::markdown::has_title;
use crate::site::{folder_of, names_html, page_path, with_path};
use crate::text::pattern;

pub(super) const PREFERS_MARKDOWN: &str = "text/markdown, text/plain;q=0.9, */*;q=0.8";
const TWIN_TIMEOUT_MS: u64 = 3_000;

pub(super) async fn of_homepage(scan: &Scan) -> Markdown {
    let twin = seek(scan, twin_places, |ask| fetch_twin(scan, ask));
    let ((negotiated, answer), twin) = tokio::join!(negotiate(scan, &scan.site().url), twin);
    Markdown { negotiated, answer, twin }
}

pub(super) async fn fetch(scan: &Scan, page: &Url) -> Markdown {
    let ((negotiated, answer), twin) =
        tokio::join!(negotiate(scan, page), first_twin(scan, twin_places(page)));
    Markdown { negotiated, answer, twin }
}

async fn negotiate(scan: &Scan, page: &Url) -> (Found<Arc<Page>>, Found<(Citation, Head)>) {
    let ask = Ask::get(page.clone(), 3_500).named("Accept: text/markdown").live();
    let doc = scan.send(ask.accept(PREFERS_MARKDOWN)).await.ok();
    let answer = doc.clone().map(|doc| (doc.source, doc.answer.head.clone()));
    let read = async { only_markdown(doc?)?.page_in(Format::Markdown).await };
    (read.await, answer)
}

async fn fetch_twin(scan: &Scan, ask: Ask) -> Found<Arc<Page>> {
    scan.send(ask).await.file()?.page_in(Format::Markdown).await
}

async fn first_twin(scan: &Scan, asks: Vec<Ask>) -> Found<Arc<Page>> {
    first_in(asks.into_iter().map(|ask| fetch_twin(scan, ask)).collect(), 3).await
}

/// A homepage is often the one page that is not written in Markdown.
pub(super) async fn of_linked_page(scan: &Scan) -> Found<Citation> {
    let (markdown, index, homepage) =
        tokio::join!(scan.markdown(), scan.llms_txt(), scan.homepage());
    let miss = match &markdown.twin {
        Ok(twin) => return Ok(twin.source.clone()),
        Err(miss) => miss.clone(),
    };
    let site = scan.site();
    let is_other_page = |url: &Url| {
        let is_for_tools = pattern!(r"(?i-u)/(?:auth|agents|skill|sitemap)\.md$|\.txt$");
        site.on_origin(url)
            && may_be_page(url)
            && !is_for_tools.is_match(url.path())
            && page_path(url.path()) != page_path(site.url.path())
    };
    let listed = index.iter().flat_map(|file| file.links(site, 1, is_other_page));
    let linked =
        homepage.page.iter().flat_map(|page| page.links(site, |it| it.relations.is_empty()));
    let found = match listed.chain(linked).find(is_other_page) {
        Some(url) if names_text(&url) => twin_at(scan, url).await,
        Some(url) => {
            first_twin(scan, twin_places(&url).into_iter().map(Ask::further).collect()).await
        }
        None => Err(Miss::because(Cause::Absent, "no other page is linked")),
    };
    let unread = [index.as_ref().err(), homepage.page.as_ref().err()].into_iter().flatten();
    let unread = unread.filter_map(Miss::if_troubled).cloned();
    found.map(|twin| twin.source.clone()).map_err(|other| unread.fold(miss.and(other), Miss::and))
}

/// Markdown is a twin only if there is a page that it stands for.
async fn twin_at(scan: &Scan, url: Url) -> Found<Arc<Page>> {
    let stem = url.path().rsplit_once('.').map_or(url.path(), |(stem, _)| stem);
    let paths = [stem.to_owned(), format!("{stem}.html"), format!("{}/", page_path(stem))];
    let exists = |path: &String| {
        let ask = Ask::get(with_path(&url, path), TWIN_TIMEOUT_MS).cap(START_ONLY).further();
        async move { scan.send(ask).await.reachable() }
    };
    let twin = fetch_twin(scan, Ask::get(url.clone(), TWIN_TIMEOUT_MS).further());
    let (twin, page) = tokio::join!(twin, first_in(paths.iter().map(exists).collect(), 3));
    let twin = twin?;
    page.map_err(|miss| twin.source.absent("gave Markdown that is no page's twin").and(miss))?;
    Ok(twin)
}

fn twin_places(page: &Url) -> Vec<Ask> {
    let usual = if folder_of(page).is_empty() { 2 } else { 1 };
    let asks = twins_of(page, "md").into_iter().map(|url| Ask::get(url, TWIN_TIMEOUT_MS));
    asks.enumerate().map(|(place, ask)| if place < usual { ask } else { ask.further() }).collect()
}

/// Where a page may be kept in another format.
pub(super) fn twins_of(page: &Url, extension: &str) -> Vec<Url> {
    let path = folder_of(page);
    let stems = match path.rsplit_once('.').filter(|_| names_html(path)) {
        Some((stem, _)) => vec![path.to_owned(), stem.to_owned()],
        None => vec![path.to_owned(), format!("{path}/index"), format!("{path}/index.html")],
    };
    let stems = stems.iter().filter(|stem| !stem.is_empty());
    stems.map(|stem| with_path(page, &format!("{stem}.{extension}"))).collect()
}

/// An HTML page is not Markdown, whatever its type says.
pub(super) fn only_markdown(doc: Doc) -> Found<Doc> {
    let doc = doc.not_html()?;
    let text = doc.text();
    if doc.answer.head.is_typed("text/markdown") || text.starts_with("---") || has_title(text) {
        return Ok(doc);
    }
    Err(doc.source.malformed("gave text that is not Markdown"))
}

pub(super) async fn first_alternate(scan: &Scan) -> Found<Alternate> {
    let page = scan.homepage().await.page.as_ref()?;
    Ok(alternate(scan, page.links(scan.site(), Link::is_markdown_alternate), 1).await)
}

pub(super) async fn any_alternate(scan: &Scan) -> Found<Alternate> {
    let (page, site) = (scan.homepage().await.page.as_ref()?, scan.site());
    let declared = [
        page.links(site, Link::is_markdown_alternate),
        page.header_links(site, Link::is_markdown_alternate),
    ];
    Ok(alternate(scan, declared.concat(), 4).await)
}

async fn alternate(scan: &Scan, declared: Vec<Url>, most: usize) -> Alternate {
    let follow = |url| async move {
        let reply = scan.send(Ask::get(url, TWIN_TIMEOUT_MS).cap(500_000)).await;
        let doc = reply.reachable()?;
        let is_whole = reply.whole(doc.clone()).is_ok();
        Ok(if is_whole { doc.not_html() } else { doc.not_html_by_any_sign() }?.source)
    };
    let attempts: Vec<_> = first_distinct(declared, most).into_iter().map(follow).collect();
    if attempts.is_empty() { None } else { Some(first_in(attempts, most).await) }
}
