//! Whether a web search leads to the site.

use ars_registry::Status;
use url::Url;

use super::verdict::{Judgement, Sought, Verdict};
use crate::evidence::Evidence;
use crate::evidence::brand::Searches;
use crate::site::{Site, folder_of};
use crate::text::{clip, quote};

/// Which pages of the site count as a hit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pages {
    Any,
    Inner,
}

pub(super) fn by_brand(seen: &Evidence) -> Judgement {
    Ok(rank(seen.site, seen.brand_search().or_skip()?, 1, Pages::Any))
}

pub(super) fn by_surface(seen: &Evidence) -> Judgement {
    let searches = seen.surface_search().or_skip()?;
    Ok(rank(seen.site, searches, searches.results.len(), Pages::Inner))
}

pub(super) fn by_use_case(seen: &Evidence) -> Judgement {
    let searches = seen.use_case_search().or_na()?;
    Ok(rank(seen.site, searches, searches.results.len().div_ceil(2), Pages::Any))
}

/// Pass if `needed` of the searches have a hit on the site.
fn rank(
    site: &Site,
    Searches { engine, top, results }: &Searches,
    needed: usize,
    pages: Pages,
) -> Verdict {
    let counts = |url: &Url| site.owns(url) && (pages == Pages::Any || !is_front(site, url));
    let page = if pages == Pages::Any { "page" } else { "inner page" };
    let (mut found, mut unanswered, mut outcomes) = (Vec::new(), 0, Vec::new());
    for (query, hits) in results {
        let outcome = match hits.as_ref().map(|it| it.iter().zip(1..).find(|(url, _)| counts(url)))
        {
            Ok(Some((url, rank))) => {
                found.push((url, format!("rank {rank} for {}", quote(query))));
                format!("has this site at rank {rank}")
            }
            Ok(None) => format!("has no {page} of this site in its top {top}"),
            Err(miss) => {
                unanswered += 1;
                format!("failed: {}", clip(&miss.explain(), 160))
            }
        };
        outcomes.push(format!("{} {outcome}", quote(query)));
    }
    let status = match found.len() {
        found if found >= needed => Status::Pass,
        found if found + unanswered >= needed => Status::Skip,
        _ => Status::Warn,
    };
    let message = format!("on {}, the search {}", clip(engine, 40), outcomes.join("; "));
    let misses = results.iter().filter_map(|(_, hits)| hits.as_ref().err());
    let verdict = Verdict::new(status, message).through(misses);
    // Ranks change from day to day, so the hits that counted are kept.
    let cite = |verdict: Verdict, (url, rank)| verdict.also_at([site.show(url)]).at(rank);
    found.into_iter().fold(verdict, cite)
}

/// The root of the domain itself. That of `docs.` is a good answer to a search for the docs.
fn is_front(site: &Site, url: &Url) -> bool {
    let host = url.host_str().map(|host| host.trim_start_matches("www."));
    host == site.domain() && folder_of(url).is_empty()
}
