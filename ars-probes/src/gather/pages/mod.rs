//! Reads a site's pages as an agent does. No page is kept once it is summarised.

mod crawl;
mod html;
mod indexes;
mod links;
mod map;
mod markdown;
mod sample;
mod scope;
mod survey;
mod visit;

use url::Url;

use self::crawl::Crawler;
use self::indexes::{List, Lists, MOST_INDEXES, MOST_SITEMAPS};
use self::map::Map;
use self::scope::Scope;
use super::Scan;
use super::markdown::PREFERS_MARKDOWN;
use crate::ScanError;
use crate::client::Ask;
use crate::evidence::page::Format;
use crate::evidence::pages::Crawl;
use crate::pages::{PageText, Pages};
use crate::text::count;

/// How many URLs are kept for each page that may be read.
const LINKS_PER_PAGE: usize = 4;
/// How many links are tried for each page of a sample.
const LINKS_PER_SAMPLED_PAGE: usize = 20;
const LEAST_LINKS: usize = 1_000;

/// `files` are the URLs of a folder's HTML files. `report` is told the pages read and found so far.
pub(crate) async fn crawl(
    scan: &Scan,
    wanted: &Pages,
    files: Vec<Url>,
    report: impl Fn(usize, usize),
) -> Crawl {
    let (homepage, robots) = tokio::join!(scan.homepage(), scan.robots());
    let scope = Scope::new(&scan.site().url, homepage.landing.as_ref(), wanted);
    let (home, most_links) = (scope.home.clone(), (wanted.limit * LINKS_PER_PAGE).max(LEAST_LINKS));
    if robots.as_ref().is_err_and(|miss| miss.trouble.is_some()) {
        let why = "No page was read, since robots.txt did not answer.".to_owned();
        return Crawl { unknown: vec![home], left_out: vec![why], ..Crawl::default() };
    }
    let (mut indexes, mut sitemaps) = tokio::join!(
        indexes::indexes(scan, &home, most_links / 4),
        indexes::sitemaps(scan, &home, most_links / 2),
    );

    let mut map = Map::new(scope, most_links);
    map.add_target();
    let mut index_pages = Vec::new();
    for List { url, links, index, .. } in indexes.read.drain(..).chain(sitemaps.read.drain(..)) {
        let is_html = |link: &&(Url, _, _)| !scope::names_markdown(&link.0);
        let to_html: Vec<_> = links
            .iter()
            .filter(|_| index.is_some())
            .filter(is_html)
            .map(|it| it.0.clone())
            .collect();
        map.settle(&url, map::Fate::Resolves);
        let places = map.add_links(&url, links);
        if let Some(mut index) = index {
            index.page_links.0 = places.len();
            index_pages.push((index, to_html));
            map.reach(places);
        }
    }
    for url in files {
        if map.find_place(&url).is_none_or(|id| map.places[id as usize].urls.is_empty()) {
            map.place_of(&url, true);
        }
    }

    let robots = robots.as_ref().ok().map(|robots| &robots.file);
    let mut crawler = Crawler::new(scan, map, robots.filter(|_| scan.repository.is_none()));
    crawler.read_pages(wanted.sample.unwrap_or(usize::MAX).min(wanted.limit), report).await;
    let for_sample = wanted.sample.map(|pages| (pages * LINKS_PER_SAMPLED_PAGE).max(LEAST_LINKS));
    crawler.try_links(for_sample.unwrap_or(most_links)).await;

    let left_out = left_out(&crawler, &indexes, &sitemaps);
    let is_index_whole = !indexes.is_cut && indexes.troubled.is_empty();
    crawler.unknown.extend(indexes.troubled.into_iter().chain(sitemaps.troubled));
    Crawl { left_out, ..survey::conclude(crawler, index_pages, is_index_whole, robots).await }
}

fn left_out(crawler: &Crawler<'_>, indexes: &Lists, sitemaps: &Lists) -> Vec<String> {
    let (wanted, most_links) = (crawler.map.scope.wanted, crawler.map.most_links);
    let sentences = [
        (
            crawler.has_given_up(),
            "The scan stopped early, since the site kept failing to answer.".to_owned(),
        ),
        (
            wanted.sample.is_none() && crawler.has_met_limit,
            format!("Reading stopped at the limit of {}.", count(wanted.limit, "page")),
        ),
        (crawler.map.is_full, format!("The site has more URLs than the limit of {most_links}.")),
        (
            indexes.is_cut,
            format!(
                "llms.txt goes past the limit of {MOST_INDEXES} files, 10 MB each, or {} links.",
                most_links / 4
            ),
        ),
        (
            sitemaps.is_cut,
            format!(
                "The sitemaps are cut short, or go past the limit of {MOST_SITEMAPS} files, 50 MB each, or {} URLs.",
                most_links / 2
            ),
        ),
        (
            crawler.untried_links > 0,
            format!("{} went untried.", count(crawler.untried_links, "link")),
        ),
        (
            crawler.disallowed > 0,
            format!("robots.txt keeps ars from {}.", count(crawler.disallowed, "page")),
        ),
        (
            crawler.other_editions > 0,
            format!(
                "{} of other locales or versions went unread.",
                count(crawler.other_editions, "page")
            ),
        ),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}

/// The target as the text that an agent gets.
pub(crate) async fn read_target(scan: &Scan) -> Result<PageText, ScanError> {
    let (site, ask) = (scan.site(), Ask::get(scan.site().url.clone(), 15_000));
    let reply = scan.send_plain(ask.cap(visit::PAGE_CAP).accept(PREFERS_MARKDOWN)).await;
    if reply.failure() == Some(&crate::fetcher::Failure::PrivateAddress) && reply.outcome.direct {
        return Err(ScanError::SsrfBlocked {
            host: site.served.host_str().unwrap_or_default().to_owned(),
        });
    }
    let doc = reply.ok().map_err(|miss| {
        let mut cause =
            reply.failure().map_or_else(|| format!("it {}", miss.outcome()), ToString::to_string);
        scan.client.secrets.mask(&mut cause);
        ScanError::TargetUnreachable { url: site.show(&site.served), cause }
    })?;
    let is_html = doc.format() == Format::Html;
    let mut page = doc.read(move |text| PageText::new(text, is_html)).await;
    scan.client.secrets.mask(&mut page.text);
    Ok(page)
}
