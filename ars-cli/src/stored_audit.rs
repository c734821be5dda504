//! The scorecard of a command-line tool: reading a stored one, and printing one in any format.

use std::path::Path;

use ars_audit::{Diff, Scorecard, Verdict};
use ars_core::report::ToolReport;

use crate::console::{self, Console, Format};
use crate::failure::Failure;

/// A stored scorecard of either kind.
pub(crate) enum Stored {
    Site(Box<ars_core::Scorecard>),
    Tool(Box<Scorecard>),
}

impl Stored {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        match ars_core::Scorecard::read(path) {
            Ok(card) => Ok(Self::Site(card.into())),
            Err(error) => Ok(Self::Tool(Scorecard::read(path).map_err(|_| error)?.into())),
        }
    }
}

pub(crate) fn read(path: &Path) -> Result<Scorecard, Failure> {
    Scorecard::read(path).map_err(|cause| {
        Failure::bad_file(format!("cannot read {} as a tool's scorecard: {cause}", path.display()))
    })
}

/// A tool's scorecard, and all that goes with it in a report.
pub(crate) struct AuditReport<'a> {
    pub(crate) card: &'a Scorecard,
    pub(crate) diff: Option<&'a Diff>,
    pub(crate) verdict: Option<&'a Verdict>,
    pub(crate) folder: Option<&'a Path>,
}

impl<'a> AuditReport<'a> {
    pub(crate) fn of_stored(card: &'a Scorecard, diff: Option<&'a Diff>) -> Self {
        Self { card, diff, verdict: None, folder: None }
    }

    /// Text holds styles.
    pub(crate) fn render(&self, format: Format, verbose: bool) -> Result<String, Failure> {
        let report =
            ToolReport::new(self.card).diff(self.diff).verdict(self.verdict).folder(self.folder);
        Ok(match format {
            Format::Text => report.verbose(verbose).color(true).text(),
            Format::Json => console::json(self.card)?,
            Format::Markdown => report.markdown(),
            Format::Html => report.html(),
            Format::Sarif => report.sarif(),
            Format::Junit => report.junit(),
            Format::Github => report.annotations(),
            Format::Badge => report.badge(),
        })
    }

    pub(crate) fn print(&self, console: &Console) -> Result<(), Failure> {
        let rendered = self.render(console.format(), console.verbose)?;
        if console.format() != Format::Text {
            return console.print(&rendered);
        }
        console.print_styled(&rendered)?;
        if !console.verbose {
            let has_code = self.card.results.iter().any(|row| self.card.snippet(row).is_some());
            let code = if has_code { ", and gives code for the fixes" } else { "" };
            console.hint(format_args!("--verbose lists every row{code}."));
        }
        Ok(())
    }
}
