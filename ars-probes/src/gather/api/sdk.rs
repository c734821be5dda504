//! Reads the pages that may show how to install an SDK of this brand.

use std::sync::Arc;

use futures_util::future::join_all;
use url::Url;

use crate::client::Ask;
use crate::evidence::links::first_distinct;
use crate::evidence::page::Page;
use crate::evidence::sdk::{SdkPages, package_shown};
use crate::evidence::{Found, Miss};
use crate::gather::{PAGE_TIMEOUT_MS, Scan};
use crate::parse::html::Link;
use crate::text::pattern;

const FOLLOWED_LINKS: usize = 2;

pub(crate) async fn pages(scan: &Scan) -> SdkPages {
    let (sample, portal) = tokio::join!(scan.sample(), scan.portal());
    let portal_page = portal.as_ref().ok().and_then(|portal| portal.page.as_ref());
    let mut pages: Vec<_> = sample.documents().chain(portal_page).cloned().collect();
    let mut misses = Vec::new();
    for linked in
        join_all(worth_following(scan, &pages).into_iter().map(|it| fetch(scan, it))).await
    {
        match linked {
            Ok(page) => pages.push(page),
            Err(miss) => misses.push(miss),
        }
    }
    let misses = misses.into_iter().chain(portal.as_ref().err().cloned());
    SdkPages { pages, doubt: Miss::all(misses.filter_map(Miss::doubt).chain(sample.doubt.clone())) }
}

/// The links about SDKs, unless the `known` pages show one already.
fn worth_following(scan: &Scan, known: &[Arc<Page>]) -> Vec<Url> {
    let site = scan.site();
    if site.brand().is_none_or(|brand| known.iter().any(|it| package_shown(it, brand).is_some())) {
        return Vec::new();
    }
    let is_about_sdks = |link: &Link| {
        pattern!(r"(?i-u)\b(?:sdks?|libraries|quick[ -]?start)\b").is_match(&link.label)
    };
    let links = known.iter().flat_map(|page| page.links(site, is_about_sdks));
    let links = links.filter(|url| site.owns(url) && known.iter().all(|page| page.url != *url));
    first_distinct(links, FOLLOWED_LINKS)
}

async fn fetch(scan: &Scan, url: Url) -> Found<Arc<Page>> {
    scan.send(Ask::get(url, PAGE_TIMEOUT_MS)).await.ok()?.page().await
}
