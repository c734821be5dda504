//! The conditions that a scorecard has to meet.

mod hearing;

use std::cmp::Reverse;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::hearing::Hearing;
use crate::sheet::{Sheet, Subject};
use crate::text::{plain, wrap};
use crate::verdict::{Outcome, Verdict};
use crate::waiver::Waivers;

/// The conditions that a scorecard has to meet.
///
/// Whatever they are, a gate never passes a target that the scan could not see, such as a site
/// whose homepage is behind a login.
#[derive(Clone, Debug)]
#[must_use]
pub struct Gate<S> {
    min_score: Option<u32>,
    baseline: Option<S>,
    fail_on: Option<FailOn>,
    waivers: Waivers,
    now: Option<SystemTime>,
}

/// The mildest page finding that fails a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailOn {
    /// Those that keep an agent from a page's content.
    Fail,
    /// Also those that give it less, or cost it more.
    Warn,
}

/// A gate is set up in such a way that it cannot judge the scorecard.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GateError {
    /// The baseline measures something else.
    #[error("the scorecards are not comparable: {0}")]
    NotComparable(String),
    /// No scan of this kind can reach the minimum score.
    #[error(
        "a minimum score of {minimum} is out of reach: a scan of {medium} with these settings \
         can give this target at most {attainable}"
    )]
    OutOfReach {
        /// What the gate asks for.
        minimum: u32,
        /// The most that was attainable.
        attainable: u32,
        /// Such as `a folder`.
        medium: &'static str,
    },
    /// The gate is to fail on page findings, and the scan looked for none.
    #[error("the gate is to fail on page findings, but the scan read only the homepage")]
    NoPages,
}

impl<S> Default for Gate<S> {
    fn default() -> Self {
        let waivers = Waivers::default();
        Self { min_score: None, baseline: None, fail_on: None, waivers, now: None }
    }
}

impl<S: Subject> Gate<S> {
    /// A gate that asks only that the target was seen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails a lower score. Waivers do not change the score.
    pub fn min_score(self, score: impl Into<Option<u32>>) -> Self {
        Self { min_score: score.into(), ..self }
    }

    /// Fails if, since this scorecard, a check has regressed, a check that passed can no longer
    /// be seen, or a page has a new defect.
    pub fn baseline(self, baseline: impl Into<Option<S>>) -> Self {
        Self { baseline: baseline.into(), ..self }
    }

    /// Fails on every page finding that is this grave or graver, new or not.
    pub fn fail_on(self, mildest: impl Into<Option<FailOn>>) -> Self {
        Self { fail_on: mildest.into(), ..self }
    }

    /// Lets these checks and findings through.
    pub fn waivers(self, waivers: Waivers) -> Self {
        Self { waivers, ..self }
    }

    /// Decides by this time, and not by the clock, which waivers have expired.
    pub fn at(self, now: SystemTime) -> Self {
        Self { now: Some(now), ..self }
    }

    /// Holds a scorecard to the conditions.
    ///
    /// # Errors
    ///
    /// If the baseline was made in another way, or a condition cannot apply to such a scan.
    pub fn judge(&self, card: &S) -> Result<Verdict, GateError> {
        let sheet = card.sheet();
        let baseline = self.baseline.as_ref().map(S::sheet);
        let now = Timestamp::try_from(self.now.unwrap_or_else(SystemTime::now));
        let today = now.unwrap_or(Timestamp::MAX).to_zoned(TimeZone::UTC).date();
        let mut hearing = Hearing::new(&sheet, &self.waivers, today);
        if let Some(baseline) = &baseline {
            require_comparable(baseline, &sheet)?;
        }
        if let Some(cause) = &sheet.unseen {
            return Ok(hearing.unseen(cause));
        }
        if let Some(minimum) = self.min_score {
            let short = |sheet: &Sheet| sheet.attainable.filter(|&most| most < minimum);
            // If the baseline could reach it, the target has lost something, and the gate is right.
            let was_short = baseline.as_ref().is_none_or(|old| short(old).is_some());
            if let Some(attainable) = short(&sheet).filter(|_| was_short) {
                return Err(GateError::OutOfReach { minimum, attainable, medium: sheet.medium });
            }
            hearing.min_score(minimum);
        }
        if let Some(baseline) = &baseline {
            require_same_reach(baseline, &sheet)?;
            hearing.baseline(baseline);
        }
        if let Some(mildest) = self.fail_on {
            if !sheet.read_pages {
                return Err(GateError::NoPages);
            }
            hearing.fail_on(mildest);
        }
        Ok(hearing.verdict())
    }

    /// Fails a test unless the gate passes, with a message that reads as a report does.
    ///
    /// # Panics
    ///
    /// If the gate fails, is undecided, or cannot judge the scorecard.
    #[track_caller]
    pub fn assert(&self, card: &S) {
        let verdict = match self.judge(card) {
            Ok(verdict) => verdict,
            Err(error) => panic!("{error}"),
        };
        if verdict.outcome == Outcome::Passed {
            // A test shows this under `--nocapture`.
            return eprintln!("{verdict}");
        }
        let sheet = card.sheet();
        let is_short = self.min_score.is_some_and(|minimum| sheet.score < minimum);
        let fixes = if is_short && sheet.unseen.is_none() { top_fixes(&sheet) } else { "".into() };
        panic!("{}\n{verdict}{fixes}\n", plain(sheet.target));
    }
}

fn require_comparable(old: &Sheet, new: &Sheet) -> Result<(), GateError> {
    let cause = if old.rubric != new.rubric {
        let (old, new) = (old.rubric, new.rubric);
        format!("their rubrics are {old:?} and {new:?}; scan both by the same rubric")
    } else if old.medium != new.medium {
        let (old, new) = (old.medium, new.medium);
        format!("the baseline is of {old} and this one of {new}; scan both in the same way")
    } else {
        return Ok(());
    };
    Err(GateError::NotComparable(cause))
}

/// Either every old defect of a page would seem new, or no new one would be seen.
fn require_same_reach(old: &Sheet, new: &Sheet) -> Result<(), GateError> {
    let cause = match (old.read_pages, new.read_pages) {
        (true, false) => "the baseline read the site's pages and this scan did not",
        (false, true) => "this scan read the site's pages and the baseline did not",
        _ => return Ok(()),
    };
    Err(GateError::NotComparable(format!("{cause}; scan both in the same way")))
}

fn top_fixes(sheet: &Sheet) -> String {
    let mut fixes: Vec<_> = sheet.items.iter().filter(|item| item.level.is_miss()).collect();
    fixes.sort_by_key(|item| Reverse(item.gain));
    let lines = fixes.iter().filter_map(|item| {
        let gain = if item.gain > 0 { format!("{:>+4}  ", item.gain) } else { " ".repeat(6) };
        let finding = wrap(&format!("{}: {}", item.id, item.message), &gain, "      ");
        Some(format!("\n{finding}\n{}", wrap(item.advice?, "      → ", "        ")))
    });
    let lines: String = lines.take(5).collect();
    if lines.is_empty() { lines } else { format!("\n\nTop fixes{lines}") }
}
