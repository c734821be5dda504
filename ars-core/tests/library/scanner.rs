//! `Scanner`, over sites in memory and on disk.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_core::fetcher::{Request, Routes};
use ars_core::scorecard::Source;
use ars_core::{Archetype, CheckId, Rubric, Scanner, ScannerBuilder, Scorecard, Status, Target};

const URL: &str = "https://acme.example";
const HOMEPAGE: &str = "<!doctype html><title>Acme</title><h1>Acme</h1><p>Anvils, delivered.";

fn site() -> Routes {
    let robots = "User-agent: *\nDisallow: /\n";
    Routes::new().file("/", "text/html", HOMEPAGE).file("/robots.txt", "text/plain", robots)
}

async fn scan(builder: ScannerBuilder, target: impl Into<Target>) -> Scorecard {
    builder.build().expect("valid settings").scan(target).await.expect("a scorecard")
}

#[tokio::test]
async fn a_scorecard_has_every_check_with_its_evidence_and_survives_storage() {
    let card = scan(Scanner::builder().fetcher(site()), URL).await;
    let catalog = Rubric::default().checks().iter().map(|check| check.id);
    assert!(card.results.iter().map(|result| result.check_id).eq(catalog));
    assert_eq!((card.target.as_str(), card.source), ("https://acme.example/", Source::Url));

    let robots = card.result(CheckId::ROBOTS_AI_POLICY_QUALITY).unwrap();
    assert_eq!(robots.status, Status::Fail);
    assert_eq!(robots.evidence.as_ref().unwrap().url, "https://acme.example/robots.txt");
    assert_eq!(serde_json::to_string(&card).unwrap().parse::<Scorecard>().unwrap(), card);
}

#[tokio::test]
async fn the_archetype_of_a_target_wins_over_that_of_the_scanner() {
    let builder = Scanner::builder().fetcher(site()).archetype(Archetype::Docs);
    let card = scan(builder.clone(), URL).await;
    assert_eq!((card.archetype, card.archetype_overridden), (Archetype::Docs, true));
    let card = scan(builder, Target::new(URL).archetype(Archetype::Content)).await;
    assert_eq!(card.archetype, Archetype::Content);
}

#[tokio::test]
async fn a_header_goes_to_its_origin_alone() {
    let hosts = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&hosts);
    let site = Routes::new().handle("/*", move |request: &Request| {
        if request.headers().contains_key("x-key") {
            seen.lock().unwrap().push(request.uri().host().unwrap().to_owned());
        }
        ars_core::fetcher::Response::new(HOMEPAGE.into())
    });
    let builder = Scanner::builder().fetcher(site).header(URL, "X-Key", "sesame-1234");
    scan(builder.clone(), "https://other.example").await;
    assert!(hosts.lock().unwrap().is_empty());
    scan(builder, URL).await;
    assert!(hosts.lock().unwrap().contains(&"acme.example".to_owned()));
}

#[tokio::test]
async fn a_folder_is_scanned_as_one_and_a_target_never_is() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("index.html"), HOMEPAGE).unwrap();
    let scanner = Scanner::builder().fetcher(site()).build().unwrap();
    let card = scanner.scan_dir(folder.path()).await.unwrap();
    assert_eq!((card.source, card.homepage.readable), (Source::Folder, true));
    let error = scanner.scan(folder.path().to_str().unwrap()).await.unwrap_err();
    assert_eq!(error.code(), "INVALID_URL");
}

#[test]
fn a_bad_setting_is_named_at_build_and_a_secret_is_not() {
    let builder = || Scanner::builder().fetcher(site());
    for (builder, named) in [
        (builder().deadline(Duration::ZERO), "deadline"),
        (builder().timeout_scale(f64::NAN), "time-out scale"),
        (builder().public_url("ftp://acme.example"), "public URL"),
        (builder().header(URL, "X-Key", "sesame\r\nX-More: 1"), "header"),
    ] {
        let message = format!("{builder:?} {}", builder.clone().build().unwrap_err());
        assert!(message.contains(named) && !message.contains("sesame"), "{message}");
    }
}

#[test]
fn a_scanner_and_its_futures_cross_threads() {
    fn crosses(_: impl Send) {}
    let scanner = Scanner::builder().fetcher(site()).build().unwrap();
    crosses((
        &scanner,
        scanner.scan(URL),
        scanner.scan_dir("dist"),
        scanner.batch([URL], 1).next(),
    ));
}

#[cfg(feature = "reqwest")]
#[tokio::test]
async fn the_blocking_scan_works_inside_a_runtime() {
    assert_eq!(ars_core::blocking::scan("not a url").unwrap_err().code(), "INVALID_URL");
}

#[cfg(not(feature = "reqwest"))]
#[test]
fn without_reqwest_a_fetcher_is_asked_for() {
    assert!(Scanner::builder().build().unwrap_err().to_string().contains("a fetcher is needed"));
}
