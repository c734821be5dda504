//! A scorecard as text, Markdown, HTML, SARIF, JUnit XML or a badge.
//!
//! Whatever a site or a stored file says stays text in each of them.
//!
//! ```no_run
//! use ars_core::{Scorecard, report::Report};
//!
//! let card = Scorecard::read("card.json")?;
//! std::fs::write("report.html", Report::new(&card).html())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod badge;
mod export;
mod html;
mod inert;
mod markdown;
mod pages;
mod text;
#[cfg(feature = "tool-report")]
mod tool;
mod view;

pub use badge::{Badge, Tone};
pub use html::STYLESHEET;
pub use inert::plain;
#[cfg(feature = "tool-report")]
pub use tool::ToolReport;

use std::path::Path;

use crate::gate::Verdict;
use crate::{Diff, Scorecard};

/// Renders one scorecard. The same scorecard always gives the same bytes.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Report<'a> {
    card: &'a Scorecard,
    diff: Option<&'a Diff>,
    verdict: Option<&'a Verdict>,
    folder: Option<&'a Path>,
    verbose: bool,
    color: bool,
}

impl<'a> Report<'a> {
    /// A report on this scorecard.
    pub fn new(card: &'a Scorecard) -> Self {
        Self { card, diff: None, verdict: None, folder: None, verbose: false, color: false }
    }

    /// Adds the changes since a baseline to the Markdown and the HTML.
    pub fn diff(self, diff: impl Into<Option<&'a Diff>>) -> Self {
        Self { diff: diff.into(), ..self }
    }

    /// Adds what a gate decided about this scorecard, which then leads the report and settles JUnit's failures.
    pub fn verdict(self, verdict: impl Into<Option<&'a Verdict>>) -> Self {
        Self { verdict: verdict.into(), ..self }
    }

    /// Names the folder that was scanned, so that SARIF and annotations can point at its files.
    pub fn folder(self, folder: impl Into<Option<&'a Path>>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Lists every fix, check and page finding in the text.
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    /// Colours the text with ANSI escapes.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }
}
