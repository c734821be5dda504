//! The report for a pull-request comment.

use std::fmt::{self, Write};

use ars_audit::{Diff, Group, Row};
use ars_gate::Verdict;

use super::{CREDIT, ToolReport, changes, footing, heading, score_change, seen, status_change};
use crate::report::markdown::code;
use crate::report::view::TOP_FIXES;

/// The longest list. With it a comment stays under GitHub's 65,536 characters.
const SHOWN: usize = 20;

impl ToolReport<'_> {
    /// GitHub-flavoured Markdown: the score, any verdict and changes, and the fixes with their code.
    pub fn markdown(&self) -> String {
        fmt::from_fn(|out| self.write_markdown(out)).to_string()
    }

    fn write_markdown(&self, out: &mut impl Write) -> fmt::Result {
        let tool = &self.card.tool;
        writeln!(out, "## Agent-native CLI: {}\n", self.score())?;
        let names = [&tool.name].into_iter().chain(&tool.version).map(|it| code(it));
        writeln!(out, "{}", names.collect::<Vec<_>>().join(" · "))?;
        self.verdict.iter().try_for_each(|verdict| write_verdict(out, verdict))?;
        writeln!(out, "\n{}.", self.totals().join(". "))?;
        for note in self.card.notes.iter().take(SHOWN) {
            writeln!(out, "\n> {}", code(note))?;
        }
        if self.is_scored() {
            writeln!(out, "\n| Principle | Credit |\n|---|--:|")?;
            for principle in Group::PRINCIPLES.iter() {
                match self.credit(principle) {
                    (_, 0) => writeln!(out, "| {} | nothing to score |", heading(principle))?,
                    (earned, all) => writeln!(out, "| {} | {earned}/{all} |", heading(principle))?,
                }
            }
        }
        self.diff.iter().try_for_each(|diff| write_diff(out, diff))?;

        let misses = self.misses();
        let (first, more) = misses.split_at(misses.len().min(TOP_FIXES));
        if !first.is_empty() {
            writeln!(out, "\n### Top fixes\n")?;
            first.iter().try_for_each(|row| self.write_fix(out, row))?;
        }
        if !more.is_empty() {
            writeln!(out, "\n<details><summary>{} more</summary>\n", more.len())?;
            more.iter().try_for_each(|row| self.write_fix(out, row))?;
            writeln!(out, "\n</details>")?;
        }
        let small: Vec<_> = self.conditions().chain([CREDIT.into()]).collect();
        writeln!(out, "\n<sub>{}</sub>", small.join(" "))
    }

    fn write_fix(&self, out: &mut impl Write, row: &Row) -> fmt::Result {
        let footing = footing(row).map(|it| format!(" ({it})")).unwrap_or_default();
        // The registry's fixes are Markdown. A stored label could mention or link.
        let fix = row.fix().map_or_else(|| code(&row.label), Into::into);
        writeln!(out, "- **{}** {}{footing}: {fix}", row.status, code(&row.id))?;
        writeln!(out, "  - {}", code(seen(row)))?;
        let Some(snippet) = self.card.snippet(row) else { return Ok(()) };
        let fenced = format!("```{}\n{}\n```", snippet.language, snippet.code);
        writeln!(out, "\n{}\n", textwrap::indent(&fenced, "  "))
    }
}

fn write_verdict(out: &mut impl Write, verdict: &Verdict) -> fmt::Result {
    writeln!(out, "\n### {}", verdict.headline())?;
    for (heading, remarks) in verdict.sections() {
        write_list(out, heading, remarks.iter().map(|remark| code(&remark.to_string())))?;
    }
    Ok(())
}

fn write_diff(out: &mut impl Write, diff: &Diff) -> fmt::Result {
    writeln!(out, "\n### Since the baseline: {}", score_change(diff))?;
    if changes(diff).next().is_none() {
        writeln!(out, "\nNo row changed.")?;
    }
    for (heading, changes) in changes(diff) {
        let lines = changes.iter().map(|change| {
            let command = change.command.as_ref().map(|it| format!(" on {}", code(it)));
            let (id, command) = (code(&change.id), command.unwrap_or_default());
            format!("{id}{command}: {}", status_change(change))
        });
        write_list(out, heading, lines)?;
    }
    Ok(())
}

fn write_list(
    out: &mut impl Write,
    heading: &str,
    lines: impl ExactSizeIterator<Item = String>,
) -> fmt::Result {
    writeln!(out, "\n**{heading}**\n")?;
    let more = lines.len().checked_sub(SHOWN).filter(|it| *it > 0);
    let mut lines = lines.take(SHOWN).chain(more.map(|it| format!("and {it} more")));
    lines.try_for_each(|line| writeln!(out, "- {line}"))
}
