//! The measured effect.

use ars_core::Scanner;
use ars_core::pages::{PageFinding, Pages};

use crate::site::{Site, URL, page};

fn ids(findings: &[PageFinding]) -> Vec<String> {
    findings.iter().map(|it| it.id.to_string()).collect()
}

#[tokio::test]
async fn the_effect_is_what_a_scan_finds_after_writing_and_measuring_changes_nothing() {
    let text = "<p>This page tells how to send a request and read its answer.</p>".repeat(20);
    let body = |links| {
        page("<title>Acme</title>", &format!("<nav>{links}</nav><main><h1>Acme</h1>{text}</main>"))
    };
    let site = Site::new();
    site.write("index.html", body("<a href=a.html>A</a><a href=gone.html>Gone</a>"))
        .write("a.html", body("<a href=/>Home</a>").replace("request", "reply"))
        .write("genindex.html", page("<title>Index</title>", "<h1>Index</h1>"))
        .write("500.html", page("<title>Error</title>", "<h1>Something broke</h1>"))
        .write("404.html", page("<title>Lost</title>", "<a href=/fr/404>Français</a>"));
    let (files, plan) = (site.files(), site.fixer().plan().unwrap());
    let effect = plan.measure(Scanner::builder()).await.unwrap();
    assert_eq!(site.files(), files);
    assert!(effect.checks.score_change > 0);
    assert!(ids(&effect.gone).contains(&"markdown-twin-missing".to_owned()));
    assert_eq!(
        (ids(&effect.remaining), ids(&effect.new)),
        (vec!["link-broken".to_owned()], vec![])
    );

    plan.write().unwrap();
    let scanner = Scanner::builder().public_url(URL).pages(Pages::all()).build().unwrap();
    let card = scanner.scan_dir(site.path("")).await.unwrap();
    assert_eq!(
        (card.score, card.pages.unwrap().findings),
        (effect.checks.new.score, effect.remaining)
    );
}
