//! Tries the candidates: hosts side by side, and four at a time on each.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::stream::{self, SelectAll};
use futures_util::{FutureExt, StreamExt};

use super::attempt::{Attempts, Tried};
use super::candidates;
use crate::evidence::Miss;
use crate::evidence::mcp::{Hit, NoServer};
use crate::gather::Scan;

const AT_ONCE: usize = 4;
/// How long a handshake that is no longer needed may take to tell of the session that it opened.
const GRACE: Duration = Duration::from_secs(1);

/// The hits, and the candidates that were not answered.
type Hits = Result<(Vec<Hit>, Option<Miss>), NoServer>;

/// Goes up to the first endpoint that works or, if the rubric ranks them, through all candidates.
/// The future sees out the attempts that are still under way.
pub(super) async fn search<'a>(
    scan: &'a Scan,
    attempts: &'a Attempts<'a>,
) -> (Hits, impl Future<Output = ()>) {
    let mut by_host = BTreeMap::<_, Vec<_>>::new();
    let mut tried = Vec::new();
    if scan.fetching().follows_catalog_card {
        tried.push(None);
        by_host.insert(String::new(), vec![async { (0, attempts.catalog_card().await) }.boxed()]);
    }
    for (place, url) in (tried.len()..).zip(candidates::list(scan.site())) {
        tried.push(None);
        let host = url.host_str().unwrap_or_default().to_owned();
        let attempt = async move { (place, attempts.guess(url).await) };
        by_host.entry(host).or_default().push(attempt.boxed());
    }
    let ends_it = move |tried: &Tried| {
        !scan.fetching().ranks_mcp_endpoints && tried.hits.iter().any(Hit::works)
    };
    let by_host = by_host.into_values().map(|attempts| stream::iter(attempts).buffered(AT_ONCE));
    let mut hosts: SelectAll<_> = by_host.collect();
    while let Some((place, result)) = hosts.next().await {
        tried[place] = Some(result);
        if let Some(last) = tried.iter().map_while(Option::as_ref).position(ends_it) {
            // Which later candidates have answered by now is a matter of luck.
            tried.truncate(last + 1);
            break;
        }
    }
    let _ = attempts.settled.set(());
    let stragglers = async move {
        let _ = tokio::time::timeout(GRACE, async { while hosts.next().await.is_some() {} }).await;
    };
    (conclude(tried.into_iter().flatten()), stragglers)
}

fn conclude(tried: impl Iterator<Item = Tried>) -> Hits {
    let (mut hits, mut misses, mut lookalike) = (Vec::new(), Vec::new(), None);
    for tried in tried {
        lookalike = lookalike.or(tried.lookalike);
        // After a hit, only trouble leaves doubt.
        misses.extend(tried.miss.filter(|miss| hits.is_empty() || miss.trouble.is_some()));
        hits.extend(tried.hits);
    }
    let miss = Miss::all(misses);
    if hits.is_empty() {
        let miss =
            miss.unwrap_or_else(|| Miss::unasked("no place for an MCP server could be asked"));
        return Err(NoServer { miss, lookalike });
    }
    Ok((hits, miss.filter(|miss| miss.is_unanswered())))
}
