//! The root page, and the surfaces that are known only by its links.

use futures_util::future::join_all;
use url::{Position, Url};

use super::{Sighting, Surface, SurfaceStatus, ask, entry};
use crate::evidence::page::Page;
use crate::evidence::{Citation, Found, Miss};
use crate::gather::reply::{Pretence, Reply};
use crate::gather::{START_ONLY, Scan};
use crate::parse::html::Link;
use crate::text::list as listed;

/// Each surface, the signs of it in a URL, and what its fix calls it.
///
/// A sign that ends in a dot is a label of another host, and one with a slash first is in a path.
const LINKED: [(&str, &[&str], &str); 10] = [
    ("github", &["github.com/"], "the source code on GitHub"),
    (
        "docs",
        &["/docs", "/documentation", "docs.", "gitbook", "docusaurus", "readme.io", "mintlify"],
        "the documentation",
    ),
    ("api", &["/api-reference", "/reference", "/api-docs", "api."], "the API reference"),
    ("auth", &["/login", "/signup", "/auth", "/oauth", "dashboard."], "the page to sign in on"),
    ("dashboard", &["dashboard.", "app.", "/dashboard"], "the dashboard"),
    ("support", &["/support", "/help", "help.", "/contact"], "a page for help"),
    ("blog", &["/blog"], "the blog"),
    ("changelog", &["/changelog", "/releases"], "the changelog"),
    ("status", &["status.", "/status", "statuspage"], "a status page"),
    ("sdk", &["/sdk", "/libraries", "/client", "npmjs.", "pypi."], "the SDKs or their packages"),
];

/// Relations of the links that a browser loads, and that a reader never follows.
const LOADED: [&str; 8] = [
    "stylesheet",
    "icon",
    "manifest",
    "preload",
    "modulepreload",
    "prefetch",
    "preconnect",
    "dns-prefetch",
];

/// The root of the origin.
pub(super) struct Landing {
    exists: Found<Citation>,
    /// The page, and where its links lead.
    links: Found<(Citation, Vec<Url>)>,
}

impl Landing {
    pub(super) async fn gather(scan: &Scan) -> Self {
        let root = scan.site().at("/");
        let read = |page: &Page| {
            let is_for_readers = |link: &Link| !LOADED.iter().any(|relation| link.is(relation));
            (page.source.clone(), page.links(scan.site(), is_for_readers))
        };
        if root == scan.site().url
            && let Ok(page) = &scan.homepage().await.page
        {
            return Self { exists: Ok(page.source.clone()), links: Ok(read(page)) };
        }
        let reply = scan.send(ask(root)).await;
        let page = async { reply.ok()?.page().await }.await;
        Self {
            exists: exists(&reply),
            links: page.map(|page| read(&page)).map_err(Miss::undecided),
        }
    }

    pub(super) fn sighting(&self) -> Found<Sighting> {
        self.exists.clone().map(|source| Sighting::verified(&source, "is there"))
    }

    /// The first link with one of the signs, if it leads somewhere.
    pub(super) async fn follow(&self, scan: &Scan, signs: &[&str]) -> Found<Sighting> {
        let (page, links) = self.links.as_ref()?;
        let url = links.iter().find(|url| shows(url, signs, scan.site().on_origin(url)));
        let url = url.ok_or_else(|| page.absent(format!("has no link with {}", listed(signs))))?;
        let source = exists(&scan.send(ask(url.clone()).cap(START_ONLY)).await)?;
        Ok(Sighting::verified(&source, "is there, and the root page links to it"))
    }
}

pub(super) async fn list(scan: &Scan, landing: &Landing) -> Vec<Surface> {
    let seek = |(kind, signs, thing)| async move {
        let mut sought = landing.follow(scan, signs).await;
        if kind == "docs"
            && sought.is_err()
            && shows(&scan.site().url, signs, false)
            && let Ok(page) = &scan.homepage().await.page
        {
            sought = Ok(Sighting::verified(&page.source, "is the target, whose URL says docs"));
        }
        let sought = sought.map(|sighting| sighting.by_sign(SurfaceStatus::Detected));
        entry(kind, &format!("Link to {thing} from the root page."), sought)
    };
    join_all(LINKED.map(seek)).await
}

/// Whether a URL has one of the signs. The site's own host is in all its links, and says nothing.
fn shows(url: &Url, signs: &[&str], is_on_origin: bool) -> bool {
    let host = format!(".{}", url.host_str().filter(|_| !is_on_origin).unwrap_or_default());
    let path = url[Position::BeforePath..].to_ascii_lowercase();
    let whole = format!("{host}{path}");
    signs.iter().any(|sign| match sign {
        _ if sign.ends_with('.') => host.contains(&format!(".{sign}")),
        _ if sign.starts_with('/') => path.contains(sign),
        _ => whole.contains(sign),
    })
}

/// A URL exists if it is reachable, or is behind a login that made-up paths are not.
fn exists(reply: &Reply) -> Found<Citation> {
    let doc = reply.telling()?;
    let is_guarded =
        matches!(doc.answer.status(), 401 | 403) || reply.pretence == Some(Pretence::SignIn);
    if is_guarded { Ok(doc) } else { reply.reachable() }.map(|doc| doc.source)
}
