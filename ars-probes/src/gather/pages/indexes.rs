//! Reads the lists that a site keeps of its pages: llms.txt and sitemaps, each with those below it.

use std::collections::HashSet;

use futures_util::{StreamExt, stream};
use url::Url;

use super::links::{cache_life, own_links};
use super::map::Holder;
use crate::client::Ask;
use crate::evidence::pages::Index;
use crate::evidence::{Found, Miss};
use crate::gather::reply::Reply;
use crate::gather::{Scan, sitemap};
use crate::parse::html::is_html;
use crate::parse::markdown::opens_with_title;
use crate::parse::markdown_page::MarkdownPage;
use crate::parse::sitemap::MAX_BYTES;
use crate::site::nearest_places;
use crate::text::{lines, pattern};

pub(super) const MOST_INDEXES: usize = 500;
pub(super) const MOST_SITEMAPS: usize = 50;
const TIMEOUT_MS: u64 = 15_000;
const AT_ONCE: usize = 4;

/// One list, and the site's own links in it.
pub(super) struct List {
    pub(super) url: Url,
    pub(super) links: Vec<(Url, usize, Holder)>,
    pub(super) index: Option<Index>,
    /// Those of its links that are lists themselves.
    below: Vec<Url>,
    is_whole: bool,
}

#[derive(Default)]
pub(super) struct Lists {
    pub(super) read: Vec<List>,
    pub(super) troubled: Vec<Url>,
    /// Whether a limit kept any of it from being read.
    pub(super) is_cut: bool,
}

pub(super) async fn indexes(scan: &Scan, home: &Url, most_links: usize) -> Lists {
    let mut lists = Lists::default();
    for url in nearest_places(home, "llms.txt") {
        lists = descend(vec![url], MOST_INDEXES, most_links, |url, is_first| {
            index(scan, url, is_first)
        })
        .await;
        if !lists.read.is_empty() || !lists.troubled.is_empty() {
            break;
        }
    }
    lists
}

pub(super) async fn sitemaps(scan: &Scan, home: &Url, most_links: usize) -> Lists {
    let (named, doubt) = sitemap::named(scan).await;
    let usual = ["sitemap.xml", "sitemap-index.xml", "sitemap_index.xml"];
    let first = named.into_iter().chain(usual.iter().flat_map(|name| nearest_places(home, name)));
    let read = |url, _| read_sitemap(scan, url, most_links);
    let mut lists = descend(first.collect(), MOST_SITEMAPS, most_links, read).await;
    lists.troubled.extend(doubt.filter(|miss| miss.trouble.is_some()).map(|_| home.clone()));
    lists
}

/// Reads each list once, level by level, so a cycle ends by itself.
async fn descend<F: Future<Output = Found<List>>>(
    mut level: Vec<Url>,
    most_lists: usize,
    mut room: usize,
    read: impl Fn(Url, bool) -> F,
) -> Lists {
    let (mut lists, mut seen) = (Lists::default(), HashSet::new());
    while !level.is_empty() {
        let is_first = seen.is_empty();
        level.retain(|url| seen.insert(url.clone()));
        let allowed = level.len().saturating_sub(seen.len().saturating_sub(most_lists));
        lists.is_cut |= allowed < level.len();
        let reading: Vec<_> =
            level.drain(..).take(allowed).map(|url| (url.clone(), read(url, is_first))).collect();
        let (urls, reading): (Vec<_>, Vec<_>) = reading.into_iter().unzip();
        let mut reading = stream::iter(reading).buffered(AT_ONCE).zip(stream::iter(urls));
        while let Some((list, url)) = reading.next().await {
            match list {
                // Two names of one file, of which one redirects to the other.
                Ok(list) if list.url != url && !seen.insert(list.url.clone()) => {}
                Ok(mut list) => {
                    lists.is_cut |= !list.is_whole || list.links.len() > room;
                    list.links.truncate(room);
                    room -= list.links.len();
                    level.append(&mut list.below);
                    lists.read.push(list);
                }
                Err(miss) => lists.troubled.extend(miss.trouble.map(|_| url)),
            }
            if room == 0 {
                lists.is_cut = true;
                return lists;
            }
        }
    }
    lists
}

async fn send(scan: &Scan, url: Url, cap: usize) -> Reply {
    scan.client.allow_more_time();
    scan.send(Ask::get(url, TIMEOUT_MS).cap(cap)).await
}

async fn index(scan: &Scan, url: Url, is_first: bool) -> Found<List> {
    let reply = send(scan, url, 10_000_000).await;
    let doc = reply.reachable()?;
    let is_whole = reply.whole(doc.clone()).is_ok();
    let (page, is_mostly_links) = doc
        .read(|text| {
            let page = MarkdownPage::read(text);
            let filled =
                lines(text).filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
            let is_mostly_links = page.links.len() * 3 >= filled.count();
            (page, is_mostly_links)
        })
        .await;
    if !is_first && !is_mostly_links {
        return Err(Miss::unasked("it holds pages, and no list of them"));
    }
    let (url, text) = (doc.answer.url.clone(), doc.text());
    let index = Index {
        url: url.clone(),
        chars: text.chars().count(),
        is_html: is_html(text),
        has_title: opens_with_title(text),
        links: page.links.len(),
        page_links: (0, 0),
        cache_life: cache_life(&doc.answer.head),
    };
    let links = own_links(scan.site(), &url, page.links, |_| Holder::Index);
    let names_index = |url: &&Url| {
        pattern!(r"/llms[^/]*\.txt$").is_match(url.path())
            && !pattern!(r"-(?:full|small|ctx)[^/]*$").is_match(url.path())
    };
    let below = links.iter().map(|link| &link.0).filter(names_index).cloned().collect();
    Ok(List { url, links, index: Some(index), below, is_whole })
}

async fn read_sitemap(scan: &Scan, url: Url, most_links: usize) -> Found<List> {
    let doc = send(scan, url, MAX_BYTES).await.reachable()?;
    let file = doc.read_answer(move |answer| sitemap::parse(answer, most_links)).await;
    let file = file.ok_or_else(|| doc.source.malformed("gave no sitemap"))?;
    let (site, url) = (scan.site(), doc.answer.url.clone());
    let links = file
        .locations
        .into_iter()
        .filter_map(|it| Some((site.resolve(&url, &it.href)?, it.line, Holder::Sitemap)));
    let links: Vec<_> = links.filter(|link| site.owns(&link.0)).collect();
    let below = links.iter().filter(|_| file.is_index).map(|link| link.0.clone()).collect();
    Ok(List { url, links, index: None, below, is_whole: file.is_whole })
}
