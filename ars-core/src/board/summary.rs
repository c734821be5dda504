//! What the build of a board has to say.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

use crate::report::plain;

/// What a build did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// The path of the ranking.
    pub index: String,
    /// The entries that have a rank.
    pub ranked: usize,
    /// The entries that are listed without one.
    pub unranked: usize,
    /// Batch lines that hold an error in place of a scorecard.
    pub failed_scans: usize,
    /// A message for each file or line that could not be used.
    pub left_off: Vec<String>,
    /// On a board of tools, where the registry and the scorecards disagree.
    #[serde(flatten)]
    pub orphans: Option<Orphans>,
}

/// Where a registry of tools and its scorecards disagree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Orphans {
    /// The file names of scorecards that have no entry.
    pub scorecard_orphans: Vec<String>,
    /// The names of entries that have no scorecard.
    pub registry_orphans: Vec<String>,
}

/// A summary in the making, and whom to warn meanwhile.
pub(super) struct Tally<'a> {
    pub(super) summary: Summary,
    pub(super) warn: &'a mut dyn FnMut(&str),
}

impl<'a> Tally<'a> {
    pub(super) fn new(out: &Path, warn: &'a mut dyn FnMut(&str)) -> Self {
        let index = out.join("index.html").display().to_string();
        Self { summary: Summary { index, ..Summary::default() }, warn }
    }

    pub(super) fn leave_off(&mut self, problem: String) {
        (self.warn)(&format!("{problem}; left off the board"));
        self.summary.left_off.push(problem);
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}: {} ranked", plain(&self.index), self.ranked)?;
        let others = [
            (self.unranked, "not ranked"),
            (self.failed_scans, "failed to scan"),
            (self.left_off.len(), "left off"),
        ];
        let mut others = others.into_iter().filter(|(count, _)| *count > 0);
        others.try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}
