//! Files that describe a product to agents: catalogs, and a branded MCP manifest.

use futures_util::future::join_all;
use url::Url;

use super::Scan;
use crate::client::Ask;
use crate::evidence::catalogs::{ApiCatalog, Catalog};
use crate::evidence::{Citation, Found, Miss};
use crate::parse::json::Json;

pub(super) const API_CATALOG: &str = "/.well-known/api-catalog";
const AI_CATALOGS: [&str; 2] = ["/.well-known/ai-catalog.json", "/ai-catalog.json"];
const MANIFESTS: [&str; 3] =
    ["/.well-known/mcp/manifest.json", "/.well-known/mcp.json", "/mcp.json"];

pub(super) async fn ard(scan: &Scan) -> Found<Catalog> {
    catalog(scan, "/.well-known/ard.json").await
}

pub(super) async fn ai_catalog(scan: &Scan) -> Found<Catalog> {
    Miss::first_of(join_all(AI_CATALOGS.map(|path| catalog(scan, path))).await)
}

async fn catalog(scan: &Scan, path: &str) -> Found<Catalog> {
    let doc = scan.get(path, 3_500).await.file()?;
    let source = doc.source.clone();
    let catalog = doc.read_json(|json| Catalog::read(source, json)).await;
    catalog.ok_or_else(|| doc.source.malformed("gave something other than JSON"))
}

pub(super) async fn branding(scan: &Scan) -> Found<Citation> {
    Miss::first_of(join_all(MANIFESTS.map(|path| branded_manifest(scan, path))).await)
}

async fn branded_manifest(scan: &Scan, path: &str) -> Found<Citation> {
    let lacking = |manifest: Json<'_>| {
        let [name, description, icon, icons] =
            manifest.fields(["name", "description", "icon", "icons"]).map(Json::is_set);
        [(name, "a name"), (description, "a description"), (icon || icons, "an icon")]
            .into_iter()
            .find(|(has, _)| !has)
    };
    match scan.get(path, 1_500).await.read_object(lacking).await? {
        (source, None) => Ok(source),
        (source, Some((_, field))) => Err(source.malformed(format!("lacks {field}"))),
    }
}

pub(super) async fn api_catalog(scan: &Scan) -> Found<ApiCatalog> {
    linkset(scan, scan.site().at(API_CATALOG)).await
}

pub(super) async fn linkset(scan: &Scan, url: Url) -> Found<ApiCatalog> {
    let ask = Ask::get(url, scan.fetching().api_catalog_ms).accept("application/linkset+json");
    let reply = scan.send(ask).await;
    let (source, links) = reply.read_object(ApiCatalog::read_links).await?;
    let links = links.ok_or_else(|| source.malformed("gave JSON with no linkset list"))?;
    let base = &reply.any()?.answer.url;
    let resolve =
        |(relation, href): (_, String)| Some((relation, scan.site().resolve(base, &href)?));
    Ok(ApiCatalog { source, links: links.into_iter().filter_map(resolve).collect() })
}
