//! Where each check's example goes, as its advice says.

use ars_probes::Rubric;
use ars_registry::Check;
use serde_json::{Value, json};

use super::site::{Site, least_server, least_spec};
use crate::exemplary::services::{self, DNS, REGISTRY, SEARXNG, SKILLS};
use crate::web::{Answer, html, json, markdown, status, text, typed};

const PROSE: &str = "Acme sends each invoice, and reminds the buyer until it is paid. ";
const OPERATION: &str = "/paths/~1orders/post";
const RESOURCE: &str = "/.well-known/oauth-protected-resource";
const ISSUER: &str = "/.well-known/oauth-authorization-server";

/// A site with what the advice presumes, and the same site with the example.
pub(super) fn sites(check: &Check, rubric: Rubric) -> (Site, Site) {
    let before = presumed(check.id.as_str());
    let example = check.example.trim().replace('…', &PROSE.repeat(9)).leak();
    (before.clone(), place(check.id.as_str(), example, rubric, before))
}

fn presumed(id: &str) -> Site {
    let site = Site::default();
    let has_server = id.starts_with("mcp-") || id == "registry-branding";
    match id {
        "mcp-server-manifest" | "mcp-transport-sse" | "mcp-transport-streamable" => site,
        "mcp-auth-requirement" | "mcp-auth-scope-challenge" => site,
        "mcp-error-reporting" => Site {
            mcp: least_server(),
            unknown_tool: Some(json!({"jsonrpc": "2.0", "result": {}})),
            ..site
        },
        "mcp-tools-focus" => Site { mcp: least_server(), is_docs: true, ..site },
        "agent-rules-repo" | "agent-plugins-repo" => {
            Site { source: Some(("Cargo.toml", "")), ..site }
        }
        "api-graphql-schema" | "api-grpc-reflection" | "api-sdk-documentation" => site,
        "api-catalog-rfc9727" => Site { spec: least_spec(), ..site },
        _ if has_server => Site { mcp: least_server(), ..site },
        _ if id.starts_with("api-") => Site { spec: least_spec(), ..site },
        _ if id.starts_with("auth-md-st") => site.with("/auth.md", markdown("# Signing in\n")),
        "anti-spa-404" => site.with("/ars-probe-*", html("<div id=app></div>")),
        "llms-txt-graph-reachability" | "llms-txt-links-resolve" => {
            site.with("/llms.txt", text("# Acme\n"))
        }
        "markdown-alternate-link" | "markdown-html-parity" => {
            Site { markup: "<pre>npm install acme</pre>".into(), ..site }
                .with("/index.md", markdown("# Acme\n"))
        }
        _ => site,
    }
}

