//! Follows the sample's links: those to a next page, and the relative ones in its Markdown.

use futures_util::future::join_all;
use url::Url;

use crate::evidence::links::{Pagination, RelativeLinks};
use crate::evidence::page::Page;
use crate::gather::{Scan, link_check};
use crate::site::folder_of;
use crate::text::pattern;

pub(crate) async fn pagination(scan: &Scan) -> Pagination {
    let mut neighbours = Vec::new();
    for page in scan.sample().await.pages() {
        let source = page.source.clone();
        let related = page.related(scan.site(), &["next", "prev", "previous"]);
        if let Some(url) = related.into_iter().next() {
            neighbours.push(async move { (source, link_check::follow(scan, url).await) });
        } else if let Some(part) = other_part_of(scan, page) {
            return Pagination::Unmarked { page: source, part };
        }
    }
    Pagination::Marked(join_all(neighbours).await)
}

/// The first link from a page to another part of the same list.
fn other_part_of(scan: &Scan, page: &Page) -> Option<Url> {
    let numbered = pattern!(r"/page/[0-9]+$");
    let list_of = |url: &Url| (url.origin(), numbered.replace(folder_of(url), "").into_owned());
    let names_part = |url: &Url| {
        let query = url.query().unwrap_or_default();
        numbered.is_match(folder_of(url))
            || pattern!(r"(?:^|&)(?:page=[0-9]+(?:&|$)|cursor=)").is_match(query)
    };
    let mut links = page.links(scan.site(), |_| true).into_iter();
    links.find(|url| *url != page.url && names_part(url) && list_of(url) == list_of(&page.url))
}

pub(crate) async fn relative(scan: &Scan) -> RelativeLinks {
    let mut urls = Vec::new();
    'pages: for (page, outline) in scan.sample().await.markdown() {
        for href in outline.links.iter().map(|link| &link.href).filter(|href| is_relative(href)) {
            if climbs_above_root(&page.url, href) {
                return RelativeLinks::AboveRoot { page: page.source.clone(), href: href.clone() };
            }
            urls.extend(scan.site().resolve(&page.url, href).filter(|url| !urls.contains(url)));
            if urls.len() == link_check::LIMIT {
                break 'pages;
            }
        }
    }
    RelativeLinks::Followed(join_all(urls.into_iter().map(|it| link_check::follow(scan, it))).await)
}

/// Whether a link leaves its page and names neither a scheme nor a host.
fn is_relative(href: &str) -> bool {
    !pattern!(r"^(?:$|#|[/\\]{2}|[A-Za-z][A-Za-z0-9+.-]*:)").is_match(href.trim())
}

/// A browser stops at the root without a word, but an agent that joins paths does not.
fn climbs_above_root(base: &Url, href: &str) -> bool {
    let path = href.split(['?', '#']).next().unwrap_or_default();
    let folders = if path.starts_with('/') { 0 } else { base.path().matches('/').count() - 1 };
    let depth = path.split('/').try_fold(folders, |depth, segment| match segment {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    });
    depth.is_none()
}
