//! Files that describe a product to agents: catalogs, and a branded MCP manifest.

use ars_registry::Status;

use super::verdict::{Judgement, Sought};
use crate::evidence::catalogs::Catalog;
use crate::evidence::{Evidence, Miss};

pub(super) fn branding(seen: &Evidence) -> Judgement {
    Ok(seen.branding().or_warn()?.pass("has a name, a description and an icon"))
}

pub(super) fn either(seen: &Evidence) -> Judgement {
    let catalog = Miss::first_of([seen.ard().as_ref(), seen.ai_catalog().as_ref()]).or_warn()?;
    Ok(catalog.source.pass("gave a JSON catalog"))
}

pub(super) fn ai_catalog(seen: &Evidence) -> Judgement {
    Ok(seen.ai_catalog().or_na()?.source.pass("gave a JSON catalog"))
}

pub(super) fn entries(seen: &Evidence) -> Judgement {
    let Catalog { source, entry_fault, .. } = seen.ard().or_na()?;
    Ok(match entry_fault {
        None => source.pass("has entries that are all complete"),
        Some(pointer) => {
            source.na("has no entries, or one with no display name, type or location").at(pointer)
        }
    })
}

pub(super) fn trust(seen: &Evidence) -> Judgement {
    let Catalog { source, has_trust, .. } = seen.ard().or_na()?;
    let thing = "a trust manifest, signature or attestation (none is verified)";
    Ok(source.wants(*has_trust, thing, Status::Na))
}

pub(super) fn linkset(seen: &Evidence) -> Judgement {
    Ok(seen.api_catalog().or_na()?.source.pass("gave a linkset"))
}
