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
    let server = Server { hit, session, sign_in, doubt, others };
    match hiding_trouble(&server) {
        Some(miss) => Err(NoServer { miss, lookalike: None }),
        None => Ok(server),
    }
}

/// The trouble that leaves the whole server unknown: on its tools, or on any way in.
fn hiding_trouble(server: &Server) -> Option<Miss> {
    let pages = server.session.iter().flat_map(|session| &session.listing.pages);
    let of_listing = pages.filter_map(|page| page.outcome.as_ref().err());
    let has_way_in = server.opened().is_ok() || server.required_sign_in().is_some();
    let of_opening = server.doubt.iter().filter(|_| !has_way_in);
    Miss::all(of_opening.chain(of_listing).filter_map(Miss::if_troubled).cloned())
}
