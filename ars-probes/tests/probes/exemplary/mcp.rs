//! The site's MCP server, which speaks both eras of the protocol and has a view.

use ars_probes::fetcher::Request;
use serde_json::{Value, json};

use crate::web::{Answer, Web, json, status};

const VIEW: &str = "ui://acme/map";

pub(crate) fn view() -> Value {
    json!({
        "uri": VIEW,
        "mimeType": "text/html;profile=mcp-app",
        "text": "<!doctype html><script src='https://cdn.acme.example/map.js'></script>",
        "_meta": {"ui": {"csp": {"resourceDomains": ["https://*.acme.example"]}}},
    })
}

pub(crate) fn tools(view_meta: &Value) -> Value {
    let by_id =
        json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    json!({"tools": [
        {"name": "status", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}},
        {"name": "cancel", "inputSchema": by_id, "annotations": {"destructiveHint": true}},
        {"name": "track", "inputSchema": by_id, "annotations": {"readOnlyHint": true}, "_meta": view_meta},
    ]})
}

pub(crate) fn message(request: &Request) -> Value {
    serde_json::from_slice(request.body()).unwrap_or_default()
}

pub(crate) fn result(request: &Request, result: &Value) -> Answer {
    json(&json!({"jsonrpc": "2.0", "id": message(request)["id"], "result": result}))
}

pub(crate) fn tool_error(text: &str) -> Value {
    json!({"isError": true, "content": [{"type": "text", "text": text}]})
}

pub(crate) fn answer(request: &Request) -> Answer {
    let message = message(request);
    let params = &message["params"];
    let capabilities = json!({"tools": {}, "resources": {}, "prompts": {}, "logging": {}});
    let declared = &params["_meta"]["io.modelcontextprotocol/clientCapabilities"]["extensions"];
    let shows_views = declared["io.modelcontextprotocol/ui"]["mimeTypes"][0] == view()["mimeType"];
    let outcome = match (message["method"].as_str(), params["name"].as_str()) {
        (Some("initialize"), _) => {
            json!({"protocolVersion": "2025-03-26", "capabilities": capabilities})
        }
        (Some("server/discover"), _) => {
            json!({"supportedVersions": ["2026-07-28"], "capabilities": capabilities})
        }
        (Some("tools/list"), _) if shows_views => tools(&json!({"ui": {"resourceUri": VIEW}})),
        (Some("tools/list"), _) => tools(&json!({})),
        (Some("resources/read"), _) => json!({"contents": [view()]}),
        (Some("tools/call"), Some("status")) => json!({"content": []}),
        (Some("tools/call"), Some("track")) => tool_error("The argument id is required."),
        (Some("tools/call"), _) => tool_error("There is no such tool."),
        _ => return status(405),
    };
    result(request, &outcome)
}

/// The web with this server, but for its answer to one method.
pub(crate) fn answering(
    method: &'static str,
    instead: impl Fn(&Request) -> Answer + Send + Sync + 'static,
) -> Web {
    super::web().handle("/mcp", move |request| {
        if message(request)["method"] == method { instead(request) } else { answer(request) }
    })
}

pub(super) fn add(web: Web) -> Web {
    let card = json!({"name": "Acme", "description": "Parcels", "icon": "/van.png", "url": "/mcp"});
    web.handle("/mcp", answer).with("/.well-known/mcp.json", json(&card))
}
