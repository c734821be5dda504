//! A tool's scorecard in the terms of the gate, of diffs and of the formats for CI.

use ars_gate::{Item, Level, Sheet, Subject};
use ars_registry::anc::{Layer, Requirement, Status};

use super::{Row, Scorecard};

impl Subject for Scorecard {
    fn sheet(&self) -> Sheet<'_> {
        let unseen = "the project has no built program to run";
        Sheet {
            target: &self.tool.name,
            // Rows keep their ids from one version of the standard to the next.
            rubric: "anc",
            medium: "a tool",
            score: self.score(),
            unseen: self.tool.binary.is_none().then(|| unseen.to_owned()),
            items: self.results.iter().map(item).collect(),
            ..Sheet::default()
        }
    }
}

fn item(row: &Row) -> Item<'_> {
    Item {
        id: &row.id,
        audit: &row.audit_id,
        group: row.group.as_str(),
        level: level(row.status),
        status: row.status.as_str(),
        is_bonus: row.layer != Layer::Behavioral,
        message: row.evidence.as_deref().unwrap_or_default(),
        title: &row.label,
        advice: Some(Requirement::find(&row.id).map_or(&row.label, |it| it.fix)),
        ..Item::default()
    }
}

fn level(status: Status) -> Level {
    match status {
        Status::Pass => Level::Pass,
        Status::Warn => Level::Warn,
        Status::Fail | Status::OptOut => Level::Fail,
        Status::Na => Level::Moot,
        Status::Skip => Level::Skipped,
        Status::Error => Level::Unknown,
    }
}
