//! How many tools an MCP server lists, and how well it describes them.

use std::ops::RangeInclusive;

use ars_registry::{Archetype, CheckId, Status};

use super::found;
use crate::evidence::mcp::{Menu, Server, Tool};
use crate::evidence::{Citation, Evidence, Found};
use crate::rules::verdict::{Judgement, Missing, Sought, Verdict};
use crate::text::{count, quote};

pub(crate) fn listing(seen: &Evidence) -> Judgement {
    let server = found(seen)?;
    Ok(match counted(server) {
        Ok((source, tools)) => {
            source.measured(tools > 0, format!("lists {}", count(tools, "tool")))
        }
        Err(miss) => miss.verdict(Status::Warn).unless(server.doubt.as_ref()),
    })
}

pub(crate) fn focus(seen: &Evidence) -> Judgement {
    match seen.archetype {
        Archetype::Docs => size(seen, 1..=3, "1 to 3"),
        other => judged_by(other, CheckId::MCP_TOOLS_BREADTH),
    }
}

pub(crate) fn breadth(seen: &Evidence) -> Judgement {
    match seen.archetype {
        Archetype::Docs => judged_by(Archetype::Docs, CheckId::MCP_TOOLS_FOCUS),
        _ => size(seen, 3..=usize::MAX, "3 or more"),
    }
}

fn judged_by(archetype: Archetype, other: CheckId) -> Judgement {
    let message = format!("nothing was asked: the {archetype} archetype is judged by {other}");
    Ok(Verdict::new(Status::Skip, message))
}

fn size(seen: &Evidence, fitting: RangeInclusive<usize>, wanted: &str) -> Judgement {
    let (source, tools) = counted(found(seen)?).or_skip()?;
    let outcome = format!("lists {}, where {wanted} are wanted", count(tools, "tool"));
    Ok(source.measured(fitting.contains(&tools), outcome))
}

/// The number of live tools or, behind a gate, of those on the server's card.
fn counted(server: &Server) -> Found<(&Citation, usize)> {
    match (server.listed(), &server.hit.card) {
        (Ok((source, tools)), _) => Ok((source, tools.len())),
        (Err(_), Some((card, Some(tools)))) if server.required_sign_in().is_some() => {
            Ok((card, *tools))
        }
        (Err(miss), _) => Err(miss),
    }
}

/// The live tools, of which there is at least one.
pub(super) fn live<'a>(seen: &Evidence<'a>) -> Result<(&'a Citation, &'a [Tool]), Missing> {
    match found(seen)?.listed().or_skip()? {
        (source, []) => Err(Missing(source.skip("lists no tools"))),
        listed => Ok(listed),
    }
}

pub(crate) fn strict_schemas(seen: &Evidence) -> Judgement {
    let (source, tools) = live(seen)?;
    Ok(match tools.iter().find(|tool| !tool.is_strict).map(|tool| quote(&tool.name)) {
        Some(name) => source
            .warn(format!("lists {name}, whose inputSchema is no object with typed properties")),
        None => source.pass("lists only tools whose every argument is typed"),
    })
}

pub(crate) fn read_only_hint(seen: &Evidence) -> Judgement {
    let (source, tools) = live(seen)?;
    let has = tools.iter().any(|tool| tool.is_read_only);
    Ok(source.wants(has, "a tool with annotations.readOnlyHint true", Status::Warn))
}

pub(crate) fn destructive_hint(seen: &Evidence) -> Judgement {
    let (source, tools) = live(seen)?;
    let has = tools.iter().any(|tool| tool.has_destructive_hint);
    Ok(source.wants(has, "a tool with annotations.destructiveHint", Status::Warn))
}

pub(crate) fn menu_size(seen: &Evidence) -> Judgement {
    let ((source, _), Menu { tools, tokens }) = (live(seen)?, found(seen)?.session.listing.menu);
    let has = format!("lists {} in about {tokens} tokens on its first page", count(tools, "tool"));
    Ok(source.measured(
        tools <= 40 && tokens <= 10_000,
        format!("{has}, and 40 and 10,000 are the most"),
    ))
}

pub(crate) fn dialect(seen: &Evidence) -> Judgement {
    let (source, tools) = live(seen)?;
    Ok(match tools.iter().find(|tool| tool.has_old_dialect).map(|tool| quote(&tool.name)) {
        Some(name) => source.warn(format!("lists {name}, whose $schema is older than 2020-12")),
        None => source.pass("lists no tool whose $schema is older than 2020-12"),
    })
}
