//! A tool's scorecard in the terms of the gate, of diffs and of the formats for CI.

use ars_gate::{Item, Kind, Level, Sheet, Subject};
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
            items: self
                .results
                .iter()
                .map(item)
                .chain(self.results.iter().flat_map(commands))
                .collect(),
            ..Sheet::default()
        }
    }
}

fn item(row: &Row) -> Item<'_> {
    let place = place_in_code(row);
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
        file: place.map(|(file, _)| file.into()),
        line: place.map(|(_, line)| line),
        ..Item::default()
    }
}

/// A row can pass although a command lacks what it asks, and then that is no defect of the command.
fn commands(row: &Row) -> impl Iterator<Item = Item<'_>> {
    let counted =
        row.commands.iter().filter(|(_, status)| row.status.is_miss() || !status.is_miss());
    counted.map(|(name, &status)| {
        let whole = item(row);
        let is_named = status == row.status && whole.message.contains(&format!("`{name}"));
        Item {
            part: name.clone(),
            kind: Kind::Command,
            level: level(status),
            status: status.as_str(),
            message: if is_named { whole.message } else { "" },
            ..whole
        }
    })
}

/// The first `path:line` that an audit of code names.
fn place_in_code(row: &Row) -> Option<(&str, u32)> {
    let evidence = row.evidence.as_ref().filter(|_| row.layer == Layer::Source)?;
    evidence.split('`').skip(1).step_by(2).find_map(|quoted| {
        let (file, line) = quoted.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    })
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