fn place(id: &str, example: &'static str, rubric: Rubric, mut site: Site) -> Site {
    let whole = || serde_json::from_str::<Value>(example).expect(id);
    let as_json = || typed("application/json", example);
    let is_strict = rubric.name() == "extended";
    match id {
        "anti-spa-404" => site.with("/ars-probe-*", response(example)),
        "markdown-negotiation" => Site { negotiated: Some(response(example)), ..site },
        "developer-portal" => {
            site.with("/docs", response(example)).with("https://docs.acme.example/", html(PROSE))
        }
        "mcp-transport-streamable" => {
            site.mcp = least_server();
            site.mcp["initialize"] = serde_json::from_slice::<Value>(&response(example).body)
                .expect(id)["result"]
                .take();
            site
        }
        _ if example.starts_with("GET /") && example.contains("HTTP/1.1") => {
            site.with(example.split_whitespace().nth(1).expect("a path"), response(example))
        }
        "ssl-tls-enforced" => site.with("http://acme.example/", response(example)),
        "mcp-auth-requirement" => site.with("/mcp", response(example)),
        "agent-auth-www-authenticate" | "mcp-auth-scope-challenge" => {
            site.with("/mcp", response(format!("HTTP/1.1 401\n{example}").leak()))
        }
        "status-code-accuracy" | "anti-crawler-challenge-free" => {
            Site { headers: headers(example), ..site }
        }
        "markdown-negotiation-vary"
        | "cors-headers"
        | "content-type-charset"
        | "etag-caching"
        | "cache-control-headers"
        | "link-header-canonical"
        | "security-headers-csp" => Site { headers: headers(example), ..site },
        "content-signal-consistency" => Site { headers: headers(example), ..site }
            .with("/robots.txt", text(&format!("User-agent: *\n{example}\nAllow: /\n"))),

        // These examples describe a server's setting, so the site is given its effect.
        "http2-support" => Site { sent: Some(Answer::over_http2), ..site },
        "compression-gzip-br" => Site { sent: Some(Answer::gzipped), ..site },
        "response-latency-p95" => Site { sent: Some(|home| home.after_ms(240)), ..site },

        "llms-txt-exists" | "llms-txt-formatting" | "llms-txt-links-resolve" => site
            .with("/llms.txt", text(example))
            .with("/docs/start.md", markdown(PROSE))
            .with("/docs/api.md", markdown(PROSE)),
        "crosspage-policy-consistency" => Site { markup: example.into(), ..site }
            .with("/llms.txt", text("[Terms](/terms)"))
            .with("/terms", html(example)),
        "llms-full-txt-present" => site.with("/llms-full.txt", text(example)),
        "code-fence-validity"
        | "markdown-table-syntax"
        | "markdown-html-parity"
        | "relative-link-resolution" => site
            .with("/index.md", markdown(&format!("# Acme\n\n{example}\n")))
            .with("/refunds.md", markdown(PROSE)),
        "sitemap-xml-present" => site.with("/sitemap.xml", typed("application/xml", example)),
        "security-txt-rfc9116" => site.with("/.well-known/security.txt", text(example)),
        _ if id.starts_with("robots-") => site.with("/robots.txt", text(example)),
        "api-catalog-rfc9727" => {
            site.with("/.well-known/api-catalog", typed("application/linkset+json", example))
        }
        "registry-branding" => site.with("/.well-known/mcp.json", as_json()),
        "ai-catalog-published" => site.with("/.well-known/ai-catalog.json", as_json()),
        _ if id.starts_with("ard-") => site.with("/.well-known/ard.json", as_json()),
        "poppy-discovery" => site.with("/.well-known/poppy.json", as_json()),
        "ucp-support" => site.with("/.well-known/ucp", as_json()),
        "ap2-support" if is_strict => site.with("/.well-known/agent-card.json", as_json()),
        "ap2-support" => site.with("/.well-known/ap2", as_json()),
        _ if id.starts_with("acp-") => site.with("/.well-known/acp.json", as_json()),
        _ if id.starts_with("auth-md-st") => {
            site.with("/auth.md", markdown(&format!("# Signing in\n\n{example}")))
        }
        "auth-md-walkthrough-simulation" => {
            let (resource, issuer) = example.split_once("\n\n").expect("two documents");
            site.with(RESOURCE, typed("application/json", resource))
                .with(ISSUER, typed("application/json", issuer))
        }
        "oauth-rfc8414-metadata" => site.with(ISSUER, as_json()),
        _ if id.starts_with("auth-") || id.starts_with("oauth-") => site.with(RESOURCE, as_json()),
        "agent-rules-repo" => Site { source: Some(("AGENTS.md", example)), ..site },
        "agent-plugins-repo" => Site { source: Some(("plugin.json", example)), ..site },

        // An outside service knows the site once its owner has done as the example says.
        "dns-caa-record" => {
            site.with(DNS, services::caa(&[example.split_once("CAA ").expect(id).1]))
        }
        "npm-sdk-package" => site.with("https://cdn.jsdelivr.net/npm/acme/package.json", as_json()),
        "mcp-registry-listed" => site.with(
            REGISTRY,
            services::servers(&[services::server(whole()["name"].as_str().expect(id))], None),
        ),
        "skills-sh-listed" => {
            site.with(SKILLS, services::skills(&[example.rsplit(' ').next().expect(id)]))
        }
        "wikipedia-presence" => {
            let claim = json!({"mainsnak": {"datavalue": {"value": example.rsplit(' ').next()}}});
            let item = json!({"entities": {"Q1": {"claims": {"P856": [claim]}}}});
            site.with(
                "https://www.wikidata.org/w/api.php",
                json(&json!({"search": [{"id": "Q1"}]})),
            )
            .with("https://www.wikidata.org/wiki/Special:EntityData/Q1.json", json(&item))
        }
        _ if id.contains("-search-") && !id.starts_with("api-") => {
            let site = Site { markup: example.into(), spec: least_spec(), ..site };
            site.with(SEARXNG, services::hits(&["https://acme.example/docs"]))
        }

        "openapi-spec" => Site { spec: whole(), ..site },
        "api-graphql-schema" if example.starts_with('{') => site.with("/graphql", as_json()),
        "api-graphql-schema" => site.with("/schema.graphql", text(example)),
        "api-grpc-reflection" => Site { markup: "<a href=/orders.proto>gRPC</a>".into(), ..site }
            .with("/orders.proto", text(example)),
        "api-sdk-documentation" => Site { markup: example.into(), ..site },
        _ if id.starts_with("api-") => in_spec(id, example, site),
        _ if id.starts_with("mcp-") => in_server(id, example, site),
        _ => {
            site.markup += example;
            site.with("/blog", html(PROSE))
        }
    }
}

