//! All that a score depends on.

use alloc::vec;
use alloc::vec::Vec;

use ars_registry::{Archetype, Check, CheckId, Rubric, Status, Trigger};

use crate::layer::{Layers, Tally};

/// A status, as far as the formula tells statuses apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Earned,
    Missed,
    LeftOut,
}

/// A mark for each check of a rubric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sheet {
    rubric: Rubric,
    archetype: Archetype,
    marks: Vec<Mark>,
    /// The triggers of the cap that apply, in the rubric's order.
    tripped: Vec<&'static Trigger>,
}

impl Sheet {
    pub(crate) fn new(
        rubric: Rubric,
        archetype: Archetype,
        statuses: impl IntoIterator<Item = (CheckId, Status)>,
        tripped: &[CheckId],
    ) -> Self {
        let mut in_order = vec![Status::Skip; rubric.checks().len()];
        for (id, status) in statuses {
            if let Some(position) = rubric.position(id) {
                in_order[position] = status;
            }
        }
        let failed = |id| rubric.position(id).is_some_and(|at| in_order[at] == Status::Fail);
        let tripped = triggers(rubric)
            .filter(|it| failed(it.check) && (it.on_any_fail || tripped.contains(&it.check)));
        let marks = in_order.iter().map(|status| match status {
            Status::Pass => Mark::Earned,
            Status::Warn | Status::Fail => Mark::Missed,
            Status::Na | Status::Skip => Mark::LeftOut,
        });
        Self { rubric, archetype, marks: marks.collect(), tripped: tripped.collect() }
    }

    /// The sheet after these changes. A miss is taken at its worst, so it trips the cap if it can.
    pub(crate) fn with(mut self, changes: impl IntoIterator<Item = (CheckId, Mark)>) -> Self {
        for (id, mark) in changes {
            let Some(position) = self.rubric.position(id) else { continue };
            self.marks[position] = mark;
            self.tripped.retain(|it| it.check != id);
            if mark == Mark::Missed {
                self.tripped.extend(triggers(self.rubric).filter(|it| it.check == id));
            }
        }
        self
    }

    /// Whether any site of this kind can pass the check under this rubric.
    pub(crate) fn can_pass(&self, check: &Check) -> bool {
        check.archetypes.contains(&self.archetype) && self.rubric.measures(check.id)
    }

    pub(crate) fn tripped(&self) -> &[&'static Trigger] {
        &self.tripped
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&'static Check, Mark)> {
        self.rubric.checks().iter().zip(self.marks.iter().copied())
    }

    pub(crate) fn layers(&self) -> Layers {
        let mut tallies = [Tally::default(); 4];
        for (check, mark) in self.rows() {
            tallies[check.layer as usize].count(check, mark);
        }
        Layers::weigh(tallies, self.archetype)
    }

    pub(crate) fn score(&self) -> u8 {
        self.capped(self.layers().score())
    }

    pub(crate) fn capped(&self, score: u8) -> u8 {
        let cap = self.rubric.cap().filter(|_| !self.tripped.is_empty());
        score.min(cap.map_or(u8::MAX, |cap| cap.score))
    }
}

fn triggers(rubric: Rubric) -> impl Iterator<Item = &'static Trigger> {
    rubric.cap().into_iter().flat_map(|cap| cap.triggers)
}
