//! Turns findings into a scorecard.

use ars_probes::{Finding, Observations};
use ars_registry::{Archetype, Check, CheckId, Layer, Measurement, Rubric, Status};
use ars_score::{Gain, Grade, LayerScore, RuntimePillar, Score};

use super::stored::FORMAT_VERSION;
use super::{
    CapReason, CheckResult, Evidence, EvidenceSummary, Fix, GainRange, Homepage, Incomplete,
    LayerSummary, Layers, Pillar, Pillars, Scorecard, Source,
};
use crate::ScanError;

/// What was scanned.
struct Subject {
    target: String,
    source: Source,
    archetype: Archetype,
    archetype_overridden: bool,
    homepage: Homepage,
}

impl Scorecard {
    pub(crate) fn from_observations(
        rubric: Rubric,
        source: Source,
        seen: Observations,
    ) -> Result<Self, ScanError> {
        require_one_each(rubric, &seen.findings.iter().map(|it| it.check).collect::<Vec<_>>())?;
        let homepage =
            Homepage { readable: seen.homepage_readable, redirected_to: seen.redirected_to };
        let subject = Subject {
            target: seen.target,
            source,
            archetype: seen.archetype,
            archetype_overridden: seen.archetype_overridden,
            homepage,
        };
        let troubles = seen.findings.iter().filter_map(|it| Some((it.check, it.trouble.clone()?)));
        let troubles = troubles.collect();
        let statuses = seen.findings.iter().map(|it| (it.check, it.status));
        let tripped: Vec<_> =
            seen.findings.iter().filter(|it| it.trips_cap).map(|it| it.check).collect();
        let score = Score::with_triggers(rubric, seen.archetype, statuses, &tripped);
        let results = rubric.checks().iter().zip(seen.findings);
        let results = results.map(|(check, finding)| result(check, source, finding)).collect();
        Ok(Self {
            inventory: seen.inventory,
            pages: seen.pages,
            public_url_from: seen.public_url_from.map(String::from),
            ..Self::new(rubric, subject, &score, results, troubles)
        })
    }

    fn new(
        rubric: Rubric,
        subject: Subject,
        score: &Score,
        results: Vec<CheckResult>,
        troubles: Vec<(CheckId, String)>,
    ) -> Self {
        let Subject { target, source, archetype, archetype_overridden, homepage } = subject;
        let incomplete = Incomplete::new(score, troubles);
        let attainable = score.attainable(incomplete.as_ref().map_or(&[], |it| &it.checks));
        let caps = score.triggers().iter();
        let caps = caps.map(|it| CapReason { check_id: it.check, reason: it.reason.into() });
        let is_blocked = results.iter().any(|result| {
            (result.check_id, result.status) == (CheckId::ANTI_CRAWLER_CHALLENGE_FREE, Status::Fail)
        });
        let thin = Layer::ALL.iter().filter(|&&layer| score.layer(layer).is_low_evidence());
        let mut card = Self {
            format_version: FORMAT_VERSION,
            score_version: rubric.score_version().to_owned(),
            target,
            source,
            score: score.value,
            grade: score.grade,
            band: score.grade.band(),
            incomplete,
            attainable: Some(attainable).filter(|&most| most < 100),
            uncapped_score: rubric.cap().map(|_| score.uncapped),
            gates: rubric.cap().map(|_| caps.collect()),
            archetype,
            archetype_overridden,
            base_earned: score.base,
            bonus_earned: score.bonus,
            total_earned: score.base + score.bonus,
            base_denominator: score.denominator,
            active_denominator: score.denominator + score.bonus,
            homepage,
            layers: Layers {
                discovery: summary(score.layer(Layer::Discovery)),
                access: summary(score.layer(Layer::Access)),
                usability: summary(score.layer(Layer::Usability)),
                payments: summary(score.layer(Layer::Payments)),
            },
            evidence: EvidenceSummary {
                checks_registered: results.len(),
                checks_evaluated: score.checks_evaluated,
                base_coverage: share(score.coverage),
                low_confidence_layers: thin.copied().collect(),
                homepage_blocked: rubric.cap().map(|_| is_blocked),
            },
            pillars: score.runtime.map(pillars),
            results,
            fixes: Vec::new(),
            inventory: None,
            pages: None,
            public_url_from: None,
        };
        let advisable = score.gains.iter().filter(|gain| card.advises(gain.check));
        card.fixes = advisable.filter_map(|gain| fix(rubric, gain)).collect();
        card
    }
}

