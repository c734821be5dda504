//! MCP Apps, and the choice among endpoints.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe, Settings};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::exemplary::mcp::{answer, answering, message, result, tools, view};
use crate::web::{Answer, Seen, Web, changed, json, outages, status, typed};

const APPS: CheckId = CheckId::MCP_APP_REGISTRY;
const QUALITY: CheckId = CheckId::MCP_APPS_UI_QUALITY;
const CSP: CheckId = CheckId::MCP_VIEW_CSP;
const SERVER: CheckId = CheckId::MCP_SERVER_MANIFEST;
const TOOLS: CheckId = CheckId::MCP_TOOLS_LISTING;

fn gate() -> Answer {
    status(401).header("www-authenticate", "Bearer resource_metadata=\"https://acme.example/m\"")
}

async fn showing(view: Value) -> Seen {
    let contents = json!({"contents": [view]});
    answering("resources/read", move |request| result(request, &contents)).scan(Probe::Mcp).await
}

#[tokio::test(start_paused = true)]
async fn a_tool_names_its_view_in_either_form() {
    for (meta, expected) in [
        (json!({"ui": {"resourceUri": view()["uri"]}}), [Pass, Pass, Pass]),
        (json!({"ui/resourceUri": view()["uri"]}), [Pass, Pass, Pass]),
        (json!({"ui": {"resourceUri": "https://acme.example/map"}}), [Warn, Na, Na]),
    ] {
        let web = answering("tools/list", move |request| result(request, &tools(&meta)));
        let seen = web.scan(Probe::Mcp).await;
        assert_eq!([APPS, QUALITY, CSP].map(|check| seen.finding(check).status), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn views_are_na_without_a_server_and_skip_behind_a_gate() {
    for (web, expected) in [(Web::default(), Na), (Web::default().with("/mcp", gate()), Skip)] {
        let seen = web.scan(Probe::Mcp).await;
        seen.gives(APPS, expected, "").gives(QUALITY, expected, "").gives(CSP, expected, "");
    }
}

#[tokio::test(start_paused = true)]
async fn no_view_is_missed_on_the_word_of_a_list_that_was_not_read_to_its_end() {
    let endless = |request: &_| {
        let cursor = format!("{}+", message(request)["params"]["cursor"]);
        result(request, &changed(&tools(&json!({})), "/nextCursor", json!(cursor)))
    };
    answering("tools/list", endless).scan(Probe::Mcp).await.gives(APPS, Skip, "tools/list");
    let failing = move |request: &_| match message(request)["params"]["cursor"] {
        Value::Null => endless(request),
        _ => status(500),
    };
    answering("tools/list", failing).scan(Probe::Mcp).await.gives(APPS, Skip, "gave 500");
}

#[tokio::test(start_paused = true)]
async fn a_view_is_an_html_document_of_the_right_type_and_uri() {
    let blob = changed(&view(), "/blob", json!(BASE64_STANDARD.encode("<!doctype html><p>Map")));
    showing(changed(&blob, "/text", json!(null))).await.gives(QUALITY, Pass, "ui://acme/map");
    for (pointer, value, words) in [
        ("/uri", "ui://acme/other", "that URI"),
        ("/mimeType", "text/html", "MIME type"),
        ("/text", "A map", "no HTML document"),
    ] {
        showing(changed(&view(), pointer, json!(value))).await.gives(QUALITY, Warn, words);
    }
    for outage in outages() {
        let seen = answering("resources/read", move |_| outage.clone()).scan(Probe::Mcp).await;
        seen.gives(APPS, Pass, "").gives(QUALITY, Skip, "").gives(CSP, Skip, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_views_csp_lists_origins_that_cover_what_it_loads() {
    let cdn = json!({"resourceDomains": ["https://cdn.example"]});
    for (csp, loads, expected) in [
        (json!({}), "<script>draw()</script><img src='data:image/png,'>", Pass),
        (cdn.clone(), "<link rel=stylesheet href=//cdn.example/a.css>", Pass),
        (json!({"frameDomains": ["https://*.example"]}), "<iframe src=https://a.example>", Pass),
        (json!({"resourceDomains": vec!["https://cdn.example"; 201]}), "", Skip),
        (json!(null), "", Warn),
        (json!({"connectDomains": ["*"]}), "", Warn),
        (json!({"connectDomains": "https://api.example"}), "", Warn),
        (cdn.clone(), "<img src=https://cdn.example.other.example/a.png>", Warn),
        (cdn.clone(), "<script src=https://cdn.example:8443/a.js></script>", Warn),
        (cdn.clone(), "<iframe src=https://cdn.example/>", Warn),
    ] {
        let view = changed(&view(), "/text", json!(format!("<!doctype html>{loads}")));
        showing(changed(&view, "/_meta/ui/csp", csp)).await.gives(CSP, expected, "");
    }
}

#[tokio::test(start_paused = true)]
async fn three_views_are_read_at_most() {
    let tool = |it| json!({"name": format!("t{it}"), "_meta": {"ui/resourceUri": format!("ui://{}", it / 2)}});
    let listed = json!({"tools": (0..20).map(tool).collect::<Vec<_>>()});
    let seen = answering("tools/list", move |it| result(it, &listed)).scan(Probe::Mcp).await;
    let uris = seen.requests.iter().map(|request| message(request)["params"]["uri"].clone());
    assert_eq!(uris.filter(Value::is_string).collect::<Vec<_>>(), ["ui://0", "ui://1", "ui://2"]);
}

#[tokio::test(start_paused = true)]
async fn a_working_server_outranks_a_gate_which_outranks_legacy_sse() {
    let stream = typed("text/event-stream", "event: endpoint\ndata: /messages\n\n");
    let web = Web::default().with("/mcp", stream).with("/api/mcp", gate());
    web.scan(Probe::Mcp).await.gives(SERVER, Pass, "GET /api/mcp");

    let web = web.handle("https://mcp.acme.example/mcp", answer);
    web.scan_with(Settings::default(), &[Probe::Mcp]).await.gives(TOOLS, Warn, "");
    let seen = web.scan(Probe::Mcp).await;
    seen.gives(TOOLS, Pass, "https://mcp.acme.example/mcp").gives(SERVER, Pass, "/api/mcp");
}

#[tokio::test(start_paused = true)]
async fn of_equal_servers_a_declared_one_wins_and_then_one_on_the_scanned_host() {
    let web =
        Web::default().handle("/v1/mcp", answer).handle("https://api.acme.example/mcp", answer);
    web.scan(Probe::Mcp).await.gives(TOOLS, Pass, "POST /v1/mcp");
    let card = json(&json!({"name": "Acme", "url": "https://api.acme.example/mcp"}));
    let seen = web.with("/mcp.json", card).scan(Probe::Mcp).await;
    seen.gives(TOOLS, Pass, "POST https://api.acme.example/mcp");
}

#[tokio::test(start_paused = true)]
async fn a_bare_401_is_a_server_if_resource_metadata_names_it() {
    for (resource, expected) in [("https://acme.example/mcp", Pass), ("https://acme.example", Warn)]
    {
        let metadata = json(&json!({"resource": resource}));
        let web = Web::default().with("/mcp", status(401));
        let web = web.with("/.well-known/oauth-protected-resource/mcp", metadata);
        web.scan(Probe::Mcp).await.gives(SERVER, expected, "");
        web.scan_with(Settings::default(), &[Probe::Mcp]).await.gives(SERVER, Warn, "");
    }
}
