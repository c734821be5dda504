//! JSON-RPC over Streamable HTTP: how a message is sent in each era, and how its answer is read.

use ars_registry::fetching::McpHandshake;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use crate::client::{Ask, Until};
use crate::evidence::Found;
use crate::evidence::mcp::{MODERN_VERSION, Opening, RpcError, Step, VIEW_TYPE};
use crate::gather::Scan;
use crate::gather::reply::{Doc, Reply};
use crate::offload;
use crate::parse::challenge::{self, resource_metadata};
use crate::parse::json::Json;

/// From this version on, a client names the version in a header too.
const FIRST_WITH_HEADER: &str = "2025-06-18";
pub(super) const BOTH_TYPES: &str = "application/json, text/event-stream";
pub(super) const USUAL_TIMEOUT_MS: u64 = 3_500;

/// The id of each request. A recording holds the answers to these, so they may never change.
pub(super) mod id {
    pub(crate) const LEGACY_INITIALIZE: u32 = 1;
    pub(crate) const DISCOVER: u32 = 2;
    pub(crate) const NEW_INITIALIZE: u32 = 3;
    pub(crate) const SAFE_CALL: u32 = 4;
    pub(crate) const CANARY_CALL: u32 = 5;
    pub(crate) const INCOMPLETE_CALL: u32 = 6;
    pub(crate) const SKILLS: u32 = 7;
    pub(crate) const FIRST_PAGE: u32 = 10;
    pub(crate) const FIRST_VIEW: u32 = 20;
}

/// What each message carries, by how the handshake went.
#[derive(Debug, Clone, Default)]
pub(super) enum Channel {
    #[default]
    Bare,
    Modern,
    Initialized {
        session: Option<String>,
        version: Option<String>,
    },
}

pub(super) struct Message<'a> {
    /// A notification has none.
    pub(super) id: Option<u32>,
    pub(super) method: &'a str,
    pub(super) params: Value,
    pub(super) timeout_ms: u64,
}

pub(super) fn client_info() -> Value {
    json!({"name": "ars", "version": env!("CARGO_PKG_VERSION")})
}

pub(super) fn client_capabilities(scan: &Scan) -> Value {
    // A server may hide its views from a client that does not declare them.
    let views = json!({"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": [VIEW_TYPE]}}});
    if scan.fetching().mcp_views > 0 { views } else { json!({}) }
}

impl Channel {
    pub(super) fn after(opening: &Opening) -> Self {
        match opening.accepted().next() {
            None => Self::Bare,
            Some(_) if opening.discovery.as_ref().is_some_and(|step| step.outcome.is_ok()) => {
                Self::Modern
            }
            Some((step, greeting)) => {
                let version =
                    greeting.version.clone().filter(|it| it.as_str() >= FIRST_WITH_HEADER);
                Self::Initialized { session: step.session.clone(), version }
            }
        }
    }

    pub(super) fn ask(&self, scan: &Scan, endpoint: &Url, message: Message<'_>) -> Ask {
        let Message { id, method, mut params, timeout_ms } = message;
        let name =
            params.get("name").or(params.get("uri")).and_then(Value::as_str).map(header_safe);
        let headers = match self {
            Self::Bare => Vec::new(),
            Self::Initialized { session, version } => {
                vec![("mcp-session-id", session.clone()), ("mcp-protocol-version", version.clone())]
            }
            Self::Modern => {
                params["_meta"] = json!({
                    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
                    "io.modelcontextprotocol/clientInfo": client_info(),
                    "io.modelcontextprotocol/clientCapabilities": client_capabilities(scan),
                });
                vec![
                    ("mcp-protocol-version", Some(MODERN_VERSION.to_owned())),
                    ("mcp-method", Some(method.to_owned())),
                    ("mcp-name", name),
                ]
            }
        };
        let mut body = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if let Some(id) = id {
            body["id"] = id.into();
        }
        let ask = Ask::post(endpoint.clone(), timeout_ms, "application/json", body.to_string());
        let ask =
            ask.accept(BOTH_TYPES).named(method).until(id.map_or(Until::Headers, Until::Answer));
        headers
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .fold(ask, |ask, (name, value)| ask.header(name, &value))
    }
}

/// A name as `Mcp-Name` may carry it.
fn header_safe(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && name.trim() == name;
    let looks_wrapped = name.starts_with("=?base64?") && name.ends_with("?=");
    if is_plain && !looks_wrapped {
        name.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(name))
    }
}

pub(super) async fn exchange<T: Send + 'static>(
    scan: &Scan,
    ask: Ask,
    read: impl FnOnce(Json<'_>) -> Option<T> + Send + 'static,
) -> Step<T> {
    step_of(scan, &scan.send_plain(ask).await, read).await
}

/// `read` gets the JSON-RPC message, and gives `None` if it is not the answer that was wanted.
pub(super) async fn step_of<T: Send + 'static>(
    scan: &Scan,
    reply: &Reply,
    read: impl FnOnce(Json<'_>) -> Option<T> + Send + 'static,
) -> Step<T> {
    let (source, status) = (reply.source.clone(), reply.status());
    let head = reply.answer().map(|answer| &answer.head);
    let [challenge, session] =
        ["www-authenticate", "mcp-session-id"].map(|name| head?.header(name));
    scan.sessions.note(reply);
    let Reading { is_envelope, is_rpc, error, outcome } = match reply
        .any()
        .and_then(|doc| reply.whole(doc))
    {
        Ok(doc) => offload::parse(doc.answer.size, move || read_message(&doc, read)).await,
        Err(miss) => Reading { is_envelope: false, is_rpc: false, error: None, outcome: Err(miss) },
    };
    let names_metadata = challenge
        .as_deref()
        .is_some_and(|header| resource_metadata(&challenge::parse(header)).next().is_some());
    let is_refusal = matches!(status, Some(401 | 403)) && (is_envelope || names_metadata);
    let is_challenge = scan.fetching().mcp_handshake == McpHandshake::NewestFirst
        && status == Some(403)
        && challenge.is_some();
    let is_gated = is_refusal || is_challenge || status == Some(401);
    Step { source, status, is_refusal, is_gated, is_rpc, error, challenge, session, outcome }
}

struct Reading<T> {
    is_envelope: bool,
    is_rpc: bool,
    error: Option<RpcError>,
    outcome: Found<T>,
}

fn read_message<T>(doc: &Doc, read: impl FnOnce(Json<'_>) -> Option<T>) -> Reading<T> {
    let text = doc.answer.event.as_ref().map_or(doc.text(), |event| &event.data);
    let message = Json::parse(text).unwrap_or_default();
    let [version, result, error] = message.fields(["jsonrpc", "result", "error"]);
    let is_envelope = version.is("2.0");
    let outcome = read(message).ok_or_else(|| match error.get("code").number() {
        _ if !doc.answer.head.status.is_success() => doc.unwanted_status(),
        Some(code) => doc.source.malformed(format!("gave the JSON-RPC error {code:.0}")),
        None => doc.source.absent(format!("gave {} with no MCP answer", doc.answer.status())),
    });
    let is_rpc = is_envelope && (result.exists() || error.exists());
    Reading { is_envelope, is_rpc, error: RpcError::read(error).filter(|_| is_envelope), outcome }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_a_header_would_change_are_wrapped() {
        assert_eq!(header_safe("find parcel"), "find parcel");
        assert_eq!(header_safe("é"), "=?base64?w6k=?=");
        assert_eq!(header_safe(" a"), "=?base64?IGE=?=");
        assert_eq!(header_safe("=?base64??="), "=?base64?PT9iYXNlNjQ/Pz0=?=");
    }
}
