//! The ARS formula on worked cases.

use ars_score::{Archetype, Band, CheckId, Grade, Layer, Rubric, Score, Status};

const RUBRIC: Rubric = Rubric::ARS_3_2_0;

/// Statuses that pass `passed` points and warn `warned` points of a layer's base or bonus checks.
fn points(layer: Layer, bonus: bool, mut passed: u32, mut warned: u32) -> Vec<(CheckId, Status)> {
    let mut checks: Vec<_> =
        RUBRIC.checks().iter().filter(|c| c.layer == layer && c.bonus == bonus).collect();
    checks.sort_by_key(|check| std::cmp::Reverse(check.points));
    let mut statuses = Vec::new();
    for check in checks {
        if check.points <= passed {
            passed -= check.points;
            statuses.push((check.id, Status::Pass));
        } else if check.points <= warned {
            warned -= check.points;
            statuses.push((check.id, Status::Warn));
        }
    }
    assert_eq!((passed, warned), (0, 0), "the layer has no such split");
    statuses
}

fn score(archetype: Archetype, parts: &[Vec<(CheckId, Status)>]) -> Score {
    Score::new(RUBRIC, archetype, parts.concat())
}

fn bases(score: &Score) -> Vec<u32> {
    Layer::ALL.iter().map(|&layer| score.layer(layer).base).collect()
}

#[test]
fn the_methodologys_worked_example_is_60_and_a_c() {
    let score = score(
        Archetype::Api,
        &[
            points(Layer::Discovery, false, 4, 2),
            points(Layer::Access, false, 40, 10),
            points(Layer::Usability, false, 10, 20),
            points(Layer::Access, true, 6, 0),
        ],
    );
    assert_eq!(bases(&score), [13, 24, 12, 0]);
    assert_eq!((score.base, score.bonus, score.denominator), (49, 6, 85));
    assert_eq!((score.value, score.grade), (60, Grade::C));
}

#[test]
fn every_grade_edge() {
    for (low, high, letter, band) in [
        (0, 27, "F", "Legacy"),
        (28, 47, "D", "Legacy"),
        (48, 69, "C", "AI-Capable"),
        (70, 85, "B", "AI-Friendly"),
        (86, 94, "A", "Agent-Native"),
        (95, 100, "A+", "Agent-Native"),
    ] {
        for grade in [Grade::of(low), Grade::of(high)] {
            assert_eq!([grade.to_string(), grade.band().to_string()], [letter, band]);
        }
    }
    assert!(Grade::APlus > Grade::A && Band::AiFriendly > Band::AiCapable);
}

#[test]
fn each_archetype_has_the_published_weights() {
    for (archetype, weights) in [
        (Archetype::Api, [20, 30, 35, 0]),
        (Archetype::Docs, [20, 30, 35, 0]),
        (Archetype::Ecommerce, [20, 30, 40, 10]),
        (Archetype::Content, [20, 30, 0, 0]),
    ] {
        let all = RUBRIC.checks().iter().map(|check| (check.id, Status::Pass));
        let score = Score::new(RUBRIC, archetype, all);
        assert_eq!(bases(&score), weights);
        assert_eq!((score.value, score.denominator), (100, weights.iter().sum()));
    }
}

#[test]
fn an_exact_half_rounds_up() {
    // 46 / 80 is 57.5%, which floating point makes 57.49999999999999.
    let parts = [points(Layer::Access, false, 16, 14), points(Layer::Usability, true, 30, 0)];
    let score = score(Archetype::Content, &parts);
    assert_eq!((score.base + score.bonus, score.denominator + score.bonus), (46, 80));
    assert_eq!(score.value, 58);
}

#[test]
fn nothing_measured_scores_nothing() {
    let score = Score::new(RUBRIC, Archetype::Api, []);
    assert_eq!((score.value, score.checks_evaluated, score.coverage.verified), (0, 0, 0));
}

#[test]
fn an_unknown_id_is_ignored_and_the_last_status_counts() {
    let later = "from-a-later-release".parse().unwrap();
    let id = CheckId::LLMS_TXT_EXISTS;
    let given = [(id, Status::Fail), (later, Status::Fail), (id, Status::Pass)];
    let plain = Score::new(RUBRIC, Archetype::Api, [(id, Status::Pass)]);
    assert_eq!(Score::new(RUBRIC, Archetype::Api, given), plain);
}

#[test]
fn any_one_payment_protocol_earns_the_layer_and_a_second_gains_nothing() {
    let rises = |score: &Score| score.gains.iter().map(|gain| gain.rise).collect::<Vec<_>>();
    let none = score(Archetype::Ecommerce, &[points(Layer::Payments, true, 0, 16)]);
    assert_eq!((none.value, rises(&none)), (0, vec![10; 6]));

    let one = score(Archetype::Ecommerce, &[points(Layer::Payments, true, 2, 14)]);
    assert_eq!((one.value, one.bonus, rises(&one)), (10, 0, vec![0; 5]));

    let not_a_shop = score(Archetype::Api, &[points(Layer::Payments, true, 16, 0)]);
    assert_eq!((not_a_shop.value, not_a_shop.bonus), (0, 0));
}

#[test]
fn evidence_is_low_under_half_and_only_in_a_layer_that_counts() {
    let low = |archetype, layer, verified| {
        score(archetype, &[points(layer, false, verified, 0)]).layer(layer).is_low_evidence()
    };
    assert!(low(Archetype::Api, Layer::Access, 26));
    assert!(!low(Archetype::Api, Layer::Access, 27));
    assert!(low(Archetype::Api, Layer::Usability, 0));
    assert!(!low(Archetype::Content, Layer::Usability, 0));
    assert!(!low(Archetype::Ecommerce, Layer::Payments, 0));
}

#[test]
fn coverage_spans_the_layers_that_count() {
    let parts = [points(Layer::Discovery, false, 4, 2), points(Layer::Usability, false, 10, 0)];
    let api = score(Archetype::Api, &parts);
    assert_eq!((api.coverage.verified, api.coverage.registered), (16, 116));
    assert_eq!(api.layer(Layer::Discovery).coverage.basis_points(), 2857);
    assert_eq!(api.layer(Layer::Payments).coverage.basis_points(), 10_000);
    let content = score(Archetype::Content, &parts);
    assert_eq!((content.coverage.verified, content.coverage.registered), (6, 75));
}
