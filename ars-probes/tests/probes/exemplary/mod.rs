//! A site that does everything right, and outside services that know it.

pub(crate) mod api;
pub(crate) mod mcp;
pub(crate) mod services;

use ars_probes::search::SearXng;
use ars_probes::{Archetype, Settings};
use serde_json::json;

use crate::web::{Answer, HOME, Web, extended_with, header, html, json, markdown, text, typed};

const PROSE: &str = "Acme ships parcels for small teams, and tracks each one to the door. ";
const GUIDE: &str = "# Guide\n\nThe rate limit is 100 a minute. See [prices](prices).\n\n\
    | Size | Price |\n|---|---|\n| Small | 5 |\n\n\
    ```sh\nnpm install @acme/sdk\n```\n\n```js\nimport { send } from '@acme/sdk';\n```\n";
pub(crate) const PROTO: &str =
    "syntax = \"proto3\";\nservice Parcels {\n  rpc Track(Id) returns (Place);\n}\n";

/// What the search checks and the payment checks need of a caller.
pub(crate) fn settings() -> Settings {
    extended_with(|settings| {
        settings.archetype = Some(Archetype::Ecommerce);
        let engine = SearXng::new("https://search.example").expect("a URL");
        settings.search = Some(std::sync::Arc::new(engine));
        settings.use_case_queries =
            ["ship a parcel", "track a parcel", "postage prices"].map(String::from).into();
    })
}

pub(crate) fn web() -> Web {
    let pages = Web::default()
        .handle("/", |request| match header(request, "accept") {
            accept if accept.starts_with("text/") => home_in_markdown().header("vary", "Accept"),
            _ => homepage().over_http2(),
        })
        .with("/index.md", home_in_markdown())
        .with("/guide", html("<h1>Guide</h1><a href=/parcels.proto>gRPC</a>"))
        .with("/guide.md", markdown(GUIDE))
        .with("/prices", html("<h1>Prices</h1><p>The rate limit is 100 a minute."))
        .with("/news", html("<h1>News</h1><a rel=next href='?page=2'>Older</a>"))
        .with("/developers", html("<h1>Developers</h1>"))
        .with("/parcels.proto", text(PROTO));
    [files, api::add, mcp::add, services::add].into_iter().fold(pages, |web, add| add(web))
}

fn homepage() -> Answer {
    let page = format!(
        "<head><meta name=description content='{PROSE}'><link rel=canonical href=/>\
         <script type=application/ld+json>{{\"@type\": \"WebSite\"}}</script></head>\
         <main><h1>Acme</h1><img src=van.png alt='A van at a door'><p>{}</p>\
         <p>Send Authorization: Bearer TOKEN, and read <a href=/llms.txt>the index</a>.</main>",
        PROSE.repeat(10)
    );
    html(&page)
        .gzipped()
        .header("access-control-allow-origin", "*")
        .header("cache-control", "max-age=60")
        .header("content-security-policy", "default-src 'self'")
        .header("etag", "\"1\"")
        .header("link", "</>; rel=canonical")
}

fn home_in_markdown() -> Answer {
    markdown(&format!("# Acme\n\n{}", PROSE.repeat(10)))
}

fn files(web: Web) -> Web {
    let index = format!(
        "# Acme\n\n> {PROSE}\n\n## Pages\n- [Guide](/guide)\n- [Prices](/prices)\n- [News](/news)\n"
    );
    let entry = json!({"displayName": "API", "type": "application/json", "url": "/openapi.json"});
    let resource = json!({"resource": HOME, "scopes_supported": ["parcels:read"]});
    let auth = "# Signing in\nDiscover, pick a method, register with POST, claim, exchange, send \
        Authorization: Bearer TOKEN, read an error, and revoke.";
    web.with("/llms.txt", text(&index))
        .with("/llms-full.txt", text(GUIDE))
        .with("/robots.txt", text("User-agent: *\nAllow: /\n"))
        .with("/sitemap.xml", typed("application/xml", "<urlset></urlset>"))
        .with("/auth.md", markdown(auth))
        .with("/.well-known/oauth-protected-resource", json(&resource))
        .with("/.well-known/security.txt", text("Contact: mailto:security@acme.example\n"))
        .with("/.well-known/ard.json", json(&json!({"entries": [entry]})))
}
