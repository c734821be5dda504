//! SDK docs, GraphQL, and the quality of errors.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, OptIn, Probe};
use serde_json::json;

use crate::exemplary::api::{SEARCH, schema, spec};
use crate::exemplary::mcp;
use crate::web::{Answer, Seen, Web, changed, extended, extended_with, html, json, outages};
use crate::web::{status, text};

const SDK: CheckId = CheckId::API_SDK_DOCUMENTATION;
const GRAPHQL: CheckId = CheckId::API_GRAPHQL_SCHEMA;
const ERRORS: CheckId = CheckId::API_ERROR_ACTIONABILITY;

fn site() -> Web {
    Web::default().with("/", html("<h1>Acme</h1>"))
}

fn code(install: &str, import: &str) -> Answer {
    html(&format!("<pre><code>{install}</code></pre><pre><span>{import}</span></pre>"))
}

async fn opting_in(web: Web, opt_in: OptIn) -> Seen {
    web.scan_with(extended_with(|it| it.opt_ins = vec![opt_in]), &[Probe::ApiExtras]).await
}

#[tokio::test(start_paused = true)]
async fn sdk_docs_install_a_package_of_the_brand_and_import_it() {
    for (install, import, expected) in [
        ("$ npm i --save dotenv @acme/sdk", "import { Acme } from \"@acme/sdk\";", Pass),
        ("yarn add acme", "const acme = require('acme');", Pass),
        ("python -m pip install -U acme-sdk", "from acme.parcels import send", Pass),
        ("pip install pyacme", "import pyacme", Pass),
        ("cargo add acme-rs", "use acme_rs::{Client, Parcel};", Pass),
        ("go get github.com/acme/go", "import (\n\t\"github.com/acme/go\"\n)", Pass),
        ("gem install acme", "require 'acme'", Pass),
        ("composer require acme/sdk", "use Acme\\Client;", Pass),
        ("dotnet add package Acme.Net", "using Acme;", Pass),
        ("npm install axios # for acme", "import acme from 'acme';", Warn),
        ("npm install acme", "import axios from 'axios'; // acme", Warn),
        ("npm install acme", "import { send } from './acme';", Warn),
        ("composer require \"acme/sdk\"", "use acme to ship parcels", Warn),
    ] {
        let seen = site().with("/developers", code(install, import)).scan(Probe::ApiExtras).await;
        assert_eq!(seen.finding(SDK).status, expected, "{install}");
        seen.gives(SDK, expected, "GET /developers");
    }
}

#[tokio::test(start_paused = true)]
async fn a_short_brand_must_be_a_whole_word_of_the_package() {
    for (package, expected) in [("@ax/sdk", Pass), ("axios", Warn)] {
        let docs = code(&format!("npm i {package}"), &format!("import '{package}'"));
        let web = Web::default()
            .with("https://ax.example/*", html("Ax"))
            .with("https://ax.example/docs", docs);
        let seen = web.scan_at("ax.example", extended(), &[Probe::ApiExtras]).await;
        seen.gives(SDK, expected, "");
    }
}

