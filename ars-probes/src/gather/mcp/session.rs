//! Goes on from the handshake to the list of tools.

use std::collections::HashSet;

use serde_json::json;
use url::Url;

use super::rpc::{Channel, Message, USUAL_TIMEOUT_MS, exchange, id};
use crate::evidence::Found;
use crate::evidence::mcp::{Listing, Opening, Session};
use crate::gather::Scan;

const MAX_PAGES: u32 = 5;

pub(super) async fn begin(scan: &Scan, opening: Opening) -> Session {
    let (endpoint, channel) = (&opening.endpoint, &Channel::after(&opening));
    if matches!(channel, Channel::Initialized { .. }) {
        let method = "notifications/initialized";
        let message = Message { id: None, method, params: json!({}), timeout_ms: 2_500 };
        scan.send_plain(channel.ask(scan, endpoint, message)).await;
    }
    Session { listing: list_tools(scan, endpoint, channel).await, opening }
}

/// The session that the scan holds, once its tools are listed.
pub(super) async fn held(scan: &Scan) -> Found<&Session> {
    Ok(&scan.mcp().await.as_ref().map_err(|none| &none.miss)?.session)
}

async fn list_tools(scan: &Scan, endpoint: &Url, channel: &Channel) -> Listing {
    let (mut pages, mut tools) = (Vec::new(), Vec::new());
    let (mut cursor, mut cursors) = (None, HashSet::new());
    let mut first_menu = None;
    for page in 0..MAX_PAGES {
        let params =
            cursor.take().map_or_else(|| json!({}), |cursor: String| json!({"cursor": cursor}));
        let (id, method) = (Some(id::FIRST_PAGE + page), "tools/list");
        let message = Message { id, method, params, timeout_ms: USUAL_TIMEOUT_MS };
        let step = exchange(scan, channel.ask(scan, endpoint, message), Listing::read_page).await;
        pages.push(step.bare());
        let (listed, menu, next) = step.outcome.unwrap_or_default();
        first_menu.get_or_insert(menu);
        tools.extend(listed);
        cursor = next.filter(|next| cursors.insert(next.clone()));
        if cursor.is_none() {
            break;
        }
    }
    Listing::new(pages, tools, first_menu.unwrap_or_default(), cursor.is_some())
}
