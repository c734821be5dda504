//! What a batch says as it ends.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::batch::Outcome;
use crate::report::plain;

/// The counts for the list's sites, those of earlier runs included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// The sites of the list, or of its shard.
    pub sites: usize,
    /// The sites whose line is from an earlier run.
    pub resumed: usize,
    /// The sites that have a scorecard.
    pub scored: usize,
    /// Those of them whose scorecard is incomplete.
    pub incomplete: usize,
    /// The complete scorecards whose homepage was unreadable or led to another domain.
    pub unseen: usize,
    /// How many complete scorecards have each grade.
    pub grades: BTreeMap<String, usize>,
    /// How many sites failed with each error code.
    pub errors: BTreeMap<String, usize>,
    /// The sites that a failed run did not scan, or did not try again.
    pub unscanned: usize,
    /// Why the run itself failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_failure: Option<String>,
    /// How many rows of the list name a site again.
    pub duplicates: usize,
    /// The number of each line of the list that names no site.
    pub bad_lines: Vec<usize>,
}

impl Summary {
    pub(super) fn count(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Scorecard(card) if card.incomplete.is_some() => {
                self.scored += 1;
                self.incomplete += 1;
            }
            Outcome::Scorecard(card) => {
                let homepage = &card.homepage;
                self.scored += 1;
                self.unseen += usize::from(!homepage.readable || homepage.redirected_to.is_some());
                *self.grades.entry(card.grade.to_string()).or_default() += 1;
            }
            Outcome::Error(error) => *self.errors.entry(error.code.clone()).or_default() += 1,
        }
    }

    /// Takes back the count of an error with this code, or else of an incomplete scorecard.
    pub(super) fn forget(&mut self, error: Option<&str>) {
        match error {
            Some(error) => self.errors.retain(|code, count| {
                *count -= usize::from(code == error);
                *count > 0
            }),
            None => (self.scored, self.incomplete) = (self.scored - 1, self.incomplete - 1),
        }
    }

    /// The sites whose line holds an error.
    pub fn failed(&self) -> usize {
        self.errors.values().sum()
    }
}

/// A headline, and an indented line for each count that is not zero.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sites, scored, .. } = self;
        let state = if self.run_failure.is_some() { "The run failed. " } else { "" };
        writeln!(f, "{state}Scored {scored} of {sites}, failed {}", self.failed())?;
        for (label, counts) in [("Grades", &self.grades), ("Errors", &self.errors)] {
            let counts: Vec<_> =
                counts.iter().map(|(it, n)| format!("{} {n}", plain(it))).collect();
            if !counts.is_empty() {
                writeln!(f, "  {label}: {}", counts.join(", "))?;
            }
        }
        let remarks = [
            ("Left for the next run", self.unscanned),
            ("Incomplete, so without a grade", self.incomplete),
            ("Homepage unreadable or on another domain", self.unseen),
            ("Kept from an earlier run", self.resumed),
            ("Duplicates in the list", self.duplicates),
            ("Bad lines in the list", self.bad_lines.len()),
        ];
        let mut remarks = remarks.iter().filter(|(_, count)| *count > 0);
        remarks.try_for_each(|(label, count)| writeln!(f, "  {label}: {count}"))
    }
}
