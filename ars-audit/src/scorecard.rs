//! The result of an audit, which is also its JSON format.

mod diff;
mod sheet;
mod snippet;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use ars_registry::anc::{
    Audience, AudienceReason, Band, Basis, Confidence, Group, Layer, Profile, Requirement,
    SPEC_VERSION, Status, Tier,
};
use ars_score::anc::{self, Weights};
use serde::{Deserialize, Serialize};

pub use diff::{Change, Diff};
pub use snippet::Snippet;

/// Rises when a field of ours changes its meaning or goes away, not when one is added.
const FORMAT_VERSION: u32 = 1;

/// How well a tool serves an agent.
///
/// It holds no time and no path of the machine. `Display` gives only totals, ids and statuses, so
/// it suits a snapshot test. Deserializing also opens the scorecards of `anc`, the standard's own
/// auditor, from schema 0.5 on, and ignores unknown fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "AncScorecard"))]
#[non_exhaustive]
pub struct Scorecard {
    /// The version of this format.
    pub format_version: u32,
    /// The schema of `anc` whose field names the scorecard keeps.
    pub schema_version: String,
    /// The version of the standard.
    pub spec_version: String,
    /// The program that made the scorecard.
    pub auditor: Producer,
    /// What was audited.
    pub tool: Tool,
    /// The score, and whether it reaches the standard's floor.
    pub badge: Badge,
    /// The named range of the score.
    pub band: Band,
    /// How many of the eight principles have no row that warns or fails.
    pub principles_met: u32,
    /// Whom the tool seems made for.
    pub audience: Option<Audience>,
    /// Why there is no audience.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audience_reason: Option<AudienceReason>,
    /// The category of tool that turned some audits off.
    pub audit_profile: Option<Profile>,
    /// How many rows have each status, over all layers.
    pub summary: Summary,
    /// What the system kept the tool from doing. Absent if the tool did not run, or is not known.
    pub confinement: Option<Confinement>,
    /// Remarks on the audit as a whole, such as a limit that it reached.
    pub notes: Vec<String>,
    /// One row for each pair of audit and requirement.
    pub results: Vec<Row>,
}

/// The program that made a scorecard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Producer {
    /// `ars` or `anc`.
    pub name: String,
    /// Its version.
    pub version: Option<String>,
}

/// The tool that a scorecard is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tool {
    /// The name of the command or the project.
    pub name: String,
    /// The name of the program that was run, if one was.
    pub binary: Option<String>,
    /// The version in its manifest, or else the line of `--version` that holds the number.
    pub version: Option<String>,
    /// The library that parses its arguments, such as `clap` or `click`, if that was recognized.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parser: Option<String>,
}

/// The score. Reaching the floor is arithmetic, and grants no badge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Badge {
    /// The score, from 0 to 100.
    pub score_pct: u32,
    /// Whether it reaches the standard's floor.
    pub eligible: bool,
}

/// How many rows have each status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// All rows.
    pub total: usize,
    /// Rows that are met.
    pub pass: usize,
    /// Rows with half credit.
    pub warn: usize,
    /// Rows that miss a MUST.
    pub fail: usize,
    /// Rows that the tool chose not to meet.
    pub opt_out: usize,
    /// Rows that do not apply.
    pub n_a: usize,
    /// Rows that were not measured.
    pub skip: usize,
    /// Rows on which the auditor broke.
    pub error: usize,
}

/// What the operating system kept the tool from doing while it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Confinement {
    /// It could not write outside its scratch folder.
    pub writes: bool,
    /// It could not use the network.
    pub network: bool,
    /// It could not read the home folder, apart from its own files and its toolchain.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub home: bool,
}

impl Confinement {
    /// What the tool is free to do, as words that can follow "from". `None` if it is nothing.
    pub(crate) fn gaps(self) -> Option<String> {
        let guards = [
            (self.writes, "writing to your files"),
            (self.home, "reading your home folder"),
            (self.network, "using the network"),
        ];
        let open: Vec<_> = guards.iter().filter(|(holds, _)| !holds).map(|it| it.1).collect();
        (!open.is_empty()).then(|| open.join(" or "))
    }
}

