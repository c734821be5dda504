use ars_probes::Status::{Fail, Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe};
use serde_json::json;

use crate::web::{html, json, silence, status, text};
use crate::{bare_site, scan, settings};

#[tokio::test(start_paused = true)]
async fn robots_txt_is_judged_by_who_may_read_everything() {
    let cases = [
        ("User-agent: *\nAllow: /\n", Pass, Pass),
        ("User-agent: *\nDisallow: /private\n", Pass, Pass),
        ("\u{feff}USER-AGENT : *\rDISALLOW : /*\r", Fail, Warn),
        ("User-agent: *\nDisallow: /\nAllow: /\n", Pass, Pass),
        ("User-agent: GPTBot/1.2\nDisallow: /\n\nUser-agent: *\nAllow: /\n", Warn, Pass),
        ("User-agent: OAI-SearchBot\nSitemap: /a\nUser-agent: x\nDisallow: /\n", Warn, Warn),
        ("Content-Signal: search=yes\n", Pass, Pass),
        ("# Content-Signal: search=yes\nUser-agent: Other\nAllow: /\n", Pass, Pass),
    ];
    for (robots, policy, search_bot) in cases {
        scan(&bare_site().with("/robots.txt", text(robots)), Probe::Robots)
            .await
            .gives(CheckId::ROBOTS_AI_POLICY_QUALITY, policy, "GET /robots.txt")
            .gives(CheckId::ROBOTS_OAI_SEARCHBOT, search_bot, "GET /robots.txt");
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_tells_blocked_from_missing() {
    let cases = [
        (status(404), Warn, "gave 404"),
        (status(403), Warn, "was blocked (403)"),
        (html("<p>Hello"), Warn, "gave an HTML page"),
        (text(" \n"), Warn, "an empty body"),
        (silence(), Skip, "got no answer"),
        (status(429), Skip, "was throttled"),
    ];
    for (answer, verdict, words) in cases {
        let seen = scan(&bare_site().with("/robots.txt", answer), Probe::Robots).await;
        seen.gives(CheckId::ROBOTS_AI_POLICY_QUALITY, verdict, words);
    }
}

#[tokio::test(start_paused = true)]
async fn an_ard_catalog_needs_whole_entries() {
    let entry = json!({"displayName": "API", "type": "openapi", "url": "/openapi.json"});
    let cases = [
        (json!({"entries": [entry], "signature": "x"}), Pass, Pass),
        (json!({"entries": [entry, null]}), Na, Na),
        (json!({"endpoints": {"api": "/api"}, "signature": ""}), Pass, Na),
    ];
    for (catalog, entries, trust) in cases {
        scan(&bare_site().with("/.well-known/ard.json", json(&catalog)), Probe::Catalogs)
            .await
            .gives(CheckId::ARD_CATALOG, Pass, "")
            .gives(CheckId::AI_CATALOG_PUBLISHED, Na, "gave 404")
            .gives(CheckId::ARD_ENTRIES_VALID, entries, "")
            .gives(CheckId::ARD_TRUST_MANIFEST, trust, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_broken_catalog_hides_no_good_one() {
    let site = bare_site()
        .with("/.well-known/ai-catalog.json", text("{"))
        .with("/ai-catalog.json", json(&json!({})))
        .with("/.well-known/mcp.json", json(&json!({"name": "Acme"})))
        .with("/mcp.json", json(&json!({"name": "Acme", "description": "Anvils", "icons": []})));
    scan(&site, Probe::Catalogs)
        .await
        .gives(CheckId::AI_CATALOG_PUBLISHED, Pass, "GET /ai-catalog.json")
        .gives(CheckId::REGISTRY_BRANDING, Pass, "GET /mcp.json");
}

const WIKIDATA_SEARCH: &str = "https://www.wikidata.org/w/api.php";
const NPM: &str = "https://cdn.jsdelivr.net/npm/acme/package.json";

#[tokio::test(start_paused = true)]
async fn wikidata_must_name_the_site_s_own_domain() {
    for (website, verdict) in
        [("https://www.acme.example/", Pass), ("https://acme.example.evil.example/", Na)]
    {
        let claims = json!({"P856": [{"mainsnak": {"datavalue": {"value": website}}}]});
        let site =
            bare_site().with(WIKIDATA_SEARCH, json(&json!({"search": [{"id": "Q1"}]}))).with(
                "https://www.wikidata.org/wiki/Special:EntityData/Q1.json",
                json(&json!({"entities": {"Q1": {"claims": claims}}})),
            );
        scan(&site, Probe::Brand).await.gives(CheckId::WIKIPEDIA_PRESENCE, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn an_npm_package_must_point_back_at_the_brand() {
    let cases = [
        (json!({"homepage": "https://docs.acme.example"}), Pass),
        (json!({"repository": {"url": "git+ssh://git@github.com/Acme-Inc/sdk.git"}}), Pass),
        (json!({"repository": "acme/sdk"}), Pass),
        (json!({"repository": "github:acmeish/sdk"}), Warn),
        (json!({"bugs": "https://other.example/acme.example"}), Warn),
    ];
    for (mut manifest, verdict) in cases {
        manifest["name"] = "acme".into();
        let seen = scan(&bare_site().with(NPM, json(&manifest)), Probe::Brand).await;
        seen.gives(CheckId::NPM_SDK_PACKAGE, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_service_that_is_down_or_switched_off_costs_nothing() {
    let site = bare_site().with(WIKIDATA_SEARCH, status(500)).with(NPM, silence());
    let off = site.scan_with(settings(|it| it.outside_services = false), &[Probe::Brand]).await;
    assert!(off.requests.is_empty());
    for seen in [scan(&site, Probe::Brand).await, off] {
        seen.gives(CheckId::WIKIPEDIA_PRESENCE, Skip, "").gives(CheckId::NPM_SDK_PACKAGE, Skip, "");
    }
}
