//! How a diff sorts each change of status.

use ars_core::diff::NotComparable;
use ars_core::scorecard::Source;
use ars_core::{Scorecard, Status};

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

#[test]
fn other_rubrics_and_sources_are_refused() {
    let old = card(Status::Pass, false);
    let (mut extended, mut local) = (old.clone(), old.clone());
    extended.score_version = "ars-3.2.0+extended.1".into();
    local.source = Source::Folder;
    assert!(matches!(old.diff(&extended), Err(NotComparable::Rubrics { .. })));
    assert_eq!(old.diff(&local), Err(NotComparable::Sources));
}
