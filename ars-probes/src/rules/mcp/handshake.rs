//! What an MCP server says of itself, and in which eras of the protocol.

use std::collections::BTreeSet;

use ars_registry::Status;

use super::found;
use crate::evidence::mcp::{Capability, Opening, Server};
use crate::evidence::{Citation, Evidence};
use crate::rules::verdict::{Judgement, Sought, Verdict};
use crate::text::{list, quote};

/// Judges the accepted handshakes. One that went unanswered might have shown more.
fn by_handshake(seen: &Evidence, judge: impl FnOnce(&Citation, &Opening) -> Verdict) -> Judgement {
    let server = found(seen)?;
    let (source, opening) = server.opened().or_skip()?;
    Ok(judge(source, opening).unless(server.doubt.as_ref()))
}

pub(crate) fn declares(seen: &Evidence, capability: Capability) -> Judgement {
    by_handshake(seen, |source, opening| {
        let has = opening.accepted().any(|(_, it)| it.capabilities.contains(&capability));
        source.wants(has, &format!("{} among its capabilities", capability.name()), Status::Warn)
    })
}

pub(crate) fn version(seen: &Evidence) -> Judgement {
    by_handshake(seen, |source, opening| {
        match opening.accepted().find_map(|(step, it)| Some((step, it.version.as_ref()?))) {
            Some((step, named)) => {
                step.source.pass(format!("agreed on the version {}", quote(named)))
            }
            None => source.warn("gave a result that names no protocolVersion"),
        }
    })
}

pub(crate) fn both_eras(seen: &Evidence) -> Judgement {
    by_handshake(seen, |source, opening| {
        match (opening.speaks_modern(), opening.legacy.outcome.is_ok()) {
            (true, true) => {
                source.pass("agreed on 2026-07-28, and the legacy initialize works too")
            }
            (true, false) => opening.legacy.source.warn("was not accepted in its legacy form"),
            (false, _) => {
                source.warn("was accepted, but neither it nor server/discover agreed on 2026-07-28")
            }
        }
    })
}

pub(crate) fn modern(seen: &Evidence) -> Judgement {
    match found(seen)?.session.opening.modern_discovery() {
        Some(step) => Ok(step.source.pass("was answered by the rules of 2026-07-28")),
        None => {
            by_handshake(seen, |source, _| source.warn("was accepted, but server/discover was not"))
        }
    }
}

pub(crate) fn both_eras_by_discovery(seen: &Evidence) -> Judgement {
    let verdict = modern(seen)?;
    let Server { session, doubt, .. } = found(seen)?;
    let legacy = &session.opening.legacy;
    Ok(match (verdict.status, legacy.outcome.is_ok()) {
        (Status::Pass, true) => legacy.source.pass("was accepted, and server/discover works too"),
        (Status::Pass, false) => {
            legacy.source.warn("was not accepted in its legacy form").unless(doubt.as_ref())
        }
        _ => verdict,
    })
}

pub(crate) fn skills(seen: &Evidence) -> Judgement {
    let server = found(seen)?;
    let (source, opening) = server.opened().or_skip()?;
    let names: BTreeSet<_> = opening.extensions().collect();
    let declared = if names.is_empty() { "none".to_owned() } else { list(names) };
    let Some(step) = seen.skills() else {
        let outcome = format!("does not declare skills; its extensions: {declared}");
        return Ok(source.na(outcome).unless(server.doubt.as_ref()));
    };
    let outcome = match (&step.outcome, step.status) {
        (Err(miss), None | Some(401 | 403)) => return Ok(miss.verdict(Status::Skip)),
        (Err(miss), _) if miss.is_unanswered() => return Ok(miss.verdict(Status::Skip)),
        (Err(_), _) => "gave no list of skills",
        (Ok(()), _) => "gave a list of skills",
    };
    Ok(step.source.measured(step.outcome.is_ok(), format!("{outcome}; the extensions: {declared}")))
}
