//! The sitemap.

use url::Url;

use super::places::seek;
use super::{START_ONLY, Scan, first_in};
use crate::client::{Answer, Ask};
use crate::evidence::files::Sitemap;
use crate::evidence::links::first_distinct;
use crate::evidence::{Found, Miss, Need};
use crate::parse::sitemap;
use crate::site::{folder_of, with_path};

const KEPT_LOCATIONS: usize = 100;
const NAMED_IN_ROBOTS: usize = 5;

pub(super) async fn search(scan: &Scan) -> Found<Sitemap> {
    let usual = scan.site().at("/sitemap.xml");
    let mut attempts = vec![fetch(scan, usual.clone()).await];
    if attempts[0].is_err() {
        let (named, doubt) = named(scan).await;
        let named = named.into_iter().filter(|url| *url != usual);
        let named: Vec<_> = named.map(|url| read(scan, ask(url).further())).collect();
        if !named.is_empty() {
            attempts.push(first_in(named, NAMED_IN_ROBOTS).await);
        }
        attempts.extend(doubt.map(Err));
    }
    if attempts.iter().all(Result::is_err) && has_other_places(scan).await {
        let places = |page: &Url| {
            let urls =
                [folder_of(page), ""].map(|it| with_path(page, &format!("{it}/sitemap.xml")));
            first_distinct(urls, 2).into_iter().filter(|url| *url != usual).map(ask).collect()
        };
        attempts.push(seek(scan, places, |ask| read(scan, ask)).await);
    }
    Miss::first_of(attempts)
}

async fn has_other_places(scan: &Scan) -> bool {
    !folder_of(&scan.site().url).is_empty() || scan.homepage().await.landing.is_some()
}

/// The sitemaps that robots.txt and the homepage name, and why there may be more.
pub(super) async fn named(scan: &Scan) -> (Vec<Url>, Option<Miss>) {
    let (site, (robots, homepage)) = (scan.site(), tokio::join!(scan.robots(), scan.homepage()));
    let lines = robots.iter().flat_map(|robots| robots.file.sitemaps.iter().take(NAMED_IN_ROBOTS));
    let in_robots = lines.filter_map(|href| site.resolve(&site.at("/"), href));
    let linked = homepage.page.iter().flat_map(|page| page.related(site, &["sitemap"])).take(1);
    let unread_robots = robots.as_ref().err().filter(|miss| miss.is_unanswered());
    let unread_page = homepage.page.as_ref().err().and_then(Miss::if_troubled);
    let doubt = Miss::all(unread_robots.into_iter().chain(unread_page).cloned());
    (first_distinct(in_robots.chain(linked), NAMED_IN_ROBOTS + 1), doubt)
}

fn ask(url: Url) -> Ask {
    Ask::get(url, 4_000).cap(START_ONLY)
}

pub(super) async fn fetch(scan: &Scan, url: Url) -> Found<Sitemap> {
    read(scan, ask(url)).await
}

async fn read(scan: &Scan, ask: Ask) -> Found<Sitemap> {
    let doc = scan.send(ask).await.reachable()?;
    let limit = if scan.needs(Need::Sample) { KEPT_LOCATIONS } else { 0 };
    let Some(file) = doc.read_answer(move |answer| parse(answer, limit)).await else {
        let doc = doc.not_html()?;
        return Err(doc.source.malformed("gave neither a <urlset> nor a <sitemapindex>"));
    };
    let resolve = |it: &sitemap::Location| scan.site().resolve(&doc.answer.url, &it.href);
    let locations = file.locations.iter().filter_map(resolve).collect();
    Ok(Sitemap { source: doc.source, is_index: file.is_index, locations })
}

pub(super) fn parse(answer: &Answer, limit: usize) -> Option<sitemap::Sitemap> {
    let is_gzip = !answer.binary.is_empty();
    sitemap::parse(if is_gzip { &answer.binary } else { answer.text.as_bytes() }, limit)
}
