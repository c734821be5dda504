//! One command-line tool on the board.

use std::collections::BTreeMap;

use ars_audit::{Audience, AudienceReason, Band, Group, Row, Scorecard, Status};

use super::registry::Entry;
use crate::report::{Badge, Tone};

pub(super) struct Tool<'a> {
    pub(super) entry: &'a Entry,
    pub(super) version: &'a str,
    pub(super) card: Scorecard,
}

/// How a verdict is shown: its word, and its class in the stylesheet.
pub(super) type Look = (&'static str, &'static str);

impl Tool<'_> {
    pub(super) fn tone(&self) -> Tone {
        match self.card.band {
            Band::Exemplary | Band::Strong => Tone::Good,
            Band::Solid | Band::Qualified => Tone::Fair,
            Band::BelowFloor => Tone::Poor,
        }
    }

    /// The standard allows no badge under its floor.
    pub(super) fn badge(&self) -> Option<String> {
        let value = format!("{} {}", self.card.score(), self.card.band.title());
        let badge = Badge::new("agent-native CLI", &value, self.tone());
        (self.card.band != Band::BelowFloor).then(|| badge.svg())
    }

    pub(super) fn audience(&self) -> &'static str {
        match (self.card.audience.map(Audience::as_str), self.card.audience_reason) {
            (Some(audience), _) => audience,
            (None, Some(AudienceReason::Suppressed)) => "not judged (profile)",
            (None, _) => "not judged",
        }
    }

    pub(super) fn groups(&self) -> BTreeMap<Group, Vec<&Row>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.card.results.iter().for_each(|row| groups.entry(row.group).or_default().push(row));
        groups
    }

    pub(super) fn principle(&self, principle: &Group) -> Look {
        let rows = || self.card.results.iter().filter(|row| row.group == *principle);
        let has = |status| rows().any(|row| row.status == status);
        match () {
            _ if rows().next().is_none() => ("not audited", "skip"),
            _ if has(Status::Fail) => ("not met", "fail"),
            _ if has(Status::Warn) => ("not met", "warn"),
            _ if self.card.principles_met_by_default().contains(principle) => {
                ("met by default", "na")
            }
            _ => ("met", "pass"),
        }
    }

    pub(super) fn verdict(&self, row: &Row) -> Look {
        let evidence = row.evidence.as_deref().unwrap_or_default();
        match row.status {
            Status::Skip if evidence.starts_with("suppressed by audit_profile") => {
                ("N/A by category", "na")
            }
            Status::Na => ("n/a", "na"),
            Status::OptOut => ("opt-out", "fail"),
            Status::Error => ("error", "skip"),
            status => (status.as_str(), status.as_str()),
        }
    }
}
