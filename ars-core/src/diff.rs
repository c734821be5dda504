//! What changed from one scorecard to another.

use std::fmt;

use ars_gate::{Shift, Subject};
use ars_registry::{Archetype, CheckId, Status};
use ars_score::Grade;
use serde::Serialize;

use crate::Scorecard;
use crate::scorecard::CheckResult;

/// What changed from one scan to a later one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// The earlier scan.
    pub old: Standing,
    /// The later scan.
    pub new: Standing,
    /// The new score less the old.
    pub score_change: i16,
    /// Checks that lost their pass, to na as well, or went from warn to fail.
    pub regressions: Vec<Change>,
    /// Checks that gained a pass, or went from fail to warn.
    pub improvements: Vec<Change>,
    /// Checks that became skip or unknown. They say nothing about the site.
    pub unmeasured: Vec<Change>,
    /// Checks that were unmeasured before, or moved between na and warn or fail.
    pub other: Vec<Change>,
}

/// The totals of one side of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Standing {
    /// What was scanned.
    pub target: String,
    /// The archetype that it was scored as.
    pub archetype: Archetype,
    /// Its score.
    pub score: u8,
    /// Its grade.
    pub grade: Grade,
    /// The lowest and the highest score that it may have, if the scan was incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[u8; 2]>,
}

/// One check that changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// Which check it is.
    pub check_id: CheckId,
    /// Its status in the earlier scan.
    pub from: Status,
    /// Its status in the later scan.
    pub to: Status,
    /// Its message in the later scan.
    pub message: String,
}

/// Two scorecards measure different things.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotComparable {
    /// They were scored by different rubrics.
    #[error(
        "the scorecards are not comparable: their rubrics are {old:?} and {new:?}; scan both by the same rubric"
    )]
    Rubrics {
        /// The earlier scorecard's `scoreVersion`.
        old: String,
        /// The later one's.
        new: String,
    },
    /// One is of a folder and the other of a URL.
    #[error(
        "the scorecards are not comparable: one is of a folder and one of a URL; scan both in the same way"
    )]
    Sources,
}

impl Scorecard {
    /// What changed from this scorecard to a newer one. Their targets may differ.
    ///
    /// ```no_run
    /// # use ars_core::Scorecard;
    /// let diff = Scorecard::read("main.json")?.diff(&Scorecard::read("branch.json")?)?;
    /// assert!(diff.regressions.is_empty(), "{diff}");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If their rubrics differ, or one is of a folder and the other of a URL.
    pub fn diff(&self, new: &Self) -> Result<Diff, NotComparable> {
        if self.score_version != new.score_version {
            let (old, new) = (self.score_version.clone(), new.score_version.clone());
            return Err(NotComparable::Rubrics { old, new });
        }
        if self.source != new.source {
            return Err(NotComparable::Sources);
        }
        let mut diff = Diff {
            old: Standing::of(self),
            new: Standing::of(new),
            score_change: i16::from(new.score) - i16::from(self.score),
            regressions: Vec::new(),
            improvements: Vec::new(),
            unmeasured: Vec::new(),
            other: Vec::new(),
        };
        for change in ars_gate::compare(&self.sheet(), &new.sheet()) {
            let results = [(self, change.old), (new, change.new)];
            let [old, new] = results.map(|(card, place)| card.results.get(place?));
            if let Some(result) = new.or(old) {
                diff.record(change.shift, result.check_id, old, new);
            }
        }
        Ok(diff)
    }
}

impl Diff {
    /// Whether no check changed.
    pub fn is_empty(&self) -> bool {
        self.groups().iter().all(|(_, changes)| changes.is_empty())
    }

    /// The four lists under their headings, the regressions first.
    pub fn groups(&self) -> [(&'static str, &[Change]); 4] {
        [
            ("Regressions", &self.regressions),
            ("Improvements", &self.improvements),
            ("No longer measured", &self.unmeasured),
            ("Other changes", &self.other),
        ]
    }

    /// A check that one scorecard lacks counts as skip there.
    fn record(
        &mut self,
        shift: Shift,
        check_id: CheckId,
        old: Option<&CheckResult>,
        new: Option<&CheckResult>,
    ) {
        let list = match shift {
            Shift::Regressed => &mut self.regressions,
            Shift::Improved => &mut self.improvements,
            Shift::Unmeasured => &mut self.unmeasured,
            Shift::Other => &mut self.other,
        };
        let [from, to] = [old, new].map(|it| it.map_or(Status::Skip, |result| result.status));
        let message = new.map_or("The scorecard lacks this check", |result| &result.message);
        list.push(Change { check_id, from, to, message: message.to_owned() });
    }
}

impl Standing {
    fn of(card: &Scorecard) -> Self {
        let Scorecard { archetype, score, grade, .. } = *card;
        let range = card.incomplete.as_ref().map(|it| [it.lowest, it.highest]);
        Self { target: card.target.clone(), archetype, score, grade, range }
    }
}

/// The score, or the range of an incomplete scan.
impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.range {
            Some([lowest, highest]) => write!(f, "{lowest} to {highest}"),
            None => write!(f, "{}", self.score),
        }
    }
}

/// The scores, then the id and statuses of each check that changed.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "score {} -> {}", self.old, self.new)?;
        if self.old.range.or(self.new.range).is_none() {
            write!(f, " ({:+})", self.score_change)?;
        }
        for (heading, changes) in self.groups() {
            if !changes.is_empty() {
                write!(f, "\n{heading}:")?;
            }
            for Change { check_id, from, to, .. } in changes {
                write!(f, "\n  {check_id} {from} -> {to}")?;
            }
        }
        Ok(())
    }
}
