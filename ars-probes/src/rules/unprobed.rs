//! The checks that a rubric lists but does not measure, each with the reason.

use ars_registry::Status;

use super::verdict::{Judgement, Sought, Verdict};
use crate::evidence::{Evidence, Miss};

const LEFT_OUT: &str = "this rubric does not probe it, but --rubric extended does";
const NO_DIRECTORY_API: &str = "that directory has no public API, and a link would only be a claim";

pub(super) fn left_out(_: &Evidence) -> Judgement {
    unasked(Status::Na, LEFT_OUT)
}

pub(super) fn unverified(_: &Evidence) -> Judgement {
    unasked(Status::Skip, LEFT_OUT)
}

pub(super) fn chatgpt_app(_: &Evidence) -> Judgement {
    unasked(Status::Na, NO_DIRECTORY_API)
}

/// To a rubric that looks in the other directories, this one is there too.
pub(super) fn chatgpt_app_unverified(_: &Evidence) -> Judgement {
    unasked(Status::Skip, NO_DIRECTORY_API)
}

pub(super) fn client_capability(_: &Evidence) -> Judgement {
    unasked(Status::Na, "MCP clients declare this, and a server has no field for it")
}

pub(super) fn ssrf_guard(seen: &Evidence) -> Judgement {
    let why = "the only test is to attack the server with private URLs";
    unasked_of(&[mcp(seen)], why)
}

pub(super) fn sdk(seen: &Evidence) -> Judgement {
    unasked_of(&[seen.openapi().as_ref().err()], LEFT_OUT)
}

pub(super) fn api_errors(seen: &Evidence) -> Judgement {
    unasked_of(&[seen.openapi().as_ref().err(), mcp(seen)], LEFT_OUT)
}

/// The methodology counts it among the protocols that a shop lacks.
pub(super) fn mpp(seen: &Evidence) -> Judgement {
    seen.payment_signs().or_skip()?;
    unasked(Status::Warn, LEFT_OUT)
}

fn mcp<'a>(seen: &Evidence<'a>) -> Option<&'a Miss> {
    seen.mcp().as_ref().err().map(|none| &none.miss)
}

/// Skip says that there was something to look at: some surface has no miss.
fn unasked_of(misses: &[Option<&Miss>], why: &str) -> Judgement {
    let status = if misses.iter().any(Option::is_none) { Status::Skip } else { Status::Na };
    let doubt = misses.iter().flatten().find_map(|miss| miss.if_troubled());
    Ok(unasked(status, why)?.unless(doubt.filter(|_| status == Status::Na)))
}

fn unasked(status: Status, why: &str) -> Judgement {
    Ok(Verdict::new(status, format!("nothing was asked: {why}")))
}
