//! The report for a pull-request comment.

use std::fmt::{self, Write};

use super::Report;
use super::inert::clipped;
use super::view::{Advice, DISCLAIMER, TOP_FIXES};
use crate::Diff;
use crate::diff::Change;

impl Report<'_> {
    /// GitHub-flavoured Markdown: the score, the layers, any [diff](Self::diff) and the fixes.
    pub fn markdown(&self) -> String {
        fmt::from_fn(|f| self.write_markdown(f)).to_string()
    }

    fn write_markdown(&self, out: &mut impl Write) -> fmt::Result {
        let card = self.card;
        writeln!(
            out,
            "## Agent readiness: {}/100, grade {} ({})\n",
            card.score, card.grade, card.band
        )?;
        writeln!(
            out,
            "{} · {} · {}\n",
            code(&card.target),
            code(&card.score_version),
            self.archetype()
        )?;
        for (caveat, subject) in self.caveats() {
            writeln!(
                out,
                "> {caveat}{}\n",
                subject.map(|it| format!(" {}", code(it))).unwrap_or_default()
            )?;
        }
        writeln!(out, "| Layer | Points | Bonus | Evidence |\n|---|--:|--:|---|")?;
        for layer in self.layers() {
            let (name, it, evidence) = (layer.name(), layer.summary, layer.evidence());
            let points = format!("{}/{}", it.base_earned, it.base_max);
            writeln!(out, "| {name} | {points} | +{} | {evidence} |", it.bonus_earned)?;
        }
        writeln!(out, "\n{}", self.measured())?;
        if let Some(diff) = self.diff {
            write_diff(out, diff)?;
        }
        self.write_fixes(out)?;
        writeln!(out, "\n<sub>{DISCLAIMER}</sub>")
    }

    fn write_fixes(&self, out: &mut impl Write) -> fmt::Result {
        let advice = self.advice();
        for (index, Advice { fix, result }) in advice.iter().enumerate() {
            match index {
                0 => writeln!(out, "\n### Top fixes\n")?,
                TOP_FIXES => {
                    let more = advice.len() - TOP_FIXES;
                    writeln!(out, "\n<details><summary>{more} more</summary>\n")?;
                }
                _ => {}
            }
            // Only the registry's words are known to mention nobody and to link nowhere.
            let advice =
                self.check(fix.check_id).map_or_else(|| code(&fix.advice), |it| prose(it.fix));
            writeln!(out, "- **+{}** `{}`: {advice}", fix.gain, fix.check_id)?;
            writeln!(out, "  - {}", code(&result.message))?;
        }
        if advice.len() > TOP_FIXES {
            writeln!(out, "\n</details>")?;
        }
        Ok(())
    }
}

fn write_diff(out: &mut impl Write, diff: &Diff) -> fmt::Result {
    let Diff { old, new, score_change, .. } = diff;
    writeln!(out, "\n### Since the baseline: {} → {} ({score_change:+})", old.score, new.score)?;
    if diff.is_empty() {
        writeln!(out, "\nNo check changed.")?;
    }
    for (heading, changes) in diff.groups() {
        if !changes.is_empty() {
            writeln!(out, "\n**{heading}**\n")?;
        }
        for Change { check_id, from, to, message } in changes {
            writeln!(out, "- `{check_id}` {from} → {to}: {}", code(message))?;
        }
    }
    Ok(())
}

/// A code span, which is the one place where GitHub makes no link, mention or emoji.
pub(super) fn code(text: &str) -> String {
    let text = clipped(text, 200);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

pub(super) fn prose(text: &str) -> String {
    let escape = |character| "\\`*_[]<>&~$".contains(character).then_some('\\');
    text.chars().flat_map(|character| escape(character).into_iter().chain([character])).collect()
}
