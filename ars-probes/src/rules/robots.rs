//! What robots.txt says to the crawlers of AI products.

use std::collections::BTreeMap;

use super::content::homepage;
use super::verdict::{Judgement, Sought};
use crate::evidence::files::{AI_CRAWLERS, Robots};
use crate::evidence::homepage::Head;
use crate::evidence::{Evidence, Miss};
use crate::parse::content_signal;
use crate::parse::robots::Access;
use crate::text::{list, quote};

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

pub(super) fn agrees_with_edge(seen: &Evidence) -> Judgement {
    let served = seen.homepage().served.as_ref();
    if seen.repository.is_some() {
        served.or_skip()?;
    }
    let Robots { source, access, .. } = seen.robots().or_na()?;
    let served = served.or_skip()?;
    if !served.is_blocked() {
        homepage(seen)?;
        return Ok(served.source.pass("was not blocked, so no crawler is invited in vain"));
    }
    Ok(match AI_CRAWLERS.iter().zip(access).find(|(_, it)| it.blocking_line().is_none()) {
        Some((crawler, _)) => source.warn(format!("allows {crawler}, but the homepage is blocked")),
        None => source.pass("blocks every AI crawler, and the homepage is blocked too"),
    })
}

pub(super) fn signals_agree(seen: &Evidence) -> Judgement {
    let (served, answer) = (seen.homepage().served_page().or_skip()?, &seen.markdown().answer);
    let in_header =
        |head: &Head| content_signal::parse(&head.header("content-signal").unwrap_or_default());
    let in_robots =
        seen.robots().iter().map(|robots| (&robots.source, robots.file.signals.clone()));
    let in_markdown = answer.iter().map(|(source, head)| (source, in_header(head)));
    let surfaces: Vec<_> =
        in_robots.chain([(&served.source, in_header(&served.head))]).chain(in_markdown).collect();
    let mut first_said = BTreeMap::new();
    for (source, signals) in &surfaces {
        for (key, is_allowed) in signals {
            let (other, said) = *first_said.entry(key).or_insert((source, is_allowed));
            if said != is_allowed {
                let outcome =
                    format!("gives {} another value than {} does", quote(key), other.asked);
                return Ok(source.warn(outcome).also_at([&other.url]));
            }
        }
    }
    let unread = [seen.robots().as_ref().err(), answer.as_ref().err()];
    unread.into_iter().flatten().find_map(Miss::if_troubled).map_or(Ok(()), Err).or_skip()?;
    Ok(match first_said.values().next() {
        Some((source, _)) => source.pass("has content signals that nothing else contradicts"),
        None => served.source.na("has no content signal, and nor have robots.txt and the Markdown"),
    })
}
