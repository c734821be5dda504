//! The three checks of web search.

use std::sync::Arc;

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::search::{Search, SearchHit, SearchProvider, Searching};
use ars_probes::{CheckId, Probe};

use crate::exemplary::services::{SEARXNG, hits};
use crate::exemplary::{self, settings};
use crate::web::{Answer, Seen, Web, parameter, service_faults, status};

const BRAND: CheckId = CheckId::BRAND_SEARCH_ACCURACY;
const SPECIFIC: CheckId = CheckId::AGENTIC_SEARCH_SPECIFIC;
const USE_CASE: CheckId = CheckId::AGENTIC_SEARCH_USECASE;

fn ranked(rank: usize, url: &str) -> Answer {
    hits(&[vec!["https://other.example/"; rank - 1], vec![url]].concat())
}

async fn search(web: Web) -> Seen {
    web.scan_with(settings(), &[Probe::Search]).await
}

#[tokio::test(start_paused = true)]
async fn each_check_has_its_own_cut_off() {
    for (rank, expected) in [
        (3, [Pass, Pass, Pass]),
        (4, [Warn, Pass, Pass]),
        (5, [Warn, Pass, Pass]),
        (6, [Warn, Warn, Pass]),
        (10, [Warn, Warn, Pass]),
        (11, [Warn, Warn, Warn]),
    ] {
        let seen =
            search(Web::default().with(SEARXNG, ranked(rank, "https://acme.example/a"))).await;
        assert_eq!([BRAND, SPECIFIC, USE_CASE].map(|check| seen.finding(check).status), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn the_front_page_is_no_answer_to_a_specific_search() {
    let front = search(Web::default().with(SEARXNG, ranked(1, "https://www.acme.example/"))).await;
    front.gives(BRAND, Pass, "rank 1").gives(SPECIFIC, Warn, "no inner page");
    let docs = search(Web::default().with(SEARXNG, ranked(2, "https://docs.acme.example/"))).await;
    let hits = &docs.gives(SPECIFIC, Pass, "rank 2").finding(BRAND).locations;
    assert_eq!(hits[0].url, "https://docs.acme.example/");
    assert_eq!(hits[0].detail.as_deref(), Some("rank 2 for \"acme\""));
}

#[tokio::test(start_paused = true)]
async fn only_the_surfaces_that_exist_are_searched_for() {
    let asked = |query| format!("GET {SEARXNG}?q=acme+{query}&format=json&language=en&pageno=1");
    let all = ["API+documentation", "MCP+server", "OpenAPI"].map(asked);
    assert_eq!(search(exemplary::web()).await.asked("q=acme+"), all);
    assert_eq!(search(Web::default()).await.asked("q=acme+"), all[..1]);
}

#[tokio::test(start_paused = true)]
async fn half_of_the_use_cases_must_lead_to_the_site() {
    let (found, lost) = (ranked(1, "https://acme.example/"), ranked(1, "https://other.example/"));
    for (second, expected) in [(found.clone(), Pass), (lost.clone(), Warn), (status(500), Skip)] {
        let (first, third) = (found.clone(), lost.clone());
        let web = Web::default().handle(SEARXNG, move |request| {
            match parameter(request, "q").as_deref() {
                Some("ship a parcel") => first.clone(),
                Some("track a parcel") => second.clone(),
                _ => third.clone(),
            }
        });
        search(web).await.gives(USE_CASE, expected, "\"postage prices\" has no page");
    }
}

#[tokio::test(start_paused = true)]
async fn a_use_case_that_names_the_brand_does_not_count() {
    let mut settings = settings();
    settings.use_case_queries[0] = "ship with Acme".to_owned();
    let seen = exemplary::web().scan_with(settings, &[Probe::Search]).await;
    seen.gives(USE_CASE, Na, "do not name the brand");
}

#[tokio::test(start_paused = true)]
async fn without_an_engine_that_works_all_three_are_skip() {
    let all_skip = |seen: Seen, words| {
        seen.gives(BRAND, Skip, words).gives(SPECIFIC, Skip, words).gives(USE_CASE, Skip, words);
    };
    all_skip(exemplary::web().scan(Probe::Search).await, "no search engine");
    all_skip(search(Web::default().with(SEARXNG, status(403))).await, "search.formats");
    for fault in service_faults().chain([hits(&[]), hits(&["no URL"])]) {
        all_skip(search(Web::default().with(SEARXNG, fault)).await, "failed");
    }
}

/// Knows the brand, and never answers anything else.
struct Stalling;

impl SearchProvider for Stalling {
    fn id(&self) -> &str {
        "Stalling"
    }

    fn search<'a>(&'a self, search: Search<'a>) -> Searching<'a> {
        match search.query {
            "acme" => Box::pin(async { Ok(vec![SearchHit::new("https://acme.example/", "Acme")]) }),
            _ => Box::pin(std::future::pending()),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_callers_engine_is_named_and_cannot_outlast_the_deadline() {
    let mut settings = settings();
    settings.search = Some(Arc::new(Stalling));
    let seen = Web::default().scan_with(settings, &[Probe::Search]).await;
    seen.gives(BRAND, Pass, "on Stalling").gives(SPECIFIC, Skip, "deadline");
}
