//! The sitemap.

use url::Url;

use super::{START_ONLY, Scan};
use crate::client::Ask;
use crate::evidence::files::Sitemap;
use crate::evidence::{Found, Need};
use crate::text::pattern;

const KEPT_LOCATIONS: usize = 100;

pub(super) async fn search(scan: &Scan) -> Found<Sitemap> {
    let site = scan.site();
    let mut places = site.places_of("sitemap.xml");
    let usual = places.remove(0);
    let mut misses = match fetch(scan, usual.clone()).await {
        Ok(sitemap) => return Ok(sitemap),
        Err(miss) => miss,
    };
    match scan.robots().await {
        Ok(robots) => {
            let mut named = robots
                .file
                .sitemaps
                .iter()
                .filter(|href| !href.is_empty())
                .filter_map(|href| site.resolve(&usual, href));
            places.splice(0..0, named.find(|url| site.owns(url)).filter(|url| *url != usual));
            places.dedup();
        }
        // It might have named one.
        Err(miss) if miss.is_unanswered() => misses = misses.and(miss.clone()),
        Err(_) => {}
    }
    for url in places {
        match fetch(scan, url).await {
            Ok(sitemap) => return Ok(sitemap),
            Err(miss) => misses = misses.and(miss),
        }
    }
    Err(misses)
}

pub(super) async fn fetch(scan: &Scan, url: Url) -> Found<Sitemap> {
    let doc = scan.send(Ask::get(url, 4_000).cap(START_ONLY)).await.reachable()?;
    let is_index = doc.text().contains("<sitemapindex");
    if !is_index && !doc.text().contains("<urlset") {
        return Err(doc
            .not_html()?
            .source
            .malformed("gave neither a <urlset> nor a <sitemapindex>"));
    }
    let mut locations = Vec::new();
    if scan.needs(Need::Sample) {
        let hrefs =
            pattern!(r"<loc>\s*(?:<!\[CDATA\[)?([^<\]\s]+)[<\]\s]").captures_iter(doc.text());
        let urls = hrefs.filter_map(|href| {
            scan.site().resolve(&doc.answer.url, &href[1].replace("&amp;", "&"))
        });
        locations.extend(urls.take(KEPT_LOCATIONS));
    }
    Ok(Sitemap { source: doc.source, is_index, locations })
}
