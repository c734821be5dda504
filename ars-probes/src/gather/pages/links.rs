//! Finds a document's links to its own site, and tries one.

use std::time::Duration;

use url::Url;

use super::map::{Fate, Holder};
use crate::client::{Ask, Head};
use crate::evidence::Cause;
use crate::gather::reply::{Pretence, Reply};
use crate::gather::{PAGE_TIMEOUT_MS, Scan};
use crate::parse::html::PageLink;
use crate::site::Site;
use crate::text::pattern;

pub(super) fn own_links(
    site: &Site,
    base: &Url,
    links: Vec<PageLink>,
    holder: impl Fn(&PageLink) -> Holder,
) -> Vec<(Url, usize, Holder)> {
    let resolve = |link: PageLink| {
        let url = site.resolve(base, &link.href).filter(|url| site.owns(url))?;
        // Cloudflare's stand-in for a mail address works only with its script.
        (!url.path().starts_with("/cdn-cgi/")).then(|| (url, link.line, holder(&link)))
    };
    links.into_iter().filter_map(resolve).collect()
}

pub(super) async fn try_link(scan: &Scan, url: Url) -> Fate {
    scan.client.allow_more_time();
    fate_of(&scan.send(Ask::get(url, PAGE_TIMEOUT_MS).cap(200_000)).await)
}

pub(super) fn fate_of(reply: &Reply) -> Fate {
    let Err(miss) = reply.reachable() else { return Fate::Resolves };
    // What asks for credentials, a POST or payment is there, and so is an empty file.
    let is_there = matches!(reply.status(), Some(400..=403 | 405 | 406 | 415))
        || (reply.status().is_some_and(|status| status < 300)
            && matches!(reply.pretence, None | Some(Pretence::SignIn)));
    match miss.cause {
        _ if miss.trouble.is_some() => Fate::Troubled,
        Cause::Unverified => Fate::Resolves,
        _ if is_there || reply.was_refused() => Fate::Resolves,
        _ => Fate::Broken(miss.outcome().to_owned()),
    }
}

/// How long a cache may serve an answer without asking again.
pub(super) fn cache_life(head: &Head) -> Option<Duration> {
    if head.lists("cache-control", "no-cache") || head.lists("cache-control", "no-store") {
        return None;
    }
    let control = head.header("cache-control").unwrap_or_default();
    let seconds =
        |found: Option<regex::Captures<'_>>| found?[1].parse().ok().map(Duration::from_secs);
    let date =
        |name| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(head.header(name)?).ok();
    // A host's own cache is emptied when the site is published, so `s-maxage` does not count.
    seconds(pattern!(r#"(?i-u)\bmax-age="?([0-9]+)"#).captures(&control))
        .or_else(|| date("expires")?.duration_since(date("date")?).try_into().ok())
}
