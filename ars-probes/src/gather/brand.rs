//! Looks the brand up on Wikidata and npm.
//!
//! The requests follow Wikibase's `wbsearchentities` and `Special:EntityData` documentation, and the
//! manifest's fields follow npm's `package.json` reference.

use url::Url;

use super::reply::Reply;
use super::{Scan, services};
use crate::Service;
use crate::evidence::brand::{NpmPackage, WikidataItem};
use crate::evidence::{Citation, Found};
use crate::parse::json::Json;

/// How many of a search's hits may be the brand.
const HITS: usize = 3;

/// What `read` makes of a service's JSON, or `None` for a 404. Anything else is an outage.
async fn read_service<T: Send + 'static>(
    reply: Reply,
    read: impl FnOnce(Json<'_>) -> T + Send + 'static,
) -> Found<(Citation, Option<T>)> {
    if reply.status() == Some(404) {
        return Ok((reply.source, None));
    }
    reply.read_object(read).await.map(|(source, summary)| (source, Some(summary)))
}

pub(super) async fn wikidata(scan: &Scan) -> Found<WikidataItem> {
    let brand = idna::domain_to_unicode(services::brand(scan).await?).0;
    let query = [
        ("action", "wbsearchentities"),
        ("search", &brand),
        ("language", "en"),
        ("format", "json"),
    ];
    let place = (Service::Wikidata, "/w/api.php");
    let reply = services::ask(scan, place, &query, scan.fetching().brand_service_ms).await?;
    let read_ids = |json: Json<'_>| {
        let is_id = |id: &String| id.len() < 32 && id.bytes().all(|it| it.is_ascii_alphanumeric());
        let hits = json.get("search").items().take(HITS);
        let ids = hits.filter_map(|hit| hit.get("id").text().map(String::from)).filter(is_id);
        (json.get("error").is_set(), ids.collect::<Vec<_>>())
    };
    let (source, found) = read_service(reply, read_ids).await?;
    let (has_failed, ids) = found.unwrap_or_default();
    // MediaWiki reports its errors with a 200.
    if has_failed {
        return Err(source.malformed("gave an error"));
    }
    // Wikidata allows few requests, so a later hit is read only if the earlier ones are not ours.
    let mut first = None;
    for id in ids {
        let item = match (official_sites(scan, id).await, &first) {
            (Err(miss), Some(_)) if miss.is_unverified() && miss.trouble.is_none() => break,
            (item, _) => item?,
        };
        if item.official_sites.iter().flatten().any(|url| scan.site().owns(url)) {
            return Ok(item);
        }
        first.get_or_insert(item);
    }
    Ok(first.unwrap_or(WikidataItem { source, official_sites: None }))
}

async fn official_sites(scan: &Scan, id: String) -> Found<WikidataItem> {
    let path = format!("/wiki/Special:EntityData/{id}.json");
    let timeout_ms = scan.fetching().brand_service_ms;
    let reply = services::ask(scan, (Service::Wikidata, &path), &[], timeout_ms).await?;
    let read = move |json: Json<'_>| {
        let claims = json.get("entities").get(&id).get("claims").get("P856").items();
        let site = |claim: Json<'_>| {
            Url::parse(&claim.get("mainsnak").get("datavalue").get("value").text()?).ok()
        };
        claims
            .filter(|claim| !claim.get("rank").is("deprecated"))
            .filter_map(site)
            .collect::<Vec<_>>()
    };
    let (source, sites) = read_service(reply, read).await?;
    Ok(WikidataItem { source, official_sites: Some(sites.unwrap_or_default()) })
}

pub(super) async fn npm(scan: &Scan) -> Found<NpmPackage> {
    let name = services::brand(scan).await?.to_owned();
    let links = |manifest: Json<'_>| {
        let link = |field: &'static str| {
            Some((
                field,
                manifest.get(field).get("url").or(manifest.get(field)).text()?.into_owned(),
            ))
        };
        manifest.get("name").is_set().then(|| {
            ["homepage", "repository", "bugs"].into_iter().filter_map(link).collect::<Vec<_>>()
        })
    };
    let timeout_ms = scan.fetching().brand_service_ms;
    let reply = services::ask(scan, (Service::NpmManifest, ""), &[], timeout_ms).await?;
    let (source, links) = read_service(reply, links).await?;
    Ok(NpmPackage { source, name, links: links.flatten() })
}
