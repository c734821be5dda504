//! The defects that lie between pages: in indexes, links and robots.txt.

use std::time::Duration;

use url::Url;

use super::{Defect, too_long};
use crate::evidence::pages::{BrokenLink, Crawl, Index, ShutOut};
use crate::pages::PageCheck as Check;
use crate::site::Site;
use crate::text::{count, list};

const HOUR: Duration = Duration::from_secs(60 * 60);
const NAMED_PAGES: usize = 3;

pub(super) fn defects<'a>(site: &Site, crawl: &'a Crawl, robots: &'a Url) -> Vec<Defect<'a>> {
    let mut defects: Vec<_> =
        crawl.indexes.iter().enumerate().flat_map(|(place, it)| of_index(it, place == 0)).collect();
    if let (Some(index), Some((expected, unlisted))) = (crawl.indexes.first(), &crawl.coverage)
        && unlisted.len() * 20 > *expected
    {
        let mut names: Vec<_> = unlisted.iter().map(|url| site.label(url)).collect();
        names.sort();
        let message = format!(
            "it leaves out {} of {}, such as {}",
            names.len(),
            count(*expected, "page"),
            list(names.iter().take(NAMED_PAGES))
        );
        defects.push(Defect::new(Check::INDEX_INCOMPLETE, &index.url, message));
    }
    defects.extend(crawl.broken_links.iter().map(
        |BrokenLink { holder, line, is_in_index, target, fault }| {
            let message = format!("its link to {} {fault}", site.label(target));
            Defect { subject: Some(target), ..Defect::new(Check::LINK_BROKEN, holder, message) }
                .grave(*is_in_index)
                .at(holder, *line)
        },
    ));
    defects.extend(crawl.shut_out.iter().map(|ShutOut { page, blocked, agents, line }| {
        let thing = if blocked == page {
            "it".to_owned()
        } else {
            format!("its twin {}", site.label(blocked))
        };
        let message = format!("line {line} of robots.txt keeps {} from {thing}", list(agents));
        Defect::new(Check::PAGE_DISALLOWED, page, message).at(robots, *line)
    }));
    let soft = crawl.not_found_trials.iter().filter(|(_, has_succeeded)| *has_succeeded);
    defects.extend(soft.map(|(page, _)| {
        Defect::new(Check::PAGE_SOFT_404, page, "a made-up path beside it gives a success, not 404")
    }));
    defects
}

fn of_index(index: &Index, is_first: bool) -> impl Iterator<Item = Defect<'_>> {
    let Index { ref url, chars, page_links: (pages, to_html), .. } = *index;
    let faults = [
        (index.is_html, "it is an HTML page"),
        (is_first && !index.has_title, "it does not open with a # title"),
        (index.links == 0, "it has no Markdown link"),
        (chars < 50, "it has under 50 characters"),
    ];
    let malformed = faults
        .into_iter()
        .find(|it| it.0)
        .map(|(_, fault)| Defect::new(Check::INDEX_MALFORMED, url, fault));
    let html = (to_html * 10 > pages).then(|| {
        Defect::new(
            Check::INDEX_LINKS_HTML,
            url,
            format!("{to_html} of its {pages} links to pages lead to HTML that has a twin"),
        )
    });
    let length = too_long(Check::INDEX_TOO_LONG, url, "it has", chars).filter(|_| !index.is_html);
    [malformed, html, length, cached_too_long(url, "it", index.cache_life)].into_iter().flatten()
}

pub(super) fn cached_too_long<'a>(
    url: &'a Url,
    thing: &str,
    life: Option<Duration>,
) -> Option<Defect<'a>> {
    let hours = life.filter(|life| *life > HOUR)?.as_secs().div_ceil(HOUR.as_secs()) as usize;
    Some(Defect::new(
        Check::CACHE_TOO_LONG,
        url,
        format!("{thing} may be cached for {}", count(hours, "hour")),
    ))
}
