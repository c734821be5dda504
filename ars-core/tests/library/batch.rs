//! `Scanner::batch`, over sites in memory and on a clock that the test drives.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_core::fetcher::{Fetcher, Fetching, Request, Response, Routes};
use ars_core::{Scanner, Status};
use tokio::time::Instant;

fn sites(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("https://acme{number}.example"))
}

/// Every site has a homepage, and Wikidata knows none of them. It notes when Wikidata is asked.
#[derive(Clone, Default)]
struct Web(Arc<Mutex<Vec<Instant>>>);

impl Fetcher for Web {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        let is_wikidata = request.uri().host() == Some("www.wikidata.org");
        if is_wikidata {
            self.0.lock().expect("no panic").push(Instant::now());
        }
        let (status, body) = match request.uri().path() {
            _ if is_wikidata => (200, r#"{"search": [], "query": {"search": []}}"#),
            "/" => (200, "<!doctype html><title>Acme</title><h1>Acme</h1>"),
            _ => (404, ""),
        };
        let mut response = Response::new(body.into());
        *response.status_mut() = status.try_into().expect("a status");
        Box::pin(async { Ok(response) })
    }
}

#[tokio::test]
async fn targets_are_drawn_as_they_are_needed_and_a_failure_stops_nothing() {
    let scanner = Scanner::builder().fetcher(Routes::new()).outside_services(false).build();
    let drawn = Cell::new(0);
    let targets = ["./dist".to_owned()].into_iter().chain(sites(9));
    let mut batch = scanner.unwrap().batch(targets.inspect(|_| drawn.set(drawn.get() + 1)), 3);
    let (mut done, mut failed) = (0, Vec::new());
    while let Some((target, result)) = batch.next().await {
        assert_eq!(drawn.get(), (done + 3).min(10));
        done += 1;
        failed.extend(result.err().map(|error| (target, error.code())));
    }
    assert_eq!((done, failed), (10, vec![("./dist".to_owned(), "INVALID_URL")]));
}

#[tokio::test(start_paused = true)]
async fn a_service_is_asked_at_one_pace_and_the_wait_costs_no_check() {
    let (web, interval) = (Web::default(), Duration::from_secs(60));
    let builder = Scanner::builder().latency_check(false).service_interval(interval);
    let alone = builder.clone().fetcher(Web::default()).build().unwrap();
    let alone = alone.scan("https://acme0.example").await.unwrap();
    let asks_wikidata = |url: &str| url.contains("wikidata");
    let mut results = alone.results.iter();
    let brand = results.find(|it| it.evidence.as_ref().is_some_and(|it| asks_wikidata(&it.url)));
    assert_ne!(brand.unwrap().status, Status::Skip);

    // The interval alone is longer than a scan's deadline.
    let mut batch = builder.fetcher(web.clone()).build().unwrap().batch(sites(24), 24);
    while let Some((target, result)) = batch.next().await {
        assert_eq!(result.unwrap().to_string(), alone.to_string(), "{target}");
    }
    let asked = web.0.lock().unwrap();
    assert!(asked.len() >= 24);
    for (time, earlier) in asked.iter().zip(0_u32..) {
        assert!(*time - asked[0] >= interval * earlier.saturating_sub(9), "request {earlier}");
    }
}
