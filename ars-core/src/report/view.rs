//! What every format says about a scorecard.

use super::Report;
use crate::scorecard::{CheckResult, Fix, LayerSummary, Source};
use crate::{Check, CheckId, Layer, Status};

/// How many fixes a report puts first.
pub(super) const TOP_FIXES: usize = 5;

pub(super) const DISCLAIMER: &str =
    "The score counts readiness signals. It does not predict that an agent will succeed.";

/// A fix, with the result that calls for it.
pub(super) struct Advice<'a> {
    pub(super) fix: &'a Fix,
    pub(super) result: &'a CheckResult,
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

    /// The fixes worth making: none that the rubric cannot see, and only one way to take payments.
    pub(super) fn advice(&self) -> Vec<Advice<'a>> {
        let rubric = self.card.rubric();
        let mut has_payments = false;
        let mut advice = Vec::new();
        for fix in &self.card.fixes {
            let Some(result) = self.card.result(fix.check_id) else { continue };
            let is_payments = result.layer == Layer::Payments;
            if rubric.is_none_or(|rubric| rubric.measures(fix.check_id))
                && !(is_payments && has_payments)
            {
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

    /// Reasons not to take the score at face value, each with the site's text that goes with it.
    pub(super) fn caveats(&self) -> Vec<(String, Option<&'a str>)> {
        let mut caveats = Vec::new();
        if self.card.source == Source::Folder {
            caveats.push(("A folder's score cannot be compared with a URL's.".into(), None));
        }
        if !self.card.homepage.readable {
            caveats.push(("The homepage was unreadable, so its checks are skipped.".into(), None));
        }
        if let Some(url) = &self.card.homepage.redirected_to {
            caveats.push(("The homepage redirects to another domain:".into(), Some(url.as_str())));
        }
        match self.card.results.iter().filter(|result| result.timed_out).count() {
            0 => {}
            1 => caveats.push(("1 check rests on a request that timed out.".into(), None)),
            count => {
                caveats.push((format!("{count} checks rest on requests that timed out."), None))
            }
        }
        caveats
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

/// A stored file may hold any number, and 0 of 0 is not one.
fn percent(share: f64) -> u8 {
    ((share * 100.0).round() as u8).min(100)
}
