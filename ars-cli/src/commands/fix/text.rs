//! A plan and its effect, for a terminal.

use std::fmt::{self, Write};

use ars_core::report::plain;
use ars_fix::{Action, Change, Effect, Kind, Task};

use super::Outcome;
use crate::print::diff_text;
use crate::style::{BOLD, DIM, GREEN, RED, YELLOW, wrap};

/// Without `--verbose`, more files than this are counted and not named.
const NAMED_FILES: usize = 3;

pub(super) fn render(outcome: &Outcome, verbose: bool) -> String {
    let named = if verbose { usize::MAX } else { NAMED_FILES };
    fmt::from_fn(|out| write_outcome(out, outcome, named)).to_string()
}

fn write_outcome(out: &mut impl Write, outcome: &Outcome, named: usize) -> fmt::Result {
    let Outcome { written, plan, effect } = outcome;
    let (pages, files) = (counted(plan.pages, "page"), counted(plan.changes.len(), "file"));
    match (plan.changes.is_empty(), written) {
        (true, _) => writeln!(out, "{BOLD}Nothing to change for {pages}{BOLD:#}")?,
        (_, true) => writeln!(out, "{BOLD}Changed {files} for {pages}{BOLD:#}")?,
        (_, false) => writeln!(out, "{BOLD}Would change {files} for {pages}{BOLD:#}")?,
    }
    let mut changes: Vec<_> = plan.changes.iter().collect();
    changes.sort_by_key(|it| (it.kind, it.action));
    for alike in changes.chunk_by(|a, b| (a.kind, a.action) == (b.kind, b.action)) {
        write_changes(out, alike, named)?;
    }
    writeln!(out)?;
    write_effect(out, effect)?;
    if !plan.left.is_empty() {
        writeln!(out, "\n{YELLOW}Left for you ({}){YELLOW:#}", plan.left.len())?;
    }
    plan.left.iter().try_for_each(|task| write_task(out, task, named))?;
    if !written && !plan.changes.is_empty() {
        writeln!(out, "\nNothing was changed. Add --write to make these changes.")?;
    }
    Ok(())
}

fn write_changes(out: &mut impl Write, alike: &[&Change], named: usize) -> fmt::Result {
    let Some(first) = alike.first() else { return Ok(()) };
    let (verb, style) = match first.action {
        Action::Create => ("create", GREEN),
        Action::Update => ("update", YELLOW),
        Action::Remove => ("remove", RED),
    };
    let path = |change: &Change| plain(&change.path.to_string_lossy()).into_owned();
    if alike.len() <= named {
        return alike
            .iter()
            .try_for_each(|it| writeln!(out, "  {style}{verb}{style:#}  {}", path(it)));
    }
    let what = match first.kind {
        Kind::Twin => "Markdown twins",
        Kind::Index => "indexes",
        Kind::Sitemap => "sitemaps",
        Kind::Page => "heads of pages",
        _ => "files",
    };
    writeln!(
        out,
        "  {style}{verb}{style:#}  {} {what}{DIM}, such as {}{DIM:#}",
        alike.len(),
        path(first)
    )
}

fn write_effect(out: &mut impl Write, effect: &Effect) -> fmt::Result {
    write!(out, "{}", diff_text(&effect.checks))?;
    let groups = [
        ("gone", &effect.gone, GREEN),
        ("that remain", &effect.remaining, BOLD),
        ("that are new", &effect.new, YELLOW),
    ];
    for (heading, findings, style) in groups.into_iter().filter(|it| !it.1.is_empty()) {
        writeln!(out, "\n{style}Page findings {heading} ({}){style:#}", findings.len())?;
        for alike in findings.chunk_by(|a, b| a.id == b.id) {
            let more = (alike.len() > 1).then(|| format!(" and {} more", alike.len() - 1));
            let (id, url) = (alike[0].id, plain(&alike[0].url));
            writeln!(out, "  {id}  {DIM}{url}{}{DIM:#}", more.unwrap_or_default())?;
        }
    }
    Ok(())
}

fn write_task(out: &mut impl Write, task: &Task, named: usize) -> fmt::Result {
    writeln!(out, "  {}\n{}", task.id, wrap(&plain(&task.message), "    "))?;
    for file in task.files.iter().take(named) {
        writeln!(out, "    {DIM}{}{DIM:#}", plain(file))?;
    }
    match task.files.len().saturating_sub(named) {
        0 => Ok(()),
        more => writeln!(out, "    {DIM}and {more} more{DIM:#}"),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
