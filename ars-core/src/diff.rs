//! What changed from one scorecard to another.

use std::collections::BTreeSet;
use std::fmt;

use ars_gate::{Shift, Subject, plain};
use ars_registry::{Archetype, CheckId, Status};
use ars_score::Grade;
use serde::Serialize;

use crate::Scorecard;
use crate::pages::{PageFinding, Severity};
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
    /// Page findings that are a new warn or fail, or went from warn to fail. Pages are compared
    /// only if both scans read them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub page_regressions: Vec<PageChange>,
    /// Page findings that were a warn or a fail, and are gone or milder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub page_improvements: Vec<PageChange>,
}

/// One page finding that came, went or changed its severity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PageChange {
    /// Its severity in the earlier scan, if that has it.
    pub from: Option<Severity>,
    /// Its severity in the later scan, if that has it.
    pub to: Option<Severity>,
    /// The finding of the later scan, or else that of the earlier.
    pub finding: PageFinding,
}

impl PageChange {
    /// Such as `new warn`, `warn → fail` or `fail is gone`.
    pub fn summary(&self) -> String {
        match (self.from, self.to) {
            (Some(from), Some(to)) => format!("{from} → {to}"),
            (None, _) => format!("new {}", self.finding.severity),
            (Some(from), None) => format!("{from} is gone"),
        }
    }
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
            page_regressions: Vec::new(),
            page_improvements: Vec::new(),
        };
        for change in ars_gate::compare(&self.sheet(), &new.sheet()) {
            let sides = [(self, change.old), (new, change.new)];
            let [old, new] = sides.map(|(card, place)| card.results.get(place?));
            if let Some(result) = new.or(old) {
                diff.record(change.shift, result.check_id, old, new);
            }
            let [old, new] = sides
                .map(|(card, place)| card.findings().get(place?.checked_sub(card.results.len())?));
            diff.record_page(change.shift, old, new);
        }
        Ok(diff)
    }
}

impl Diff {
    /// Whether no check and no page finding changed.
    pub fn is_empty(&self) -> bool {
        !self.changes_a_check() && self.page_groups().iter().all(|(_, changes)| changes.is_empty())
    }

    /// Whether any of the four lists of checks has an entry.
    pub fn changes_a_check(&self) -> bool {
        self.groups().iter().any(|(_, changes)| !changes.is_empty())
    }

    /// The four lists of checks under their headings, the regressions first.
    pub fn groups(&self) -> [(&'static str, &[Change]); 4] {
        [
            ("Regressions", &self.regressions),
            ("Improvements", &self.improvements),
            ("No longer measured", &self.unmeasured),
            ("Other changes", &self.other),
        ]
    }

    /// The two lists of page findings under their headings, the regressions first.
    pub fn page_groups(&self) -> [(&'static str, &[PageChange]); 2] {
        [
            ("Page regressions", &self.page_regressions),
            ("Page improvements", &self.page_improvements),
        ]
    }

    /// The id of each check and of each kind of page finding that regressed, once.
    pub fn regressed(&self) -> Vec<CheckId> {
        let checks = self.regressions.iter().map(|change| change.check_id);
        let pages = self.page_regressions.iter().map(|change| change.finding.id);
        checks.chain(BTreeSet::from_iter(pages)).collect()
    }

    /// Both scores and the difference, which an incomplete scan does not have.
    #[cfg(feature = "report")]
    pub(crate) fn scores(&self) -> String {
        let Self { old, new, score_change, .. } = self;
        match old.range.or(new.range) {
            None => format!("{old} → {new} ({score_change:+})"),
            Some(_) => format!("{old} → {new} (incomplete)"),
        }
    }

    /// A page that one of the scans could not fetch is in neither list.
    fn record_page(&mut self, shift: Shift, old: Option<&PageFinding>, new: Option<&PageFinding>) {
        let list = match shift {
            Shift::Regressed => &mut self.page_regressions,
            // What is left of a defect of the whole site is no improvement of its own.
            Shift::Improved if old.is_some() => &mut self.page_improvements,
            Shift::Improved | Shift::Unmeasured | Shift::Other => return,
        };
        let [from, to] = [old, new].map(|it| it.map(|finding| finding.severity));
        list.extend(new.or(old).map(|finding| PageChange { from, to, finding: finding.clone() }));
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

/// The scores, then the id and statuses of each check and page finding that changed.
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
        for (heading, changes) in self.page_groups() {
            if !changes.is_empty() {
                write!(f, "\n{heading}:")?;
            }
            for PageChange { from, to, finding: PageFinding { id, url, subject, .. } } in changes {
                let [from, to] = [from, to].map(|it| it.map_or("none", |it| it.as_str()));
                write!(f, "\n  {id} {from} -> {to} {}", plain(url))?;
                subject.iter().try_for_each(|subject| write!(f, " {}", plain(subject)))?;
            }
        }
        Ok(())
    }
}
