//! Works out what only the whole site shows: what is orphaned, unlisted or shut out.

use std::collections::{BTreeMap, HashSet};

use futures_util::future::join_all;
use url::{Position, Url};

use super::crawl::Crawler;
use super::map::{Fate, Map, PlaceId};
use super::scope::belongs_in_index;
use crate::client::Ask;
use crate::evidence::files::AI_CRAWLERS;
use crate::evidence::pages::{Body, Crawl, Index, Negotiation, PageFacts, ShutOut, THIN, Twin};
use crate::gather::{PAGE_TIMEOUT_MS, Scan};
use crate::parse::robots::RobotsTxt;
use crate::site::{page_path, with_path};
use crate::text::clip;

/// What assistants call themselves when a user sends them to a page.
const USERS_FETCHERS: [&str; 3] = ["Claude-User", "ChatGPT-User", "Perplexity-User"];
const SECTIONS_TRIED: usize = 20;

/// Each index comes with its links that do not name Markdown.
pub(super) async fn conclude(
    crawler: Crawler<'_>,
    indexes: Vec<(Index, Vec<Url>)>,
    is_index_whole: bool,
    robots: Option<&RobotsTxt>,
) -> Crawl {
    let saw_all = !crawler.has_met_limit && !crawler.has_given_up() && crawler.disallowed == 0;
    let Crawler { scan, map, mut pages, mut unknown, wanted, .. } = crawler;
    let knows_every_link = saw_all
        && unknown.is_empty()
        && !map.is_full
        && is_index_whole
        && map.scope.wanted.is_whole_site();
    let place = |id: &PlaceId| &map.places[*id as usize];
    pages.retain(|(id, page)| {
        let is_stub = matches!(&page.body, Body::Html(html) if html.refresh.is_some() && html.body_chars < THIN);
        !is_stub || place(id).is_listed() || place(id).is_linked
    });
    for (id, page) in &mut pages {
        page.section = clip(map.scope.section_of_key(&place(id).key), 80);
        page.is_listed = *id == 0 || place(id).is_listed();
        page.is_orphan = knows_every_link && !place(id).is_reachable;
    }

    // What was not read counts as a page, unless its link showed that it is none.
    let url_of = |id: &PlaceId| Some(map.link(place(id).urls.first().copied().or(place(id).twin)?));
    let is_unread = |id: &&PlaceId| {
        url_of(id).is_some_and(|link| {
            link.fate == Fate::Troubled
                || !(place(id).is_taken || matches!(link.fate, Fate::Broken(_)))
        })
    };
    let unread =
        wanted.iter().chain(&[0]).filter(is_unread).filter_map(|id| Some((*id, &url_of(id)?.url)));
    let found: Vec<_> = pages.iter().map(|(id, page)| (*id, &page.url)).chain(unread).collect();

    let read: HashSet<_> = pages.iter().map(|(id, _)| *id).collect();
    let is_surely_page = |id: &PlaceId| read.contains(id) || place(id).is_in_sitemap;
    let expected = || {
        found
            .iter()
            .filter(|(id, _)| *id != 0 && is_surely_page(id) && belongs_in_index(&place(id).key))
    };
    let unlisted =
        expected().filter(|(id, _)| !place(id).is_in_index).map(|(_, url)| (*url).clone());
    let coverage =
        (is_index_whole && !indexes.is_empty()).then(|| (expected().count(), unlisted.collect()));

    let twins: BTreeMap<_, _> =
        pages.iter().filter_map(|(id, page)| Some((*id, &page.markdown.as_ref()?.url))).collect();
    let listed =
        found.iter().filter(|(id, _)| *id == 0 || place(id).is_listed()).map(|(id, url)| {
            (*url, twins.get(id).copied().or(place(id).twin.map(|twin| &map.link(twin).url)))
        });
    let listed = listed.chain(indexes.iter().map(|(index, _)| (&index.url, None)));
    let shut_out = listed.filter_map(|(page, twin)| shut_out(robots?, page, twin)).collect();

    let indexes = count_links_to_html(&map, &pages, indexes);
    let not_found_trials = try_made_up_paths(scan, &pages, &mut unknown).await;
    Crawl {
        found: found.len(),
        coverage,
        shut_out,
        indexes,
        not_found_trials,
        unknown,
        broken_links: map.broken_links(),
        left_out: Vec::new(),
        pages: pages.into_iter().map(|(_, page)| page).collect(),
    }
}

fn shut_out(robots: &RobotsTxt, page: &Url, twin: Option<&Url>) -> Option<ShutOut> {
    [page].into_iter().chain(twin).find_map(|url| {
        let line_for = |agent| {
            Some((agent, robots.access(agent, &url[Position::BeforePath..]).blocking_line()?))
        };
        let blocked: Vec<_> =
            USERS_FETCHERS.into_iter().chain(AI_CRAWLERS).filter_map(line_for).collect();
        let (line, agents) = (blocked.first()?.1, blocked.iter().map(|it| it.0).collect());
        Some(ShutOut { page: page.clone(), blocked: url.clone(), agents, line })
    })
}

fn count_links_to_html(
    map: &Map<'_>,
    pages: &[(PlaceId, PageFacts)],
    indexes: Vec<(Index, Vec<Url>)>,
) -> Vec<Index> {
    let needs_its_twin = |page: &PageFacts| {
        matches!(page.twin, Twin::Sound)
            && !matches!(page.negotiation, Negotiation::Markdown { .. })
    };
    let with_twins: HashSet<_> =
        pages.iter().filter(|(_, page)| needs_its_twin(page)).map(|it| it.0).collect();
    let count = |(mut index, to_html): (Index, Vec<Url>)| {
        let places = to_html.iter().filter_map(|url| map.find_place(url));
        index.page_links.1 = places.filter(|id| with_twins.contains(id)).count();
        index
    };
    indexes.into_iter().map(count).collect()
}

/// Hosts route by folder, so one page of each section is enough.
async fn try_made_up_paths(
    scan: &Scan,
    pages: &[(PlaceId, PageFacts)],
    unknown: &mut Vec<Url>,
) -> Vec<(Url, bool)> {
    let mut by_section = BTreeMap::new();
    for (_, page) in pages.iter().filter(|(_, page)| matches!(page.body, Body::Html(_))) {
        let first = by_section.entry(&page.section).or_insert(&page.url);
        *first = (*first).min(&page.url);
    }
    let trials = by_section.into_values().take(SECTIONS_TRIED).map(|page| async move {
        let path = page_path(page.path());
        let joint = if path == page_path(scan.site().url.path()) { '/' } else { '-' };
        let url = with_path(page, &format!("{path}{joint}{}", scan.site().made_up_name()));
        scan.client.allow_more_time();
        (page, scan.send_plain(Ask::get(url, PAGE_TIMEOUT_MS).cap(64_000).live()).await)
    });
    let replies = join_all(trials.collect::<Vec<_>>()).await;
    unknown
        .extend(replies.iter().filter(|(_, reply)| reply.trouble.is_some()).map(|it| it.0.clone()));
    let verdict = |(page, reply): (&Url, crate::gather::reply::Reply)| match reply.status()? {
        202 | 500.. => None,
        status => Some((page.clone(), (200..300).contains(&status))),
    };
    replies.into_iter().filter_map(verdict).collect()
}
