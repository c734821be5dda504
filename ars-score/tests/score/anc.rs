//! The ANC formula, against the methodology's own examples and tables.

use ars_score::anc::AuditId::{self, *};
use ars_score::anc::Status::{self, *};
use ars_score::anc::{self, Audience, AudienceReason, Band, Group, Profile, Row, Weights};

fn row(id: AuditId, status: Status) -> Row {
    Row::new(id.audit(), &id.audit().covers[0], status)
}

fn score(counts: &[(usize, Status)]) -> u32 {
    let rows = counts.iter().flat_map(|&(count, status)| vec![row(P3Help, status); count]);
    anc::score(&rows.collect::<Vec<_>>(), Weights::default())
}

#[test]
fn the_worked_example_scores_84() {
    assert_eq!(score(&[(20, Pass), (7, Warn), (1, OptOut), (1, Na), (14, Skip)]), 84);
}

#[test]
fn halves_round_up() {
    assert_eq!(score(&[(11, Pass), (1, Warn), (8, Fail)]), 58);
    assert_eq!(score(&[(23, Pass), (17, Fail)]), 58);
}

#[test]
fn nothing_counted_scores_zero() {
    assert_eq!(score(&[(1, Na), (1, Skip), (1, Error)]), 0);
    assert_eq!(score(&[(1, Pass), (9, Error)]), 100);
}

#[test]
fn only_behavior_is_scored_and_each_tier_has_its_weight() {
    let rows =
        [row(P7Quiet, Pass), row(P7Verbose, Warn), row(P2RawFlag, Fail), row(CodeUnwrap, Fail)];
    assert_eq!(anc::score(&rows, Weights::default()), 50);
    assert_eq!(anc::score(&rows, Weights { must: 7, should: 2, may: 1 }), 80);
    assert_eq!(anc::score(&rows, Weights { must: 0, should: 0, may: 0 }), 0);
}

#[test]
fn bands_change_at_their_thresholds() {
    use Band::*;
    assert_eq!(
        [69, 70, 74, 75, 79, 80, 84, 85].map(anc::band),
        [BelowFloor, Qualified, Qualified, Solid, Solid, Strong, Strong, Exemplary]
    );
}

#[test]
fn an_antecedent_decides_whether_a_row_applies() {
    let after = |antecedent| anc::propagate(Fail, Some(antecedent));
    assert_eq!([Pass, Warn, Fail].map(after), [Fail; 3]);
    assert_eq!([OptOut, Na, Skip, Error].map(after), [Na, Na, Skip, Error]);
    assert_eq!(anc::propagate(Warn, None), Warn);
}

#[test]
fn a_principle_is_met_without_warnings_in_any_layer() {
    let rows = [
        row(P2JsonOutput, OptOut),
        row(P5ForceYes, Skip),
        row(P7Quiet, Pass),
        row(P7NakedPrintln, Warn),
        row(CodeUnwrap, Pass),
    ];
    assert_eq!(anc::principles_met(&rows).collect::<Vec<_>>(), [Group::P2, Group::P5]);
}

#[test]
fn the_audience_counts_missed_signals() {
    let signals = [P1NonInteractive, P2JsonOutput, P6NoColorBehavioral, P7Quiet];
    let audience = |statuses: [Status; 4], profile| {
        let rows: Vec<_> = signals.iter().zip(statuses).map(|(&id, it)| row(id, it)).collect();
        anc::audience(&rows, profile)
    };
    assert_eq!(audience([Skip, OptOut, Pass, Warn], None), Ok(Audience::AgentOptimized));
    assert_eq!(audience([Pass, Pass, Fail, Warn], None), Ok(Audience::AgentOptimized));
    assert_eq!(audience([Fail, Pass, Pass, Warn], None), Ok(Audience::Mixed));
    assert_eq!(audience([Warn, Fail, Pass, Warn], None), Ok(Audience::HumanPrimary));

    assert_eq!(audience([Pass; 4], Some(Profile::PosixUtility)), Err(AudienceReason::Suppressed));
    assert_eq!(audience([Pass; 4], Some(Profile::DiagnosticOnly)), Ok(Audience::AgentOptimized));
    assert_eq!(anc::audience(&[row(P7Quiet, Pass)], None), Err(AudienceReason::InsufficientSignal));
}
