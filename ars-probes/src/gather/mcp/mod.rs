//! Finds the site's MCP server, and talks to it in both eras of the protocol.

pub(super) mod calls;
mod candidates;
mod handshake;
mod ranking;
mod rpc;
mod search;
mod session;
pub(super) mod views;

use super::Scan;
use crate::evidence::Miss;
use crate::evidence::mcp::{NoServer, Server};

pub(super) async fn connect(scan: &Scan) -> Result<Server, NoServer> {
    let (hits, unanswered) = search::search(scan, scan.fetching().ranks_mcp_endpoints).await?;
    let ((hit, opening), others) = ranking::best(scan, hits).await;
    let session = match opening {
        Some(opening) => Some(session::begin(scan, opening).await),
        None => None,
    };
    let opening = session.as_ref().map(|session| &session.opening);
    // An earlier candidate matters only if this one turned out to be no working server.
    let unanswered = unanswered.filter(|_| !opening.is_some_and(|opening| opening.is_accepted()));
    let doubt =
        Miss::all(opening.and_then(|opening| opening.doubt()).into_iter().chain(unanswered));
    let sign_in = session.as_ref().and_then(|session| session.sign_in(&hit));
    Ok(Server { hit, session, sign_in, doubt, others })
}
