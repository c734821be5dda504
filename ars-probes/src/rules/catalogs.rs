//! Files that describe a product to agents: catalogs, and a branded MCP manifest.

use ars_registry::Status;

use super::verdict::{Judgement, Sought};
use crate::evidence::catalogs::{Catalog, Manifest};
use crate::evidence::poppy::Poppy;
use crate::evidence::{Cause, Evidence, Miss};

const TRUST: &str = "a trust manifest, signature or attestation (none is verified)";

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
    Ok(source.wants(*has_trust, TRUST, Status::Na))
}

pub(super) fn linkset(seen: &Evidence) -> Judgement {
    Ok(seen.api_catalog().or_na()?.source.pass("gave a linkset"))
}

pub(super) fn linkset_or_nothing(seen: &Evidence) -> Judgement {
    match seen.api_catalog() {
        Err(miss) if miss.cause == Cause::Malformed => Ok(miss.verdict(Status::Warn)),
        _ => linkset(seen),
    }
}

pub(super) fn manifest_or_catalog(seen: &Evidence) -> Judgement {
    let valid = seen.ard_manifest().as_ref().map_err(Miss::clone).and_then(|it| match &it.fault {
        None => Ok(&it.source),
        Some(pointer) => {
            Err(it.source.malformed(format!("gave a manifest that is not valid at {pointer}")))
        }
    });
    let catalog = seen.ai_catalog().as_ref().map(|it| &it.source).map_err(Miss::clone);
    Ok(Miss::first_of([valid, catalog]).or_warn()?.pass("gave a catalog"))
}

pub(super) fn manifest_entries(seen: &Evidence) -> Judgement {
    let Manifest { source, fault, has_entries, .. } = seen.ard_manifest().or_na()?;
    Ok(match fault {
        Some(pointer) => source
            .warn(
                "lacks a list of entries, each with identifier, displayName, type, and url or data",
            )
            .at(pointer),
        None => source.wants(*has_entries, "entries that are all valid", Status::Warn),
    })
}

pub(super) fn manifest_trust(seen: &Evidence) -> Judgement {
    let Manifest { source, has_trust, .. } = seen.ard_manifest().or_na()?;
    Ok(source.wants(*has_trust, TRUST, Status::Na))
}

pub(super) fn poppy(seen: &Evidence) -> Judgement {
    let Poppy { source, fault, issuer } = seen.poppy().or_na()?;
    Ok(match (fault, issuer) {
        (Some(fault), _) => source.warn(format!("gave a document that lacks {fault}")),
        (None, None) => source.pass("gave a valid document"),
        (None, Some(issuer)) => {
            issuer.or_warn()?.pass("names the issuer and the domain of poppy.json")
        }
    })
}
