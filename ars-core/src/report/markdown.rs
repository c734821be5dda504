//! The report for a pull-request comment.

use std::fmt::{self, Write};

use super::Report;
use super::inert::clipped;
use super::pages::{PagesView, place};
use super::view::{Advice, DISCLAIMER, Notice, TOP_FIXES, number};
use crate::Diff;
use crate::diff::Change;
use crate::gate::{Group, Outcome, Verdict};
use crate::pages::{PageCheck, PageFinding};

/// How many page findings of one kind are shown.
const FINDINGS: usize = 5;
/// GitHub refuses a comment of over 65,536 characters. The rest is for the last lines.
const MAX_BYTES: usize = 65_000;

impl Report<'_> {
    /// GitHub-flavoured Markdown that fits a comment: any [verdict](Self::verdict), the score, the
    /// layers, any [diff](Self::diff), the page findings and the fixes.
    pub fn markdown(&self) -> String {
        let mut text = fmt::from_fn(|f| self.write_markdown(f)).to_string();
        if text.len() > MAX_BYTES {
            // A cut inside a line could open up a code span.
            text.truncate(text[..text.floor_char_boundary(MAX_BYTES)].rfind('\n').unwrap_or(0));
            let is_folded = text.rfind("\n<details>") > text.rfind("\n</details>");
            text += if is_folded { "\n\n</details>\n" } else { "\n" };
            text += "\nThe rest does not fit a comment. The HTML report has it.\n";
        }
        format!("{text}\n<sub>{DISCLAIMER}</sub>\n")
    }

    fn write_markdown(&self, out: &mut impl Write) -> fmt::Result {
        let card = self.card;
        if let Some(verdict) = self.verdict {
            self.write_verdict(out, verdict)?;
        }
        let grade = self.grade().map(|grade| format!("grade {grade} ({})", grade.band()));
        let grade = grade.as_deref().unwrap_or("incomplete");
        writeln!(out, "## Agent readiness: {}/100, {grade}\n", self.score())?;
        let (target, rubric) = (code(&card.target), code(&card.score_version));
        writeln!(out, "{target} · {rubric} · {}\n", self.archetype())?;
        write_notices(out, self.alerts().iter().chain(&self.caveats()))?;
        writeln!(out, "| Layer | Points | Bonus | Evidence |\n|---|--:|--:|---|")?;
        for layer in self.layers() {
            let (name, it, evidence) = (layer.name(), layer.summary, layer.evidence());
            let points = format!("{}/{}", it.base_earned, it.base_max);
            writeln!(out, "| {name} | {points} | +{} | {evidence} |", it.bonus_earned)?;
        }
        writeln!(out, "\n{}", self.measured())?;
        self.pillar().iter().try_for_each(|pillar| writeln!(out, "{pillar}"))?;
        if let Some(diff) = self.diff {
            write_diff(out, diff)?;
            self.write_page_changes(out)?;
        }
        self.pages().iter().try_for_each(|pages| write_pages(out, pages))?;
        self.write_fixes(out)
    }

    fn write_verdict(&self, out: &mut impl Write, verdict: &Verdict) -> fmt::Result {
        let sign = match verdict.outcome {
            Outcome::Passed => "✅",
            Outcome::Failed => "❌",
            Outcome::Undecided => "⚠️",
        };
        writeln!(out, "## {sign} {}\n", verdict.headline())?;
        for (heading, remarks) in verdict.sections() {
            writeln!(out, "**{heading}**\n")?;
            for Group { shown, more, id, advice, .. } in Group::all(remarks) {
                let (name, summary) = (id.map(|id| code(id) + " "), prose(&shown[0].summary));
                writeln!(out, "- {}{summary}", name.unwrap_or_default())?;
                for remark in shown {
                    let [subject, detail, place] =
                        [&remark.subject, &remark.detail, &remark.place].map(Option::as_deref);
                    write_quotes(out, [subject, detail, place])?;
                }
                write_more(out, more)?;
                if let Some(advice) = advice {
                    let is_ours = id.is_none_or(|id| self.is_in_registry(id));
                    writeln!(out, "  - → {}", if is_ours { prose(advice) } else { code(advice) })?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// A gate's advice on any other id comes from the stored file.
    fn is_in_registry(&self, id: &str) -> bool {
        id.parse().is_ok_and(|id| self.check(id).is_some() || PageCheck::find(id).is_some())
    }

    fn write_page_changes(&self, out: &mut impl Write) -> fmt::Result {
        for (heading, changes) in self.page_changes() {
            writeln!(out, "\n**{heading}**\n")?;
            for alike in changes
                .chunk_by(|a, b| (a.finding.id, a.from, a.to) == (b.finding.id, b.from, b.to))
            {
                writeln!(out, "- `{}`: {}", alike[0].finding.id, alike[0].summary())?;
                write_findings(out, alike.iter().map(|change| &change.finding))?;
            }
        }
        Ok(())
    }

    fn write_fixes(&self, out: &mut impl Write) -> fmt::Result {
        let advice = self.advice();
        for (index, item @ Advice { fix, result }) in advice.iter().enumerate() {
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
            writeln!(out, "- **{}** `{}`: {advice}", item.gain(), fix.check_id)?;
            writeln!(out, "  - {}", code(&result.message))?;
        }
        if advice.len() > TOP_FIXES {
            writeln!(out, "\n</details>")?;
        }
        Ok(())
    }
}

fn write_diff(out: &mut impl Write, diff: &Diff) -> fmt::Result {
    writeln!(out, "\n### Since the baseline: {}", diff.scores())?;
    if !diff.changes_a_check() {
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

fn write_pages(out: &mut impl Write, pages: &PagesView) -> fmt::Result {
    writeln!(out, "\n### Pages\n\n{}\n", pages.summary())?;
    write_notices(out, &pages.notices())?;
    for kind in pages.kinds() {
        let (severity, id, count) = (kind.severity, kind.id, number(kind.findings.len()));
        let advice = kind.check.map_or_else(|| code(kind.advice()), |it| prose(it.advice));
        writeln!(out, "- **{severity}** `{id}` ({count}): {}. {advice}", prose(kind.title()))?;
        write_findings(out, kind.findings.into_iter())?;
    }
    Ok(())
}

fn write_findings<'a>(
    out: &mut impl Write,
    findings: impl ExactSizeIterator<Item = &'a PageFinding>,
) -> fmt::Result {
    let more = findings.len().saturating_sub(FINDINGS);
    for it in findings.take(FINDINGS) {
        write_quotes(out, [Some(&it.url), Some(&it.message), place(it).as_deref()])?;
    }
    write_more(out, more)
}

/// An item of an inner list, if there is anything to quote.
fn write_quotes(out: &mut impl Write, quotes: [Option<&str>; 3]) -> fmt::Result {
    let spans: Vec<_> = quotes.into_iter().flatten().map(code).collect();
    if spans.is_empty() { Ok(()) } else { writeln!(out, "  - {}", spans.join(" · ")) }
}

fn write_more(out: &mut impl Write, more: usize) -> fmt::Result {
    if more == 0 { Ok(()) } else { writeln!(out, "  - and {} more", number(more)) }
}

fn write_notices<'a>(
    out: &mut impl Write,
    notices: impl IntoIterator<Item = &'a Notice<'a>>,
) -> fmt::Result {
    notices.into_iter().try_for_each(|Notice { words, quotes, .. }| {
        let quotes: String = quotes.iter().map(|quote| format!(" {}", code(quote))).collect();
        writeln!(out, "> {}{quotes}\n", prose(words))
    })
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
