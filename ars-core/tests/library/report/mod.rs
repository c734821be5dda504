//! What each report says about a scorecard.

mod hostile;
mod pages;
mod standing;

use ars_core::report::Report;
use ars_core::{CheckId, Scorecard, Status};
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../../stored/format-1.json");

fn sample() -> Scorecard {
    SAMPLE.parse().expect("the sample opens")
}

/// The sample with these fields added or replaced.
fn sample_with(fields: Value) -> Scorecard {
    let mut card: Value = SAMPLE.parse().expect("the sample is JSON");
    card["homepage"] = json!({"readable": true});
    fields.as_object().expect("an object").iter().for_each(|(name, it)| card[name] = it.clone());
    card.to_string().parse().expect("a scorecard")
}

/// The text as one line, the Markdown and the HTML.
fn for_people(report: Report) -> [String; 3] {
    let text = report.text().split_whitespace().collect::<Vec<_>>().join(" ");
    [text, report.markdown(), report.html()]
}

/// The sample with a warn and a fix for each of these checks, and no others.
fn warning_of<'a>(checks: impl Iterator<Item = &'a ars_core::Check>, message: &str) -> Scorecard {
    let mut card = sample();
    let (result, fix) = (card.results.swap_remove(0), card.fixes.swap_remove(0));
    (card.results, card.fixes, card.inventory) = (Vec::new(), Vec::new(), None);
    for check in checks {
        let (mut result, mut fix) = (result.clone(), fix.clone());
        (result.check_id, result.layer, result.status) = (check.id, check.layer, Status::Warn);
        (result.message, fix.check_id, fix.advice) = (message.into(), check.id, check.fix.into());
        card.results.push(result);
        card.fixes.push(fix);
    }
    card
}

#[test]
fn text() {
    insta::assert_snapshot!(Report::new(&sample()).verbose(true).text());
}

#[test]
fn text_fits_a_screen_whatever_there_is_to_say() {
    for message in ["GET / gave 404".to_owned(), "word ".repeat(500), "x".repeat(500)] {
        for first in 0..129 {
            let card = warning_of(ars_core::Rubric::default().checks()[first..].iter(), &message);
            let text = Report::new(&card).text();
            assert!(text.lines().count() <= 22, "{text}");
            assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        }
    }
}

#[test]
fn colour_comes_only_on_request() {
    let card = sample();
    assert!(!Report::new(&card).verbose(true).text().contains('\x1b'));
    assert!(Report::new(&card).color(true).text().contains("\x1b[31m31/100"));
}

#[test]
fn one_payment_protocol_is_advised_and_never_one_that_cannot_pass() {
    let advised = |ids: &[CheckId]| {
        let checks = ids.iter().filter_map(|&id| ars_core::Rubric::default().check(id));
        let markdown = Report::new(&warning_of(checks, "absent")).markdown();
        ids.iter().map(|id| markdown.contains(id.as_str())).collect::<Vec<_>>()
    };
    let ids = [CheckId::MPP_SUPPORT, CheckId::UCP_SUPPORT, CheckId::X402_SUPPORT];
    assert_eq!(advised(&ids), [false, true, false]);
}

#[test]
fn markdown_with_a_baseline() {
    let (mut old, new) = (sample(), sample());
    old.score = 53;
    old.results.iter_mut().for_each(|result| result.status = Status::Pass);
    insta::assert_snapshot!(Report::new(&new).diff(&old.diff(&new).unwrap()).markdown());
}

#[test]
fn junit() {
    insta::assert_snapshot!(Report::new(&sample()).junit());
}

#[test]
fn sarif_has_a_result_and_a_rule_for_each_problem() {
    let log: Value = serde_json::from_str(&Report::new(&sample()).sarif()).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap().iter().enumerate();
    let found = results.map(|(index, result)| {
        assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][index]["id"], result["ruleId"]);
        let place = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        json!([result["ruleId"], result["level"], place])
    });
    let expected =
        json!([["anti-spa-404", "error", "index.html"], ["ucp-support", "note", "index.html"],]);
    assert_eq!(found.collect::<Value>(), expected);
}

#[test]
fn the_badge_names_any_rubric_but_the_default() {
    let mut card = sample();
    assert!(Report::new(&card).badge().contains("<title>agent readiness: 31 D</title>"));
    card.score_version = "ars-3.2.0+extended.1".into();
    assert!(Report::new(&card).badge().contains("<title>agent readiness (extended): 31 D</title>"));
}

#[test]
fn the_page_has_every_check_with_its_evidence_and_needs_nothing_else() {
    let card = sample();
    let page = Report::new(&card).html();
    for result in &card.results {
        let row = format!(r#"<li id="{}" data-status="{}">"#, result.check_id, result.status);
        assert!(page.contains(&row) && page.contains(&result.message), "{row}");
    }
    assert!(page.contains(r#"<a href="https://acme.example/llms.txt""#));
    for outside in ["<script", "<link", "src=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}
