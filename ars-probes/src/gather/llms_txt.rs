//! llms.txt, its links, and llms-full.txt.

use futures_util::future::join_all;
use url::Url;

use super::places::seek;
use super::{START_ONLY, Scan, link_check};
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::files::{LlmsFull, LlmsTxt};
use crate::evidence::links::LinkCheck;
use crate::site::nearest_places;

const TIMEOUT_MS: u64 = 3_000;

/// The nearest to the page wins.
fn places(file: &str) -> impl Fn(&Url) -> Vec<Ask> {
    move |page| {
        let ask = |url: Url| {
            let is_at_root = url.path()[1..] == *file;
            let ask = Ask::get(url, TIMEOUT_MS);
            if is_at_root { ask } else { ask.further() }
        };
        nearest_places(page, file).into_iter().map(ask).collect()
    }
}

pub(super) async fn index(scan: &Scan) -> Found<LlmsTxt> {
    seek(scan, places("llms.txt"), |ask| fetch_index(scan, ask)).await
}

async fn fetch_index(scan: &Scan, ask: Ask) -> Found<LlmsTxt> {
    let doc = scan.send(ask).await.file()?;
    let (source, base) = (doc.source.clone(), doc.answer.url.clone());
    let file = doc.read(|text| LlmsTxt::read(source, base, text)).await;
    if scan.fetching().llms_txt_needs_markup && !file.has_heading && file.hrefs.is_empty() {
        return Err(file.source.malformed("gave text with neither a heading nor a link"));
    }
    Ok(file)
}

pub(super) async fn links(scan: &Scan) -> Vec<LinkCheck> {
    let Ok(file) = scan.llms_txt().await else { return Vec::new() };
    let links = file.links(scan.site(), link_check::LIMIT, |_| true);
    join_all(links.into_iter().map(|url| link_check::follow(scan, url))).await
}

pub(super) async fn full(scan: &Scan) -> Found<LlmsFull> {
    seek(scan, places("llms-full.txt"), |ask| fetch_full(scan, ask)).await
}

async fn fetch_full(scan: &Scan, ask: Ask) -> Found<LlmsFull> {
    let doc = scan.send(ask.cap(START_ONLY)).await.reachable()?.not_html_by_any_sign()?;
    Ok(LlmsFull { chars: doc.text().chars().count(), source: doc.source })
}
