//! Ends each MCP session that a scan has opened, so that the server need not keep it.

use std::sync::Mutex;

use futures_util::future::join_all;
use url::Url;

use crate::client::Ask;
use crate::evidence::Need;
use crate::gather::Scan;
use crate::gather::reply::Reply;
use crate::lock;

/// All that is gathered over a session.
const IN_SESSION: [Need; 6] =
    [Need::Mcp, Need::SafeCall, Need::UnknownCall, Need::IncompleteCall, Need::Views, Need::Skills];

/// Each session's endpoint and id, and whether it is still open.
#[derive(Default)]
pub(crate) struct OpenSessions(Mutex<Vec<(Url, String, bool)>>);

impl OpenSessions {
    /// Some servers open one for any request that has none, even for one that they refuse.
    pub(super) fn note(&self, reply: &Reply) {
        let Ok(answer) = &reply.outcome.result else { return };
        let Some(id) = answer.head.header("mcp-session-id") else { return };
        let mut sessions = lock(&self.0);
        if !sessions.iter().any(|(url, known, _)| *url == answer.url && *known == id) {
            sessions.push((answer.url.clone(), id, true));
        }
    }
}

pub(crate) async fn hang_up_when_done(scan: &Scan) {
    let needs = IN_SESSION.into_iter().filter(|need| scan.needs(*need));
    join_all(needs.map(|need| scan.gather(need))).await;
    if scan.needs(Need::Mcp) {
        hang_up(scan, None).await;
    }
}

/// Ends every session but the one that is `kept`. The answers are ignored.
pub(crate) async fn hang_up(scan: &Scan, kept: Option<&str>) {
    let mut asks = Vec::new();
    for (url, id, is_open) in lock(&scan.sessions.0).iter_mut() {
        if kept != Some(id) && std::mem::take(is_open) {
            asks.push(Ask::delete(url.clone(), 2_500).redirects(0).header("mcp-session-id", id));
        }
    }
    join_all(asks.into_iter().map(|ask| scan.send_plain(ask))).await;
}
