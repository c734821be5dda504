//! Asks DNS who may issue the site's certificates.
//!
//! The request follows Google Public DNS's "JSON API for DNS over HTTPS (DoH)".

use crate::Service;
use crate::evidence::transport::Caa;
use crate::evidence::{Found, Miss};
use crate::gather::Scan;
use crate::gather::services::{self, SERVICE_TIMEOUT_MS};
use crate::parse::json::Json;
use crate::site::policy::{self, Refusal};

/// A host may have over a hundred parents, and all scans share one rate of requests to the resolver.
const MAX_NAMES: usize = 8;

/// Climbs from the host to its parents until one has CAA records, as a certificate authority does.
pub(crate) async fn look_up(scan: &Scan) -> Found<Caa> {
    let url = &scan.site().url;
    // A folder will be published under some name, even if none was given.
    let is_local = scan.repository.is_none()
        && matches!(policy::check(url), Err(Refusal::PrivateHost | Refusal::NoDot));
    let Some(host) = url.domain().filter(|_| !is_local).map(|it| it.trim_end_matches('.')) else {
        return Ok(Caa::NoName);
    };
    let mut names = std::iter::successors(Some(host), |name| Some(name.split_once('.')?.1));
    for name in names.by_ref().take(MAX_NAMES).collect::<Vec<_>>() {
        let query = [("name", name), ("type", "CAA")];
        let reply = services::ask(scan, (Service::Dns, ""), &query, SERVICE_TIMEOUT_MS).await?;
        let (source, tags) = reply.read_object(read_tags).await?;
        let tags =
            tags.ok_or_else(|| source.malformed("gave a DNS failure, or an unknown form"))?;
        if !tags.is_empty() {
            return Ok(Caa::Records { source, tags });
        }
    }
    if names.next().is_some() {
        let why = format!("DNS was asked about {MAX_NAMES} names, and the host has more parents");
        return Err(Miss::unasked(why));
    }
    Ok(Caa::NoRecords { host: host.to_owned() })
}

/// The tag of each CAA record, from data such as `0 issue "ca.example"`.
fn read_tags(reply: Json<'_>) -> Option<Vec<String>> {
    const NO_ERROR: f64 = 0.0;
    const NO_SUCH_NAME: f64 = 3.0;
    const CAA: f64 = 257.0;
    let [status, answer] = reply.fields(["Status", "Answer"]);
    status.number().filter(|status| [NO_ERROR, NO_SUCH_NAME].contains(status))?;
    let records = (answer.is_list() || !answer.is_set()).then(|| answer.items())?;
    let tag = |record: Json<'_>| {
        let data = record.get("data").text()?;
        let mut words = data.split_whitespace();
        words.next()?.parse::<u8>().ok().and(words.next()).map(str::to_ascii_lowercase)
    };
    // A record of no known type is read too, so that a new form is not taken for an empty set.
    records.filter(|it| it.get("type").number().is_none_or(|kind| kind == CAA)).map(tag).collect()
}