fn fix(rubric: Rubric, &Gain { check, rise, lowest, highest, .. }: &Gain) -> Option<Fix> {
    let range = (lowest != highest).then_some(GainRange { lowest, highest });
    Some(Fix { check_id: check, advice: rubric.check(check)?.fix.into(), gain: rise, range })
}

fn pillars(RuntimePillar { score, checks_counted, .. }: RuntimePillar) -> Pillars {
    Pillars { runtime_measured: Pillar { score, grade: score.map(Grade::of), checks_counted } }
}

/// A score over a check too few or too many would be wrong, and nobody could tell.
fn require_one_each(rubric: Rubric, decided: &[CheckId]) -> Result<(), ScanError> {
    let wanted = || rubric.checks().iter().map(|check| check.id);
    if wanted().eq(decided.iter().copied()) {
        return Ok(());
    }
    let count = |id| decided.iter().filter(|&&it| it == id).count();
    Err(ScanError::probes_failed(match wanted().find(|&id| count(id) != 1) {
        Some(id) => format!("the probes gave {} findings for {id}", count(id)),
        None => "the probes' findings are not those of the rubric, in its order".to_owned(),
    }))
}

fn result(check: &Check, source: Source, finding: Finding) -> CheckResult {
    let Finding { status, message, locations, timed_out, .. } = finding;
    let mut places = locations.into_iter().map(|it| Evidence { url: it.url, detail: it.detail });
    let (evidence, more_evidence) = (places.next(), places.collect());
    // A file in a folder only says that the site will have the thing.
    let is_on_disk = source == Source::Folder && check.layer != Layer::Payments;
    let measurement = check.measurement.map(|kind| match kind {
        Measurement::Presence if is_on_disk => Measurement::Declared,
        kind => kind,
    });
    CheckResult {
        measurement,
        message,
        timed_out,
        evidence,
        more_evidence,
        ..verdict(check, status)
    }
}

fn verdict(check: &Check, status: Status) -> CheckResult {
    CheckResult {
        check_id: check.id,
        layer: check.layer,
        status,
        earned_points: if status == Status::Pass { check.points } else { 0 },
        max_points: check.points,
        is_bonus: check.bonus,
        measurement: None,
        message: String::new(),
        timed_out: false,
        evidence: None,
        more_evidence: Vec::new(),
    }
}

fn summary(layer: &LayerScore) -> LayerSummary {
    LayerSummary {
        base_earned: layer.base,
        bonus_earned: layer.bonus,
        base_max: layer.weight,
        applicable: layer.weight > 0,
        coverage: share(layer.coverage),
        low_confidence: layer.is_low_evidence(),
    }
}

