//! What each layer contributes to the score.

use ars_registry::{Archetype, Check, Layer};

use crate::scaled;
use crate::sheet::Mark;

/// One layer's share of a [`Score`](crate::Score).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerScore {
    /// Which layer this is.
    pub layer: Layer,
    /// The most that its base checks can earn for this archetype; 0 if they do not count.
    pub weight: u32,
    /// What its base checks earned, out of `weight`.
    pub base: u32,
    /// The points of its passed bonus checks. Always 0 for Payments.
    pub bonus: u32,
    /// How many of its base points were measured.
    pub coverage: Coverage,
}

impl LayerScore {
    /// Whether the layer counts although under half of its base points were measured.
    pub const fn is_low_evidence(&self) -> bool {
        self.weight > 0 && 2 * self.coverage.verified < self.coverage.registered
    }
}

/// Base points that got a verdict, out of those in the rubric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The points of base checks that are pass, warn or fail.
    pub verified: u32,
    /// The points of all base checks.
    pub registered: u32,
}

impl Coverage {
    /// The verified share in hundredths of a percent. With nothing to verify it is the full 10,000.
    pub fn basis_points(self) -> u32 {
        if self.registered == 0 { 10_000 } else { scaled(self.verified, self.registered, 10_000) }
    }
}

/// The points of one layer's checks, before weighting.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    passed_base: u32,
    passed_bonus: u32,
    coverage: Coverage,
}

impl Tally {
    pub(crate) fn count(&mut self, check: &Check, mark: Mark) {
        let earned = if mark == Mark::Earned { check.points } else { 0 };
        if check.bonus {
            self.passed_bonus += earned;
            return;
        }
        self.passed_base += earned;
        self.coverage.registered += check.points;
        if mark != Mark::LeftOut {
            self.coverage.verified += check.points;
        }
    }

    fn weigh(self, layer: Layer, archetype: Archetype) -> LayerScore {
        let weight = weight(layer, archetype);
        let (base, bonus) = match layer {
            // One protocol is enough to pay with, so any pass earns the whole layer and no more.
            Layer::Payments => (if self.passed_bonus > 0 { weight } else { 0 }, 0),
            _ => (scaled(self.passed_base, self.coverage.verified, weight), self.passed_bonus),
        };
        LayerScore { layer, weight, base, bonus, coverage: self.coverage }
    }
}

/// In the order of [`Layer::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layers([LayerScore; 4]);

impl Layers {
    pub(crate) fn weigh(tallies: [Tally; 4], archetype: Archetype) -> Self {
        Self(core::array::from_fn(|index| tallies[index].weigh(Layer::ALL[index], archetype)))
    }

    pub(crate) fn get(&self, layer: Layer) -> &LayerScore {
        &self.0[layer as usize]
    }

    pub(crate) fn sum(&self, term: impl Fn(&LayerScore) -> u32) -> u32 {
        self.0.iter().map(term).sum()
    }

    /// No layer earns more than its weight, so this never passes 100.
    pub(crate) fn score(&self) -> u8 {
        let earned = self.sum(|layer| layer.base + layer.bonus);
        let possible = self.sum(|layer| layer.weight + layer.bonus);
        scaled(earned, possible, 100) as u8
    }

    pub(crate) fn coverage(&self) -> Coverage {
        let scored = || self.0.iter().filter(|layer| layer.weight > 0).map(|layer| layer.coverage);
        Coverage {
            verified: scored().map(|coverage| coverage.verified).sum(),
            registered: scored().map(|coverage| coverage.registered).sum(),
        }
    }
}

const fn weight(layer: Layer, archetype: Archetype) -> u32 {
    match (layer, archetype) {
        (Layer::Discovery, _) => 20,
        (Layer::Access, _) => 30,
        (Layer::Usability, Archetype::Api | Archetype::Docs) => 35,
        (Layer::Usability, Archetype::Ecommerce) => 40,
        (Layer::Payments, Archetype::Ecommerce) => 10,
        (Layer::Usability, Archetype::Content) | (Layer::Payments, _) => 0,
    }
}
