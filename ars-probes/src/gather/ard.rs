//! Finds the ARD manifest as ARD's own clients do: at its usual path, else by a link of the root.

use url::Url;

use super::Scan;
use crate::client::Ask;
use crate::evidence::catalogs::Manifest;
use crate::evidence::{Found, Miss};
use crate::fetcher::Reach;
use crate::parse::link_header;

const TIMEOUT_MS: u64 = 3_500;

pub(super) async fn manifest(scan: &Scan) -> Found<Manifest> {
    let mut attempts = vec![fetch(scan, scan.site().at("/.well-known/ard.json")).await];
    if attempts[0].is_err() {
        let (in_header, in_page) = tokio::join!(link_in_header(scan), link_in_page(scan));
        for link in [in_header, in_page] {
            match link {
                _ if attempts.iter().any(Result::is_ok) => {}
                Ok(Some(url)) => attempts.push(fetch(scan, url).await),
                Err(miss) if miss.trouble.is_some() => attempts.push(Err(miss)),
                _ => {}
            }
        }
    }
    Miss::first_of(attempts)
}

async fn fetch(scan: &Scan, url: Url) -> Found<Manifest> {
    let ask = Ask::get(url, TIMEOUT_MS).cap(500_000).redirects(1);
    let reply = scan.send(ask.accept("application/ard+json, application/json;q=0.9")).await;
    let source = reply.source.clone();
    Ok(reply.read_object(|json| Manifest::read(source, json)).await?.1)
}

async fn link_in_header(scan: &Scan) -> Found<Option<Url>> {
    if scan.reach() == Reach::Files {
        return Ok(None);
    }
    let answer = scan
        .send_plain(Ask::head(scan.site().at("/"), TIMEOUT_MS).redirects(1))
        .await
        .any()?
        .answer;
    let links = link_header::parse(&answer.head.header("link").unwrap_or_default());
    Ok(links
        .iter()
        .find(|link| link.is("ard"))
        .and_then(|it| scan.site().resolve(&answer.url, &it.href)))
}

async fn link_in_page(scan: &Scan) -> Found<Option<Url>> {
    let ask = Ask::get(scan.site().at("/"), 5_000).cap(1_000_000).redirects(1);
    let page = scan.send_plain(ask).await.ok()?.page().await?;
    Ok(page.links(scan.site(), |link| link.is("ard")).into_iter().next())
}
