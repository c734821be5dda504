//! OpenAPI: in YAML, where it is linked, and its batches and sandboxes.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe, Settings};
use serde_json::{Value, json};

use crate::exemplary::api::spec;
use crate::web::{Answer, Seen, Web, changed, html, json, text};

const SPEC: CheckId = CheckId::OPENAPI_SPEC;
const IDS: CheckId = CheckId::API_OPERATION_IDS;
const BULK: CheckId = CheckId::API_BULK_BATCH_OPERATIONS;
const SANDBOX: CheckId = CheckId::API_SANDBOX_ENVIRONMENT;
const CATALOG: &str = "/.well-known/api-catalog";

const YAML: &str = "\
openapi: 3.1.0
info: {title: Acme, version: 1}
paths:
  /parcels:
    get:
      operationId: listParcels
      responses: &responses
        404: {content: {application/json: {schema: {type: object}}}}
    post:
      operationId: sendParcel
      responses: *responses
";

fn linkset(relation: &str, href: &str) -> Answer {
    json(&json!({"linkset": [{"anchor": "/", relation: [{"href": href}]}]}))
}

async fn spec_with(pointer: &str, value: Value) -> Seen {
    let spec = changed(&spec(), pointer, value);
    Web::default().with("/openapi.json", json(&spec)).scan(Probe::OpenApi).await
}

#[tokio::test(start_paused = true)]
async fn yaml_is_judged_where_the_default_rubric_only_finds_it() {
    let web = Web::default().with("/openapi.yaml", text(YAML));
    let seen = web.scan_with(Settings::default(), &[Probe::OpenApi]).await;
    seen.gives(SPEC, Pass, "").gives(IDS, Skip, "the others do");
    web.scan(Probe::OpenApi)
        .await
        .gives(IDS, Pass, "2 operations")
        .gives(CheckId::API_ERROR_SCHEMAS, Pass, "2 of 2")
        .gives(CheckId::API_IDEMPOTENCY_KEYS, Warn, "");
}

#[tokio::test(start_paused = true)]
async fn yaml_that_is_broken_or_past_its_limits_is_found_but_not_judged() {
    let level = |at: usize| format!("x{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(10));
    let bomb = format!("x0: &a0 [a]\n{}", (1..12).map(level).collect::<String>());
    let deep = format!("x: {}{}", "[".repeat(10_000), "]".repeat(10_000));
    for ending in [&bomb, &deep, "x: [never closed", "x: *unknown"] {
        let web = Web::default().with("/openapi.yaml", text(&format!("{YAML}{ending}")));
        web.scan(Probe::OpenApi).await.gives(SPEC, Pass, "").gives(IDS, Skip, "cannot be read");
    }
    let no_document = Web::default().with("/openapi.yaml", text("openapi: 3.1.0\nlint: true\n"));
    no_document.scan(Probe::OpenApi).await.gives(SPEC, Warn, "lacks info");
}

#[tokio::test(start_paused = true)]
async fn a_document_is_found_wherever_the_site_links_to_it() {
    let href = "/reference/openapi-v1.yaml";
    let home = |page| Web::default().with("/", page);
    for web in [
        home(html("Acme").header("link", &format!("<{href}>; rel=service-desc"))),
        home(html("Acme").header("link", &format!("<{href}>; rel=describedby"))),
        home(html(&format!("<link rel=service-desc href={href}>"))),
        home(html(&format!("<a href={href}>API</a>"))),
        home(html("<link rel=api-catalog href=/apis>"))
            .with("/apis", linkset("service-desc", href)),
        Web::default().with(CATALOG, linkset("service-desc", href)),
        Web::default()
            .with(CATALOG, linkset("api-catalog", "/apis"))
            .with("/apis", linkset("service-desc", href)),
        Web::default().with("/llms.txt", text(&format!("[API]({href})"))),
    ] {
        let web = web.with(href, text(YAML));
        web.scan(Probe::OpenApi).await.gives(SPEC, Pass, href).gives(IDS, Pass, href);
        let seen = web.scan_with(Settings::default(), &[Probe::OpenApi]).await;
        assert_eq!(seen.gives(SPEC, Warn, "").asked(href), [""; 0]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_order_of_the_sources_decides_and_not_their_speed() {
    let page = html("<a href=/c/openapi.json>API</a>").header("link", "</a>; rel=service-desc");
    let mut web = Web::default()
        .with("/", page)
        .with(CATALOG, linkset("service-desc", "/b"))
        .with("/llms.txt", text("[API](/d/openapi.json)"));
    let paths = ["/a", "/b", "/c/openapi.json", "/d/openapi.json", "/openapi.json"];
    for (path, delay) in paths.into_iter().zip([500, 400, 300, 200, 0]) {
        web = web.with(path, json(&spec()).after_ms(delay));
    }
    for path in paths {
        web.scan(Probe::OpenApi).await.gives(SPEC, Pass, &format!("GET {path} "));
        web = web.without(&[path]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_link_to_another_domain_counts_only_if_its_server_is_the_sites() {
    let url = "https://code.example/openapi.json";
    let web = Web::default().with("/", html(&format!("<a href={url}>API</a>")));
    web.clone().with(url, json(&spec())).scan(Probe::OpenApi).await.gives(SPEC, Pass, url);
    let foreign = changed(&spec(), "/servers", json!([{"url": "https://api.other.example"}]));
    let seen = web.with(url, json(&foreign)).scan(Probe::OpenApi).await;
    seen.gives(SPEC, Warn, "another domain's API");
}

#[tokio::test(start_paused = true)]
async fn twelve_links_are_tried_and_none_that_the_policy_refuses() {
    let links: String =
        (0..30).map(|it| format!("<a href=/{it}/linked-openapi.json></a>")).collect();
    let page = html(&links).header("link", "<https://db.internal/spec>; rel=service-desc");
    let seen = Web::default().with("/", page).scan(Probe::OpenApi).await;
    seen.gives(SPEC, Warn, "was refused");
    assert_eq!((seen.asked("linked-").len(), seen.asked("internal").len()), (11, 0));
}

#[tokio::test(start_paused = true)]
async fn batch_or_bulk_is_a_whole_word_of_a_path_or_an_id() {
    for (path, id, expected) in [
        ("/parcels:batchGet", "a", Pass),
        ("/parcels", "bulk_send", Pass),
        ("/bulky-items", "dispatchBatched", Warn),
    ] {
        let paths = json!({path: {"post": {"operationId": id}}});
        spec_with("/paths", paths).await.gives(BULK, expected, "batch or bulk");
    }
    Web::default().scan(Probe::OpenApi).await.gives(BULK, Na, "").gives(SANDBOX, Na, "");
}

#[tokio::test(start_paused = true)]
async fn a_sandbox_is_named_so_on_a_real_host_and_is_never_asked() {
    let variables = json!({"stage": {"default": "api", "enum": ["api", "staging"]}});
    for (server, expected) in [
        (json!({"url": "https://sandbox.acme.example"}), Pass),
        (json!({"url": "https://b.acme.example", "description": "For testing"}), Pass),
        (json!({"url": "https://{stage}.acme.example", "variables": variables}), Pass),
        (json!({"url": "https://latest.acme.example", "description": "Contests"}), Warn),
        (json!({"url": "http://localhost:4010", "description": "Mock"}), Warn),
        (json!({"url": "https://sandbox.example.com"}), Warn),
    ] {
        let seen = spec_with("/servers", json!([server])).await;
        assert_eq!(seen.gives(SANDBOX, expected, "").asked(""), seen.asked("//acme.example/"));
    }
}
