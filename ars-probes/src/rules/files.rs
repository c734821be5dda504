//! The small surfaces: missing pages, the sitemap, the portal and security.txt.

use ars_registry::Status;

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
    Ok(seen.portal().or_warn()?.source.pass("gave a page"))
}

pub(super) fn security_txt(seen: &Evidence) -> Judgement {
    let file = seen.security_txt().or_na()?;
    Ok(file.source.wants(file.has_contact, "a Contact field", Status::Na))
}
