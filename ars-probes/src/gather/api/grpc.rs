//! Looks for a description of a gRPC service, in a `.proto` file or by reflection.

use futures_util::future::OptionFuture;
use url::Url;

use super::reflection;
use crate::client::Ask;
use crate::evidence::api::Grpc;
use crate::evidence::links::first_distinct;
use crate::evidence::{Citation, Found};
use crate::gather::{PAGE_TIMEOUT_MS, Scan, first_in};
use crate::text::pattern;

const FOLLOWED_LINKS: usize = 2;

pub(crate) async fn search(scan: &Scan) -> Grpc {
    let endpoint = scan.settings().grpc_endpoint.as_ref();
    let reflection = OptionFuture::from(endpoint.map(|url| reflection::list_services(scan, url)));
    let (reflection, proto) = tokio::join!(reflection, linked_file(scan));
    Grpc { reflection, proto }
}

async fn linked_file(scan: &Scan) -> Option<Found<Citation>> {
    let (sample, catalog) = tokio::join!(scan.sample(), scan.api_catalog());
    let site = scan.site();
    // Docs also link to other people's files, such as those of Google's well-known types.
    let is_ours = |url: &Url| {
        let names = |brand| url.path().to_ascii_lowercase().contains(&format!("/{brand}"));
        site.owns(url) || site.brand().is_some_and(names)
    };
    let on_pages =
        sample.documents().flat_map(|page| page.links(site, |link| link.href.contains(".proto")));
    let in_catalog = catalog.iter().flat_map(|it| &it.links).map(|(_, url)| url.clone());
    let files =
        on_pages.filter(is_ours).chain(in_catalog).filter(|it| it.path().ends_with(".proto"));
    let files = first_distinct(files, FOLLOWED_LINKS);
    let attempts: Vec<_> = files.into_iter().map(|url| fetch(scan, url)).collect();
    if attempts.is_empty() { None } else { Some(first_in(attempts, FOLLOWED_LINKS).await) }
}

async fn fetch(scan: &Scan, url: Url) -> Found<Citation> {
    let doc = scan.send(Ask::get(url, PAGE_TIMEOUT_MS)).await.file()?;
    if doc.read(declares_service).await {
        Ok(doc.source)
    } else {
        Err(doc.source.malformed("declares no service with an rpc"))
    }
}

fn declares_service(proto: &str) -> bool {
    // A string comes first among the choices, as a path such as "/v1/*" opens no comment.
    let code = pattern!(r#"(?s)"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|$)"#).replace_all(proto, " ");
    pattern!(r"(?s)(?-u:\b)service\s+[A-Za-z0-9_]+\s*\{.*(?-u:\b)rpc\s+[A-Za-z0-9_]+\s*\(")
        .is_match(&code)
}
