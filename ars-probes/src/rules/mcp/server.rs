//! Whether there is an MCP server, how it is reached, and who may use it.

use ars_registry::{Archetype, Status};

use super::found;
use crate::evidence::mcp::{HitKind, Server, ServerCard, SignIn, Step};
use crate::evidence::{Evidence, Miss};
use crate::rules::verdict::{Judgement, Sought};
use crate::text::list;

pub(crate) fn existence(seen: &Evidence) -> Judgement {
    let Server { hit, others, .. } = seen.mcp().as_ref().map_err(|it| &it.miss).or_warn()?;
    let outcome = match hit.kind {
        HitKind::LegacySse => "opened a legacy SSE stream",
        HitKind::RefusedGet(_) | HitKind::RefusedPost => "was refused as an MCP server refuses",
        HitKind::JsonRpc => "gave a JSON-RPC answer",
    };
    let outcome = match &hit.card {
        Some((card, _)) => format!("{outcome}, where the card of {} points", card.asked),
        None => outcome.to_owned(),
    };
    Ok(match &others[..] {
        [] => hit.source.pass(outcome),
        others => hit.source.pass(format!("{outcome}; also found: {}", list(others))),
    })
}

pub(crate) fn access(seen: &Evidence) -> Judgement {
    let server = found(seen)?;
    let Some(SignIn { source, challenges, .. }) = server.required_sign_in() else {
        return open_access(server);
    };
    Ok(if seen.archetype == Archetype::Docs {
        source.warn("asked for credentials, and a docs server should be open")
    } else if challenges.is_empty() {
        source.warn("asked for credentials, with no WWW-Authenticate header")
    } else {
        source.pass("asked for credentials, with a challenge").at("WWW-Authenticate")
    })
}

fn open_access(server: &Server) -> Judgement {
    let stream = matches!(server.hit.kind, HitKind::LegacySse).then_some(Ok(&server.hit.source));
    let signs = [server.opened().map(|(it, _)| it), server.listed().map(|(it, _)| it)];
    let source = Miss::first_of(signs.into_iter().chain(stream)).or_skip()?;
    // The list of tools might have been gated.
    Ok(match server.listed().err().filter(Miss::is_unverified) {
        Some(unlisted) => unlisted.verdict(Status::Skip),
        None => source.pass("was answered without credentials"),
    })
}

pub(crate) fn streamable(seen: &Evidence) -> Judgement {
    let server @ Server { hit, session, doubt, .. } = found(seen)?;
    let gated_post = session.steps().into_iter().find(Step::is_gated);
    Ok(match (server.opened(), gated_post) {
        (Ok((source, _)), _) => source.pass("was accepted"),
        (_, Some(step)) => step.source.pass("was understood, and refused for want of credentials"),
        _ if matches!(hit.kind, HitKind::JsonRpc) => hit.source.pass("gave a JSON-RPC answer"),
        (Err(miss), None) => miss.verdict(Status::Warn).unless(doubt.as_ref()),
    })
}

pub(crate) fn legacy_sse(seen: &Evidence) -> Judgement {
    let Server { hit, doubt, .. } = found(seen)?;
    Ok(match hit.kind {
        HitKind::LegacySse => hit.source.pass("opened a stream with an endpoint event"),
        _ => hit
            .source
            .warn("found the server, and no GET there opened a legacy SSE stream")
            .unless(doubt.as_ref()),
    })
}

pub(crate) fn card(seen: &Evidence) -> Judgement {
    let ServerCard { source, is_valid, is_at_old_path, .. } = seen.server_card().or_na()?;
    Ok(if *is_at_old_path {
        source.warn(
            "gave a card at the old path, and none is in the AI catalog or beside the endpoint",
        )
    } else {
        source.wants(*is_valid, "a card with $schema, name, version and description", Status::Warn)
    })
}