/// What one audit found for one requirement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Row {
    /// The requirement. Two audits can give rows with the same id.
    pub id: String,
    /// The audit.
    pub audit_id: String,
    /// What the requirement asks for, in a line.
    pub label: String,
    /// The principle that it belongs to.
    pub group: Group,
    /// What the audit looked at. Only behavioral rows are scored.
    pub layer: Layer,
    /// How binding the requirement is. Absent for an audit beyond the standard.
    pub tier: Option<Tier>,
    /// The verdict.
    pub status: Status,
    /// What was seen. The wording may change between releases.
    pub evidence: Option<String>,
    /// How far the verdict can be trusted.
    pub confidence: Confidence,
    /// Whether the verdict was observed or only declared. Absent for a row that is not counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// The verdict on each subcommand or declared call, where the audit judges them one by one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commands: BTreeMap<String, Status>,
}

impl Row {
    /// How to meet the requirement, if this release knows it.
    pub fn fix(&self) -> Option<&'static str> {
        Requirement::find(&self.id).map(|requirement| requirement.fix)
    }

    fn for_formula(&self) -> anc::Row {
        let Self { layer, group, tier, status, .. } = *self;
        anc::Row { audit: self.audit_id.parse().ok(), layer, group, tier, status }
    }
}

impl Scorecard {
    pub(crate) fn new(tool: Tool, results: Vec<Row>, audit_profile: Option<Profile>) -> Self {
        let rows: Vec<_> = results.iter().map(Row::for_formula).collect();
        let score = anc::score(&rows, Weights::default());
        let audience = anc::audience(&rows, audit_profile);
        let count = |status| rows.iter().filter(|row| row.status == status).count();
        Self {
            format_version: FORMAT_VERSION,
            schema_version: "0.9".into(),
            spec_version: SPEC_VERSION.into(),
            auditor: Producer {
                name: "ars".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            },
            tool,
            badge: Badge { score_pct: score, eligible: score >= anc::BADGE_FLOOR },
            band: anc::band(score),
            principles_met: anc::principles_met(&rows).count() as u32,
            audience: audience.ok(),
            audience_reason: audience.err(),
            audit_profile,
            summary: Summary {
                total: rows.len(),
                pass: count(Status::Pass),
                warn: count(Status::Warn),
                fail: count(Status::Fail),
                opt_out: count(Status::OptOut),
                n_a: count(Status::Na),
                skip: count(Status::Skip),
                error: count(Status::Error),
            },
            confinement: None,
            notes: Vec::new(),
            results,
        }
    }

    /// The score, from 0 to 100.
    pub fn score(&self) -> u32 {
        self.badge.score_pct
    }

    /// How many of the rows that make the score were observed, and how many there are. `None` if
    /// the scorecard does not say.
    pub fn observed(&self) -> Option<(usize, usize)> {
        let scored = self.results.iter().filter(|row| row.layer == Layer::Behavioral);
        let bases: Vec<_> = scored.filter_map(|row| row.basis).collect();
        let observed = bases.iter().filter(|&&it| it == Basis::Observed).count();
        (!bases.is_empty()).then_some((observed, bases.len()))
    }

    /// The principles that count as met although none of their rows was measured.
    pub fn principles_met_by_default(&self) -> Vec<Group> {
        let rows: Vec<_> = self.results.iter().map(Row::for_formula).collect();
        let counted = rows.iter().filter(|row| row.status.half_credits().is_some());
        let measured: BTreeSet<Group> = counted.map(|row| row.group).collect();
        anc::principles_met(&rows).filter(|principle| !measured.contains(principle)).collect()
    }
}

impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "score {} ({})", self.score(), self.band)?;
        write!(f, "principles met {} of {}", self.principles_met, Group::PRINCIPLES.len())?;
        for Row { status, id, audit_id, .. } in &self.results {
            write!(f, "\n{status:<7} {} ({})", id.escape_debug(), audit_id.escape_debug())?;
        }
        Ok(())
    }
}
