//! The ARS formula, and what would follow from other statuses.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::RangeInclusive;

use ars_registry::{Archetype, CheckId, Layer, Rubric, Status};

use crate::layer::Layers;
use crate::sheet::{Mark, Sheet};
use crate::{Coverage, Grade, LayerScore};

/// An Agent Readiness Score and the terms that it is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// From 0 to 100: `(base + bonus) / (denominator + bonus)`.
    pub value: u8,
    /// The letter for `value`.
    pub grade: Grade,
    /// What the layers' base checks earned.
    pub base: u32,
    /// What their bonus checks earned.
    pub bonus: u32,
    /// The sum of the layers' weights.
    pub denominator: u32,
    /// How many checks are pass, warn or fail.
    pub checks_evaluated: usize,
    /// The measured base points of the layers that count.
    pub coverage: Coverage,
    /// One entry for each warn or fail: the largest rise first, then the most points.
    pub gains: Vec<Gain>,
    layers: Layers,
    sheet: Sheet,
}

/// What fixing one check is worth.
///
/// Gains do not add up. Each is rounded, and the first payment protocol earns all of its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gain {
    /// A check that is warn or fail.
    pub check: CheckId,
    /// How far the score would rise if it alone passed.
    pub rise: u8,
}

impl Score {
    /// Scores a set of statuses, given in any order.
    ///
    /// A check without a status is skip, an id that the rubric lacks is ignored, and of several
    /// statuses for one check the last counts.
    pub fn new(
        rubric: Rubric,
        archetype: Archetype,
        statuses: impl IntoIterator<Item = (CheckId, Status)>,
    ) -> Self {
        let marks = statuses.into_iter().map(|(id, status)| (id, Mark::of(status)));
        let sheet = Sheet::blank(rubric, archetype).with(marks);
        let layers = sheet.layers();
        let value = sheet.score();

        let missed = sheet.rows().filter(|&(_, mark)| mark == Mark::Missed);
        let rise = |id| sheet.clone().with([(id, Mark::Earned)]).score() - value;
        let mut gains: Vec<_> = missed.map(|(check, _)| (check, rise(check.id))).collect();
        gains.sort_by_key(|&(check, rise)| Reverse((rise, check.points)));

        Self {
            value,
            grade: Grade::of(value),
            base: layers.sum(|layer| layer.base),
            bonus: layers.sum(|layer| layer.bonus),
            denominator: layers.sum(|layer| layer.weight),
            checks_evaluated: sheet.rows().filter(|&(_, mark)| mark != Mark::LeftOut).count(),
            coverage: layers.coverage(),
            gains: gains.into_iter().map(|(check, rise)| Gain { check: check.id, rise }).collect(),
            layers,
            sheet,
        }
    }

    /// One layer's share.
    pub fn layer(&self, layer: Layer) -> &LayerScore {
        self.layers.get(layer)
    }

    /// The lowest and the highest score that any statuses of the `unknown` checks would give.
    pub fn range(&self, unknown: &[CheckId]) -> RangeInclusive<u8> {
        // Leaving a check out gives no less than missing it, and no more than passing it.
        let all = |mark| self.sheet.clone().with(unknown.iter().map(|&id| (id, mark))).score();
        all(Mark::Missed)..=all(Mark::Earned)
    }
}
