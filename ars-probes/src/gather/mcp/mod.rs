//! Finds the site's MCP server, and talks to it in both eras of the protocol.

mod attempt;
pub(super) mod calls;
mod candidates;
mod handshake;
pub(super) mod hang_up;
mod ranking;
mod rpc;
mod search;
pub(super) mod server_card;
mod session;
pub(super) mod skills;
pub(super) mod views;

use self::attempt::Attempts;
use super::Scan;
use crate::evidence::Miss;
use crate::evidence::mcp::{NoServer, Server};

pub(super) async fn connect(scan: &Scan) -> Result<Server, NoServer> {
    let attempts = Attempts::new(scan);
    let (found, stragglers) = search::search(scan, &attempts).await;
    let converse = async {
        let (hits, unanswered) = found?;
        let ((hit, opening), others) = ranking::best(scan, hits).await;
        let kept = opening.accepted().next().and_then(|(step, _)| step.session.clone());
        let (session, ()) =
            tokio::join!(session::begin(scan, opening), hang_up::hang_up(scan, kept.as_deref()));
        // Another candidate matters only if this one turned out to be no working server.
        let unanswered = unanswered.filter(|_| !session.opening.is_accepted());
        let doubt = Miss::all(session.opening.doubt().into_iter().chain(unanswered));
        let sign_in = session.sign_in(&hit);
        Ok(Server { hit, session, sign_in, doubt, others })
    };
    let server = tokio::join!(converse, stragglers).0?;
    match hiding_trouble(&server) {
        Some(miss) => Err(NoServer { miss, lookalike: None }),
        None => Ok(server),
    }
}

/// The trouble that leaves the whole server unknown: on its tools, or on any way in.
fn hiding_trouble(server: &Server) -> Option<Miss> {
    let pages = server.session.listing.pages.iter();
    let of_listing = pages.filter_map(|page| page.outcome.as_ref().err());
    let has_way_in = server.opened().is_ok() || server.required_sign_in().is_some();
    let of_opening = server.doubt.iter().filter(|_| !has_way_in);
    Miss::all(of_opening.chain(of_listing).filter_map(Miss::if_troubled).cloned())
}
