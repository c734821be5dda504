//! The result of a scan, and its stored JSON form.

mod assemble;
mod incomplete;
mod layers;
mod result;
pub(crate) mod stored;

use std::fmt;
use std::ops::RangeInclusive;

use ars_probes::pages::{PageFinding, PageReport};
use ars_registry::{Archetype, CheckId, Layer, Rubric, Status};
use ars_score::{Band, Grade};
use serde::{Deserialize, Serialize};

pub use ars_probes::inventory::{Confidence, Surface, SurfaceStatus};
pub use ars_registry::Measurement;
pub use incomplete::Incomplete;
pub use layers::{EvidenceSummary, LayerSummary, Layers, Pillar, Pillars};
pub use result::{CapReason, CheckResult, Evidence, Fix, GainRange};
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
    /// Set if a folder's public URL was not given, but taken from its `canonical link` or `sitemap`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_url_from: Option<String>,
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
    /// The score if every warn and fail passed. Set only if a layer that has weight could not be
    /// measured, which keeps that under 100.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attainable: Option<u8>,
    /// The score before any cap. From ARS 3.3 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncapped_score: Option<u8>,
    /// The failed checks that cap the score, even if it is under the cap. From ARS 3.3 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gates: Option<Vec<CapReason>>,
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
    pub evidence: EvidenceSummary,
    /// Scores of parts of the rubric. From ARS 3.3 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pillars: Option<Pillars>,
    /// Every check of the rubric, in catalog order.
    pub results: Vec<CheckResult>,
    /// One for each warn or fail that the site can do something about, the largest gain first.
    pub fixes: Vec<Fix>,
    /// The site's surfaces, if the caller asked for them. They do not affect the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inventory: Option<Vec<Surface>>,
    /// What reading the site's pages found, if the caller asked for that. It does not affect the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pages: Option<PageReport>,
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

    /// The failed checks that cap the score.
    pub fn caps(&self) -> &[CapReason] {
        self.gates.as_deref().unwrap_or_default()
    }

    /// Whether advice on a check can help: the rubric can pass it, and what it presumes may exist.
    pub(crate) fn advises(&self, id: CheckId) -> bool {
        let Some(rubric) = self.rubric().filter(|rubric| rubric.check(id).is_some()) else {
            return true;
        };
        let presumed = rubric.check(id).and_then(|check| self.result(check.presumes?));
        rubric.measures(id) && presumed.is_none_or(|it| it.status == Status::Pass)
    }

    /// A URL less the target's origin, which may differ from one scan of a site to the next.
    pub(crate) fn path_of<'a>(&self, url: &'a str) -> &'a str {
        let origin_length =
            self.target.match_indices('/').nth(2).map_or(self.target.len(), |it| it.0);
        let path = url.strip_prefix(&self.target[..origin_length]);
        path.filter(|path| path.starts_with('/')).unwrap_or(url)
    }

    /// What tells a page finding from others of its kind: its path, and that of its subject.
    pub(crate) fn paths_of<'a>(&self, finding: &'a PageFinding) -> [&'a str; 2] {
        [&*finding.url, finding.subject.as_deref().unwrap_or_default()].map(|url| self.path_of(url))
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
        for cap in self.caps() {
            writeln!(f, "capped by {}", cap.check_id)?;
        }
        for &layer in Layer::ALL {
            let LayerSummary { base_earned, base_max, bonus_earned, .. } = self.layers[layer];
            writeln!(f, "{layer} {base_earned}/{base_max} +{bonus_earned}")?;
        }
        writeln!(f, "measured {}/{}", evidence.checks_evaluated, evidence.checks_registered)?;
        for CheckResult { check_id, status, earned_points, max_points, .. } in &self.results {
            write!(f, "\n{check_id:<32} {status:<4} {earned_points}/{max_points}")?;
        }
        let Some(pages) = &self.pages else { return Ok(()) };
        write!(
            f,
            "\n\npages {} found, {} read, {} readable",
            pages.found, pages.read, pages.readable
        )?;
        for finding in &pages.findings {
            let [path, subject] = self.paths_of(finding);
            let place = format!("{path} {subject}");
            write!(
                f,
                "\n{:<32} {:<4} {}",
                finding.id,
                finding.severity,
                place.trim_end().escape_debug()
            )?;
        }
        pages
            .unknown
            .iter()
            .try_for_each(|url| write!(f, "\nunknown {}", self.path_of(url).escape_debug()))
    }
}
