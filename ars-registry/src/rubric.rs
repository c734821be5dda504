//! Rubrics: which checks there are, what each is worth, and how much evidence they take.

use core::fmt;
use core::str::FromStr;

use crate::fetching::Fetching;
use crate::parse::{Expected, ParseError, written_as};
use crate::{Check, CheckId, Layer};

include!(concat!(env!("OUT_DIR"), "/checks.rs"));

/// A table of checks, with the rule that decides each. The default is ARS 3.2.
///
/// Scores from different rubrics cannot be compared.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rubric(u8);

/// The most that a site scores while one of some checks shuts agents out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cap {
    /// The highest score.
    pub score: u8,
    /// The checks that can bring it about.
    pub triggers: &'static [Trigger],
}

/// A check whose failure can cap the score. The methodology calls it a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trigger {
    /// The check.
    pub check: CheckId,
    /// Whether its status `fail` is enough. If not, its rule says when the cap applies.
    pub on_any_fail: bool,
    /// What shuts agents out, as a sentence.
    pub reason: &'static str,
}

struct Table {
    score_version: &'static str,
    cap: Option<Cap>,
    fetching: Fetching,
    checks: &'static [Check],
    /// Each id with its place in `checks`, sorted by id.
    positions: &'static [(CheckId, usize)],
}

impl Rubric {
    fn table(self) -> &'static Table {
        &TABLES[usize::from(self.0)]
    }

    /// The name that selects the rubric, such as `extended`.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    /// The `scoreVersion` of its scorecards, such as `ars-3.2.0+extended.1`.
    pub fn score_version(self) -> &'static str {
        self.table().score_version
    }

    /// Its checks, in catalog order.
    pub fn checks(self) -> &'static [Check] {
        self.table().checks
    }

    /// The place of a check in [`checks`](Self::checks), if the rubric has it.
    #[doc(hidden)]
    pub fn position(self, id: CheckId) -> Option<usize> {
        let positions = self.table().positions;
        let found = positions.binary_search_by(|(other, _)| other.cmp(&id)).ok()?;
        Some(positions[found].1)
    }

    /// The check with this id, if the rubric has it.
    pub fn check(self, id: CheckId) -> Option<&'static Check> {
        self.position(id).map(|position| &self.checks()[position])
    }

    /// Whether a scan by this rubric can ever pass the check. Some are listed but never probed.
    pub fn measures(self, id: CheckId) -> bool {
        self.check(id).is_some_and(|check| !matches!(check.rule, "unprobed" | "unverified"))
    }

    /// Its cap on the score, if it has one.
    pub fn cap(self) -> Option<Cap> {
        self.table().cap
    }

    #[doc(hidden)]
    pub fn fetching(self) -> &'static Fetching {
        &self.table().fetching
    }
}

/// Reads a rubric's name or its score version, in any case.
impl FromStr for Rubric {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let fits = |rubric: &Self| {
            text.eq_ignore_ascii_case(rubric.name())
                || text.eq_ignore_ascii_case(rubric.score_version())
        };
        Self::ALL.iter().copied().find(fits).ok_or(ParseError(Expected::OneOf(NAMES)))
    }
}

impl fmt::Debug for Rubric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rubric").field(&self.name()).finish()
    }
}

written_as!(Rubric, name);
