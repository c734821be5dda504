//! What every format says about a scorecard.

use super::inert::web_url;
use super::{Report, Tone};
use crate::diff::PageChange;
use crate::scorecard::{CapReason, CheckResult, Fix, GainRange, LayerSummary, Source};
use crate::{Check, CheckId, Grade, Layer, Status};

/// How many fixes a report puts first.
pub(super) const TOP_FIXES: usize = 5;

/// How many causes of an incomplete scan a report names.
const CAUSES: usize = 3;

pub(super) const DISCLAIMER: &str =
    "The score counts readiness signals. It does not predict that an agent will succeed.";

/// A fix, with the result that calls for it.
pub(super) struct Advice<'a> {
    pub(super) fix: &'a Fix,
    pub(super) result: &'a CheckResult,
}

/// Something that the score cannot be understood without.
pub(super) struct Notice<'a> {
    pub(super) tone: Tone,
    /// Our own words.
    pub(super) words: String,
    /// The site's or a stored file's, which go on from them.
    pub(super) quotes: Vec<&'a str>,
}

pub(super) struct LayerView<'a> {
    pub(super) layer: Layer,
    pub(super) summary: &'a LayerSummary,
}

impl<'a> Report<'a> {
    /// The registry's row, unless the check is from a later release.
    pub(super) fn check(&self, id: CheckId) -> Option<&'static Check> {
        self.card.rubric().unwrap_or_default().check(id)
    }

    pub(super) fn title(&self, result: &'a CheckResult) -> &'a str {
        self.check(result.check_id).map_or(result.check_id.as_str(), |check| check.title)
    }

    /// Such as `76`, or `58–99` for an incomplete scan.
    pub(super) fn score(&self) -> String {
        match self.card.range().into_inner() {
            (lowest, highest) if lowest == highest => lowest.to_string(),
            (lowest, highest) => format!("{lowest}–{highest}"),
        }
    }

    /// The grade, unless missing answers could have changed it.
    pub(super) fn grade(&self) -> Option<Grade> {
        self.card.incomplete.as_ref().map_or(Some(self.card.grade), |it| it.grade())
    }

    /// Such as `76 B` or `58–99 incomplete`.
    pub(super) fn standing(&self) -> String {
        let grade = self.grade().map_or("incomplete".into(), |grade| grade.to_string());
        format!("{} {grade}", self.score())
    }

    pub(super) fn tone(&self) -> Tone {
        self.grade().map_or(Tone::Unknown, Tone::of)
    }

    /// The lists of changed page findings, less the one that a verdict has told already.
    pub(super) fn page_changes(&self) -> impl Iterator<Item = (&'static str, &'a [PageChange])> {
        let groups = self.diff.into_iter().flat_map(|diff| diff.page_groups());
        groups.skip(self.verdict.is_some().into()).filter(|(_, changes)| !changes.is_empty())
    }

    /// The fixes worth making: none that cannot help, and only one way to take payments.
    pub(super) fn advice(&self) -> Vec<Advice<'a>> {
        let mut has_payments = false;
        let mut advice = Vec::new();
        for fix in &self.card.fixes {
            let Some(result) = self.card.result(fix.check_id) else { continue };
            let is_payments = result.layer == Layer::Payments;
            if self.card.advises(fix.check_id) && !(is_payments && has_payments) {
                has_payments |= is_payments;
                advice.push(Advice { fix, result });
            }
        }
        advice
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = LayerView<'a>> {
        Layer::ALL.iter().map(|&layer| LayerView { layer, summary: &self.card.layers[layer] })
    }

    pub(super) fn results_in(&self, layer: Layer) -> impl Iterator<Item = &'a CheckResult> {
        self.card.results.iter().filter(move |result| result.layer == layer)
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.card.results.iter().filter(|result| result.status == status).count()
    }

    pub(super) fn measured(&self) -> String {
        let [pass, warn, fail] = [Status::Pass, Status::Warn, Status::Fail].map(|s| self.count(s));
        let (measured, of) =
            (self.card.evidence.checks_evaluated, self.card.evidence.checks_registered);
        format!("Measured {measured} of {of} checks: {pass} pass, {warn} warn, {fail} fail.")
    }

    pub(super) fn archetype(&self) -> String {
        let how = if self.card.archetype_overridden { " (overridden)" } else { "" };
        format!("{} archetype{how}", self.card.archetype)
    }

    /// The score of the checks that tried something out, from ARS 3.3 on.
    pub(super) fn pillar(&self) -> Option<String> {
        let pillar = self.card.pillars.filter(|_| self.card.incomplete.is_none())?.runtime_measured;
        let checks = counted(pillar.checks_counted, "check");
        Some(format!("Runtime pillar: {}, grade {}, from {checks}.", pillar.score?, pillar.grade?))
    }

    /// What makes the score a range or holds it down. These come before the layers.
    pub(super) fn alerts(&self) -> Vec<Notice<'a>> {
        let incomplete = self.card.incomplete.iter().map(|it| {
            let verb = if it.checks.len() == 1 { "is" } else { "are" };
            let causes = match it.causes.len() {
                all if all > CAUSES => format!(", for {all} causes, such as"),
                _ => String::new(),
            };
            let checks = counted(it.checks.len(), "check");
            let words = format!("The scan is incomplete. {checks} {verb} unknown{causes}:");
            Notice::new(Tone::Fair, words, it.causes.iter().take(CAUSES).map(String::as_str))
        });
        incomplete.chain(self.card.caps().iter().map(|cap| self.cap(cap))).collect()
    }

    fn cap(&self, CapReason { check_id, reason }: &'a CapReason) -> Notice<'a> {
        let cap = self.card.rubric().and_then(|rubric| rubric.cap());
        let at = cap.map(|cap| format!(" at {}", cap.score)).unwrap_or_default();
        let uncapped = self.card.uncapped_score.filter(|&it| it > self.card.score);
        let uncapped = uncapped.filter(|_| self.card.incomplete.is_none());
        let from = uncapped.map(|it| format!(", down from {it}")).unwrap_or_default();
        let words = format!("{check_id} caps the score{at}{from}.");
        match cap.and_then(|cap| cap.triggers.iter().find(|it| it.check == *check_id)) {
            Some(trigger) => Notice::new(Tone::Poor, format!("{words} {}", trigger.reason), None),
            None => Notice::new(Tone::Poor, words, [&**reason]),
        }
    }

    /// Further reasons not to take the score at face value.
    pub(super) fn caveats(&self) -> Vec<Notice<'a>> {
        let card = self.card;
        let mut caveats = Vec::new();
        let mut add = |tone, words: &str, quote| caveats.push(Notice::new(tone, words, quote));
        if let Some(most) = card.attainable {
            let blind =
                self.layers().filter(|it| it.summary.applicable && it.summary.coverage <= 0.);
            let names: Vec<_> = blind.map(|layer| layer.name()).collect();
            let names = if names.is_empty() { "A layer".into() } else { names.join(" and ") };
            let words = format!("{names} could not be measured, so at most {most} was attainable.");
            add(Tone::Unknown, &words, None);
        }
        if card.source == Source::Folder {
            add(Tone::Unknown, "A folder's score cannot be compared with a URL's.", None);
        }
        match card.public_url_from.as_deref() {
            Some(source @ ("canonical link" | "sitemap")) => {
                let words = format!("The public URL was taken from the folder's {source}.");
                add(Tone::Unknown, &words, None);
            }
            Some(source) => add(Tone::Unknown, "The public URL was taken from:", Some(source)),
            None if card.source == Source::Folder && web_url(&card.target).is_none() => {
                let words = "The folder names no public URL, so absolute links are not followed. \
                             Give one with --public-url.";
                add(Tone::Fair, words, None);
            }
            None => {}
        }
        if !card.homepage.readable {
            add(Tone::Fair, "The homepage was unreadable, so its checks are skipped.", None);
        }
        if let Some(url) = &card.homepage.redirected_to {
            add(Tone::Fair, "The homepage redirects to another domain:", Some(url));
        }
        match card.results.iter().filter(|result| result.timed_out).count() {
            _ if card.incomplete.is_some() => {}
            0 => {}
            1 => add(Tone::Fair, "1 check rests on a request that timed out.", None),
            count => {
                add(Tone::Fair, &format!("{count} checks rest on requests that timed out."), None);
            }
        }
        caveats
    }
}

