//! Reads the first views that the tools name.

use futures_util::future::join_all;
use serde_json::json;

use super::rpc::{Channel, Message, USUAL_TIMEOUT_MS, exchange, id};
use super::session;
use crate::evidence::mcp::{Session, Step, View};
use crate::gather::Scan;
use crate::text::quote;

pub(crate) async fn read(scan: &Scan) -> Vec<Step<View>> {
    let Ok(Session { opening, listing }) = session::held(scan).await else { return Vec::new() };
    let mut uris = Vec::new();
    for uri in listing.tools.iter().filter_map(|tool| tool.view.as_ref()) {
        if uris.len() < scan.fetching().mcp_views && !uris.contains(uri) {
            uris.push(uri.clone());
        }
    }
    let channel = Channel::after(opening);
    let reads = (id::FIRST_VIEW..).zip(uris).map(|(id, uri)| {
        let (method, params) = ("resources/read", json!({"uri": uri}));
        let message = Message { id: Some(id), method, params, timeout_ms: USUAL_TIMEOUT_MS };
        let ask = channel.ask(scan, &opening.endpoint, message);
        let ask = ask.named(format!("{method} {}", quote(&uri)));
        exchange(scan, ask, move |message| View::read(message.get("result"), &uri))
    });
    join_all(reads.collect::<Vec<_>>()).await
}
