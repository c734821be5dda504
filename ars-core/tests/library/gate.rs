//! The gate over a site's scorecards.

use std::panic::catch_unwind;

use ars_core::gate::{GateError, Outcome};
use ars_core::{Gate, Scorecard};
use serde_json::{Value, json};

/// The stored sample, which scores 31, with these fields replaced.
fn card(changes: Value) -> Scorecard {
    let mut card: Value = include_str!("../stored/format-1.json").parse().expect("the sample");
    card["homepage"] = json!({"readable": true});
    for (pointer, value) in changes.as_object().expect("an object") {
        match card.pointer_mut(pointer) {
            Some(field) => *field = value.clone(),
            None => card[pointer] = value.clone(),
        }
    }
    card.to_string().parse().expect("a scorecard")
}

/// The sample, whose first check has this id and got no answer.
fn incomplete(id: &str) -> Scorecard {
    card(json!({
        "/results/0/checkId": id,
        "/results/0/status": "skip",
        "incomplete": {"lowest": 20, "highest": 40, "checks": [id], "causes": ["429"]},
    }))
}

fn outcome(gate: Gate, card: &Scorecard) -> Outcome {
    gate.judge(card).expect("a verdict").outcome
}

#[test]
fn a_minimum_is_held_against_both_ends_of_an_incomplete_score() {
    let card = incomplete("openapi-spec");
    let outcomes = [20, 21, 40, 41].map(|least| outcome(Gate::new().min_score(least), &card));
    assert_eq!(
        outcomes,
        [Outcome::Passed, Outcome::Undecided, Outcome::Undecided, Outcome::Failed]
    );
}

#[test]
fn a_pass_that_is_now_unknown_is_no_regression_and_no_pass() {
    for (id, expected) in
        [("openapi-spec", Outcome::Undecided), ("npm-sdk-package", Outcome::Passed)]
    {
        let (old, new) = (card(json!({"/results/0/checkId": id})), incomplete(id));
        let diff = old.diff(&new).unwrap();
        assert_eq!((diff.regressions.len(), diff.unmeasured.len()), (0, 1));
        assert!(diff.to_string().starts_with("score 31 -> 20 to 40\n"), "{diff}");
        assert_eq!(outcome(Gate::new().baseline(old), &new), expected);
    }
}

#[test]
fn a_real_regression_fails_even_an_incomplete_scan() {
    let old = card(json!({"/results/0/checkId": "openapi-spec", "/results/1/status": "pass"}));
    let mut new = incomplete("openapi-spec");
    new.results[1].status = ars_core::Status::Fail;
    assert_eq!(outcome(Gate::new().baseline(old), &new), Outcome::Failed);
}

#[test]
fn no_gate_passes_an_unreadable_homepage() {
    let hidden = card(json!({"/homepage/readable": false, "/score": 100}));
    assert_eq!(outcome(Gate::new().min_score(70), &hidden), Outcome::Undecided);
    assert!(catch_unwind(|| Gate::new().assert(&hidden)).is_err());
}

#[test]
fn a_baseline_of_another_rubric_or_source_is_refused() {
    for changes in [json!({"/scoreVersion": "ars-3.3.1"}), json!({"/source": "folder"})] {
        let judged = Gate::new().baseline(card(changes)).judge(&card(json!({})));
        assert!(matches!(judged, Err(GateError::NotComparable(_))), "{judged:?}");
    }
}

#[test]
fn a_failed_assertion_reads_like_the_report() {
    let now = card(json!({"/results/0/status": "fail", "/results/0/message": "It blocks all"}));
    let gate = Gate::new().min_score(35).baseline(card(json!({})));
    Gate::new().min_score(31).baseline(now.clone()).assert(&now);
    let panic = catch_unwind(|| gate.assert(&now)).unwrap_err();
    insta::assert_snapshot!(panic.downcast_ref::<String>().unwrap());
}
