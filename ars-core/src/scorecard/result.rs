//! The verdict on one check, and the advice that follows from it.

use std::borrow::Cow;
use std::ops::Not;

use ars_registry::{CheckId, Layer, Measurement, Status};
use serde::{Deserialize, Serialize};

/// The verdict on one check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckResult {
    /// Which check this is.
    pub check_id: CheckId,
    /// The layer that it counts towards.
    pub layer: Layer,
    /// What the scan found.
    pub status: Status,
    /// All of its points for a pass, else 0.
    pub earned_points: u32,
    /// What a pass earns.
    pub max_points: u32,
    /// Whether it is a bonus, which costs nothing when it does not pass.
    pub is_bonus: bool,
    /// The kind of evidence that decides it. From ARS 3.3 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measurement: Option<Measurement>,
    /// What was asked and what came back. It may quote the site, and its wording may change.
    pub message: String,
    /// Whether the status rests on a request that timed out.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub timed_out: bool,
    /// What decided the status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// The further places, if several decided it, such as every other broken link.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_evidence: Vec<Evidence>,
}

impl CheckResult {
    /// Every place that decided the status.
    pub fn places(&self) -> impl Iterator<Item = &Evidence> {
        self.evidence.iter().chain(&self.more_evidence)
    }
}

/// A failed check that caps the score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CapReason {
    /// The check.
    pub check_id: CheckId,
    /// What shuts agents out.
    pub reason: Cow<'static, str>,
}

/// The place that decided a check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Evidence {
    /// The URL that was read.
    pub url: String,
    /// The header, line or JSON pointer there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// What to do about one warn or fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Fix {
    /// The check that did not pass.
    pub check_id: CheckId,
    /// What to change.
    pub advice: Cow<'static, str>,
    /// How far the score would rise if this check alone passed. Gains do not add up.
    pub gain: u8,
    /// Set if the fix adds a surface, such as an MCP server, whose own checks then count too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<GainRange>,
}

/// How far a new surface can move the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GainRange {
    /// The change if it misses all of its own checks. It can be negative.
    pub lowest: i8,
    /// The change if it passes them all.
    pub highest: i8,
}
