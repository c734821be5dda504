//! OAuth metadata: of a protected resource (RFC 9728), and of an authorization server (RFC 8414).

use url::Url;

use super::places::{at_root, seek};
use super::{Scan, first_in};
use crate::client::Ask;
use crate::evidence::auth::{Metadata, OAuth};
use crate::evidence::links::first_distinct;
use crate::evidence::mcp::SignIn;
use crate::evidence::{Found, Miss};
use crate::parse::challenge::resource_metadata;
use crate::site::{folder_of, with_path};

const RESOURCE_PATH: &str = "/.well-known/oauth-protected-resource";
pub(super) const SERVER_PATH: &str = "/.well-known/oauth-authorization-server";
const OPENID_PATH: &str = "/.well-known/openid-configuration";
const TIMEOUT_MS: u64 = 2_500;

pub(super) async fn fetch(scan: &Scan) -> OAuth {
    let (resource, server, mcp) = tokio::join!(
        seek(scan, at_root(&[RESOURCE_PATH], TIMEOUT_MS), |ask| read(scan, ask)),
        seek(scan, at_root(&[SERVER_PATH], TIMEOUT_MS), |ask| of_origin(scan, ask)),
        scan.mcp(),
    );
    let resource = match mcp.as_ref().map(|server| server.required_sign_in()) {
        Ok(Some(sign_in)) => of_gated_server(scan, sign_in, resource).await,
        // A server that was not seen might have named it.
        Err(none) if none.miss.trouble.is_some() => {
            resource.map_err(|miss| miss.and(none.miss.clone()))
        }
        _ => resource,
    };
    let server = match &resource {
        _ if server.as_ref().is_ok_and(|it| it.is_server) => server,
        Ok(Metadata { issuers, .. }) if !issuers.is_empty() => {
            best_of([of_issuers(scan, issuers).await, server], |it| it.is_server)
        }
        Err(miss) if miss.trouble.is_some() => server.map_err(|own| own.and(miss.clone())),
        _ => server,
    };
    OAuth { resource, server }
}

async fn read(scan: &Scan, ask: Ask) -> Found<Metadata> {
    let reply = scan.send(ask).await;
    let source = reply.source.clone();
    Ok(reply.read_object(|json| Metadata::read(source, json)).await?.1)
}

pub(super) async fn fetch_document(scan: &Scan, url: Url) -> Found<Metadata> {
    read(scan, Ask::get(url, TIMEOUT_MS)).await
}

/// Where the metadata of one endpoint belongs.
pub(super) fn resource_urls_of(endpoint: &Url) -> [Url; 2] {
    [folder_of(endpoint), ""].map(|path| with_path(endpoint, &format!("{RESOURCE_PATH}{path}")))
}

/// Looks where a client would that the server has turned away, and last at the origin's.
async fn of_gated_server(
    scan: &Scan,
    sign_in: &SignIn,
    of_origin: Found<Metadata>,
) -> Found<Metadata> {
    let (site, endpoint) = (scan.site(), &sign_in.endpoint);
    let named = resource_metadata(&sign_in.challenges).find_map(|it| site.resolve(endpoint, it));
    let usual = resource_urls_of(endpoint);
    let (mut attempts, mut of_origin) = (Vec::new(), Some(of_origin));
    for url in first_distinct(named.into_iter().chain(usual), usize::MAX) {
        let attempt = match of_origin.take_if(|_| url == site.at(RESOURCE_PATH)) {
            Some(known) => known,
            None => read(scan, Ask::get(url, TIMEOUT_MS).further()).await,
        };
        if attempt.as_ref().is_ok_and(|it| it.resource.is_some()) {
            return attempt;
        }
        attempts.push(attempt);
    }
    best_of(attempts.into_iter().chain(of_origin), |it| it.resource.is_some())
}

/// The first valid document, else any doubt, else the first document of any kind.
fn best_of(
    attempts: impl IntoIterator<Item = Found<Metadata>>,
    is_valid: fn(&Metadata) -> bool,
) -> Found<Metadata> {
    let mut attempts: Vec<_> = attempts.into_iter().collect();
    attempts.sort_by_key(|attempt| !attempt.as_ref().is_ok_and(is_valid));
    let is_in_doubt = !attempts.first().is_some_and(|it| it.as_ref().is_ok_and(is_valid))
        && attempts.iter().any(|it| it.as_ref().is_err_and(|miss| miss.trouble.is_some()));
    attempts.retain(|attempt| !is_in_doubt || attempt.is_err());
    Miss::first_of(attempts)
}

async fn of_origin(scan: &Scan, ask: Ask) -> Found<Metadata> {
    let issuer = with_path(&ask.url, "/");
    issued_by(scan, ask, issuer).await
}

/// The places are in the order that MCP's authorization specification gives.
async fn of_issuers(scan: &Scan, issuers: &[String]) -> Found<Metadata> {
    let mut attempts = Vec::new();
    for issuer in issuers.iter().filter_map(|it| scan.site().resolve(&Url::parse(it).ok()?, "")) {
        let path = folder_of(&issuer);
        let paths = [
            format!("{SERVER_PATH}{path}"),
            format!("{OPENID_PATH}{path}"),
            format!("{path}{OPENID_PATH}"),
        ];
        for url in first_distinct(paths.map(|path| with_path(&issuer, &path)), usize::MAX) {
            let (ask, issuer) = (Ask::get(url, TIMEOUT_MS).further(), issuer.clone());
            attempts.push(async move {
                let metadata = issued_by(scan, ask, issuer).await?;
                let invalid = metadata.source.malformed("gave JSON with no issuer, or no endpoint");
                metadata.is_server.then_some(metadata).ok_or(invalid)
            });
        }
    }
    first_in(attempts, 3).await
}

/// A client must not use metadata that names another issuer (RFC 8414, 3.3).
async fn issued_by(scan: &Scan, ask: Ask, issuer: Url) -> Found<Metadata> {
    let metadata = read(scan, ask).await?;
    let named = metadata.issuer.as_ref().map(|it| scan.site().resolve(&Url::parse(it).ok()?, ""));
    let landing = &scan.homepage().await.landing;
    // The origin's own file is redirected with the rest of the site.
    let has_moved = |named: &Url| {
        scan.site().on_origin(&issuer)
            && landing.as_ref().is_some_and(|it| it.origin() == named.origin())
    };
    let agrees = |named: Url| {
        (named.origin() == issuer.origin() || has_moved(&named))
            && folder_of(&named) == folder_of(&issuer)
    };
    if named.is_none_or(|named| named.is_some_and(agrees)) {
        return Ok(metadata);
    }
    Err(metadata.source.malformed("gave the metadata of another issuer"))
}