/// Four decimals, which every JSON reader brings back exactly.
fn share(coverage: ars_score::Coverage) -> f64 {
    f64::from(coverage.basis_points()) / 10_000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A shop with a check of each status.
    fn card() -> Scorecard {
        card_with(&[], Vec::new())
    }

    fn card_with(changes: &[(CheckId, Status)], troubles: Vec<(CheckId, String)>) -> Scorecard {
        let rubric = Rubric::default();
        let results = rubric.checks().iter().map(|check| {
            let status = match check.id.as_str() {
                "robots-ai-policy-quality" | "etag-caching" | "webmcp" => Status::Pass,
                "llms-txt-exists" | "ucp-support" => Status::Warn,
                "anti-spa-404" => Status::Fail,
                "mcp-tools-listing" => Status::Na,
                _ => Status::Skip,
            };
            verdict(check, changes.iter().find(|it| it.0 == check.id).map_or(status, |it| it.1))
        });
        let results: Vec<_> = results.collect();
        let subject = Subject {
            target: "https://acme.example/".into(),
            source: Source::Url,
            archetype: Archetype::Ecommerce,
            archetype_overridden: true,
            homepage: Homepage { readable: true, redirected_to: None },
        };
        let statuses = results.iter().map(|it| (it.check_id, it.status));
        let score = Score::new(rubric, subject.archetype, statuses);
        Scorecard::new(rubric, subject, &score, results, troubles)
    }

    #[test]
    fn no_advice_is_given_that_cannot_help() {
        let advised = |server| {
            let ids = [CheckId::REGISTRY_BRANDING, CheckId::MPP_SUPPORT];
            let [branding, mpp] = ids.map(|id| (id, Status::Warn));
            let card = card_with(&[branding, mpp, (CheckId::MCP_SERVER_MANIFEST, server)], vec![]);
            ids.map(|id| card.fixes.iter().any(|fix| fix.check_id == id))
        };
        assert_eq!(advised(Status::Pass), [true, false]);
        assert_eq!(advised(Status::Skip), [false, false]);
        assert_eq!(advised(Status::Warn), [false, false]);
    }

    #[test]
    fn only_a_fix_that_adds_a_surface_has_a_range() {
        let ranges: Vec<_> = card().fixes.iter().map(|fix| fix.range).collect();
        // Access goes from 1/4 of 30 to 2/8, or to 6/8 with 2 bonus points.
        assert_eq!(ranges, [None, None, Some(GainRange { lowest: 0, highest: 16 })]);
    }

    #[test]
    fn a_layer_with_nothing_measured_lowers_what_is_attainable() {
        // All but Usability's 40 points, with 5 bonus points: 65 of 105.
        assert_eq!(card().attainable, Some(62));
        let measured = card_with(&[(CheckId::MCP_SERVER_MANIFEST, Status::Warn)], vec![]);
        let unknown = card_with(&[], vec![(CheckId::MCP_SERVER_MANIFEST, "no answer".into())]);
        assert_eq!((measured.attainable, unknown.attainable), (None, None));
    }

    #[test]
    fn missing_answers_give_a_range_that_leads_the_snapshot_form() {
        let ids = [CheckId::OPENAPI_SPEC, CheckId::API_OPERATION_IDS];
        let card = card_with(&[], ids.map(|id| (id, "the site answered 502".into())).into());
        // Access 1/11 or 8/11 of 30, and Usability 0/2 or 2/2 of 40.
        assert_eq!((card.score, card.range()), (31, 27..=83));
        assert!(card.is_unknown(ids[1]) && !card.is_unknown(CheckId::CORS_HEADERS));
        let lead = "\nincomplete: score 27 to 83\ncause: the site answered 502\ndiscovery";
        assert!(card.to_string().contains(lead), "{card}");
        assert_eq!(self::card().incomplete, None);
    }

    #[test]
    fn the_totals_follow_the_formula() {
        let card = card();
        // Discovery 2/2 of 20, Access 1/4 of 30, and 5 bonus points: 33 of 105.
        assert_eq!((card.base_earned, card.total_earned, card.active_denominator), (28, 33, 105));
        assert_eq!((card.score, card.evidence.checks_evaluated), (31, 6));
        assert_eq!((card.layers.discovery.coverage, card.layers.payments.coverage), (0.0952, 1.0));
        let fixes: Vec<_> =
            card.fixes.iter().map(|fix| (fix.check_id.as_str(), fix.gain)).collect();
        assert_eq!(fixes, [("anti-spa-404", 15), ("ucp-support", 10), ("llms-txt-exists", 7)]);
    }

    #[test]
    fn a_missing_or_doubled_finding_fails_the_scan_and_is_named() {
        let all: Vec<_> = Rubric::default().checks().iter().map(|check| check.id).collect();
        assert!(require_one_each(Rubric::default(), &all).is_ok());
        for (decided, count) in [(all[1..].to_vec(), 0), ([&all[..1], &all].concat(), 2)] {
            let error = require_one_each(Rubric::default(), &decided).unwrap_err();
            assert_eq!(error.code(), "PROBES_FAILED");
            assert!(error.to_string().contains(&format!("{count} findings for {}", all[0])));
        }
    }

    #[test]
    fn the_snapshot_form_is_totals_then_a_line_for_each_check() {
        let text = card().to_string();
        assert_eq!(text.lines().count(), 8 + 129);
        insta::assert_snapshot!(text.lines().take(10).collect::<Vec<_>>().join("\n"), @r"
        ars-3.2.0, ecommerce
        score 31, grade D, Legacy
        discovery 20/20 +0
        access 8/30 +0
        usability 0/40 +5
        payments 0/10 +0
        measured 6/129

        registry-branding                skip 0/2
        ard-catalog                      skip 0/1
        ");
    }
}
