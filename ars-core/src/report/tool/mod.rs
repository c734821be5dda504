//! The scorecard of a command-line tool, in the formats that a site's has.

mod export;
mod html;
mod markdown;
mod text;

use std::path::Path;

use ars_audit::{Band, Change, Confinement, Diff, Group, Layer, Row, Scorecard, Status};
use ars_gate::Verdict;

use super::{Badge, Tone};

const CREDIT: &str = "The agent-native CLI standard (ANC) is by Brett Davies. This report comes \
                      from ars, an independent implementation.";

/// Renders the scorecard of a tool. Whatever the tool or a stored file says stays text.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ToolReport<'a> {
    card: &'a Scorecard,
    diff: Option<&'a Diff>,
    verdict: Option<&'a Verdict>,
    folder: Option<&'a Path>,
    verbose: bool,
    color: bool,
}

impl<'a> ToolReport<'a> {
    /// A report on this scorecard.
    pub fn new(card: &'a Scorecard) -> Self {
        Self { card, diff: None, verdict: None, folder: None, verbose: false, color: false }
    }

    /// Adds the changes since a baseline to the text, the Markdown and the HTML.
    pub fn diff(self, diff: impl Into<Option<&'a Diff>>) -> Self {
        Self { diff: diff.into(), ..self }
    }

    /// Adds what a gate decided about this scorecard, which also settles JUnit's failures.
    pub fn verdict(self, verdict: impl Into<Option<&'a Verdict>>) -> Self {
        Self { verdict: verdict.into(), ..self }
    }

    /// Names the project's folder, so that SARIF and annotations can point at its files.
    pub fn folder(self, folder: impl Into<Option<&'a Path>>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Lists every row in the text, and gives code with each fix that has some.
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    /// Colours the text with ANSI escapes.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// An SVG picture of the score and the band. It is not the badge that the standard grants.
    pub fn badge(&self) -> String {
        let value = match self.is_scored() {
            true => format!("{} {}", self.card.score(), self.card.band.title()),
            false => self.score(),
        };
        Badge::new("agent-native CLI", &value, self.tone()).svg()
    }

    /// A project with no built program has no score.
    fn is_scored(&self) -> bool {
        self.card.tool.binary.is_some()
    }

    fn score(&self) -> String {
        match self.is_scored() {
            true => format!("{}/100, {}", self.card.score(), self.card.band.title()),
            false => "not scored".into(),
        }
    }

    fn tone(&self) -> Tone {
        match self.card.band {
            Band::Exemplary | Band::Strong => Tone::Good,
            Band::Solid | Band::Qualified => Tone::Fair,
            Band::BelowFloor => Tone::Poor,
        }
    }

    /// The lines that follow the score. They quote nothing.
    fn totals(&self) -> Vec<String> {
        let card = self.card;
        let mut met =
            format!("{} of {} principles met", card.principles_met, Group::PRINCIPLES.len());
        let by_default: Vec<_> =
            card.principles_met_by_default().iter().map(Group::to_string).collect();
        if !by_default.is_empty() {
            met += &format!(" ({} with nothing to measure)", by_default.join(", "));
        }
        met.extend(card.audience.map(|audience| format!("; audience: {audience}")));

        let counts = Status::ALL.iter().filter_map(|&status| {
            let count = card.results.iter().filter(|row| row.status == status).count();
            (count > 0).then(|| format!("{count} {status}"))
        });
        let observed = card.observed().map(|(seen, all)| {
            let share = (100 * seen + all / 2) / all;
            let rest = if seen < all { "; the others rest on the help" } else { "" };
            format!("{seen} of {all} scored rows ({share}%) were observed{rest}")
        });
        [met, counts.collect::<Vec<_>>().join(", ")].into_iter().chain(observed).collect()
    }

    /// The groups that have rows, with what costs the most first in each.
    fn groups(&self) -> impl Iterator<Item = (Group, Vec<&'a Row>)> {
        Group::ALL.iter().filter_map(|&group| {
            let mut rows: Vec<_> =
                self.card.results.iter().filter(|it| it.group == group).collect();
            rows.sort_by_key(|row| cost(row));
            (!rows.is_empty()).then_some((group, rows))
        })
    }

    /// Every miss, with what costs the most first.
    fn misses(&self) -> Vec<&'a Row> {
        let mut rows: Vec<_> = self.card.results.iter().filter(|it| it.status.is_miss()).collect();
        rows.sort_by_key(|row| cost(row));
        rows
    }

    /// The credit that a principle's scored rows earn, and how many rows those are.
    fn credit(&self, principle: &Group) -> (f32, usize) {
        let rows = self.card.results.iter().filter(|row| row.group == *principle);
        let scored = rows.filter(|row| row.layer == Layer::Behavioral);
        let halves = scored.filter_map(|row| row.status.half_credits());
        halves.fold((0.0, 0), |(earned, all), it| (earned + f32::from(it) / 2.0, all + 1))
    }

    /// What is said of the audit as a whole, in ars's own words.
    fn conditions(&self) -> impl Iterator<Item = String> {
        let profile = self.card.audit_profile.map(|profile| {
            let audits = self.card.results.iter().filter_map(|row| row.audit_id.parse().ok());
            let off: Vec<_> =
                audits.filter(|&it| profile.suppresses(it)).map(|it| it.as_str()).collect();
            let off = if off.is_empty() { "none".into() } else { off.join(", ") };
            format!("Not applicable by category ({profile}): {off}.")
        });
        let confinement = self.card.confinement.map(|Confinement { writes, network, home, .. }| {
            let [writes, network, home] =
                [writes, network, home].map(|holds| if holds { "blocked" } else { "NOT blocked" });
            format!(
                "Writes outside the scratch folder were {writes}; the network was {network}; reads \
                 of the home folder were {home}."
            )
        });
        profile.into_iter().chain(confinement)
    }
}

fn cost(row: &Row) -> impl Ord + use<> {
    (row.layer, row.status.half_credits().unwrap_or(u8::MAX), row.tier.is_none(), row.tier)
}

fn seen(row: &Row) -> &str {
    row.evidence.as_deref().unwrap_or(&row.label)
}

/// What a verdict rests on.
fn footing(row: &Row) -> Option<String> {
    match row.layer {
        Layer::Behavioral => row.basis.map(|basis| basis.to_string()),
        layer => Some(format!("{layer}, not scored")),
    }
}

fn heading(group: &Group) -> String {
    match Group::PRINCIPLES.contains(group) {
        true => format!("{group} {}", group.title()),
        false => group.title().into(),
    }
}

/// The lists of a diff that are not empty, under their headings.
fn changes(diff: &Diff) -> impl Iterator<Item = (&'static str, &[Change])> {
    let all = [
        ("Regressions", &diff.regressions[..]),
        ("Improvements", &diff.improvements),
        ("No longer measured", &diff.unmeasured),
        ("Newly measured", &diff.newly_measured),
    ];
    all.into_iter().filter(|(_, changes)| !changes.is_empty())
}

fn score_change(Diff { old_score: old, new_score: new, .. }: &Diff) -> String {
    format!("{old} → {new} ({:+})", i64::from(*new) - i64::from(*old))
}

fn status_change(Change { old, new, .. }: &Change) -> String {
    [old, new].map(|status| status.map_or("absent", Status::as_str)).join(" → ")
}
