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
    let timeout_ms = scan.fetching().brand_service_ms;
    let query = [
        ("action", "wbsearchentities"),
        ("search", services::brand(scan).await?),
        ("language", "en"),
        ("format", "json"),
    ];
    let reply = services::ask(scan, (Service::Wikidata, "/w/api.php"), &query, timeout_ms).await?;
    let first_id = |json: Json<'_>| {
        (json.get("error").is_set(), json.get("search").first().get("id").text().map(String::from))
    };
    let id = match read_service(reply, first_id).await? {
        // MediaWiki reports its errors with a 200.
        (source, Some((true, _))) => return Err(source.malformed("gave an error")),
        (_, Some((_, Some(id))))
            if id.len() < 32 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) =>
        {
            id
        }
        (source, _) => return Ok(WikidataItem { source, official_sites: None }),
    };

    let path = format!("/wiki/Special:EntityData/{id}.json");
    let reply = services::ask(scan, (Service::Wikidata, &path), &[], timeout_ms).await?;
    let official_sites = move |json: Json<'_>| {
        let claims = json.get("entities").get(&id).get("claims").get("P856").items();
        let site = |claim: Json<'_>| {
            Url::parse(&claim.get("mainsnak").get("datavalue").get("value").text()?).ok()
        };
        claims.filter_map(site).collect::<Vec<_>>()
    };
    let (source, sites) = read_service(reply, official_sites).await?;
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
