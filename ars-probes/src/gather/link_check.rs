//! Follows a link to see whether it resolves.

use url::Url;

use super::reply::Reply;
use super::{PAGE_TIMEOUT_MS, Scan, homepage};
use crate::client::Ask;
use crate::evidence::Miss;
use crate::evidence::links::LinkCheck;
use crate::fetcher::Failure;

/// How many links one check follows.
pub(super) const LIMIT: usize = 8;

pub(super) async fn follow(scan: &Scan, url: Url) -> LinkCheck {
    let reply = scan.send(Ask::get(url, PAGE_TIMEOUT_MS).cap(200_000)).await;
    if let Some(wall) = wall_of_another_site(scan, &reply).await {
        return LinkCheck::LeftOut(wall);
    }
    match reply.reachable() {
        Ok(_) => LinkCheck::Resolves,
        Err(miss) if reply.failure() == Some(&Failure::Elsewhere) => LinkCheck::LeftOut(miss),
        Err(miss) => LinkCheck::Broken(miss),
    }
}

/// Another site may turn a scanner away, and still serve an agent.
async fn wall_of_another_site(scan: &Scan, reply: &Reply) -> Option<Miss> {
    let doc = reply.at_face_value().ok().filter(|doc| !scan.site().owns(&doc.answer.url))?;
    let status = doc.answer.status();
    let is_wall = matches!(status, 401 | 403 | 429 | 999)
        || homepage::challenge(&doc.answer.head, doc.page().await.as_deref().ok()).is_some();
    is_wall.then(|| doc.source.unverified(format!("was turned away by another site ({status})")))
}
