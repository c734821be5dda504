//! What a scan could not find out because requests stayed troubled.

use ars_registry::CheckId;
use ars_score::{Grade, Score};
use serde::{Deserialize, Serialize};

use super::stored::percentage;

/// The checks that are unknown because answers went missing, and how far they could move the score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Incomplete {
    /// The lowest score that the missing answers could have given.
    #[serde(deserialize_with = "percentage")]
    #[cfg_attr(feature = "schemars", schemars(range(max = 100)))]
    pub lowest: u8,
    /// The highest score that they could have given.
    #[serde(deserialize_with = "percentage")]
    #[cfg_attr(feature = "schemars", schemars(range(max = 100)))]
    pub highest: u8,
    /// The unknown checks, in catalog order. Each of them is skip.
    pub checks: Vec<CheckId>,
    /// What went wrong, in sorted order. The wording may change.
    pub causes: Vec<String>,
}

impl Incomplete {
    /// From each unknown check with its cause. Without one, the scan is complete.
    pub(super) fn new(score: &Score, troubles: Vec<(CheckId, String)>) -> Option<Self> {
        if troubles.is_empty() {
            return None;
        }
        let (checks, mut causes): (Vec<_>, Vec<_>) = troubles.into_iter().unzip();
        causes.sort();
        causes.dedup();
        let (lowest, highest) = score.range(&checks).into_inner();
        Some(Self { lowest, highest, checks, causes })
    }

    /// The grade, if the missing answers could not have changed it.
    pub fn grade(&self) -> Option<Grade> {
        Some(Grade::of(self.lowest)).filter(|&grade| grade == Grade::of(self.highest))
    }
}
