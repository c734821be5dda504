//! What an MCP server does when a tool is called.

use super::found;
use crate::evidence::Evidence;
use crate::evidence::mcp::OutcomeKind;
use crate::rules::verdict::{Judgement, Sought};
use crate::text::{list, quote};

pub(crate) fn error_reporting(seen: &Evidence) -> Judgement {
    found(seen)?;
    let call = seen.unknown_call().or_skip()?;
    let (source, outcome) = (&call.source, call.outcome.as_ref().or_skip()?);
    Ok(match call.status.unwrap_or_default() {
        _ if outcome.is_envelope && outcome.is_error() => {
            source.pass("of an unknown tool gave an error inside JSON-RPC")
        }
        status @ (401 | 403 | 429) => {
            source.skip(format!("of an unknown tool was turned away ({status})"))
        }
        status => source.fail(format!("of an unknown tool gave {status} with no JSON-RPC error")),
    })
}

pub(crate) fn honest_schemas(seen: &Evidence) -> Judgement {
    let (server, call) = (found(seen)?, seen.safe_call().or_skip()?);
    let (source, outcome) = (&call.source, call.outcome.as_ref().or_skip()?);
    let (_, tools) = server.listed().or_skip()?;
    let name = list(tools.iter().find(|tool| tool.is_safe).map(|tool| quote(&tool.name)));
    let tool = format!("of {name}, which declares no required argument,");
    Ok(if outcome.kind == OutcomeKind::Success {
        source.pass(format!("{tool} succeeded"))
    } else if outcome.complains_of_arguments {
        source.fail(format!("{tool} asked for one"))
    } else {
        let status = call.status.unwrap_or_default();
        source.skip(format!("{tool} gave {status}, and failed for another reason"))
    })
}
