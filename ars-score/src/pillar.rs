//! The part of Usability that a scan tried out or read, as a score of its own.

use ars_registry::{Layer, Measurement};

use crate::scaled;
use crate::sheet::{Mark, Sheet};

/// The score of the Usability base checks that rest on more than a thing's existence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuntimePillar {
    /// From 0 to 100, and never capped. Without one such verdict there is none.
    pub score: Option<u8>,
    /// How many such checks are pass, warn or fail.
    pub checks_counted: usize,
}

impl RuntimePillar {
    /// Only a rubric that says how its checks are measured has the pillar.
    pub(crate) fn of(sheet: &Sheet) -> Option<Self> {
        let (mut passed, mut possible, mut checks_counted) = (0, 0, 0);
        for (check, mark) in sheet.rows() {
            let is_tried = matches!(check.measurement?, Measurement::Live | Measurement::Content);
            if is_tried && check.layer == Layer::Usability && !check.bonus && mark != Mark::LeftOut
            {
                passed += if mark == Mark::Earned { check.points } else { 0 };
                possible += check.points;
                checks_counted += 1;
            }
        }
        let score = (checks_counted > 0).then(|| scaled(passed, possible, 100) as u8);
        Some(Self { score, checks_counted })
    }
}
