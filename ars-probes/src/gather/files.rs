//! The files and pages that need no search: robots.txt, security.txt, auth.md and the portal.

use futures_util::future::join_all;

use super::Scan;
use crate::client::Ask;
use crate::evidence::auth::{Guide, Stage};
use crate::evidence::files::{AI_CRAWLERS, Portal, Robots, SecurityTxt};
use crate::evidence::{Found, Miss, Need};
use crate::parse;
use crate::text::lines;

pub(super) async fn robots(scan: &Scan) -> Found<Robots> {
    let doc = scan.get("/robots.txt", 3_500).await.ok()?.not_html_by_any_sign()?;
    let file = doc.read(|text| parse::robots::parse(text, AI_CRAWLERS)).await;
    Ok(Robots { source: doc.source, file })
}

pub(super) async fn security_txt(scan: &Scan) -> Found<SecurityTxt> {
    let ask = Ask::get(scan.site().at("/.well-known/security.txt"), 2_000).cap(10_000);
    let doc = scan.send(ask).await.file()?;
    let is_contact = |line: &str| {
        line.split_once(':').is_some_and(|(field, _)| field.eq_ignore_ascii_case("contact"))
    };
    let has_contact = lines(doc.text()).any(is_contact);
    Ok(SecurityTxt { source: doc.source, has_contact })
}

pub(super) async fn auth_guide(scan: &Scan) -> Found<Guide> {
    let fetch = async |path| {
        let doc = scan.get(path, 3_000).await.file()?;
        Found::Ok(Guide { stages: doc.read(Stage::all_in).await, source: doc.source })
    };
    let places = ["/auth.md", "/.well-known/auth.md", "/docs/auth.md"];
    Miss::first_of(join_all(places.map(fetch)).await)
}

pub(super) async fn portal(scan: &Scan) -> Found<Portal> {
    let replies = join_all(["/developers", "/docs"].map(|path| scan.get(path, 2_000))).await;
    let doc = Miss::first_of(replies.iter().map(|reply| reply.reachable()))?;
    let page = if scan.needs(Need::SdkPages) { doc.page().await.ok() } else { None };
    Ok(Portal { source: doc.source, page })
}
