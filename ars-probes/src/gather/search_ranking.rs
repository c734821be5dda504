//! Searches the web for the brand, its API and what it is used for.

use futures_util::FutureExt;
use futures_util::future::join_all;
use url::Url;

use super::Scan;
use super::services::{self, SERVICE_TIMEOUT_MS};
use crate::evidence::brand::Searches;
use crate::evidence::{Cause, Found, Miss};
use crate::search::{Search, SearchProvider, Unavailable};
use crate::text::has_word;

const LEAST_USE_CASES: usize = 3;

pub(super) async fn by_brand(scan: &Scan) -> Found<Searches> {
    let (engine, brand) = engine_and_brand(scan).await?;
    Ok(search_all(scan, engine, vec![brand.to_owned()], 3).await)
}

pub(super) async fn by_surface(scan: &Scan) -> Found<Searches> {
    let (engine, brand) = engine_and_brand(scan).await?;
    let (spec, server) = tokio::join!(scan.openapi(), scan.mcp());
    let topics =
        [("API documentation", true), ("OpenAPI", spec.is_ok()), ("MCP server", server.is_ok())];
    let topics = topics.into_iter().filter(|(_, exists)| *exists);
    let queries = topics.map(|(topic, _)| format!("{brand} {topic}")).collect();
    Ok(search_all(scan, engine, queries, 5).await)
}

pub(super) async fn by_use_case(scan: &Scan) -> Found<Searches> {
    let (engine, brand) = engine_and_brand(scan).await?;
    let mut queries = scan.settings().use_case_queries.clone();
    queries.retain(|query| !has_word(&query.to_lowercase(), brand));
    if queries.len() < LEAST_USE_CASES {
        let why = format!("it takes {LEAST_USE_CASES} use-case queries that do not name the brand");
        return Err(Miss::because(Cause::Absent, format!("nothing was asked: {why}")));
    }
    Ok(search_all(scan, engine, queries, 10).await)
}

async fn engine_and_brand(scan: &Scan) -> Found<(&dyn SearchProvider, &str)> {
    let lacking = || Miss::unasked("nothing was asked: no search engine is set");
    Ok((scan.settings().search.as_deref().ok_or_else(lacking)?, services::brand(scan).await?))
}

async fn search_all(
    scan: &Scan,
    engine: &dyn SearchProvider,
    queries: Vec<String>,
    top: usize,
) -> Searches {
    let searches: Vec<_> = queries.iter().map(|query| search(scan, engine, query, top)).collect();
    let pages = join_all(searches).await;
    Searches {
        engine: engine.id().to_owned(),
        top,
        results: queries.into_iter().zip(pages).collect(),
    }
}

async fn search(
    scan: &Scan,
    engine: &dyn SearchProvider,
    query: &str,
    top: usize,
) -> Found<Vec<Url>> {
    let send = |url| get(scan, url).boxed();
    let hits = tokio::select! {
        biased;
        hits = engine.search(Search { query, language: "en", limit: top, send: &send }) => hits,
        // An engine that sends its own requests is bound by no other limit.
        () = scan.client.deadline() => Err(Unavailable::new("the scan's deadline passed")),
    };
    let hits = hits.map_err(|why| Miss::unasked(why.to_string()).through(why.trouble))?;
    let urls = hits.iter().take(top).map(|hit| Url::parse(&hit.url));
    urls.collect::<Result<_, _>>().map_err(|_| Miss::unasked("a hit has no URL"))
}

async fn get(scan: &Scan, url: Url) -> Result<String, Unavailable> {
    let mut reply = services::get(scan, url, true, SERVICE_TIMEOUT_MS).await;
    // An engine's URL may hold its key.
    reply.source.asked = "the request".into();
    reply.file().map(|doc| doc.text().to_owned()).map_err(|miss| {
        let mut why = Unavailable::new(miss.explain());
        why.trouble = why.trouble.filter(|_| miss.trouble.is_some() || !miss.is_unverified());
        why
    })
}
