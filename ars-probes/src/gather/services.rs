//! Asks the outside services, if they may be asked about this site.

use url::Url;

use super::Scan;
use super::reply::Reply;
use crate::Service;
use crate::client::{Ask, Audience};
use crate::evidence::{Found, Miss};

/// How long a directory, DNS or a search engine may take.
pub(super) const SERVICE_TIMEOUT_MS: u64 = 8_000;

async fn may_ask(scan: &Scan) -> Found<()> {
    if !scan.settings().outside_services {
        Err(Miss::unasked("outside services are switched off, so none was asked"))
    } else if scan.is_confined().await {
        Err(Miss::unasked("no outside service is asked about a local site"))
    } else {
        Ok(())
    }
}

/// The brand to ask outside services about, or why none may be asked.
pub(super) async fn brand(scan: &Scan) -> Found<&str> {
    may_ask(scan).await?;
    let nameless = || Miss::unasked("the host has no domain, so no brand was looked up");
    scan.site().brand().ok_or_else(nameless)
}

/// A GET of `path` under a service's URL.
pub(super) async fn ask(
    scan: &Scan,
    (service, path): (Service, &str),
    query: &[(&str, &str)],
    timeout_ms: u64,
) -> Found<Reply> {
    may_ask(scan).await?;
    let chosen = scan.settings().service_urls.get(&service);
    let base = chosen
        .map_or(service.default_url(), String::as_str)
        .replace("{name}", scan.site().brand().unwrap_or_default());
    let mut url = Url::parse(&base)
        .map_err(|error| Miss::unasked(format!("the service's URL is wrong: {error}")))?;
    if !path.is_empty() {
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
    }
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    Ok(get(scan, url, chosen.is_some(), timeout_ms).await)
}

/// A URL of the caller's choice may be private.
pub(super) async fn get(scan: &Scan, url: Url, callers_choice: bool, timeout_ms: u64) -> Reply {
    let ask = Ask { audience: Audience::Service, callers_choice, ..Ask::get(url, timeout_ms) };
    scan.send_plain(ask.accept("application/json")).await
}
