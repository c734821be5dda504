//! The unscored list of a site's surfaces.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One thing that a site may offer, such as a changelog or an OpenAPI document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Surface {
    /// Which surface this is, such as `changelog`. Later releases may add more.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Whether the site has it.
    pub found: bool,
    /// What the scan saw of it.
    pub status: SurfaceStatus,
    /// How sure the scan is.
    pub confidence: Confidence,
    /// The finding in words.
    pub description: String,
    /// How to add or repair it.
    pub fix: String,
}

/// What a scan saw of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SurfaceStatus {
    /// It was fetched and has the right form.
    Verified,
    /// A link that looks like it leads somewhere.
    Detected,
    /// Something is in its place, but in the wrong form.
    Invalid,
    /// There is no sign of it.
    Missing,
    /// The scan did not look.
    Skipped,
}

impl fmt::Display for SurfaceStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Verified => "verified",
            Self::Detected => "detected",
            Self::Invalid => "invalid",
            Self::Missing => "missing",
            Self::Skipped => "skipped",
        })
    }
}

/// How sure a scan is about a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The finding rests on the surface's own content.
    High,
    /// It rests on a sign of the surface, such as a link.
    Medium,
    /// It is a guess.
    Low,
}
