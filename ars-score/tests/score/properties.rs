//! What holds for any set of statuses, tried on seeded random ones.

use ars_score::{Archetype, CheckId, Rubric, Score, Status};

const RUBRIC: Rubric = Rubric::ARS_3_2_0;

struct Case {
    seed: u64,
    archetype: Archetype,
    statuses: Vec<(CheckId, Status)>,
}

impl Case {
    /// The score after some statuses are replaced.
    fn score_with(&self, changes: impl IntoIterator<Item = (CheckId, Status)>) -> Score {
        Score::new(RUBRIC, self.archetype, self.statuses.iter().copied().chain(changes))
    }
}

fn cases() -> impl Iterator<Item = Case> {
    (0..100).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        // Each case has its own mix of statuses, so that the scores span the whole range.
        let mix: Vec<_> = (0..6).map(|_| Status::ALL[random.usize(..Status::ALL.len())]).collect();
        let archetype = Archetype::ALL[random.usize(..Archetype::ALL.len())];
        let statuses = RUBRIC.checks().iter().map(|check| (check.id, mix[random.usize(..6)]));
        Case { seed, archetype, statuses: statuses.collect() }
    })
}

#[test]
fn a_passed_bonus_never_lowers_a_score() {
    for case in cases() {
        let before = case.score_with([]).value;
        for check in RUBRIC.checks().iter().filter(|check| check.bonus) {
            let after = case.score_with([(check.id, Status::Pass)]).value;
            assert!((before..=100).contains(&after), "seed {}, {}", case.seed, check.id);
        }
    }
}

#[test]
fn swapping_na_with_skip_or_warn_with_fail_changes_nothing() {
    for case in cases() {
        let swapped = case.statuses.iter().map(|&(id, status)| match status {
            Status::Na => (id, Status::Skip),
            Status::Skip => (id, Status::Na),
            Status::Warn => (id, Status::Fail),
            Status::Fail => (id, Status::Warn),
            Status::Pass => (id, Status::Pass),
        });
        assert_eq!(case.score_with(swapped), case.score_with([]), "seed {}", case.seed);
    }
}

#[test]
fn each_problem_has_the_gain_that_scoring_again_gives() {
    for case in cases() {
        let score = case.score_with([]);
        let problems = case.statuses.iter().filter(|(_, status)| status.is_problem());
        assert_eq!(score.gains.len(), problems.count(), "seed {}", case.seed);
        assert!(score.gains.is_sorted_by(|a, b| a.rise >= b.rise), "seed {}", case.seed);
        for gain in &score.gains {
            let fixed = case.score_with([(gain.check, Status::Pass)]).value;
            assert_eq!(fixed, score.value + gain.rise, "seed {}, {}", case.seed, gain.check);
        }
    }
}

#[test]
fn a_range_holds_every_score_that_the_unknown_checks_could_give_and_no_other_end() {
    for case in cases() {
        let mut random = fastrand::Rng::with_seed(case.seed);
        let share = random.f32();
        let ids = case.statuses.iter().map(|&(id, _)| id);
        let unknown: Vec<_> = ids.filter(|_| random.f32() < share).collect();
        let with_all = |status| case.score_with(unknown.iter().map(|&id| (id, status)));
        let range = with_all(Status::Skip).range(&unknown);

        assert_eq!(range, with_all(Status::Fail).value..=with_all(Status::Pass).value);
        for _ in 0..20 {
            // Few kinds of status at a time, so that whole layers are left out too.
            let mix = [(); 2].map(|()| Status::ALL[random.usize(..Status::ALL.len())]);
            let answered = case.score_with(unknown.iter().map(|&id| (id, mix[random.usize(..2)])));
            assert!(range.contains(&answered.value), "seed {}", case.seed);
        }
    }
}

#[test]
fn a_new_surface_changes_the_score_by_no_less_and_no_more_than_its_gain_says() {
    let mut ranges = 0;
    for case in cases() {
        let mut random = fastrand::Rng::with_seed(case.seed);
        for surface in [CheckId::OPENAPI_SPEC, CheckId::MCP_SERVER_MANIFEST] {
            let own = RUBRIC.checks().iter().filter(|check| {
                check.surface == Some(surface)
                    && check.archetypes.contains(&case.archetype)
                    && RUBRIC.measures(check.id)
            });
            let mut with = |status, mix: &[Status]| {
                let own = own.clone().map(|check| (check.id, mix[random.usize(..mix.len())]));
                case.score_with(own.chain([(surface, status)]))
            };
            let before = with(Status::Warn, &[Status::Na]);
            let gain = before.gains.iter().find(|gain| gain.check == surface).unwrap();
            let mut change = |mix| with(Status::Pass, mix).value as i8 - before.value as i8;

            assert_eq!(gain.lowest, change(&[Status::Warn]), "seed {}", case.seed);
            assert_eq!(gain.highest, change(&[Status::Pass]), "seed {}", case.seed);
            let any = change(Status::ALL);
            assert!((gain.lowest..=gain.highest).contains(&any), "seed {}", case.seed);
            ranges += usize::from(gain.lowest < 0);
        }
    }
    assert!(ranges > 0, "no case lost points by a new surface");
}

#[test]
fn with_every_fix_made_the_score_is_the_attainable_one() {
    for case in cases() {
        let score = case.score_with([]);
        let fixes = score.gains.iter().filter(|gain| {
            let check = RUBRIC.check(gain.check).unwrap();
            RUBRIC.measures(check.id) && check.archetypes.contains(&case.archetype)
        });
        let fixed = case.score_with(fixes.map(|gain| (gain.check, Status::Pass)));
        assert_eq!(score.attainable(&[]), fixed.value, "seed {}", case.seed);
    }
}
