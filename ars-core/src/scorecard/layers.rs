//! The layers' totals, and how much of each was measured.

use std::ops::Index;

use ars_registry::Layer;
use ars_score::Grade;
use serde::{Deserialize, Serialize};

/// The four layers' shares of a score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Layers {
    /// Can an agent find the product?
    pub discovery: LayerSummary,
    /// Can it read the product's pages and documents?
    pub access: LayerSummary,
    /// Can it sign in and call the product?
    pub usability: LayerSummary,
    /// Can it pay?
    pub payments: LayerSummary,
}

impl Index<Layer> for Layers {
    type Output = LayerSummary;

    fn index(&self, layer: Layer) -> &LayerSummary {
        match layer {
            Layer::Discovery => &self.discovery,
            Layer::Access => &self.access,
            Layer::Usability => &self.usability,
            Layer::Payments => &self.payments,
        }
    }
}

/// One layer's share of a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LayerSummary {
    /// What its base checks earned, out of its weight.
    pub base_earned: u32,
    /// The points of its passed bonus checks. Always 0 for Payments.
    pub bonus_earned: u32,
    /// Its weight for the site's archetype.
    pub base_max: u32,
    /// Whether that weight is above 0.
    pub applicable: bool,
    /// The share of its base points that was measured, from 0 to 1. Always 1 for Payments.
    pub coverage: f64,
    /// Whether it has weight although its coverage is under one half.
    pub low_confidence: bool,
}

/// How much of the rubric a scan measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EvidenceSummary {
    /// How many checks the rubric has.
    pub checks_registered: usize,
    /// How many of them are pass, warn or fail.
    pub checks_evaluated: usize,
    /// The measured share of the base points of the layers that have weight, from 0 to 1.
    pub base_coverage: f64,
    /// The layers whose share of the score rests on few checks.
    pub low_confidence_layers: Vec<Layer>,
    /// Whether a challenge or a refusal kept the scan from the homepage. From ARS 3.3 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub homepage_blocked: Option<bool>,
}

/// Scores of parts of the rubric, which do not enter the score itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pillars {
    /// The Usability base checks that the scan tried out or read.
    pub runtime_measured: Pillar,
}

/// The score of one part of the rubric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pillar {
    /// From 0 to 100, and never capped. Null if none of its checks was measured.
    pub score: Option<u8>,
    /// The letter for that score.
    pub grade: Option<Grade>,
    /// How many of its checks are pass, warn or fail.
    pub checks_counted: usize,
}
