//! The unscored list of surfaces.

use ars_probes::inventory::SurfaceStatus::{self, Detected, Invalid, Missing, Skipped, Verified};
use ars_probes::{Probe, Rubric, Settings};
use serde_json::json;

use crate::exemplary;
use crate::web::{HOME, Seen, Web, changed, extended, hang, header, html, json, status, text};

fn listing() -> Settings {
    let mut settings = Settings::default();
    settings.inventory = true;
    settings
}

#[track_caller]
fn assert_lists(seen: &Seen, kind: &str, expected: SurfaceStatus) {
    let mut surfaces = seen.observations.inventory.iter().flatten();
    let surface = surfaces.find(|surface| surface.kind == kind).expect("an entry");
    let is_found = matches!(expected, Verified | Detected);
    assert_eq!((surface.status, surface.found), (expected, is_found), "{surface:#?}");
    assert_eq!(surface.url.is_some(), is_found || expected == Invalid, "{surface:#?}");
}

#[tokio::test(start_paused = true)]
async fn it_changes_no_finding_and_asks_for_nothing_that_the_scan_has() {
    for rubric in [Rubric::default(), extended().rubric] {
        let mut settings = exemplary::settings();
        settings.rubric = rubric;
        let plain = exemplary::web().scan_with(settings.clone(), Probe::ALL).await;
        settings.inventory = true;
        let listed = exemplary::web().scan_with(settings, Probe::ALL).await;

        assert_eq!(plain.observations.inventory, None);
        assert_eq!(listed.observations.findings, plain.observations.findings);
        assert!(listed.requests.iter().all(|request| {
            request.uri().host() != Some("acme.example")
                || !header(request, "user-agent").starts_with("ars/")
                || request.uri().path().starts_with("/.well-known/")
        }));
        for kind in ["landing", "sitemap", "llms_txt", "llms_full_txt", "openapi", "mcp"] {
            assert_lists(&listed, kind, Verified);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_first_link_with_a_sign_is_asked_under_the_scanners_name() {
    let links = [
        ("github", "https://github.com/acme", Detected, text("Code")),
        ("docs", "https://docs.acme.example/", Detected, html("Docs")),
        ("api", "/reference", Detected, html("API")),
        ("auth", "/login", Detected, status(401)),
        ("dashboard", "https://app.acme.example/", Detected, status(403)),
        ("support", "/help", Missing, status(404)),
        ("blog", "/blog", Skipped, hang()),
        ("changelog", "/changelog", Skipped, status(429)),
        ("status", "https://status.internal/", Missing, html("Up")),
        ("sdk", "/sdk", Detected, html("SDK")),
    ];
    let page: String = links.iter().map(|(_, url, ..)| format!("<a href={url}></a>")).collect();
    let page = format!("<link rel=stylesheet href=/sdk.css><a href=/app.js></a>{page}");
    let web = Web::default().with("/", html(&page));
    let web = links.iter().fold(web, |web, (_, url, _, answer)| web.with(url, answer.clone()));
    let seen = web.scan_with(listing(), &[Probe::Homepage]).await;
    for (kind, _, expected, _) in links {
        assert_lists(&seen, kind, expected);
    }
    let to_github = seen.requests.iter().find(|it| it.uri().host() == Some("github.com")).unwrap();
    assert!(header(to_github, "user-agent").starts_with("ars/"));
    assert_eq!(seen.asked("internal"), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_file_is_verified_invalid_or_missing() {
    let (long, short) = (text(&"a".repeat(40)), text(&"a".repeat(39)));
    for (kind, path, answer, expected) in [
        ("llms_txt", "/.well-known/llms.txt", long, Verified),
        ("llms_txt", "/llms.txt", short, Invalid),
        ("llms_full_txt", "/llms-full.txt", html("<h1>Docs</h1>"), Invalid),
        ("llms_full_txt", "/*", html("<div id=app></div>"), Missing),
        ("openapi", "/openapi.yaml", text("openapi: 3.1.0\npaths:\n  /a: {}\n"), Verified),
        ("openapi", "/openapi.json", json(&json!({"openapi": "3.1.0", "paths": {}})), Invalid),
        ("openapi", "/openapi.json", status(404), Missing),
        ("sitemap", "/robots.txt", text("Sitemap: https://maps.example/acme.xml"), Verified),
        ("sitemap", "/robots.txt", text("Sitemap: /acme.xml"), Missing),
        ("mcp", "/api/mcp", json(&json!({"error": "Sign in"})).status(401), Verified),
        ("mcp", "/mcp", html("<h1>Soon</h1>"), Missing),
        ("mcp", "/*", json(&json!({"hello": "world"})), Missing),
    ] {
        let web = Web::default().with("/", html("Acme")).with(path, answer);
        assert_lists(&web.scan_with(listing(), Probe::ALL).await, kind, expected);
    }
}

#[tokio::test(start_paused = true)]
async fn the_root_is_read_for_a_target_below_it() {
    let web = Web::default().with("/docs/start", html("Start")).with("/blog", html("Blog"));
    let target = format!("{HOME}docs/start");
    let seen =
        web.clone().with("/", html("<a href=blog></a>")).scan_at(&target, listing(), &[]).await;
    for (kind, expected) in [("landing", Verified), ("blog", Detected), ("docs", Detected)] {
        assert_lists(&seen, kind, expected);
    }
    let seen = web.scan_at(&target, listing(), &[]).await;
    assert_lists(&seen, "landing", Missing);
    assert_lists(&seen, "blog", Skipped);
}

#[tokio::test(start_paused = true)]
async fn a_local_site_has_its_outside_links_skipped() {
    let mut settings = listing();
    settings.allow_private = true;
    let page = html("<a href=https://github.com/acme></a>");
    let web = Web::default().with("http://127.0.0.1:3000/", page);
    assert_lists(&web.scan_at("http://127.0.0.1:3000", settings, &[]).await, "github", Skipped);
}

#[tokio::test(start_paused = true)]
async fn a_surface_that_is_never_answered_is_skipped() {
    let mut settings = listing();
    (settings.timeout_scale, settings.deadline) = (100.0, settings.deadline * 100);
    let web = Web::default().with("/", html("<a href=/blog></a>")).with("/blog", hang());
    let seen = web.scan_with(settings, Probe::ALL).await;
    assert_lists(&seen, "blog", Skipped);
    assert_lists(&seen, "landing", Verified);
    assert_eq!(seen.observations.findings.len(), 129);
}

#[tokio::test(start_paused = true)]
async fn a_declared_standard_is_validated_and_an_absent_one_is_not_listed() {
    let skill = json!({"id": "a", "name": "a", "description": "Ships", "tags": []});
    let card =
        json!({"name": "A", "description": "B", "version": "1", "url": HOME, "skills": [skill]});
    let index = json!({"skills": [{"name": "ship-it", "description": "Ships"}]});
    let keys = json!({"keys": [{"kty": "OKP", "x": "a"}]});
    for (kind, name, sound, (pointer, spoiled)) in [
        ("a2a_agent_card", "agent-card.json", card, ("/skills/0/tags", json!(null))),
        ("agent_skills", "skills/index.json", index, ("/skills/0/name", json!("Ship--it"))),
        ("web_bot_auth", "http-message-signatures-directory", keys, ("/keys/0/d", json!("b"))),
    ] {
        for (document, expected) in
            [(changed(&sound, pointer, spoiled), Invalid), (sound, Verified)]
        {
            let web = crate::bare_site().with(&format!("/.well-known/{name}"), json(&document));
            let seen = web.scan_with(listing(), &[Probe::Homepage]).await;
            assert_lists(&seen, kind, expected);
            assert_eq!(seen.observations.inventory.map(|all| all.len()), Some(17));
        }
    }
}
