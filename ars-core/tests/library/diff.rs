//! How a diff sorts each change of status.

use ars_core::diff::NotComparable;
use ars_core::scorecard::Source;
use ars_core::{Scorecard, Status};
use serde_json::json;

/// The stored sample, with this status for its first check.
fn card(status: Status, timed_out: bool) -> Scorecard {
    let mut card: Scorecard = include_str!("../stored/format-1.json").parse().expect("the sample");
    (card.results[0].status, card.results[0].timed_out) = (status, timed_out);
    card
}

#[test]
fn every_pair_of_statuses_lands_in_one_list() {
    let mut states: Vec<_> = Status::ALL.iter().map(|&status| card(status, false)).collect();
    states.extend([card(Status::Warn, true), card(Status::Na, true)]);
    let list = |old: &Scorecard, new| match old.diff(new).unwrap().groups().map(|g| g.1.len()) {
        [0, 0, 0, 0] => '.',
        [1, 0, 0, 0] => 'R',
        [0, 1, 0, 0] => 'I',
        [0, 0, 1, 0] => 'U',
        [0, 0, 0, 1] => 'o',
        lengths => panic!("one change was listed as {lengths:?}"),
    };
    let table: Vec<String> =
        states.iter().map(|old| states.iter().map(|new| list(old, new)).collect()).collect();
    // Regression, Improvement, Unmeasured or other. The columns are in the order of the rows.
    let expected = [
        ".RRRUUU", // from pass
        "I.RoUUU", // from warn
        "II.oUUU", // from fail
        "Ioo.UUU", // from na
        "oooo...", // from skip
        "oooo...", // from a warn that timed out
        "oooo...", // from an na that timed out
    ];
    assert_eq!(table, expected);
}

#[test]
fn it_shows_the_change_in_score_and_each_check() {
    let mut new = card(Status::Warn, false);
    new.score = 12;
    new.results.pop();
    insta::assert_snapshot!(card(Status::Pass, false).diff(&new).unwrap(), @r"
    score 31 -> 12 (-19)
    Regressions:
      robots-ai-policy-quality pass -> warn
    No longer measured:
      ucp-support warn -> skip
    ");
}

/// The sample as a scan of `target`, with an id, a severity and a path for each finding.
fn with_findings(target: &str, findings: &[[&str; 3]], unknown: &[&str]) -> Scorecard {
    let url = |path| {
        format!("{}/{path}", if target.contains("://") { target.trim_end_matches('/') } else { "" })
    };
    let findings = findings.iter().map(|&[id, severity, path]| {
        json!({"id": id, "severity": severity, "url": url(path), "message": "", "advice": ""})
    });
    let (findings, unknown): (Vec<_>, Vec<_>) =
        (findings.collect(), unknown.iter().map(|&path| url(path)).collect());
    let pages =
        json!({"found": 9, "read": 9, "readable": 9, "findings": findings, "unknown": unknown});
    let mut card = card(Status::Pass, false);
    (card.target, card.pages) = (target.into(), serde_json::from_value(pages).expect("pages"));
    card
}

#[test]
fn page_findings_are_compared_by_their_path_below_the_target() {
    let old = [
        ["fence-unclosed", "warn", "same/"],
        ["fence-unclosed", "warn", "mended/"],
        ["fence-unclosed", "warn", "unanswered/"],
        ["page-too-long", "warn", "grown/"],
    ];
    let new = [
        ["cache-too-long", "note", "same/"],
        ["fence-unclosed", "warn", "same/"],
        ["page-needs-scripts", "fail", "shell/"],
        ["page-too-long", "fail", "grown/"],
    ];
    let new = with_findings("https://pr.example/7/", &new, &["unanswered/"]);
    let expected = "score 31 -> 31 (+0)
Page regressions:
  page-needs-scripts none -> fail https://pr.example/7/shell/
  page-too-long warn -> fail https://pr.example/7/grown/
Page improvements:
  fence-unclosed warn -> none ";
    for target in ["https://acme.example/", "https://acme.example/docs", "dist"] {
        let diff = with_findings(target, &old, &[]).diff(&new).unwrap();
        assert!(diff.to_string().starts_with(expected), "{diff}");
        assert_eq!((diff.page_improvements.len(), diff.regressed().len()), (1, 2));
    }
    assert!(card(Status::Pass, false).diff(&new).unwrap().is_empty());
}

#[test]
fn other_rubrics_and_sources_are_refused() {
    let old = card(Status::Pass, false);
    let (mut extended, mut local) = (old.clone(), old.clone());
    extended.score_version = "ars-3.2.0+extended.1".into();
    local.source = Source::Folder;
    assert!(matches!(old.diff(&extended), Err(NotComparable::Rubrics { .. })));
    assert_eq!(old.diff(&local), Err(NotComparable::Sources));
}
