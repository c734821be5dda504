//! Files that describe a product to agents: catalogs, and a branded MCP manifest.

use url::Url;

use super::Scan;
use super::places::{at_root, seek};
use crate::client::Ask;
use crate::evidence::catalogs::{ApiCatalog, Catalog};
use crate::evidence::{Citation, Found};
use crate::parse::json::Json;

pub(super) const API_CATALOG: &str = "/.well-known/api-catalog";
const AI_CATALOGS: [&str; 2] = ["/.well-known/ai-catalog.json", "/ai-catalog.json"];
const MANIFESTS: [&str; 3] =
    ["/.well-known/mcp/manifest.json", "/.well-known/mcp.json", "/mcp.json"];

pub(super) async fn ard(scan: &Scan) -> Found<Catalog> {
    seek(scan, at_root(&["/.well-known/ard.json"], 3_500), |ask| catalog(scan, ask)).await
}

pub(super) async fn ai_catalog(scan: &Scan) -> Found<Catalog> {
    seek(scan, at_root(&AI_CATALOGS, 3_500), |ask| catalog(scan, ask)).await
}

async fn catalog(scan: &Scan, ask: Ask) -> Found<Catalog> {
    let doc = scan.send(ask).await.file()?;
    let source = doc.source.clone();
    let catalog = doc.read_json(|json| Catalog::read(source, json)).await;
    catalog.ok_or_else(|| doc.source.malformed("gave something other than JSON"))
}

pub(super) async fn branding(scan: &Scan) -> Found<Citation> {
    seek(scan, at_root(&MANIFESTS, 1_500), |ask| branded_manifest(scan, ask)).await
}

async fn branded_manifest(scan: &Scan, ask: Ask) -> Found<Citation> {
    let lacking = |manifest: Json<'_>| {
        let [name, description, icon, icons] =
            manifest.fields(["name", "description", "icon", "icons"]).map(Json::is_set);
        [(name, "a name"), (description, "a description"), (icon || icons, "an icon")]
            .into_iter()
            .find(|(has, _)| !has)
    };
    match scan.send(ask).await.read_object(lacking).await? {
        (source, None) => Ok(source),
        (source, Some((_, field))) => Err(source.malformed(format!("lacks {field}"))),
    }
}

pub(super) async fn api_catalog(scan: &Scan) -> Found<ApiCatalog> {
    let places = at_root(&[API_CATALOG], scan.fetching().api_catalog_ms);
    seek(scan, places, |ask| read_linkset(scan, ask)).await
}

pub(super) async fn linkset(scan: &Scan, url: Url) -> Found<ApiCatalog> {
    read_linkset(scan, Ask::get(url, scan.fetching().api_catalog_ms)).await
}

async fn read_linkset(scan: &Scan, ask: Ask) -> Found<ApiCatalog> {
    let reply = scan.send(ask.accept("application/linkset+json")).await;
    let (source, links) = reply.read_object(ApiCatalog::read_links).await?;
    let links = links.ok_or_else(|| source.malformed("gave JSON with no linkset list"))?;
    let base = &reply.any()?.answer.url;
    let resolve =
        |(relation, href): (_, String)| Some((relation, scan.site().resolve(base, &href)?));
    Ok(ApiCatalog { source, links: links.into_iter().filter_map(resolve).collect() })
}
