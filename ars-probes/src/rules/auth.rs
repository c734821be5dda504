//! How an agent signs in: auth.md, OAuth metadata, and an MCP server's challenge.

use ars_registry::Status;

use super::verdict::{Judgement, Missing, Sought, Verdict};
use crate::evidence::auth::{Guide, Metadata, Stage};
use crate::evidence::mcp::SignIn;
use crate::evidence::{Citation, Evidence, Miss};
use crate::parse::challenge;
use crate::text::list;

pub(super) fn structure(seen: &Evidence) -> Judgement {
    let Guide { source, stages } = seen.auth_guide().or_na()?;
    let outcome = format!("has keywords for {} of the 8 stages, and 6 is the least", stages.len());
    Ok(source.measured(stages.len() >= 6, outcome))
}

pub(super) fn stage(seen: &Evidence, stage: Stage) -> Judgement {
    let Guide { source, stages } = seen.auth_guide().or_na()?;
    let also = if stage == Stage::Register { "; along with curl or POST" } else { "" };
    let thing = format!("a keyword of this stage ({}{also})", list(stage.keywords()));
    Ok(source.wants(stages.contains(&stage), &thing, Status::Warn))
}

pub(super) fn resource_metadata(seen: &Evidence) -> Judgement {
    Ok(seen.oauth().valid_resource().or_na()?.pass("gave valid resource metadata"))
}

pub(super) fn server_metadata(seen: &Evidence) -> Judgement {
    Ok(seen.oauth().valid_server().or_na()?.pass("gave valid server metadata"))
}

pub(super) fn both_documents(seen: &Evidence) -> Judgement {
    let source = match (seen.oauth().valid_server(), seen.oauth().valid_resource()) {
        // One document may say where the other is.
        (Err(miss), Err(other)) if other.trouble.is_some() => Err(other.and(miss)),
        (server, resource) => server.and(resource),
    };
    let source = source.or_na()?;
    Ok(source.pass("gave valid resource metadata, beside valid server metadata"))
}

pub(super) fn challenge_names_metadata(seen: &Evidence) -> Judgement {
    let Some(SignIn { source, is_required, challenges, .. }) = sign_in(seen) else {
        let verdict = Verdict::new(Status::Na, "no MCP server asked for credentials");
        return Ok(verdict.unless(unseen_sign_in(seen)));
    };
    let is_named = challenge::resource_metadata(challenges).next().is_some();
    let otherwise = if *is_required { Status::Warn } else { Status::Na };
    let thing = "resource_metadata in its challenge";
    Ok(source.wants(is_named, thing, otherwise).at("WWW-Authenticate"))
}

pub(super) fn challenge_names_scope(seen: &Evidence) -> Judgement {
    let challenged = sign_in(seen).filter(|it| it.is_required && !it.challenges.is_empty());
    let Some(SignIn { source, challenges, .. }) = challenged else {
        let verdict =
            Verdict::new(Status::Na, "no MCP server asked for credentials with a challenge");
        return Ok(verdict.unless(unseen_sign_in(seen)));
    };
    let mut scopes =
        challenges.iter().filter(|it| it.scheme == "bearer").flat_map(|it| it.values("scope"));
    let has = scopes.any(|scope| !scope.trim().is_empty());
    Ok(source.wants(has, "a scope in its Bearer challenge", Status::Warn).at("WWW-Authenticate"))
}

pub(super) fn bearer(seen: &Evidence) -> Judgement {
    let surface = surface(seen)?;
    let offers = |sign_in: &&SignIn| sign_in.challenges.iter().any(|it| it.scheme == "bearer");
    let shows = |guide: &&Guide| guide.stages.contains(&Stage::Use);
    Ok(if let Some(metadata) = documents(seen).find(|it| it.takes_header_token) {
        metadata.source.pass("lists header among its bearer methods")
    } else if let Some(sign_in) = sign_in(seen).filter(offers) {
        sign_in.source.pass("offers the Bearer scheme")
    } else if let Some(guide) = seen.auth_guide().as_ref().ok().filter(shows) {
        guide.source.pass("shows a bearer token in use")
    } else {
        surface
            .warn("shows a sign-in, but no metadata, challenge or auth.md offers bearer tokens")
            .unless(missing_files(seen).as_ref())
            .unless(unseen_sign_in(seen).and_then(Miss::if_troubled))
    })
}

pub(super) fn scopes(seen: &Evidence) -> Judgement {
    let surface = surface(seen)?;
    Ok(match documents(seen).find(|metadata| metadata.has_scopes) {
        Some(metadata) => metadata.source.pass("lists scopes").at("/scopes_supported"),
        None => surface
            .warn("shows a sign-in, but no OAuth metadata lists scopes_supported")
            .unless(missing_documents(seen).as_ref()),
    })
}

/// What shows that agents sign in here.
fn surface<'a>(seen: &Evidence<'a>) -> Result<&'a Citation, Missing> {
    let guide = seen.auth_guide().as_ref().ok().map(|guide| &guide.source);
    let gated = sign_in(seen).filter(|it| it.is_required).map(|it| &it.source);
    let metadata = seen.oauth().valid_resource().or(seen.oauth().valid_server());
    guide.or(gated).or(metadata.ok()).ok_or_else(|| {
        let doubt = Miss::all(missing_files(seen).into_iter().chain(unseen_sign_in(seen).cloned()));
        let summary = "no auth.md, valid OAuth metadata or gated MCP server was found";
        Missing(Verdict::new(Status::Na, summary).unless(doubt.as_ref()))
    })
}

fn sign_in<'a>(seen: &Evidence<'a>) -> Option<&'a SignIn> {
    seen.mcp().as_ref().ok()?.sign_in.as_ref()
}

/// Why an MCP server may ask for credentials, though none was seen to.
fn unseen_sign_in<'a>(seen: &Evidence<'a>) -> Option<&'a Miss> {
    match seen.mcp() {
        Ok(server) => server.doubt.as_ref(),
        Err(none) => Some(&none.miss).filter(|miss| miss.is_unanswered()),
    }
}

fn documents<'a>(seen: &Evidence<'a>) -> impl Iterator<Item = &'a Metadata> {
    seen.oauth().documents().into_iter().flatten()
}

fn missing_documents(seen: &Evidence) -> Option<Miss> {
    Miss::all(seen.oauth().documents().into_iter().filter_map(|it| it.as_ref().err().cloned()))
}

fn missing_files(seen: &Evidence) -> Option<Miss> {
    Miss::all(seen.auth_guide().as_ref().err().cloned().into_iter().chain(missing_documents(seen)))
}
