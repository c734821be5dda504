//! Follows a link to see whether it resolves.

use url::Url;

use super::{PAGE_TIMEOUT_MS, Scan};
use crate::client::Ask;
use crate::evidence::links::LinkCheck;
use crate::fetcher::Failure;

/// How many links one check follows.
pub(super) const LIMIT: usize = 8;

pub(super) async fn follow(scan: &Scan, url: Url) -> LinkCheck {
    let reply = scan.send(Ask::get(url, PAGE_TIMEOUT_MS).cap(200_000)).await;
    let Err(miss) = reply.reachable() else { return LinkCheck::Resolves };
    let is_left_out = match &reply.outcome.result {
        // Another site may turn a scanner away, and still serve an agent.
        Ok(answer) if !scan.site().owns(&answer.url) => matches!(answer.status(), 401 | 403 | 429),
        Ok(answer) => answer.status() == 429 && miss.trouble.is_none(),
        Err(failure) => *failure == Failure::Elsewhere,
    };
    if is_left_out { LinkCheck::LeftOut(miss) } else { LinkCheck::Broken(miss) }
}
