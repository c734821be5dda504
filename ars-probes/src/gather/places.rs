//! Seeks a file beside the target and, if the target redirects, where it ends too.

use url::Url;

use super::{Scan, first_in};
use crate::client::Ask;
use crate::evidence::{Found, Miss};
use crate::site::with_path;

const AT_ONCE: usize = 4;

/// The first thing that `fetch` finds at the `places` of the target, or else of its landing.
pub(super) async fn seek<T, F: Future<Output = Found<T>>>(
    scan: &Scan,
    places: impl Fn(&Url) -> Vec<Ask>,
    fetch: impl Fn(Ask) -> F,
) -> Found<T> {
    let asks = places(&scan.site().url);
    let tried: Vec<_> = asks.iter().map(|ask| ask.url.clone()).collect();
    let miss = match first_in(asks.into_iter().map(&fetch).collect(), AT_ONCE).await {
        Ok(found) => return Ok(found),
        Err(miss) => miss,
    };
    let mut asks = scan.homepage().await.landing.as_ref().map(places).unwrap_or_default();
    asks.retain(|ask| !tried.contains(&ask.url));
    if asks.is_empty() {
        return Err(miss);
    }
    let attempts = asks.into_iter().map(|ask| fetch(ask.further())).collect();
    Miss::first_of([Err(miss), first_in(attempts, AT_ONCE).await])
}

/// These paths on the origin of a page.
pub(super) fn at_root(paths: &[&str], timeout_ms: u64) -> impl Fn(&Url) -> Vec<Ask> {
    move |page| paths.iter().map(|path| Ask::get(with_path(page, path), timeout_ms)).collect()
}
