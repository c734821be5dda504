//! What robots.txt says to the crawlers of AI products.

use ars_registry::Status;

use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;
use crate::evidence::files::{AI_CRAWLERS, Robots};
use crate::parse::robots::Access;
use crate::text::list;

pub(super) fn policy(seen: &Evidence) -> Judgement {
    let Robots { source, file } = seen.robots().or_warn()?;
    let crawlers = |wanted: fn(Access) -> bool| {
        let all = AI_CRAWLERS.iter().zip(file.access);
        list(all.filter(|(_, access)| wanted(*access)).map(|(name, _)| name))
    };
    let allowed = crawlers(|access| access == Access::Allowed);
    let blocked = crawlers(|access| matches!(access, Access::Blocked { .. }));
    let blocking_line = file.access.iter().find_map(|access| match access {
        Access::Blocked { line } => Some(format!("line {line}")),
        _ => None,
    });
    Ok(match (blocking_line, allowed.is_empty(), file.content_signal) {
        (Some(line), false, _) => {
            source.warn(format!("blocks {blocked}, and allows {allowed}")).at(line)
        }
        (Some(line), true, _) => {
            source.fail(format!("blocks {blocked}, and allows no AI crawler")).at(line)
        }
        (None, false, _) => source.pass(format!("allows {allowed}")),
        (None, true, Some(line)) => {
            source.pass("has a content signal, and blocks no AI crawler").at(format!("line {line}"))
        }
        (None, true, None) => {
            source.fail("has no group for an AI crawler or for *, and no content signal")
        }
    })
}

pub(super) fn search_bot(seen: &Evidence) -> Judgement {
    let Robots { source, file } = seen.robots().or_warn()?;
    let [search_bot, ..] = file.access;
    Ok(match search_bot {
        Access::Allowed => source.pass("allows OAI-SearchBot"),
        Access::Blocked { line } => source.warn("blocks OAI-SearchBot").at(format!("line {line}")),
        Access::Uncovered if policy(seen)?.status == Status::Pass => {
            source.pass("has no group for OAI-SearchBot, and an open AI policy")
        }
        Access::Uncovered => source.warn("has no group for OAI-SearchBot, and no open AI policy"),
    })
}
