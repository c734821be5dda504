//! Fetches the target page itself.

use super::Scan;
use super::reply::Doc;
use crate::ScanError;
use crate::client::{Ask, Head, codings};
use crate::evidence::homepage::{Homepage, Served};
use crate::evidence::page::Page;
use crate::fetcher::{Failure, Reach};
use crate::parse::bot_wall;
use crate::text::clip;

const TIMEOUT_MS: u64 = 15_000;

pub(super) async fn fetch(scan: &Scan) -> Homepage {
    let mut reply = scan.send_plain(Ask::get(scan.site().url.clone(), TIMEOUT_MS)).await;
    let doc = match reply.at_face_value().map_err(|miss| miss.through(reply.trouble)) {
        Ok(doc) => doc,
        Err(miss) => {
            let failure = reply.failure().map(|failure| (failure.clone(), reply.outcome.direct));
            return Homepage {
                served: Err(miss.clone()),
                page: Err(miss),
                landing: None,
                redirected_away: None,
                failure,
            };
        }
    };

    let (page, site) = (doc.page().await, scan.site());
    let challenge = challenge(&doc.answer.head, page.as_deref().ok());
    // A challenge is what an agent would meet, however often it asked.
    reply.trouble = reply.trouble.filter(|_| challenge.is_none());
    let Doc { source, answer } = doc;
    let served = match scan.reach() {
        Reach::Files => {
            Err(source.unverified("was read from a folder, which has no status or headers"))
        }
        _ => reply.any().map(|_| Served {
            source,
            head: answer.head.clone(),
            is_secure: answer.secure,
            is_compressed: !codings(&answer.head).is_empty(),
            took: reply.outcome.took,
            challenge,
        }),
    };
    let is_hidden =
        scan.fetching().walls_hide_homepage && served.as_ref().is_ok_and(Served::is_blocked);
    let page =
        if is_hidden { Err(reply.source.unverified("was blocked")) } else { reply.ok().and(page) };
    let stayed = site.owns(&answer.url) || answer.url.host() == site.served.host();
    Homepage {
        served,
        page,
        landing: Some(answer.url.clone()).filter(|url| site.owns(url) && *url != site.url),
        redirected_away: (!stayed).then(|| site.show(&answer.url)),
        failure: None,
    }
}

/// The mark of a bot challenge.
pub(super) fn challenge(head: &Head, page: Option<&Page>) -> Option<&'static str> {
    head.challenge().or_else(|| bot_wall::in_page(head.status.as_u16(), &page?.summary))
}

/// Fails the scan of a site that never answered, as there is nothing to score.
pub(crate) async fn require_answer(scan: &Scan) -> Result<(), ScanError> {
    let served = &scan.site().served;
    match &scan.homepage().await.failure {
        None => Ok(()),
        Some((Failure::Deadline | Failure::Unknown(_) | Failure::Elsewhere, _))
            if scan.client.origin_answered() =>
        {
            Ok(())
        }
        Some((Failure::PrivateAddress, true)) => {
            Err(ScanError::SsrfBlocked { host: served.host_str().unwrap_or_default().to_owned() })
        }
        Some((failure, direct)) => {
            let is_explained = *direct || matches!(failure, Failure::Policy(_));
            let mut cause =
                format!("{}{failure}", if is_explained { "" } else { "after a redirect, " });
            scan.client.secrets.mask(&mut cause);
            Err(ScanError::TargetUnreachable {
                url: clip(&scan.site().show(served), 200),
                cause: clip(&cause, 400),
            })
        }
    }
}
