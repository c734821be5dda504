//! Chooses among the endpoints that answered.

use futures_util::future::join_all;

use super::handshake;
use crate::evidence::mcp::{Hit, HitKind, Opening, Step};
use crate::gather::Scan;

/// A server that answers on every path would otherwise get a handshake on each.
const MAX_OPENED: usize = 6;

type Opened = (Hit, Option<Opening>);

/// The best of `hits`, of which there is at least one, and the URLs of the other endpoints.
pub(super) async fn best(scan: &Scan, mut hits: Vec<Hit>) -> (Opened, Vec<String>) {
    hits.sort_by_key(|hit| (!is_promising(hit), !is_declared(scan, hit)));
    let mut distinct: Vec<Hit> = Vec::new();
    for hit in hits {
        match distinct.iter_mut().find(|known| known.endpoint == hit.endpoint) {
            // The search's own hit on an endpoint knows more of it than a card that names it.
            Some(known) if known.legacy.is_none() && hit.legacy.is_some() => {
                *known = Hit { is_declared: true, ..hit }
            }
            Some(_) => {}
            None => distinct.push(hit),
        }
    }
    distinct.truncate(MAX_OPENED);
    let mut opened = join_all(distinct.into_iter().map(|hit| open(scan, hit))).await;
    opened.sort_by_key(|opened @ (hit, _)| {
        let is_on_host =
            hit.endpoint.as_ref().is_some_and(|endpoint| scan.site().on_origin(endpoint));
        (standing(opened), !is_declared(scan, hit), !is_on_host)
    });
    let best = opened.remove(0);
    (
        best,
        opened
            .iter()
            .filter_map(|(hit, _)| Some(scan.site().label(hit.endpoint.as_ref()?)))
            .collect(),
    )
}

async fn open(scan: &Scan, mut hit: Hit) -> Opened {
    let Some(endpoint) = hit.endpoint.clone() else { return (hit, None) };
    let opening = handshake::open(scan, endpoint, hit.legacy.take()).await;
    (hit, Some(opening))
}

fn is_promising(hit: &Hit) -> bool {
    hit.endpoint.is_some() && hit.legacy.as_ref().is_none_or(|legacy| legacy.outcome.is_ok())
}

fn is_declared(scan: &Scan, hit: &Hit) -> bool {
    hit.is_declared || hit.endpoint.as_ref() == Some(&scan.site().url)
}

/// Lower is better.
fn standing((hit, opening): &Opened) -> u8 {
    match (&hit.kind, opening) {
        (_, Some(opening)) if opening.is_accepted() => 0,
        (HitKind::RefusedGet(_), _) => 1,
        (_, Some(opening)) if opening.steps().any(Step::is_gated) => 1,
        (HitKind::LegacySse, _) => 2,
        (HitKind::JsonRpc, _) => 3,
        _ => 4,
    }
}
