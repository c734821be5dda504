//! The checks that a rubric lists but does not measure, each with the reason.

use ars_registry::Status;

use super::verdict::{Judgement, Sought, Verdict};
use crate::evidence::Evidence;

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
    unasked(skip_if(seen.mcp().is_ok()), why)
}

pub(super) fn sdk(seen: &Evidence) -> Judgement {
    unasked(skip_if(seen.openapi().is_ok()), LEFT_OUT)
}

pub(super) fn api_errors(seen: &Evidence) -> Judgement {
    unasked(skip_if(seen.openapi().is_ok() || seen.mcp().is_ok()), LEFT_OUT)
}

/// The methodology counts it among the protocols that a shop lacks.
pub(super) fn mpp(seen: &Evidence) -> Judgement {
    seen.payment_signs().or_skip()?;
    unasked(Status::Warn, LEFT_OUT)
}

/// Skip says that there was something to look at.
fn skip_if(has_surface: bool) -> Status {
    if has_surface { Status::Skip } else { Status::Na }
}

fn unasked(status: Status, why: &str) -> Judgement {
    Ok(Verdict::new(status, format!("nothing was asked: {why}")))
}
