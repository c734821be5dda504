//! Chooses among the endpoints that answered.

use futures_util::future::join_all;

use super::handshake;
use crate::evidence::mcp::{Hit, HitKind, Opening, Step};
use crate::gather::Scan;

/// A server that answers on every path would otherwise get a handshake on each.
const MAX_OPENED: usize = 6;

type Opened = (Hit, Opening);

/// The best of `hits`, of which there is at least one, and the URLs of the other endpoints.
pub(super) async fn best(scan: &Scan, mut hits: Vec<Hit>) -> (Opened, Vec<String>) {
    hits.sort_by_key(|hit| (hit.legacy.outcome.is_err(), !is_declared(scan, hit)));
    let mut distinct: Vec<Hit> = Vec::new();
    for hit in hits {
        if distinct.len() < MAX_OPENED && distinct.iter().all(|it| it.endpoint != hit.endpoint) {
            distinct.push(hit);
        }
    }
    let mut opened = join_all(distinct.into_iter().map(|hit| open(scan, hit))).await;
    opened.sort_by_key(|opened @ (hit, _)| {
        (standing(opened), !is_declared(scan, hit), !scan.site().on_origin(&hit.endpoint))
    });
    let best = opened.remove(0);
    (best, opened.iter().map(|(hit, _)| scan.site().label(&hit.endpoint)).collect())
}

async fn open(scan: &Scan, hit: Hit) -> Opened {
    let opening = handshake::open(scan, hit.endpoint.clone(), hit.legacy.clone()).await;
    (hit, opening)
}

fn is_declared(scan: &Scan, hit: &Hit) -> bool {
    hit.card.is_some() || hit.endpoint == scan.site().url
}

/// Lower is better.
fn standing((hit, opening): &Opened) -> u8 {
    match hit.kind {
        _ if opening.is_accepted() => 0,
        _ if opening.steps().any(Step::is_gated) => 1,
        HitKind::RefusedGet(_) | HitKind::RefusedPost => 1,
        HitKind::LegacySse => 2,
        HitKind::JsonRpc => 3,
    }
}
