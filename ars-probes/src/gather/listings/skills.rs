//! The directory of agent skills at skills.sh.
//!
//! It documents no API. The path, `q` and the reply follow its own client, `src/find.ts` in
//! vercel-labs/skills; `limit` is what other clients send.

use url::Url;

use super::{PAGE_SIZE, ask_directory};
use crate::Service;
use crate::evidence::brand::Listing;
use crate::evidence::{Found, Miss};
use crate::gather::{Scan, services};
use crate::parse::json::Json;
use crate::text::count;

pub(crate) async fn look_up(scan: &Scan) -> Found<Listing> {
    let brand = services::brand(scan).await?;
    if brand.len() < 2 {
        let why = "nothing was asked: skills.sh takes no search of one character";
        return Err(Miss::unasked(why));
    }
    let query = [("q", brand), ("limit", &PAGE_SIZE.to_string())];
    let (source, origins) =
        ask_directory(scan, (Service::Skills, "/api/search"), &query, read_origins).await?;

    let is_ours = |origin: &&String| {
        let owner = origin.split('/').next().unwrap_or_default();
        owner.eq_ignore_ascii_case(brand)
            || Url::parse(&format!("https://{owner}")).is_ok_and(|url| scan.site().owns(&url))
    };
    let none_is_ours = format!("lists {}, and none of this brand", count(origins.len(), "skill"));
    match origins.iter().find(is_ours) {
        Some(origin) => Ok(Listing { source, name: origin.clone() }),
        None if origins.len() < PAGE_SIZE => Err(source.absent(none_is_ours)),
        None => Err(source.unverified(format!("{none_is_ours}, but may have more"))),
    }
}

/// Where each skill is published: a GitHub `owner/repository`, or a host.
fn read_origins(reply: Json<'_>) -> Option<Vec<String>> {
    let origin = |skill: Json<'_>| Some(skill.get("source").or(skill.get("id")).text()?.into());
    Some(reply.get("skills")).filter(|skills| skills.is_list())?.items().map(origin).collect()
}
