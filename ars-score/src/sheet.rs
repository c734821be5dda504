//! All that a score depends on.

use alloc::vec;
use alloc::vec::Vec;

use ars_registry::{Archetype, Check, CheckId, Rubric, Status};

use crate::layer::{Layers, Tally};

/// A status, as far as the formula tells statuses apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Earned,
    Missed,
    LeftOut,
}

impl Mark {
    pub(crate) const fn of(status: Status) -> Self {
        match status {
            Status::Pass => Self::Earned,
            Status::Warn | Status::Fail => Self::Missed,
            Status::Na | Status::Skip => Self::LeftOut,
        }
    }
}

/// A mark for each check of a rubric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sheet {
    rubric: Rubric,
    archetype: Archetype,
    marks: Vec<Mark>,
}

impl Sheet {
    pub(crate) fn blank(rubric: Rubric, archetype: Archetype) -> Self {
        Self { rubric, archetype, marks: vec![Mark::LeftOut; rubric.checks().len()] }
    }

    /// The sheet after these changes. An id that the rubric lacks changes nothing.
    pub(crate) fn with(mut self, changes: impl IntoIterator<Item = (CheckId, Mark)>) -> Self {
        for (id, mark) in changes {
            if let Some(position) = self.rubric.position(id) {
                self.marks[position] = mark;
            }
        }
        self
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
        self.layers().score()
    }
}