fn in_spec(id: &str, example: &'static str, mut site: Site) -> Site {
    let place = match id {
        "api-error-actionability" => {
            let needed = json!({"name": "customer_id", "in": "query", "required": true});
            site.spec["paths"]["/orders"]["get"] = json!({"parameters": [needed]});
            return site.with("/orders", typed("application/problem+json", example).status(400));
        }
        "api-idempotency-keys" | "api-search-endpoint" | "api-pagination-cursor" => {
            let parameters = json!([serde_json::from_str::<Value>(example).expect(id)]);
            site.spec["paths"]["/orders"]["get"] = json!({"parameters": parameters});
            site.spec["paths"]["/orders"]["post"]["parameters"] = parameters;
            return site;
        }
        "api-error-schemas" | "api-rate-limit-headers" => format!("{OPERATION}/responses"),
        "api-rfc7807-problem-details" => format!("{OPERATION}/responses/400"),
        "api-bulk-batch-operations" => "/paths".to_owned(),
        "api-operation-ids" | "api-json-schemas" | "api-curl-examples" | "api-code-samples" => {
            OPERATION.to_owned()
        }
        _ => String::new(),
    };
    add_members(site.spec.pointer_mut(&place).expect(id), example);
    site
}

fn in_server(id: &str, example: &'static str, mut site: Site) -> Site {
    let whole = || serde_json::from_str::<Value>(example).expect(id);
    let tool = |name: &str| json!({"name": name, "inputSchema": {"type": "object"}});
    let viewing = json!({"name": "show", "_meta": {"ui": {"resourceUri": "ui://acme/order"}}});
    let tools = match id {
        "mcp-transport-sse" => {
            return site.with("/sse", typed("text/event-stream", format!("{example}\n\n")));
        }
        "mcp-server-card" => return site.with("/mcp/server-card", json(&whole())),
        "mcp-server-manifest" => {
            let site = Site { mcp: least_server(), mcp_path: Some("/tools"), ..site };
            return site.with("/.well-known/mcp/server-card.json", json(&whole()));
        }
        "mcp-error-reporting" => return Site { unknown_tool: Some(whole()), ..site },
        "mcp-wire-compatibility" | "mcp-protocol-modern" => {
            site.mcp["server/discover"] = whole()["result"].take();
            json!([])
        }
        "mcp-protocol-version" => {
            let mut envelope = json!({});
            add_members(&mut envelope, example);
            site.mcp["initialize"] = envelope["result"].take();
            json!([])
        }
        _ if example.starts_with("\"capabilities\"") => {
            add_members(&mut site.mcp["initialize"], example);
            site.mcp["skills/list"] = json!({"skills": []});
            json!([])
        }
        "mcp-tools-listing" => whole()["result"]["tools"].take(),
        "mcp-tools-focus" | "mcp-tools-breadth" => example.split(", ").map(tool).collect(),
        "mcp-apps-ui-quality" => {
            site.mcp["resources/read"] = whole();
            json!([viewing])
        }
        "mcp-view-csp" => {
            let mut view = crate::exemplary::mcp::view();
            view["uri"] = json!("ui://acme/order");
            add_members(&mut view, example);
            site.mcp["resources/read"] = json!({"contents": [view]});
            json!([viewing])
        }
        _ if example.starts_with('{') => json!([whole()]),
        _ => {
            let mut described = tool("get_order");
            add_members(&mut described, example);
            json!([described, crate::mcp_server::read_only("ping")])
        }
    };
    site.mcp["tools/list"]["tools"] = tools;
    site
}

/// `members` is the inside of a JSON object.
fn add_members(object: &mut Value, members: &str) {
    let members: serde_json::Map<_, _> =
        serde_json::from_str(&format!("{{{members}}}")).expect(members);
    object.as_object_mut().expect("an object").extend(members);
}

fn headers(lines: &'static str) -> Vec<(&'static str, &'static str)> {
    lines.lines().filter_map(|line| line.split_once(": ")).collect()
}

/// The answer in an example that shows HTTP as it is sent.
fn response(example: &'static str) -> Answer {
    let (_, sent) = example.split_once("HTTP/1.1 ").expect("a status line");
    let (head, body) = sent.split_once("\n\n").unwrap_or((sent, ""));
    let mut answer = status(head[..3].parse().expect("a status"));
    answer.body = body.into();
    headers(head).into_iter().fold(answer, |answer, (name, value)| answer.header(name, value))
}
