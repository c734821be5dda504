//! Looks for the OpenAPI document: where the site links to one, then at the usual paths.

use ars_registry::fetching::{OpenapiLinks, OpenapiYaml};
use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use url::Url;

use super::places::seek;
use super::{Scan, catalogs, first_in};
use crate::client::{Ask, LARGEST_CAP};
use crate::evidence::links::first_distinct;
use crate::evidence::openapi::Spec;
use crate::evidence::{Found, Miss};
use crate::site::with_path;
use crate::text::pattern;

const USUAL_PATHS: [&str; 13] = [
    "/openapi.json",
    "/openapi.yaml",
    "/openapi.yml",
    "/swagger.json",
    "/swagger.yaml",
    "/swagger.yml",
    "/api/openapi.json",
    "/api/openapi.yaml",
    "/.well-known/openapi.json",
    "/.well-known/openapi.yaml",
    "/v3/api-docs",
    "/v3/api-docs.yaml",
    "/swagger/v1/swagger.json",
];
const AT_ONCE: usize = 4;
const MAX_DECLARED: usize = 4;
const MAX_LINKED: usize = 12;

pub(super) async fn search(scan: &Scan) -> Found<Spec> {
    if scan.fetching().openapi_links == OpenapiLinks::Ignored {
        return at_usual_paths(scan).await;
    }
    let (mut usual, mut linked) = (at_usual_paths(scan).boxed(), where_linked(scan).boxed());
    let (linked, usual) = tokio::select! {
        biased;
        usual = &mut usual => (linked.await, usual),
        linked = &mut linked => match linked {
            Some(Ok(spec)) => return Ok(spec),
            linked => (linked, usual.await),
        },
    };
    let unread = unread_links(scan).await.map(Err);
    Miss::first_of(linked.into_iter().chain([usual]).chain(unread))
}

/// The trouble that kept the scan from a place where the site may link to a document.
async fn unread_links(scan: &Scan) -> Option<Miss> {
    let anywhere = scan.fetching().openapi_links == OpenapiLinks::Anywhere;
    let llms_txt = if anywhere { scan.llms_txt().await.as_ref().err() } else { None };
    let (homepage, catalog) = tokio::join!(scan.homepage(), scan.api_catalog());
    let misses = [homepage.page.as_ref().err(), catalog.as_ref().err(), llms_txt];
    Miss::all(misses.into_iter().flatten().filter_map(Miss::if_troubled).cloned())
}

async fn at_usual_paths(scan: &Scan) -> Found<Spec> {
    let places = |page: &Url| {
        let at = |path: &str| {
            let ask = ask(with_path(page, path));
            if path.starts_with("/openapi.") { ask } else { ask.guessed_path() }
        };
        USUAL_PATHS.map(at).into()
    };
    seek(scan, places, |ask| fetch(scan, ask)).await
}

/// `None` if nothing links to a document.
async fn where_linked(scan: &Scan) -> Option<Found<Spec>> {
    let (site, anywhere) = (scan.site(), scan.fetching().openapi_links == OpenapiLinks::Anywhere);
    let in_catalogs = async {
        match anywhere {
            true => described_in_catalogs(scan).await,
            false => {
                scan.api_catalog().await.iter().flat_map(|it| it.related("service-desc")).collect()
            }
        }
    };
    let llms_txt = OptionFuture::from(anywhere.then(|| scan.llms_txt()));
    let (homepage, in_catalogs, llms_txt) = tokio::join!(scan.homepage(), in_catalogs, llms_txt);
    let file_name = match anywhere {
        true => pattern!(r"(?i-u)(?:openapi|swagger)[a-z0-9_./-]*\.(?:json|ya?ml)(?:$|[?#])"),
        false => {
            pattern!(r"(?i)(?:^|/)(?:openapi|swagger)(?:[.-][^/?#]*)?\.(?:json|ya?ml)(?:$|[?#])")
        }
    };
    let page = homepage.page.iter();
    let in_header = page.clone().flat_map(|page| {
        page.header_links(site, |link| link.is("service-desc") || link.is("describedby"))
    });
    let in_page = page.flat_map(|page| {
        let by_name = page.links(site, |link| file_name.is_match(&link.href));
        [page.links(site, |link| link.is("service-desc")), by_name].concat()
    });
    let in_llms_txt = llms_txt.into_iter().flatten();
    let in_llms_txt = in_llms_txt
        .flat_map(|it| it.links(site, MAX_LINKED, |url| file_name.is_match(url.as_str())));

    let declared: Vec<_> = in_header.chain(in_catalogs).collect();
    let all = declared.iter().cloned().chain(in_page).chain(in_llms_txt);
    let mut all = first_distinct(all, if anywhere { MAX_LINKED } else { MAX_DECLARED });
    if scan.is_confined().await {
        all.retain(|url| site.on_origin(url));
    }
    let attempt = |url: Url| {
        let is_vouched_for = declared.contains(&url) || site.owns(&url);
        async move {
            let spec = fetch(scan, ask(url)).await?;
            // A page may well link to someone else's API.
            if is_vouched_for || spec.own_server(site).is_some() {
                Ok(spec)
            } else {
                Err(spec.source.absent("describes another domain's API"))
            }
        }
    };
    let attempts: Vec<_> = all.into_iter().map(attempt).collect();
    if attempts.is_empty() { None } else { Some(first_in(attempts, AT_ONCE).await) }
}

/// From the well-known catalog, one that the homepage links to, and one that these name in turn.
async fn described_in_catalogs(scan: &Scan) -> Vec<Url> {
    let (usual, homepage) = tokio::join!(scan.api_catalog(), scan.homepage());
    let mut seen = vec![scan.site().at(catalogs::API_CATALOG)];
    let mut described =
        usual.as_ref().map(|catalog| catalog.related("service-desc")).unwrap_or_default();
    let mut nested =
        usual.as_ref().map(|catalog| catalog.related("api-catalog")).unwrap_or_default();
    let mut linked = homepage
        .page
        .as_ref()
        .map(|page| page.related(scan.site(), &["api-catalog"]))
        .unwrap_or_default();
    for is_nested in [false, true] {
        let next = std::mem::take(if is_nested { &mut nested } else { &mut linked })
            .into_iter()
            .find(|url| !seen.contains(url));
        seen.extend(next.clone());
        if let Some(url) = next
            && let Ok(catalog) = catalogs::linkset(scan, url).await
        {
            described.extend(catalog.related("service-desc"));
            nested.extend(catalog.related("api-catalog"));
        }
    }
    described
}

fn ask(url: Url) -> Ask {
    Ask::get(url, 6_000).cap(LARGEST_CAP)
}

async fn fetch(scan: &Scan, ask: Ask) -> Found<Spec> {
    let doc = scan.send(ask).await.file()?;
    let (source, url) = (doc.source.clone(), doc.answer.url.clone());
    let yaml = scan.fetching().openapi_yaml;
    let read = move |text: &str| Spec::read(source, url, text, yaml);
    // An alias bomb is small and slow.
    if yaml == OpenapiYaml::Unread { doc.read(read).await } else { doc.read_aside(read).await }
}
