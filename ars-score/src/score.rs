//! The ARS formula, and what would follow from other statuses.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use ars_registry::{Archetype, CheckId, Layer, Rubric, Status, Trigger};

use crate::gain::gains;
use crate::layer::Layers;
use crate::sheet::{Mark, Sheet};
use crate::{Coverage, Gain, Grade, LayerScore, RuntimePillar};

/// An Agent Readiness Score and the terms that it is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// From 0 to 100: `(base + bonus) / (denominator + bonus)`, or the rubric's cap if that applies.
    pub value: u8,
    /// The formula's value before any cap.
    pub uncapped: u8,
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
    /// The runtime pillar, which rubrics have from ARS 3.3 on.
    pub runtime: Option<RuntimePillar>,
    layers: Layers,
    sheet: Sheet,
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
        Self::with_triggers(rubric, archetype, statuses, &[])
    }

    /// As [`new`](Self::new), and names the failed checks that cap the score although their status
    /// alone does not: under ARS 3.3, `content-no-js` on a page that needs scripts.
    pub fn with_triggers(
        rubric: Rubric,
        archetype: Archetype,
        statuses: impl IntoIterator<Item = (CheckId, Status)>,
        tripped: &[CheckId],
    ) -> Self {
        let sheet = Sheet::new(rubric, archetype, statuses, tripped);
        let (layers, value) = (sheet.layers(), sheet.score());
        Self {
            value,
            uncapped: layers.score(),
            grade: Grade::of(value),
            base: layers.sum(|layer| layer.base),
            bonus: layers.sum(|layer| layer.bonus),
            denominator: layers.sum(|layer| layer.weight),
            checks_evaluated: sheet.rows().filter(|&(_, mark)| mark != Mark::LeftOut).count(),
            coverage: layers.coverage(),
            gains: gains(&sheet),
            runtime: RuntimePillar::of(&sheet),
            layers,
            sheet,
        }
    }

    /// One layer's share.
    pub fn layer(&self, layer: Layer) -> &LayerScore {
        self.layers.get(layer)
    }

    /// What brings the rubric's cap about, even if the score would be under it anyway.
    pub fn triggers(&self) -> &[&'static Trigger] {
        self.sheet.tripped()
    }

    /// The score if every warn, every fail and the `unknown` checks passed.
    ///
    /// It is under 100 only if a layer has weight and nothing in it could be measured.
    pub fn attainable(&self, unknown: &[CheckId]) -> u8 {
        let open = self.sheet.rows().filter(|&(check, mark)| {
            (mark == Mark::Missed || unknown.contains(&check.id)) && self.sheet.can_pass(check)
        });
        self.sheet.clone().with(open.map(|(check, _)| (check.id, Mark::Earned))).score()
    }

    /// The lowest and the highest score that any statuses of the `unknown` checks would give.
    pub fn range(&self, unknown: &[CheckId]) -> RangeInclusive<u8> {
        // Leaving a check out gives no less than missing it, and no more than passing it.
        let all = |mark| self.sheet.clone().with(unknown.iter().map(|&id| (id, mark))).score();
        all(Mark::Missed)..=all(Mark::Earned)
    }
}