impl<'a> Notice<'a> {
    pub(super) fn new(
        tone: Tone,
        words: impl Into<String>,
        quotes: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { tone, words: words.into(), quotes: quotes.into_iter().collect() }
    }
}

impl Advice<'_> {
    /// Such as `+8`, or `-2 to +14` for a fix that brings checks of its own.
    pub(super) fn gain(&self) -> String {
        match self.fix.range {
            Some(GainRange { lowest, highest }) => format!("{lowest:+} to {highest:+}"),
            None => format!("+{}", self.fix.gain),
        }
    }

    /// Good only if the fix is sure to raise the score.
    pub(super) fn tone(&self) -> Tone {
        match self.fix.range.map_or(self.fix.gain.into(), |range| i16::from(range.lowest)) {
            1.. => Tone::Good,
            0 => Tone::Unknown,
            _ => Tone::Fair,
        }
    }
}

impl LayerView<'_> {
    pub(super) fn name(&self) -> &'static str {
        match self.layer {
            Layer::Discovery => "Discovery",
            Layer::Access => "Access",
            Layer::Usability => "Usability",
            Layer::Payments => "Payments",
        }
    }

    /// The share of its weight that the layer earned, in percent.
    pub(super) fn earned(&self) -> u8 {
        percent(f64::from(self.summary.base_earned) / f64::from(self.summary.base_max))
    }

    pub(super) fn evidence(&self) -> String {
        match self.layer {
            _ if !self.summary.applicable => "no weight for this archetype".into(),
            Layer::Payments => "one protocol earns it all".into(),
            _ => {
                let flag = if self.summary.low_confidence { ", low evidence" } else { "" };
                format!("{}% measured{flag}", percent(self.summary.coverage))
            }
        }
    }
}

/// Such as `1 page` or `2,000 pages`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// With commas between the thousands.
pub(super) fn number(value: usize) -> String {
    match value {
        ..1_000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1_000), value % 1_000),
    }
}

/// A stored file may hold any number, and 0 of 0 is not one.
fn percent(share: f64) -> u8 {
    ((share * 100.0).round() as u8).min(100)
}
