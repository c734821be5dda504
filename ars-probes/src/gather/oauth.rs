//! OAuth metadata: of a protected resource (RFC 9728), and of an authorization server (RFC 8414).

use url::Url;

use super::Scan;
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::auth::{Metadata, OAuth};
use crate::evidence::mcp::SignIn;
use crate::parse::challenge::resource_metadata;
use crate::site::{folder_of, with_path};

const RESOURCE_PATH: &str = "/.well-known/oauth-protected-resource";
const SERVER_PATH: &str = "/.well-known/oauth-authorization-server";

pub(super) async fn fetch(scan: &Scan) -> OAuth {
    let (resource, server, mcp) = tokio::join!(
        fetch_document(scan, scan.site().at(RESOURCE_PATH)),
        fetch_document(scan, scan.site().at(SERVER_PATH)),
        scan.mcp(),
    );
    let resource = match mcp.as_ref().map(|server| server.required_sign_in()) {
        Ok(Some(sign_in)) => or_of_gated_server(scan, resource, sign_in).await,
        // A server that was not seen might have named it.
        Err(none) if none.miss.trouble.is_some() => {
            resource.map_err(|miss| miss.and(none.miss.clone()))
        }
        _ => resource,
    };
    OAuth { resource, server }
}

pub(super) async fn fetch_document(scan: &Scan, url: Url) -> Found<Metadata> {
    let reply = scan.send(Ask::get(url, 2_500)).await;
    let source = reply.source.clone();
    Ok(reply.read_object(|json| Metadata::read(source, json)).await?.1)
}

/// Where the metadata of one endpoint belongs.
pub(super) fn resource_url_of(endpoint: &Url) -> Url {
    with_path(endpoint, &format!("{RESOURCE_PATH}{}", folder_of(endpoint)))
}

/// Looks where a gated MCP server keeps its metadata, if the origin's is not valid.
async fn or_of_gated_server(
    scan: &Scan,
    mut best: Found<Metadata>,
    sign_in: &SignIn,
) -> Found<Metadata> {
    let site = scan.site();
    let is_valid = |found: &Found<Metadata>| found.as_ref().is_ok_and(|it| it.resource.is_some());
    let named = resource_metadata(&sign_in.challenges)
        .filter_map(|href| site.resolve(&sign_in.endpoint, href))
        .find(|url| site.owns(url));
    let mut tried = vec![site.at(RESOURCE_PATH)];
    for url in named.into_iter().chain([resource_url_of(&sign_in.endpoint)]) {
        if is_valid(&best) || tried.contains(&url) {
            continue;
        }
        tried.push(url.clone());
        best = match (fetch_document(scan, url).await, best) {
            (Err(miss), Err(before)) => Err(before.and(miss)),
            (next, Ok(before)) if !is_valid(&next) => Ok(before),
            (next, _) => next,
        };
    }
    best
}
