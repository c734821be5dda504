//! Opens a conversation: the legacy `initialize`, `server/discover`, then a new-style `initialize`.

use ars_registry::fetching::McpHandshake;
use serde_json::json;
use url::Url;

use super::rpc::{
    Channel, Message, USUAL_TIMEOUT_MS, client_capabilities, client_info, exchange, id,
};
use crate::client::Ask;
use crate::evidence::mcp::{Greeting, MODERN_VERSION, Opening, Step};
use crate::gather::Scan;

const OLDEST_VERSION: &str = "2025-03-26";
const NEWEST_LEGACY_VERSION: &str = "2025-11-25";

/// `legacy` is the answer that the search has from this endpoint.
pub(super) async fn open(scan: &Scan, endpoint: Url, legacy: Step<Greeting>) -> Opening {
    let discovery = if legacy.is_gated() { None } else { Some(discover(scan, &endpoint).await) };
    let is_undecided = scan.fetching().mcp_handshake == McpHandshake::OldestFirst
        && discovery.as_ref().is_some_and(|step| !step.is_gated() && step.outcome.is_err());
    let new_style =
        if is_undecided { Some(initialize_new_style(scan, &endpoint).await) } else { None };
    Opening { endpoint, legacy, discovery, new_style }
}

/// If the server refuses the version, it is asked once more.
pub(super) async fn initialize_legacy(
    scan: &Scan,
    endpoint: &Url,
    timeout_ms: u64,
    adjust: impl Fn(Ask) -> Ask,
) -> Step<Greeting> {
    let initialize = |version: &str| {
        let params = json!({
            "protocolVersion": version,
            "capabilities": client_capabilities(scan),
            "clientInfo": client_info(),
        });
        let message =
            Message { id: Some(id::LEGACY_INITIALIZE), method: "initialize", params, timeout_ms };
        exchange(scan, adjust(Channel::Bare.ask(scan, endpoint, message)), Greeting::of_initialize)
    };
    let is_newest_first = scan.fetching().mcp_handshake == McpHandshake::NewestFirst;
    let (first, second) = match is_newest_first {
        true => (NEWEST_LEGACY_VERSION, OLDEST_VERSION),
        false => (OLDEST_VERSION, NEWEST_LEGACY_VERSION),
    };
    let step = initialize(first).await;
    let other = step.error.as_ref().and_then(|error| match error.other_versions.as_deref() {
        Some([]) => Some(second),
        Some(listed) => listed.iter().map(String::as_str).filter(|it| *it < MODERN_VERSION).max(),
        None => is_newest_first.then_some(second),
    });
    match other.filter(|_| !step.is_gated()) {
        Some(version) => initialize(version).await,
        None => step,
    }
}

async fn discover(scan: &Scan, endpoint: &Url) -> Step<Greeting> {
    let message = Message {
        id: Some(id::DISCOVER),
        method: "server/discover",
        params: json!({}),
        timeout_ms: USUAL_TIMEOUT_MS,
    };
    exchange(scan, Channel::Modern.ask(scan, endpoint, message), Greeting::of_discovery).await
}

async fn initialize_new_style(scan: &Scan, endpoint: &Url) -> Step<Greeting> {
    let params = json!({
        "protocolVersion": MODERN_VERSION,
        "capabilities": client_capabilities(scan),
        "clientInfo": client_info(),
        "_meta": {"protocolVersion": MODERN_VERSION},
    });
    let message = Message {
        id: Some(id::NEW_INITIALIZE),
        method: "initialize",
        params,
        timeout_ms: USUAL_TIMEOUT_MS,
    };
    let channel = Channel::Initialized { session: None, version: Some(MODERN_VERSION.to_owned()) };
    exchange(scan, channel.ask(scan, endpoint, message), Greeting::of_initialize).await
}
