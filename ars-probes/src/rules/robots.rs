//! What robots.txt says to the crawlers of AI products.

use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;
use crate::evidence::files::{AI_CRAWLERS, Robots};
use crate::parse::robots::Access;
use crate::text::list;

pub(super) fn policy(seen: &Evidence) -> Judgement {
    let Robots { source, access, .. } = seen.robots().or_warn()?;
    let crawlers = |blocked: bool| {
        let all = AI_CRAWLERS.iter().zip(access);
        list(all.filter(|(_, access)| access.blocking_line().is_some() == blocked).map(|it| it.0))
    };
    let (allowed, blocked) = (crawlers(false), crawlers(true));
    let Some(line) = access.iter().copied().find_map(Access::blocking_line) else {
        return Ok(source.pass(format!("allows {allowed}")));
    };
    let verdict = if allowed.is_empty() {
        source.fail(format!("blocks {blocked}, and allows no AI crawler"))
    } else {
        source.warn(format!("blocks {blocked}, and allows {allowed}"))
    };
    Ok(verdict.at(format!("line {line}")))
}

pub(super) fn search_bot(seen: &Evidence) -> Judgement {
    let Robots { source, access: [search_bot, ..], .. } = seen.robots().or_warn()?;
    Ok(match search_bot.blocking_line() {
        Some(line) => source.warn("blocks OAI-SearchBot").at(format!("line {line}")),
        None => source.pass("allows OAI-SearchBot"),
    })
}
