//! The surfaces that have a form to be verified, most of which a probe has read already.

use url::Url;

use super::links::Landing;
use super::{Sighting, Surface, SurfaceStatus, ask, entry};
use crate::evidence::{Cause, Citation, Found, Miss};
use crate::gather::Scan;
use crate::text::count;

const LEAST_CHARS: usize = 40;

pub(super) async fn list(scan: &Scan, landing: &Landing) -> Vec<Surface> {
    let (sitemap, index, full, spec, server) =
        tokio::join!(sitemap(scan), index(scan), full(scan), spec(scan), server(scan, landing));
    vec![
        entry("landing", "Serve a page at the root of the origin.", landing.sighting()),
        entry("sitemap", "Publish /sitemap.xml, or name a sitemap in robots.txt.", sitemap),
        entry("llms_txt", "Publish /llms.txt, a Markdown index of the docs.", index),
        entry("llms_full_txt", "Publish /llms-full.txt, the docs as one text file.", full),
        entry("openapi", "Publish an OpenAPI document with its paths at /openapi.json.", spec),
        entry("mcp", "Serve MCP at /mcp, or name its endpoint in a server card.", server),
    ]
}

async fn sitemap(scan: &Scan) -> Found<Sighting> {
    let miss = match scan.sitemap().await {
        Ok(sitemap) => return Ok(Sighting::verified(&sitemap.source, "gave a sitemap")),
        Err(miss) => miss.clone(),
    };
    let named = scan.robots().await.as_ref().ok().and_then(|robots| {
        let url = robots.file.sitemaps.iter().find_map(|href| Url::parse(href).ok())?;
        let url = scan.site().show(&scan.site().resolve(&url, "")?);
        Some(Sighting { url, ..Sighting::verified(&robots.source, "names a sitemap") })
    });
    named.map(|sighting| sighting.by_sign(SurfaceStatus::Verified)).ok_or(miss)
}

async fn index(scan: &Scan) -> Found<Sighting> {
    let usual = scan.llms_txt().await.as_ref().map_err(Miss::clone);
    let miss = match usual.and_then(|file| text_file(&file.source, file.chars)) {
        Ok(sighting) => return Ok(sighting),
        Err(miss) => miss,
    };
    let reply = scan.send(ask(scan.site().at("/.well-known/llms.txt")).cap(500_000)).await;
    let well_known =
        reply.file().and_then(|doc| text_file(&doc.source, doc.text().chars().count()));
    well_known.map_err(|other| miss.and(other))
}

async fn full(scan: &Scan) -> Found<Sighting> {
    let file = scan.llms_full().await.as_ref()?;
    text_file(&file.source, file.chars)
}

fn text_file(source: &Citation, chars: usize) -> Found<Sighting> {
    if chars < LEAST_CHARS {
        let chars = count(chars, "character");
        return Err(source.malformed(format!("gave {chars}, and {LEAST_CHARS} is the least")));
    }
    Ok(Sighting::verified(source, "gave a text file"))
}

async fn spec(scan: &Scan) -> Found<Sighting> {
    let spec = scan.openapi().await.as_ref()?;
    if !spec.has_path {
        return Err(spec.source.malformed("gave an OpenAPI document with no path"));
    }
    Ok(Sighting::verified(&spec.source, "gave an OpenAPI document"))
}

async fn server(scan: &Scan, landing: &Landing) -> Found<Sighting> {
    let none = match scan.mcp().await {
        Ok(server) => return Ok(Sighting::verified(&server.hit.source, "found an MCP server")),
        Err(none) => none,
    };
    let sign = match &none.lookalike {
        Some(source) => Ok(Sighting::verified(source, "answered as an MCP server would")),
        None => landing.follow(scan, &["/mcp", "/sse", "mcp.json", "server-card.json"]).await,
    };
    let mut searched = none.miss.clone();
    // A page at a guessed path is not a broken server.
    if searched.cause == Cause::Malformed {
        searched.cause = Cause::Absent;
    }
    let sign = sign.map_err(|miss| searched.and(miss));
    sign.map(|sighting| sighting.by_sign(SurfaceStatus::Verified))
}
