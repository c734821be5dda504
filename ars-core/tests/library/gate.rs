//! The gate over a site's scorecards.

use std::panic::catch_unwind;

use ars_core::fetcher::Routes;
use ars_core::gate::{FailOn, GateError, Outcome};
use ars_core::pages::Pages;
use ars_core::{Gate, Scanner, Scorecard};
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
    let card = incomplete("sitemap-xml-present");
    let outcomes = [20, 21, 40, 41].map(|least| outcome(Gate::new().min_score(least), &card));
    assert_eq!(
        outcomes,
        [Outcome::Passed, Outcome::Undecided, Outcome::Undecided, Outcome::Failed]
    );
}

#[test]
fn a_pass_that_is_now_unknown_is_no_regression_and_no_pass() {
    for (id, expected) in
        [("sitemap-xml-present", Outcome::Undecided), ("npm-sdk-package", Outcome::Passed)]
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
    let old =
        card(json!({"/results/0/checkId": "sitemap-xml-present", "/results/1/status": "pass"}));
    let mut new = incomplete("sitemap-xml-present");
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

/// A built site of ten pages, of which the first `twins` have Markdown.
async fn scan_with_twins(twins: usize) -> Scorecard {
    let folder = tempfile::tempdir().expect("a folder");
    let write = |name: String, text: String| std::fs::write(folder.path().join(name), text);
    let names: Vec<_> =
        ["index".to_owned()].into_iter().chain((1..10).map(|n| format!("p{n}"))).collect();
    let menu: String =
        names.iter().map(|name| format!("<a href='/{name}.html'>{name}</a>")).collect();
    for (place, name) in names.iter().enumerate() {
        let text = format!("The page {name} tells how to send an invoice. ").repeat(12);
        let page =
            format!("<title>Acme</title><nav>{menu}</nav><main><h1>Acme</h1><p>{text}</main>");
        write(format!("{name}.html"), page).expect("it is writable");
        if place < twins {
            write(format!("{name}.md"), format!("# Acme\n\n{text}")).expect("it is writable");
        }
    }
    let scanner = Scanner::builder().fetcher(Routes::new()).pages(Pages::all()).build();
    scanner.expect("valid settings").scan_dir(folder.path()).await.expect("a scorecard")
}

#[tokio::test]
async fn giving_half_of_the_pages_a_twin_passes_and_taking_them_away_fails() {
    let (none, half) = (scan_with_twins(0).await, scan_with_twins(5).await);
    let missing = |card: &Scorecard| card.to_string().matches("markdown-twin-missing").count();
    assert_eq!((missing(&none), missing(&half)), (1, 5));
    Gate::new().baseline(none.clone()).fail_on(FailOn::Fail).assert(&half);
    assert_eq!(half.diff(&none).unwrap().page_regressions.len(), 1);
    assert_eq!(outcome(Gate::new().fail_on(FailOn::Warn), &half), Outcome::Failed);
}

#[test]
fn a_minimum_above_the_attainable_score_is_a_mistake() {
    let folder = card(json!({"attainable": 40}));
    assert_eq!(outcome(Gate::new().min_score(40), &folder), Outcome::Failed);
    let judged = Gate::new().min_score(41).judge(&folder);
    assert!(matches!(judged, Err(GateError::OutOfReach { attainable: 40, .. })), "{judged:?}");
    let within_reach_before = Gate::new().min_score(41).baseline(card(json!({})));
    assert_eq!(outcome(within_reach_before, &folder), Outcome::Failed);
}

#[test]
fn a_failed_assertion_reads_like_the_report() {
    let now = card(json!({"/results/0/status": "fail", "/results/0/message": "It blocks all"}));
    let gate = Gate::new().min_score(35).baseline(card(json!({})));
    Gate::new().min_score(31).baseline(now.clone()).assert(&now);
    let panic = catch_unwind(|| gate.assert(&now)).unwrap_err();
    insta::assert_snapshot!(panic.downcast_ref::<String>().unwrap());
}