#[tokio::test(start_paused = true)]
async fn two_own_links_to_sdks_are_followed() {
    let links = "<a href=//other.example/>SDK</a> <a href=/a>Quick start</a> <a href=/b>Our SDKs</a> \
        <a href=/c>Libraries</a>";
    let (web, docs) = (site().with("/docs", html(links)), code("pip install acme", "import acme"));
    web.clone().with("/b", docs.clone()).scan(Probe::ApiExtras).await.gives(SDK, Pass, "GET /b");
    web.clone().with("/b", status(503)).scan(Probe::ApiExtras).await.gives(SDK, Skip, "GET /b");
    let seen = web.with("/c", docs).scan(Probe::ApiExtras).await;
    assert_eq!(seen.gives(SDK, Warn, "").asked("other.example"), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_site_with_no_api_lacks_nothing() {
    let seen = site().scan(Probe::ApiExtras).await;
    seen.gives(SDK, Na, "").gives(GRAPHQL, Na, "404").gives(ERRORS, Na, "");
    let seen = site().with("/*", html("<div id=app></div>")).scan(Probe::ApiExtras).await;
    seen.gives(SDK, Na, "").gives(GRAPHQL, Na, "").gives(ERRORS, Na, "");
}

#[tokio::test(start_paused = true)]
async fn a_graphql_schema_comes_by_introspection_or_as_a_file() {
    let error = |message: &str| json(&json!({"errors": [{"message": message}]}));
    for (path, answer, expected) in [
        ("/api/graphql", json(&schema()), Pass),
        ("/schema.graphql", text("scalar Date\ntype Query {\n  parcel: ID\n}"), Pass),
        ("/schema.graphql", text("schema {\n  query: Root\n}"), Pass),
        ("/schema.graphql", text("type QueryResult {\n  id: ID\n}"), Na),
        ("/graphql", error("GraphQL introspection is not allowed").status(400), Warn),
        ("/graphql", error("field '__schema' not found in type: 'query_root'"), Warn),
        ("/graphql", error("No route for ?query={__schema{queryType{name}}}").status(404), Na),
        ("/graphql", error("Blocked as a potential CSRF").status(400), Skip),
        ("/graphql", text("Use POST").status(400), Skip),
        ("/graphql", status(405), Skip),
        ("/graphql", status(401), Skip),
        ("/graphql", html("<h1>Playground</h1>"), Na),
    ] {
        let seen = site().with(path, answer).scan(Probe::ApiExtras).await;
        assert_eq!(seen.gives(GRAPHQL, expected, path).asked("graphql").len(), 3);
    }
}

#[tokio::test(start_paused = true)]
async fn graphql_is_posted_only_on_request() {
    let web = site().handle("/graphql", |request| match mcp::message(request)["query"].as_str() {
        Some("{__schema{queryType{name}}}") if request.method() == "POST" => json(&schema()),
        _ => status(405),
    });
    web.scan(Probe::ApiExtras).await.gives(GRAPHQL, Skip, "may need a POST");
    opting_in(web, OptIn::GraphQlPost).await.gives(GRAPHQL, Pass, "POST /graphql");
}

#[tokio::test(start_paused = true)]
async fn an_error_names_the_missing_parameter() {
    let needing = |name| {
        let parameters = json!([{"name": name, "in": "query", "required": true}]);
        let spec = changed(&spec(), "/paths/~1parcels/get/parameters", parameters);
        site().with("/openapi.json", json(&spec))
    };
    for (name, answer, expected) in [
        ("q", json(&json!({"detail": [{"loc": ["query", "q"]}]})).status(422), Pass),
        ("q", json(&json!({"q": ["is required"]})).status(400), Pass),
        ("type", json(&json!({"type": "about:blank", "detail": "No type."})).status(400), Pass),
        ("email", json(&json!({"error": "Email can't be blank"})).status(422), Pass),
        ("type", json(&json!({"type": "about:blank"})).status(400), Warn),
        ("parcels", json(&json!({"instance": "/v1/parcels"})).status(400), Warn),
        ("q", json(&json!({"detail": "Bad request"})).status(400), Warn),
        ("q", text("q is required").status(400), Warn),
        ("q", json(&json!([])), Skip),
        ("q", status(404), Skip),
    ] {
        let seen = needing(name).with(SEARCH, answer).scan(Probe::ApiExtras).await;
        seen.gives(ERRORS, expected, &format!("GET {SEARCH} "));
    }
    for outage in outages() {
        needing("q").with(SEARCH, outage).scan(Probe::ApiExtras).await.gives(ERRORS, Skip, SEARCH);
    }
}

#[tokio::test(start_paused = true)]
async fn only_an_open_get_on_an_own_server_is_sent() {
    let header = json!({"name": "Api-Version", "in": "header", "required": true});
    for (pointer, value) in [
        ("/security", json!([{"key": []}])),
        ("/paths/~1parcels/get/security", json!([{"key": []}])),
        ("/paths/~1parcels/get/parameters", json!([])),
        ("/paths/~1parcels/parameters", json!([header])),
        ("/servers", json!([{"url": "https://other.example/v1"}])),
    ] {
        let web = site().with("/openapi.json", json(&changed(&spec(), pointer, value)));
        let seen = web.scan(Probe::ApiExtras).await;
        assert_eq!(seen.gives(ERRORS, Skip, "no error was sought").asked("/parcels"), [""; 0]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_read_only_tool_is_called_without_its_arguments_only_on_request() {
    let server = site().handle("/mcp", mcp::answer);
    server.scan(Probe::ApiExtras).await.gives(ERRORS, Skip, "opt-in");
    let seen = opting_in(server, OptIn::ToolErrorCall).await;
    let calls =
        |tool| seen.requests.iter().filter(move |it| mcp::message(it)["params"]["name"] == tool);
    assert_eq!((calls("track").count(), calls("cancel").count()), (1, 0));
    seen.gives(ERRORS, Pass, "\"id\"");

    for (outcome, status, expected) in [
        (mcp::tool_error("Invalid input."), 200, Warn),
        (mcp::tool_error("Sign in first."), 401, Skip),
        (mcp::tool_error("Slow down."), 429, Skip),
        (json!({"content": []}), 200, Skip),
    ] {
        let web = mcp::answering("tools/call", move |it| mcp::result(it, &outcome).status(status));
        let seen = opting_in(web.without(&["/openapi.json"]), OptIn::ToolErrorCall).await;
        seen.gives(ERRORS, expected, "tools/call");
    }
}
