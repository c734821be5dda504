//! Each rule that can pass does pass on some site, and misses on another.

use std::collections::BTreeSet;
use std::fs;

use ars_probes::fetcher::Routes;
use ars_probes::{Archetype, CheckId, Finding, Probe, Prober, Rubric, Status};
use serde_json::json;

use crate::exemplary;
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

async fn of_codebase(rubric: Rubric) -> Vec<Finding> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [("AGENTS.md", "Run the tests."), ("plugin.json", "{}")] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let prober = Prober::new(Routes::new(), crate::settings(|it| it.rubric = rubric)).unwrap();
    prober.run_dir(folder.path(), &[Probe::Repository]).await.unwrap().findings
}

#[tokio::test(start_paused = true)]
async fn each_measured_check_passes_on_one_site_and_misses_on_another() {
    for &rubric in Rubric::ALL {
        let shops = [exemplary::web(), careless_site(), crate::bare_site(), Web::default()];
        let mut findings = of_codebase(rubric).await;
        for site in
            shops.map(|web| (web, Archetype::Ecommerce)).into_iter().chain(other_good_sites())
        {
            findings.extend(of_site(rubric, site).await);
        }
        let without = |wanted: fn(Status) -> bool| {
            let seen: BTreeSet<_> =
                findings.iter().filter(|it| wanted(it.status)).map(|it| it.check).collect();
            let checks = rubric.checks().iter().map(|check| check.id);
            checks.filter(|id| rubric.measures(*id) && !seen.contains(id)).collect::<Vec<_>>()
        };
        let none: [CheckId; 0] = [];
        assert_eq!(without(|it| it == Status::Pass), none, "never pass under {rubric}");
        assert_eq!(
            without(|it| it.is_problem() || it == Status::Na),
            none,
            "never miss under {rubric}"
        );
    }
}
