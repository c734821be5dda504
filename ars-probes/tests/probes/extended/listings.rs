//! The MCP Registry and skills.sh.

use ars_probes::Status::{Pass, Skip, Warn};
use ars_probes::{CheckId, Probe};
use serde_json::json;

use crate::exemplary::services::{REGISTRY, SKILLS, server, servers, skills};
use crate::web::{Web, changed, extended, extended_with, header, json, parameter, service_faults};

const LISTED: CheckId = CheckId::MCP_REGISTRY_LISTED;
const SKILLED: CheckId = CheckId::SKILLS_SH_LISTED;

#[tokio::test(start_paused = true)]
async fn a_server_is_the_sites_by_its_namespace_or_its_remote() {
    let stranger = server("io.github.other/acme");
    let remote = |url| changed(&stranger, "/server/remotes", json!([{"url": url}]));
    let status = "/_meta/io.modelcontextprotocol.registry~1official/status";
    let deleted = json!({"io.modelcontextprotocol.registry/official": {"status": "deleted"}});
    for (entry, expected) in [
        (server("example.acme/parcels"), Pass),
        (server("example.acme.labs/parcels"), Pass),
        (server("io.github.Acme/parcels"), Pass),
        (remote("https://mcp.acme.example/mcp"), Pass),
        (remote("https://acme.example.other.example/mcp"), Warn),
        (server("example.acmeish/parcels"), Warn),
        (changed(&stranger, "/server/websiteUrl", json!("https://acme.example")), Warn),
        (changed(&server("example.acme/parcels"), "/_meta", deleted), Warn),
        (changed(&server("example.acme/parcels"), status, json!(null)), Skip),
    ] {
        let web = Web::default().with(REGISTRY, servers(&[entry], None));
        web.scan(Probe::Listings).await.gives(LISTED, expected, "/v0.1/servers");
    }
}

#[tokio::test(start_paused = true)]
async fn the_directories_are_asked_for_the_domain_and_the_brand_under_the_scanners_name() {
    let seen = Web::default().with(REGISTRY, servers(&[], None)).scan(Probe::Listings).await;
    let expected = [
        format!("GET {REGISTRY}?search=acme&version=latest&limit=100"),
        format!("GET {REGISTRY}?search=example.acme&version=latest&limit=100"),
        format!("GET {SKILLS}?q=acme&limit=100"),
    ];
    assert_eq!(seen.asked(""), expected);
    assert!(seen.requests.iter().all(|request| header(request, "user-agent").starts_with("ars/")));
}

#[tokio::test(start_paused = true)]
async fn a_brand_too_short_to_search_for_is_not_sent() {
    let web = Web::default().with(REGISTRY, servers(&[], None));
    let seen = web.scan_at("https://x.example", extended(), &[Probe::Listings]).await;
    seen.gives(SKILLED, Skip, "one character").gives(LISTED, Warn, "search=io.github.x&");
    assert_eq!(seen.asked("search=x&"), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn the_registry_is_read_for_three_pages_at_most() {
    let listed_on = |page: &'static str| {
        Web::default().handle(REGISTRY, move |request| match parameter(request, "cursor") {
            Some(cursor) if cursor == page => servers(&[server("example.acme/parcels")], None),
            cursor => servers(&[], Some(&format!("{}+", cursor.unwrap_or_default()))),
        })
    };
    listed_on("++").scan(Probe::Listings).await.gives(LISTED, Pass, "");
    let seen = listed_on("+++").scan(Probe::Listings).await;
    assert_eq!(seen.gives(LISTED, Skip, "more than is read").asked("search=acme&").len(), 3);

    let full_page = servers(&vec![server("io.github.other/acme"); 100], None);
    Web::default().with(REGISTRY, full_page).scan(Probe::Listings).await.gives(LISTED, Skip, "");
}

#[tokio::test(start_paused = true)]
async fn a_skill_is_the_sites_by_its_owner_or_its_host() {
    for (sources, expected) in [
        (&["other/acme", "Acme/skills"][..], Pass),
        (&["docs.acme.example"], Pass),
        (&["other/acme", "acmeish/skills", "acme.example.other.example"], Warn),
        (&[], Warn),
        (&["other/acme"; 100], Skip),
    ] {
        let web = Web::default().with(SKILLS, skills(sources));
        web.scan(Probe::Listings).await.gives(SKILLED, expected, "/api/search?q=acme");
    }
}

#[tokio::test(start_paused = true)]
async fn a_directory_that_fails_or_changes_its_form_costs_no_point() {
    let renamed = json(&json!({"servers": [{"name": "a/b"}], "skills": [{"repository": "a/b"}]}));
    for fault in service_faults().chain([renamed]) {
        let web = Web::default().with(REGISTRY, fault.clone()).with(SKILLS, fault);
        web.scan(Probe::Listings).await.gives(LISTED, Skip, "GET").gives(SKILLED, Skip, "GET");
    }
}

#[tokio::test(start_paused = true)]
async fn no_directory_is_asked_with_outside_services_off() {
    let settings = extended_with(|settings| settings.outside_services = false);
    let seen = Web::default().scan_with(settings, &[Probe::Listings]).await;
    assert!(seen.gives(LISTED, Skip, "off").gives(SKILLED, Skip, "off").requests.is_empty());
}
