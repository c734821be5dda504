//! Prints a site's scorecard, or a diff of two, in the format that was asked for.

use std::fmt::{self, Write};
use std::path::Path;

use ars_core::diff::Change;
use ars_core::gate::Verdict;
use ars_core::pages::PageFinding;
use ars_core::report::{Report, plain};
use ars_core::{Diff, Scorecard};

use crate::console::{self, Console, Format};
use crate::failure::Failure;
use crate::style::{BOLD, DIM, GREEN, RED, YELLOW, wrap};

/// How many changed page findings of one kind the text shows.
const SHOWN: usize = 5;

/// Text, Markdown and HTML also show the changes since a baseline.
pub(crate) fn scorecard(
    console: &Console,
    card: &Scorecard,
    diff: Option<&Diff>,
) -> Result<(), Failure> {
    let report = SiteReport { card, diff, verdict: None, folder: None };
    result(console, &report.render(console.format(), console.verbose)?)
}

/// Prints a scorecard that is rendered in the console's format.
pub(crate) fn result(console: &Console, rendered: &str) -> Result<(), Failure> {
    if console.format() != Format::Text {
        return console.print(rendered);
    }
    console.print_styled(rendered)?;
    if !console.verbose {
        console.hint("--verbose lists every check; `ars explain CHECK-ID` gives an example.");
    }
    Ok(())
}

/// A site's scorecard, and all that goes with it in a report.
pub(crate) struct SiteReport<'a> {
    pub(crate) card: &'a Scorecard,
    pub(crate) diff: Option<&'a Diff>,
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) folder: Option<&'a Path>,
}

impl SiteReport<'_> {
    /// Text holds styles.
    pub(crate) fn render(&self, format: Format, verbose: bool) -> Result<String, Failure> {
        let report =
            Report::new(self.card).diff(self.diff).verdict(self.verdict).folder(self.folder);
        Ok(match format {
            Format::Text => {
                // A verdict has listed the pages that got worse.
                let changes = self.diff.map(|diff| {
                    let skipped = usize::from(self.verdict.is_some());
                    format!("\n{}", fmt::from_fn(|f| write_diff(f, diff, skipped)))
                });
                report.verbose(verbose).color(true).text() + &changes.unwrap_or_default()
            }
            Format::Json => console::json(self.card)?,
            Format::Markdown => report.markdown(),
            Format::Html => report.html(),
            Format::Sarif => report.sarif(),
            Format::Junit => report.junit(),
            Format::Github => report.annotations(),
            Format::Badge => report.badge(),
        })
    }
}

pub(crate) fn diff_text(diff: &Diff) -> String {
    fmt::from_fn(|f| write_diff(f, diff, 0)).to_string()
}

/// Leaves out the first `skipped` lists of page findings.
fn write_diff(out: &mut impl Write, diff: &Diff, skipped: usize) -> fmt::Result {
    let Diff { old, new, score_change, .. } = diff;
    let scores = match old.range.or(new.range) {
        None => format!("{old} {} → {new} {} ({score_change:+})", old.grade, new.grade),
        Some(_) => format!("{old} → {new} (incomplete)"),
    };
    writeln!(out, "{BOLD}Score {scores}{BOLD:#}")?;
    if old.target != new.target {
        writeln!(out, "{DIM}{} → {}{DIM:#}", plain(&old.target), plain(&new.target))?;
    }
    if old.archetype != new.archetype {
        let (old, new) = (old.archetype, new.archetype);
        writeln!(out, "{YELLOW}The archetype went from {old} to {new}.{YELLOW:#}")?;
    }
    if !diff.changes_a_check() {
        writeln!(out, "No check changed.")?;
    }
    for ((heading, changes), style) in diff.groups().into_iter().zip([RED, GREEN, YELLOW, BOLD]) {
        if !changes.is_empty() {
            writeln!(out, "\n{style}{heading} ({}){style:#}", changes.len())?;
        }
        for Change { check_id, from, to, message, .. } in changes {
            writeln!(out, "  {check_id}  {from} → {to}")?;
            writeln!(out, "{DIM}{}{DIM:#}", wrap(&plain(message), "    "))?;
        }
    }
    for ((heading, changes), style) in
        diff.page_groups().into_iter().zip([RED, GREEN]).skip(skipped)
    {
        if !changes.is_empty() {
            writeln!(out, "\n{style}{heading} ({}){style:#}", changes.len())?;
        }
        for alike in changes.chunk_by(|a, b| a.finding.id == b.finding.id) {
            for change in alike.iter().take(SHOWN) {
                let PageFinding { id, url, message, .. } = &change.finding;
                writeln!(out, "  {id}  {}  {}", change.summary(), plain(url))?;
                writeln!(out, "{DIM}{}{DIM:#}", wrap(&plain(message), "    "))?;
            }
            if let more @ 1.. = alike.len().saturating_sub(SHOWN) {
                writeln!(out, "  and {more} more of this kind, which `ars diff --json` lists")?;
            }
        }
    }
    Ok(())
}
