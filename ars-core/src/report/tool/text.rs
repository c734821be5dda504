//! A punch list for a terminal: the misses by principle, each with its fix.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use ars_audit::{Row, Status};

use super::{ToolReport, changes, footing, heading, score_change, seen, status_change};
use crate::report::{Tone, plain};

/// The width of the status column, with its margins.
const INDENT: &str = "           ";
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const RED: Style = AnsiColor::Red.on_default();

impl ToolReport<'_> {
    /// Any [verdict](Self::verdict), the totals, each miss with its fix, and any changes.
    pub fn text(&self) -> String {
        fmt::from_fn(|out| self.write_text(out)).to_string()
    }

    /// Only the [changes](Self::diff), as the text ends with them.
    pub fn changes_text(&self) -> String {
        fmt::from_fn(|out| self.write_changes(out)).to_string()
    }

    fn write_text(&self, out: &mut impl Write) -> fmt::Result {
        match self.verdict {
            Some(verdict) if self.color => writeln!(out, "{verdict:#}\n")?,
            Some(verdict) => writeln!(out, "{verdict}\n")?,
            None => {}
        }
        let style = match self.tone() {
            Tone::Good => GREEN,
            Tone::Fair => YELLOW,
            Tone::Poor => RED,
            Tone::Unknown => BOLD,
        };
        let name = self.paint(BOLD, plain(&self.card.tool.name));
        writeln!(out, "{name}: {}", self.paint(style.bold(), self.score()))?;
        if let Some(version) = &self.card.tool.version {
            writeln!(out, "{}", self.paint(DIM, plain(version)))?;
        }
        writeln!(out, "{}", self.totals().join("\n"))?;

        for (group, mut rows) in self.groups() {
            rows.retain(|row| self.verbose || row.status.is_miss());
            if !rows.is_empty() {
                writeln!(out, "\n{}", self.paint(BOLD, heading(&group)))?;
            }
            rows.into_iter().try_for_each(|row| self.write_row(out, row))?;
        }
        writeln!(out)?;
        for remark in self.card.notes.iter().cloned().chain(self.conditions()) {
            writeln!(out, "{}", wrap(&remark, ""))?;
        }
        if self.diff.is_some() {
            writeln!(out)?;
        }
        self.write_changes(out)
    }

    fn write_row(&self, out: &mut impl Write, row: &Row) -> fmt::Result {
        let style = match row.status {
            Status::Pass => GREEN,
            Status::Warn => YELLOW,
            Status::Fail | Status::OptOut | Status::Error => RED,
            Status::Na | Status::Skip => DIM,
        };
        write!(out, "  {} {}", self.paint(style, format!("{:<8}", row.status)), plain(&row.id))?;
        if let Some(footing) = footing(row) {
            write!(out, " {}", self.paint(DIM, format!("({footing})")))?;
        }
        writeln!(out, "\n{}", wrap(seen(row), INDENT))?;
        if let Some(fix) = row.fix().filter(|_| row.status.is_miss()) {
            writeln!(out, "{}", self.paint(DIM, wrap(&format!("Fix: {fix}"), INDENT)))?;
        }
        let snippet = self.card.snippet(row).filter(|_| self.verbose);
        let mut lines = snippet.iter().flat_map(|it| it.code.lines());
        lines.try_for_each(|line| writeln!(out, "{INDENT}  {line}"))
    }

    fn write_changes(&self, out: &mut impl Write) -> fmt::Result {
        let Some(diff) = self.diff else { return Ok(()) };
        writeln!(out, "{}", self.paint(BOLD, format!("Score {}", score_change(diff))))?;
        for (heading, changes) in changes(diff) {
            let style = if std::ptr::eq(changes, &diff.regressions[..]) { RED } else { BOLD };
            writeln!(out, "\n{}", self.paint(style, format!("{heading} ({})", changes.len())))?;
            for change in changes {
                let command = change.command.as_ref().map(|it| format!(" ({})", plain(it)));
                let (id, command) = (plain(&change.id), command.unwrap_or_default());
                writeln!(out, "  {id}{command}  {}", status_change(change))?;
            }
        }
        Ok(())
    }

    fn paint(&self, style: Style, text: impl fmt::Display) -> String {
        let style = if self.color { style } else { Style::new() };
        format!("{style}{text}{style:#}")
    }
}

fn wrap(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(80).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(&plain(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
