//! The tables of `docs/rubrics.md` and `docs/pages.md`.

use std::iter::once;

use ars_registry::pages::{AgentLimit, PageCheck};
use ars_registry::{Check, CheckId, Layer, Rubric};

use super::checks::every_check;

fn table(head: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = "|---".repeat(head.split('|').count());
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {head} |\n{rule}|\n{rows}")
}

fn by_rubric(title: impl ToString, cell: impl Fn(Rubric) -> String) -> Vec<String> {
    once(title.to_string()).chain(Rubric::ALL.iter().copied().map(cell)).collect()
}

fn head(title: &str) -> String {
    by_rubric(title, |rubric| format!("`{rubric}`")).join(" | ")
}

pub(super) fn totals() -> String {
    let measured = |it: Rubric| it.checks().iter().filter(|check| it.measures(check.id)).count();
    let points = |rubric: Rubric, layer, bonus| {
        let checks = rubric.checks().iter().filter(|it| (it.layer, it.bonus) == (layer, bonus));
        checks.map(|check| check.points).sum::<u32>()
    };
    let layers = Layer::ALL.iter().map(|&layer| {
        by_rubric(format!("{layer:?}: base + bonus points"), |it| {
            format!("{} + {}", points(it, layer, false), points(it, layer, true))
        })
    });
    let rows = [
        by_rubric("`scoreVersion`", |it| format!("`{}`", it.score_version())),
        by_rubric("Checks", |it| it.checks().len().to_string()),
        by_rubric("Checks that are measured", |it| measured(it).to_string()),
        by_rubric("Cap", |it| it.cap().map_or("none".to_owned(), |cap| cap.score.to_string())),
    ];
    table(&head("Rubric"), rows.into_iter().chain(layers))
}

pub(super) fn changes() -> String {
    let worth = |rubric: Rubric, id: CheckId| match rubric.check(id) {
        None => "absent".to_owned(),
        Some(_) if !rubric.measures(id) => "not measured".to_owned(),
        Some(Check { points, bonus: true, .. }) => format!("{points} bonus"),
        Some(Check { points, .. }) => format!("{points} base"),
    };
    let rows = every_check().map(|(Check { id, .. }, _)| {
        by_rubric(format!("[`{id}`](checks.md#{id})"), |rubric| worth(rubric, *id))
    });
    table(&head("Check"), rows.filter(|cells| cells[2..].iter().any(|cell| *cell != cells[1])))
}

pub(super) fn findings() -> String {
    let row =
        |it: &PageCheck| vec![format!("`{}`", it.id), it.severity.to_string(), it.title.into()];
    table("Finding | At worst | What is wrong", PageCheck::ALL.iter().map(row))
}

pub(super) fn limits() -> String {
    let row = |it: &AgentLimit| {
        vec![format!("[{}]({})", it.agent, it.source), it.chars.to_string(), it.detail.into()]
    };
    table("Agent | Characters | Detail", AgentLimit::ALL.iter().map(row))
}
