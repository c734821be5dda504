//! llms.txt, its links, and llms-full.txt.

use futures_util::future::join_all;
use url::Url;

use super::{START_ONLY, Scan, first_in, link_check};
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::files::{LlmsFull, LlmsTxt};
use crate::evidence::links::LinkCheck;

const TIMEOUT_MS: u64 = 3_000;

pub(super) async fn index(scan: &Scan) -> Found<LlmsTxt> {
    let places = scan.site().places_of("llms.txt").into_iter();
    first_in(places.map(|url| fetch_index(scan, url)).collect(), 1).await
}

async fn fetch_index(scan: &Scan, url: Url) -> Found<LlmsTxt> {
    let doc = scan.send(Ask::get(url, TIMEOUT_MS)).await.file()?;
    let (source, base) = (doc.source.clone(), doc.answer.url.clone());
    Ok(doc.read(|text| LlmsTxt::read(source, base, text)).await)
}

pub(super) async fn links(scan: &Scan) -> Vec<LinkCheck> {
    let Ok(file) = scan.llms_txt().await else { return Vec::new() };
    let links = file.links(scan.site(), link_check::LIMIT, |_| true);
    join_all(links.into_iter().map(|url| link_check::follow(scan, url))).await
}

pub(super) async fn full(scan: &Scan) -> Found<LlmsFull> {
    let places = scan.site().places_of("llms-full.txt").into_iter();
    first_in(places.map(|url| fetch_full(scan, url)).collect(), 1).await
}

async fn fetch_full(scan: &Scan, url: Url) -> Found<LlmsFull> {
    let reply = scan.send(Ask::get(url, TIMEOUT_MS).cap(START_ONLY)).await;
    let doc = reply.reachable()?.not_html_by_any_sign()?;
    Ok(LlmsFull { chars: doc.text().chars().count(), source: doc.source })
}
