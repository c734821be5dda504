//! Each rule that can pass does pass on some site, and misses on another.

use ars_probes::{Archetype, Finding, Probe, Rubric, Status};
use serde_json::json;

use crate::advice::{TRIALS, Trial, run};
use crate::exemplary::{self, services};
use crate::mcp_server::McpServer;
use crate::web::{HOME, Web, html, json, markdown, status, text, typed};

/// What the exemplary site cannot have as well, since it excludes what that site has.
fn other_good_sites() -> Vec<(Web, Archetype)> {
    let challenge =
        "Bearer scope=\"read\", resource_metadata=\"/.well-known/oauth-protected-resource\"";
    let gated = status(401).header("www-authenticate", challenge);
    let stream = typed("text/event-stream", "event: endpoint\ndata: /messages\n\n");
    vec![
        (exemplary::web(), Archetype::Docs),
        (exemplary::web().with("/mcp", gated), Archetype::Api),
        (Web::default().with("/sse", stream), Archetype::Api),
    ]
}

/// Has each surface, and does badly on all of them.
fn careless_site() -> Web {
    let page =
        "<h2>No refunds, or a 14-day refund</h2><h4>A</h4><form toolname=a></form><img src=a>";
    let server = McpServer { tools: vec![json!([{"name": "a"}])], ..McpServer::default() };
    let web = Web::default()
        .with("/", html(&format!("{page}{}", "word ".repeat(25_000))).after_ms(2_000))
        .with("/index.md", markdown("a | b\n--|--\n1 | 2 | 3\n\n```\n"))
        .with("/llms.txt", text("[Gone](/gone)"))
        .with("/auth.md", markdown("Ask us."))
        .with("/robots.txt", text("User-agent: *\nDisallow: /\n"))
        .with("/openapi.json", json(&json!({"swagger": "2.0", "paths": {"/a": {"get": {}}}})));
    server.at("/mcp", web)
}

async fn of_site(rubric: Rubric, (web, archetype): (Web, Archetype)) -> Vec<Finding> {
    let mut settings = exemplary::settings();
    (settings.rubric, settings.archetype) = (rubric, Some(archetype));
    web.scan_at(HOME, settings, Probe::ALL).await.observations.findings
}

/// Each lets agents in only with trouble, or cannot be found.
fn forbidding_sites() -> [Web; 4] {
    let unknown_to_all = exemplary::web()
        .with(services::DNS, services::caa(&[]))
        .with(services::REGISTRY, services::servers(&[], None))
        .with(services::SKILLS, services::skills(&[]))
        .with(services::SEARXNG, services::hits(&["https://other.example/"]));
    let homes = [
        html("<title>Just a moment...</title>"),
        html(&"<br>".repeat(100)),
        markdown("# A\n\n```\n"),
    ];
    let [wall, empty, unfenced] = homes.map(|home| Web::default().with("/", home));
    [wall, empty, unfenced, unknown_to_all]
}

#[test]
fn each_measured_check_passes_on_one_site_and_misses_on_another() {
    let mut faults = Vec::new();
    for &rubric in Rubric::ALL {
        let shops = [exemplary::web(), careless_site(), crate::bare_site(), Web::default()];
        let shops =
            shops.into_iter().chain(forbidding_sites()).map(|web| (web, Archetype::Ecommerce));
        let sites = shops.chain(other_good_sites());
        let mut findings: Vec<_> = sites.flat_map(|site| run(of_site(rubric, site))).collect();
        let plain = crate::settings(|it| it.rubric = rubric);
        let insecure = Web::default().with("http://acme.example/", html("Acme"));
        findings.extend(
            run(insecure.scan_at("http://acme.example/", plain, Probe::ALL)).observations.findings,
        );
        for Trial { check, before, after, .. } in &*TRIALS {
            if rubric.check(check.id).is_some_and(|it| it.rule == check.rule) {
                findings
                    .extend(before.iter().chain(after).filter(|it| it.check == check.id).cloned());
            }
        }
        for check in rubric.checks().iter().filter(|check| rubric.measures(check.id)) {
            let mut seen = findings.iter().filter(|it| it.check == check.id).map(|it| it.status);
            if !seen.clone().any(|it| it == Status::Pass) {
                faults.push(format!("{} never passes under {rubric}", check.id));
            }
            if !seen.any(|it| it.is_problem() || it == Status::Na) {
                faults.push(format!("{} never misses under {rubric}", check.id));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
