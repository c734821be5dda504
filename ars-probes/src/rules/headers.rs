//! The homepage's status and headers.

use ars_registry::Status;

use super::content::homepage;
use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;
use crate::evidence::homepage::Served;

const LOADING_HINTS: [&str; 7] = [
    "preload",
    "modulepreload",
    "prefetch",
    "prerender",
    "preconnect",
    "dns-prefetch",
    "stylesheet",
];

pub(super) fn status(seen: &Evidence) -> Judgement {
    let Served { source, head, .. } = seen.homepage().served.as_ref().or_skip()?;
    Ok(source.measured(head.status.is_success(), format!("gave {}", head.status.as_u16())))
}

pub(super) fn challenge(seen: &Evidence) -> Judgement {
    let Served { source, head, challenge, .. } = seen.homepage().served.as_ref().or_skip()?;
    if let Some(mark) = challenge {
        let status = head.status.as_u16();
        return Ok(source.fail(format!("gave {status} with a bot challenge")).at(mark));
    }
    homepage(seen)?;
    Ok(source.pass("gave the page with no bot challenge"))
}

pub(super) fn status_unless_blocked(seen: &Evidence) -> Judgement {
    let served = seen.homepage().served.as_ref().or_skip()?;
    if served.is_blocked() { Ok(served.source.skip("was blocked")) } else { status(seen) }
}

pub(super) fn challenge_or_refusal(seen: &Evidence) -> Judgement {
    match seen.homepage().served.as_ref().or_skip()? {
        served if served.challenge.is_none() && served.is_blocked() => {
            Ok(served.source.fail("was refused (403)"))
        }
        _ => challenge(seen),
    }
}

/// Passes on any value of the header.
pub(super) fn any(seen: &Evidence, name: &str) -> Judgement {
    let Served { source, head, .. } = seen.homepage().served_page().or_skip()?;
    let thing = format!("the header {name}");
    Ok(source.wants(head.header(name).is_some(), &thing, Status::Warn).at(name))
}

pub(super) fn charset(seen: &Evidence) -> Judgement {
    let Served { source, head, .. } = seen.homepage().served_page().or_skip()?;
    let thing = "a charset in its Content-Type";
    Ok(source.wants(head.charset().is_some(), thing, Status::Warn).at("Content-Type"))
}

pub(super) fn compression(seen: &Evidence) -> Judgement {
    let Served { source, is_compressed, .. } = seen.homepage().served_page().or_skip()?;
    let thing = "gzip, br, zstd or deflate compression";
    Ok(source.wants(*is_compressed, thing, Status::Warn).at("Content-Encoding"))
}

pub(super) fn security(seen: &Evidence) -> Judgement {
    let Served { source, head, .. } = seen.homepage().served_page().or_skip()?;
    let has = |name| head.header(name).is_some();
    let is_guarded =
        has("content-security-policy") || (has("x-content-type-options") && has("referrer-policy"));
    let thing = "Content-Security-Policy, or both X-Content-Type-Options and Referrer-Policy";
    Ok(source.wants(is_guarded, thing, Status::Warn))
}

pub(super) fn link(seen: &Evidence) -> Judgement {
    let Served { source, .. } = seen.homepage().served_page().or_skip()?;
    let mut relations = homepage(seen)?.header.iter().flat_map(|link| &link.relations);
    let is_linked = relations.any(|relation| !LOADING_HINTS.contains(&relation.as_str()));
    let thing = "a Link header that is more than a loading hint";
    Ok(source.wants(is_linked, thing, Status::Na).at("Link"))
}
