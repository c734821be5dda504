//! The settings that decide what a scorecard says.

use std::collections::BTreeMap;

use ars_probes::Settings;

use crate::batch::{Line, Outcome};
use crate::{OptIn, Rubric};

/// Each setting that changes scores and is not at its default, by the name of its flag.
///
/// Time limits and the way to the site are not among them: a user changes those to mend a run.
pub(super) type Scoring = BTreeMap<String, String>;

pub(super) fn of(settings: &Settings) -> Scoring {
    let on = |is_on: bool| is_on.then(|| "on".to_owned());
    let opted_in = |opt_in| on(settings.opt_ins.contains(&opt_in));
    let reflection = settings.opt_ins.iter().find_map(|opt_in| match opt_in {
        OptIn::GrpcReflection(url) => Some(digest(url)),
        _ => None,
    });
    let queries = &settings.use_case_queries;
    let named = [
        (
            "rubric",
            Some(settings.rubric).filter(|it| *it != Rubric::default()).map(|it| it.to_string()),
        ),
        ("archetype", settings.archetype.map(|it| it.to_string())),
        ("no-outside-services", on(!settings.outside_services)),
        ("no-latency-check", on(!settings.latency_check)),
        ("no-tool-call", on(!settings.tool_call)),
        ("opt-in graphql-post", opted_in(OptIn::GraphQlPost)),
        ("opt-in tool-error-call", opted_in(OptIn::ToolErrorCall)),
        ("opt-in latency-p95", opted_in(OptIn::LatencyP95)),
        ("grpc-reflection", reflection),
        ("searxng", on(settings.search.is_some())),
        ("use-case", (!queries.is_empty()).then(|| digest(&queries.join("\n")))),
        ("user-agent", settings.user_agent.as_deref().map(digest)),
        ("suffix-list", settings.suffix_list.as_deref().map(digest)),
    ];
    named.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

/// Stands for a text that is long, or that may be a secret.
pub(super) fn digest(text: &str) -> String {
    format!("#{:08x}", crc32fast::hash(text.as_bytes()))
}

/// Refuses a line whose score could not be compared with one that is made with `ours`.
pub(super) fn require_alike(line: &Line, rubric: Rubric, ours: &Scoring) -> Result<(), String> {
    // A line with an error holds no score, and is about to be replaced.
    let Outcome::Scorecard(card) = &line.outcome else { return Ok(()) };
    let rubric = rubric.score_version();
    if card.score_version != rubric {
        return Err(format!("its rubric is {}, not {rubric}", card.score_version));
    }
    // Release 0.1.0 stored no settings, and of the others its scorecards show only the archetype.
    let theirs = line.settings.clone().unwrap_or_else(|| {
        let mut assumed = ours.clone();
        assumed.remove("archetype");
        let archetype = card.archetype_overridden.then(|| card.archetype.to_string());
        assumed.extend(archetype.map(|it| ("archetype".to_owned(), it)));
        assumed
    });
    match difference(&theirs, ours) {
        Some(difference) => Err(format!("it was scanned {difference}, which changes scores")),
        None => Ok(()),
    }
}

/// The first way in which `these` differ from `others`, such as "without --no-tool-call".
pub(super) fn difference(these: &Scoring, others: &Scoring) -> Option<String> {
    let flag = these.keys().chain(others.keys()).find(|&it| these.get(it) != others.get(it))?;
    let how = match (these.get(flag), others.get(flag)) {
        (None, _) => "without",
        (Some(_), None) => "with",
        (Some(_), Some(_)) => "with another",
    };
    Some(format!("{how} --{flag}"))
}
