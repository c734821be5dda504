//! How well an OpenAPI document serves an agent.

use ars_registry::Status;

use super::verdict::{Judgement, Missing, Sought, Verdict};
use crate::evidence::openapi::{Facts, Spec};
use crate::evidence::{Citation, Evidence};
use crate::text::{count, quote};

pub(super) fn existence(seen: &Evidence) -> Judgement {
    Ok(seen.openapi().or_warn()?.source.pass("gave an OpenAPI document"))
}

fn spec<'a>(seen: &Evidence<'a>) -> Result<&'a Spec, Missing> {
    seen.openapi().as_ref().map_err(|miss| Missing::surface("no OpenAPI document was found", miss))
}

fn facts<'a>(seen: &Evidence<'a>) -> Result<(&'a Citation, &'a Facts), Missing> {
    let spec = spec(seen)?;
    Ok((&spec.source, spec.facts.as_ref().or_skip()?))
}

fn wants(seen: &Evidence, has: fn(&Facts) -> bool, thing: &str) -> Judgement {
    let (source, facts) = facts(seen)?;
    Ok(source.wants(has(facts), thing, Status::Warn))
}

/// Passes with the JSON pointer of the first such operation.
fn wants_operation(
    seen: &Evidence,
    first: fn(&Facts) -> &Option<String>,
    thing: &str,
) -> Judgement {
    let (source, facts) = facts(seen)?;
    let first = first(facts);
    Ok(first.iter().fold(source.wants(first.is_some(), thing, Status::Warn), Verdict::at))
}

fn is_half(part: usize, facts: &Facts) -> bool {
    facts.operations > 0 && part * 2 >= facts.operations
}

pub(super) fn operation_ids(seen: &Evidence) -> Judgement {
    let (source, facts) = facts(seen)?;
    let operations = count(facts.operations, "operation");
    Ok(match (&facts.unnamed, &facts.named_twice) {
        _ if facts.operations == 0 => source.warn("has no operations"),
        (Some(pointer), _) => source.warn("has an operation with no operationId").at(pointer),
        (_, Some(pointer)) => source.warn("has an operationId twice").at(pointer),
        _ => source.pass(format!("has {operations}, each with an operationId of its own")),
    })
}

pub(super) fn body_schemas(seen: &Evidence) -> Judgement {
    let (source, facts) = facts(seen)?;
    Ok(match &facts.untyped_body {
        _ if facts.bodies == 0 => source.na("has no operation with a request body"),
        Some(pointer) => source.warn("has a request body with no schema").at(pointer),
        None => source.pass("has a schema for every request body"),
    })
}

pub(super) fn error_schemas(seen: &Evidence) -> Judgement {
    let (source, facts) = facts(seen)?;
    let (typed, operations) = (facts.typed_errors, count(facts.operations, "operation"));
    let outcome = format!("has an error schema for {typed} of {operations}, and half is the least");
    Ok(source.measured(is_half(typed, facts), outcome))
}

pub(super) fn idempotency(seen: &Evidence) -> Judgement {
    wants_operation(seen, |facts| &facts.idempotent, "an Idempotency-Key header parameter")
}

pub(super) fn rate_limits(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.texts.rate_limit_header, "a RateLimit or Retry-After header")
}

pub(super) fn curl_example(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.texts.curl_example, "a curl example")
}

pub(super) fn code_samples(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.texts.code_samples, "x-codeSamples")
}

pub(super) fn versioning(seen: &Evidence) -> Judgement {
    let has = |facts: &Facts| facts.has_versioned_base || is_half(facts.versioned_paths, facts);
    wants(seen, has, "a version such as /v1 in a server's URL, or in half of its paths")
}

pub(super) fn search(seen: &Evidence) -> Judgement {
    wants_operation(seen, |facts| &facts.searching, "an operation that searches")
}

pub(super) fn problem_details(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.texts.problem_details, "the media type application/problem+json")
}

pub(super) fn cursor(seen: &Evidence) -> Judgement {
    wants_operation(seen, |facts| &facts.cursor_paged, "a cursor among its query parameters")
}

pub(super) fn webhooks(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.has_webhooks, "webhooks or callbacks")
}

pub(super) fn version(seen: &Evidence) -> Judgement {
    let (source, Facts { version, .. }) = facts(seen)?;
    let outcome = format!("declares the version {}, where 3.1 is wanted", quote(version));
    Ok(source.measured(version.starts_with("3.1"), outcome))
}

pub(super) fn bulk(seen: &Evidence) -> Judgement {
    wants_operation(seen, |facts| &facts.bulk, "an operation named batch or bulk")
}

pub(super) fn sandbox(seen: &Evidence) -> Judgement {
    let ((source, _), spec) = (facts(seen)?, spec(seen)?);
    let thing = "a sandbox among its servers, on a real and public host";
    Ok(source.wants(spec.sandbox(seen.site).is_some(), thing, Status::Warn).at("/servers"))
}

pub(super) fn bulk_by_any_sign(seen: &Evidence) -> Judgement {
    wants_operation(seen, |facts| &facts.bulk_by_any_sign, "an operation named batch or bulk")
}

pub(super) fn sandbox_by_name(seen: &Evidence) -> Judgement {
    wants(seen, |facts| facts.mentions_sandbox, "a server that is called a sandbox")
}
