//! Chooses the pages. Only the order of the site's own lists decides, so every scan gets the same.

use url::Url;

use crate::evidence::Found;
use crate::evidence::links::first_distinct;
use crate::gather::{Scan, sitemap};
use crate::site::folder_of;
use crate::text::pattern;

const FURTHER_PAGES: usize = 4;

/// The pages to read beside the homepage.
pub(super) async fn choose(scan: &Scan) -> Found<Vec<Url>> {
    let (site, is_confined) = (scan.site(), scan.is_confined().await);
    let is_own = |url: &Url| if is_confined { site.on_origin(url) } else { site.owns(url) };
    let is_homepage = |url: &Url| {
        site.on_origin(url)
            && (folder_of(url), url.query()) == (folder_of(&site.url), site.url.query())
    };
    let is_wanted = |url: &Url| is_own(url) && !is_homepage(url) && may_be_page(url);

    let listed = match scan.llms_txt().await {
        Ok(file) => file.links(site, FURTHER_PAGES, is_wanted),
        // Going on to the sitemap would let a time-out change the sample.
        Err(miss) if miss.is_unanswered() => return Err(miss.clone()),
        Err(_) => Vec::new(),
    };
    if !listed.is_empty() {
        return Ok(listed);
    }
    let sitemap = scan.sitemap().await.as_ref()?;
    let locations = match sitemap.locations.iter().find(|url| is_own(url)) {
        Some(first) if sitemap.is_index => sitemap::fetch(scan, first.clone()).await?.locations,
        _ => sitemap.locations.clone(),
    };
    Ok(first_distinct(locations.into_iter().filter(is_wanted), FURTHER_PAGES))
}

/// Whether the URL is that of a Markdown or text file.
pub(crate) fn names_text(url: &Url) -> bool {
    pattern!(r"(?i-u)\.(?:mdx?|markdown|txt)$").is_match(url.path())
}

pub(crate) fn may_be_page(url: &Url) -> bool {
    let other_file = pattern!(
        r"(?xi-u)
        (?: /llms[a-z-]*\.txt
          | \.(?: json | ya?ml | xml | rss | atom | csv | proto | graphql | js | css
                | pdf | zip | gz | png | jpe?g | gif | svg | webp | mp[34] )
        )$"
    );
    !other_file.is_match(url.path())
}
