//! What an MCP server says of itself, and in which eras of the protocol.

use ars_registry::Status;

use super::found;
use crate::evidence::mcp::{Capability, Opening};
use crate::evidence::{Citation, Evidence};
use crate::rules::verdict::{Judgement, Sought, Verdict};
use crate::text::quote;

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
