//! The small surfaces: missing pages, the sitemap, the portal and security.txt.

use ars_registry::{Archetype, Status};

use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;
use crate::evidence::files::Canary;

pub(super) fn real_404(seen: &Evidence) -> Judgement {
    let Canary { source, status } = seen.canary().or_skip()?;
    Ok(match status {
        404 | 410 => source.pass(format!("gave {status}, as a made-up path should")),
        _ => source.fail(format!("gave {status} for a made-up path, not 404 or 410")),
    })
}

pub(super) fn sitemap(seen: &Evidence) -> Judgement {
    Ok(seen.sitemap().or_warn()?.source.pass("gave a sitemap"))
}

pub(super) fn portal(seen: &Evidence) -> Judgement {
    let homepage = seen.homepage().page.as_ref();
    let of_docs = Some(homepage).filter(|_| seen.archetype == Archetype::Docs);
    Ok(match (seen.portal(), of_docs) {
        (Ok(portal), _) => portal.source.pass("gave a page"),
        (_, Some(Ok(page))) if page.summary.prose_chars >= 500 => {
            page.source.pass("is itself documentation")
        }
        (Err(miss), _) => {
            miss.verdict(Status::Warn).unless(of_docs.and_then(|it| it.err()?.if_troubled()))
        }
    })
}

pub(super) fn security_txt(seen: &Evidence) -> Judgement {
    let file = seen.security_txt().or_na()?;
    Ok(file.source.wants(file.has_contact, "a Contact field", Status::Na))
}
