//! What changed between two scorecards.

use ars_gate::{Kind, Shift, Subject};
use serde::Serialize;

use super::{Scorecard, Status};

/// The rows whose status differs between two scorecards of a tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "AncDiff"))]
#[non_exhaustive]
pub struct Diff {
    /// The earlier score.
    pub old_score: u32,
    /// The later score.
    pub new_score: u32,
    /// Rows that earn less than before, or that did not apply and are now missed.
    pub regressions: Vec<Change>,
    /// Rows that earn more than before, or that did not apply and now pass.
    pub improvements: Vec<Change>,
    /// Rows that were counted and no longer are. That is no news about the tool.
    pub unmeasured: Vec<Change>,
    /// Rows that were skipped or absent and are now counted. That is no news either.
    pub newly_measured: Vec<Change>,
}

/// One row in two scorecards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "AncChange"))]
#[non_exhaustive]
pub struct Change {
    /// The requirement.
    pub id: String,
    /// The audit.
    pub audit_id: String,
    /// The command, if only its verdict changed and not that of the row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The earlier status, if the row was there.
    pub old: Option<Status>,
    /// The later status, if the row is still there.
    pub new: Option<Status>,
}

impl Diff {
    /// Compares two scorecards, row by row and in every layer.
    pub fn between(old: &Scorecard, new: &Scorecard) -> Self {
        let mut diff = Self { old_score: old.score(), new_score: new.score(), ..Self::default() };
        let sheets = [old.sheet(), new.sheet()];
        let mut changes = ars_gate::compare(&sheets[0], &sheets[1]);
        changes.sort_by_key(|change| (change.item.id, change.item.audit));
        let mut of_row = None;
        for change in changes {
            let key = Some((change.item.id, change.item.audit, change.shift));
            let command = (change.item.kind == Kind::Command).then(|| change.item.part.clone());
            // A command that merely came or went is no news. Nor is one that moved with its row,
            // which comes before it.
            let has_moved = change.old.is_some() && change.new.is_some();
            if command.is_none() {
                of_row = key;
            } else if of_row == key || !has_moved && change.shift != Shift::Regressed {
                continue;
            }
            let list = match change.shift {
                Shift::Regressed => &mut diff.regressions,
                Shift::Improved => &mut diff.improvements,
                Shift::Unmeasured => &mut diff.unmeasured,
                Shift::Other => &mut diff.newly_measured,
            };
            let [old, new] = [(&sheets[0], change.old), (&sheets[1], change.new)]
                .map(|(sheet, place)| sheet.items[place?].status.parse().ok());
            let (id, audit_id) = (change.item.id.to_owned(), change.item.audit.to_owned());
            list.push(Change { id, audit_id, command, old, new });
        }
        diff
    }
}
