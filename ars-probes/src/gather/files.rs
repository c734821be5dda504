//! The files and pages that need no search: robots.txt, security.txt, auth.md and the portal.

use url::{Position, Url};

use super::Scan;
use super::places::{at_root, seek};
use super::reply::Doc;
use crate::client::Ask;
use crate::evidence::auth::{Guide, Stage};
use crate::evidence::files::{AI_CRAWLERS, Portal, Robots, SecurityTxt};
use crate::evidence::{Found, Need};
use crate::fetcher::Failure;
use crate::parse::robots::RobotsTxt;
use crate::site::with_path;
use crate::text::lines;

/// RFC 9116, 5.4.
const SECURITY_TXT_BYTES: usize = 32 * 1_024;

/// The file of the origin that serves the target.
pub(super) async fn robots(scan: &Scan) -> Found<Robots> {
    let ask = |page: &Url| Ask::get(with_path(page, "/robots.txt"), 3_500);
    let (mut reply, homepage) = tokio::join!(scan.send(ask(&scan.site().url)), scan.homepage());
    let page = homepage.landing.as_ref().unwrap_or(&scan.site().url);
    let ended = reply.answer().map_or(&reply.asked, |answer| &answer.url);
    if !scan.site().on_origin(page) && ended.origin() != page.origin() {
        let other = scan.send(ask(page).further()).await;
        if !matches!(other.failure(), Some(Failure::Unknown(_) | Failure::Elsewhere)) {
            reply = other;
        }
    }
    let doc = reply.file()?;
    let file = doc.read(RobotsTxt::parse).await;
    let access = AI_CRAWLERS.map(|crawler| file.access(crawler, &page[Position::BeforePath..]));
    Ok(Robots { source: doc.source, file, access })
}

async fn file(scan: &Scan, ask: Ask) -> Found<Doc> {
    scan.send(ask).await.file()
}

pub(super) async fn security_txt(scan: &Scan) -> Found<SecurityTxt> {
    let places = at_root(&["/.well-known/security.txt"], 2_000);
    let doc = seek(scan, places, |ask| file(scan, ask.cap(SECURITY_TXT_BYTES))).await?;
    let is_contact = |line: &str| {
        line.split_once(':').is_some_and(|(field, _)| field.eq_ignore_ascii_case("contact"))
    };
    let has_contact = lines(doc.text()).any(is_contact);
    Ok(SecurityTxt { source: doc.source, has_contact })
}

pub(super) async fn auth_guide(scan: &Scan) -> Found<Guide> {
    let places = at_root(&["/auth.md", "/.well-known/auth.md", "/docs/auth.md"], 3_000);
    let doc = seek(scan, places, |ask| file(scan, ask)).await?;
    Ok(Guide { stages: doc.read(Stage::all_in).await, source: doc.source })
}

pub(super) async fn portal(scan: &Scan) -> Found<Portal> {
    let places = at_root(&["/developers", "/docs"], 2_000);
    let doc = seek(scan, places, |ask| async move { scan.send(ask).await.reachable() }).await?;
    let page = if scan.needs(Need::SdkPages) { doc.page().await.ok() } else { None };
    Ok(Portal { source: doc.source, page })
}
