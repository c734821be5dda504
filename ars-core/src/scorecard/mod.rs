//! The result of a scan, and its stored JSON form.

mod assemble;
mod incomplete;
mod layers;
mod result;
pub(crate) mod stored;

use std::fmt;
use std::ops::RangeInclusive;

use ars_registry::{Archetype, CheckId, Layer, Rubric};
use ars_score::{Band, Grade};
use serde::{Deserialize, Serialize};

pub use ars_probes::inventory::{Confidence, Surface, SurfaceStatus};
pub use incomplete::Incomplete;
pub use layers::{Coverage, LayerSummary, Layers};
pub use result::{CheckResult, Evidence, Fix};
pub use stored::{FormatError, ReadError};

/// The score of one site, with every check's verdict and what to fix first.
///
/// It holds no time and nothing random, so the same answers from a site give the same scorecard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scorecard {
    /// The version of this format. Adding a field or a check does not change it.
    #[serde(deserialize_with = "stored::known_version")]
    pub format_version: u32,
    /// The rubric, such as `ars-3.2.0`. Scores of different rubrics cannot be compared.
    pub score_version: String,
    /// What was scanned.
    pub target: String,
    /// Whether that was a site or a folder.
    pub source: Source,
    /// The Agent Readiness Score, from 0 to 100.
    #[serde(deserialize_with = "stored::percentage")]
    #[cfg_attr(feature = "schemars", schemars(range(max = 100)))]
    pub score: u8,
    /// The letter for the score.
    pub grade: Grade,
    /// The band of the grade.
    pub band: Band,
    /// Set if answers went missing. `score` then leaves their checks out, and only this range is sure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Incomplete>,
    /// The kind of site, which sets the layers' weights.
    pub archetype: Archetype,
    /// Whether the caller chose the archetype.
    pub archetype_overridden: bool,
    /// What the layers' base checks earned.
    pub base_earned: u32,
    /// What their bonus checks earned.
    pub bonus_earned: u32,
    /// Base and bonus together: the score's numerator.
    pub total_earned: u32,
    /// The sum of the layers' weights.
    pub base_denominator: u32,
    /// That sum and the bonus: the score's denominator.
    pub active_denominator: u32,
    /// Whether the scan saw the site itself.
    pub homepage: Homepage,
    /// Each layer's share of the score.
    pub layers: Layers,
    /// How much of the rubric was measured.
    pub evidence: Coverage,
    /// Every check of the rubric, in catalog order.
    pub results: Vec<CheckResult>,
    /// One for each warn or fail, the largest gain first.
    pub fixes: Vec<Fix>,
    /// The site's surfaces, if the caller asked for them. They do not affect the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<Vec<Surface>>,
}

/// What kind of target was scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A site that answered requests.
    Url,
    /// A built site or a codebase on disk.
    Folder,
}

/// How the request for the target itself went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Homepage {
    /// Whether it gave a page. If not, the checks that read the page are skip.
    pub readable: bool,
    /// Where it ended, if that is on another registrable domain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub redirected_to: Option<String>,
}

impl Scorecard {
    /// The rubric that it was scored by, unless that is from a later release.
    pub fn rubric(&self) -> Option<Rubric> {
        self.score_version.parse().ok()
    }

    /// The scores that the site may have: only `score`, unless the scan is incomplete.
    pub fn range(&self) -> RangeInclusive<u8> {
        self.incomplete.as_ref().map_or(self.score..=self.score, |it| it.lowest..=it.highest)
    }

    /// Whether the check is skip because an answer went missing.
    pub fn is_unknown(&self, id: CheckId) -> bool {
        self.incomplete.as_ref().is_some_and(|it| it.checks.contains(&id))
    }

    /// The verdict on one check.
    pub fn result(&self, id: CheckId) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.check_id == id)
    }
}

/// The form for snapshots: the totals, then a line for each check with its id, status and points.
///
/// It leaves out the target, whose port may change, and the messages, whose wording may.
impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { score, grade, band, archetype, evidence, .. } = self;
        writeln!(f, "{}, {archetype}", self.score_version.escape_debug())?;
        match &self.incomplete {
            None => writeln!(f, "score {score}, grade {grade}, {band}")?,
            Some(incomplete) => {
                write!(f, "incomplete: score {} to {}", incomplete.lowest, incomplete.highest)?;
                if let Some(grade) = incomplete.grade() {
                    write!(f, ", grade {grade}, {}", grade.band())?;
                }
                writeln!(f)?;
                for cause in &incomplete.causes {
                    writeln!(f, "cause: {}", cause.escape_debug())?;
                }
            }
        }
        for &layer in Layer::ALL {
            let LayerSummary { base_earned, base_max, bonus_earned, .. } = self.layers[layer];
            writeln!(f, "{layer} {base_earned}/{base_max} +{bonus_earned}")?;
        }
        writeln!(f, "measured {}/{}", evidence.checks_evaluated, evidence.checks_registered)?;
        for CheckResult { check_id, status, earned_points, max_points, .. } in &self.results {
            write!(f, "\n{check_id:<32} {status:<4} {earned_points}/{max_points}")?;
        }
        Ok(())
    }
}
