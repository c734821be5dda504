//! What a gate decides.

use std::time::SystemTime;

use ars_gate::Level::{Fail, Note, Pass, Skipped, Warn};
use ars_gate::{FailOn, Gate, GateError, Item, Kind, Level, Outcome, Waivers};

use crate::{Card, card, check, finding};

const NEWS: &str = "https://acme.example/news/1/";
const START: &str = "https://acme.example/start/";

fn waivers(table: &str) -> Waivers {
    format!("[waivers]\n{table}").parse().expect("valid waivers")
}

fn at(time: &str) -> SystemTime {
    time.parse::<jiff::Timestamp>().expect("a time").into()
}

fn outcome(gate: &Gate<Card>, card: &Card) -> Outcome {
    gate.judge(card).expect("a verdict").outcome
}

#[test]
fn a_waiver_holds_through_its_last_day_and_is_then_reported() {
    let now = card([check("llms-txt-exists", Warn)]);
    for until in ["2027-03-31", "'2027-03-31'"] {
        let table = format!("llms-txt-exists = {{ reason = 'It moves', until = {until} }}");
        let gate = Gate::new().baseline(card([check("llms-txt-exists", Pass)]));
        let gate = gate.waivers(waivers(&table));
        let last = gate.clone().at(at("2027-03-31T23:59:59Z")).judge(&now).unwrap();
        assert_eq!(last.outcome, Outcome::Passed);
        let waived = "llms-txt-exists regressed, but is waived until 2027-03-31: It moves";
        assert_eq!(last.waived[0].to_string(), waived);

        let late = gate.at(at("2027-04-01T00:00:00Z")).judge(&now).unwrap();
        assert_eq!((late.outcome, late.waived.len()), (Outcome::Failed, 0));
        let expired = "llms-txt-exists has a waiver that expired on 2027-03-31: It moves";
        assert_eq!(late.notes[0].to_string(), expired);
    }
}

#[test]
fn a_waiver_that_let_nothing_through_is_reported_only_where_it_could_have() {
    let site = card([check("llms-txt-exists", Pass)]);
    let gate = Gate::new().waivers(waivers("llms-txt-exists = 'Old'\np7-must-quiet = 'A tool'"));
    assert_eq!(gate.clone().min_score(1).judge(&site).unwrap().notes, []);
    let verdict = gate.baseline(site.clone()).judge(&site).unwrap();
    let notes: Vec<_> = verdict.notes.iter().map(ToString::to_string).collect();
    let stale = "llms-txt-exists has a waiver that no longer applies, so it can be removed: Old";
    assert_eq!((verdict.outcome, notes), (Outcome::Passed, vec![stale.to_owned()]));
}

#[test]
fn a_wrong_waiver_names_its_key_and_the_cause() {
    for (table, message) in [
        ("webmcp = { until = 2027-03-31 }", "`waivers.webmcp` needs a reason"),
        ("webmcp = { reason = 'x', until = '31/03/2027' }", "`waivers.webmcp` needs an `until`"),
        (
            "webmcp = { reason = 'x', expires = 2027-03-31 }",
            "`waivers.webmcp` cannot have `expires`",
        ),
        ("webmcp = { reason = 'x', url = '/*' }", "`waivers.webmcp` cannot have `url`"),
        ("webmpc = 'x'", "`waivers.webmpc` names no check; did you mean `webmcp`?"),
    ] {
        let error = format!("[waivers]\n{table}").parse::<Waivers>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn waivers_are_read_from_a_file_as_windows_saves_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ars.toml");
    std::fs::write(&path, "\u{feff}min-score = 99\r\n[waivers]\r\nwebmcp = 'Later'\r\n").unwrap();
    let gate = Gate::new().baseline(card([check("webmcp", Pass)]));
    let gate = gate.waivers(Waivers::read(&path).unwrap());
    assert_eq!(outcome(&gate, &card([check("webmcp", Skipped)])), Outcome::Passed);
}

#[test]
fn a_pass_that_is_gone_from_the_scorecard_fails() {
    let gate = Gate::new().baseline(card([check("webmcp", Pass), check("ard-catalog", Warn)]));
    let verdict = gate.judge(&card([])).unwrap();
    assert_eq!(verdict.cause(), "1 check that had passed can no longer be seen: webmcp");
}

#[test]
fn a_baseline_fails_only_on_findings_that_are_new_or_graver() {
    let gate = Gate::new().baseline(card([finding("link-broken", START, Warn)]));
    let another_link = Item { instance: "gone/".into(), ..finding("link-broken", START, Warn) };
    let on_a_preview = Item { url: Some("https://pr-7.example/start/"), ..another_link.clone() };
    for (now, expected) in [
        (Item { instance: String::new(), ..on_a_preview }, Outcome::Passed),
        (finding("cache-too-long", NEWS, Note), Outcome::Passed),
        (finding("link-broken", START, Fail), Outcome::Failed),
        (finding("link-broken", NEWS, Warn), Outcome::Failed),
        (another_link, Outcome::Failed),
    ] {
        assert_eq!(outcome(&gate, &card([now.clone()])), expected, "{now:?}");
    }
}

#[test]
fn mending_some_pages_of_a_site_wide_defect_brings_no_new_finding() {
    let page = |level| finding("markdown-drift", NEWS, level);
    let everywhere = Item { is_site_wide: true, part: String::new(), ..page(Warn) };
    let since = |old: &Item<'static>, new| {
        outcome(&Gate::new().baseline(card([old.clone()])), &card([new]))
    };
    assert_eq!(since(&everywhere, page(Warn)), Outcome::Passed);
    assert_eq!(since(&everywhere, page(Fail)), Outcome::Failed);
    assert_eq!(since(&page(Warn), everywhere.clone()), Outcome::Failed);
    let spread = card([Item { level: Fail, ..everywhere }]);
    assert_eq!(Gate::new().baseline(card([page(Warn)])).judge(&spread).unwrap().failures.len(), 1);
}

#[test]
fn a_waiver_can_be_confined_to_pages() {
    let gate = Gate::new().fail_on(FailOn::Warn);
    let gate = gate.waivers(waivers("link-broken = { reason = 'Old', url = '/news/*' }"));
    let judged = |url| gate.judge(&card([finding("link-broken", url, Warn)])).unwrap();
    assert_eq!(
        judged(NEWS).waived[0].to_string(),
        "link-broken (/news/*) has 1 finding, waived: Old"
    );
    assert_eq!((judged(NEWS).outcome, judged(START).outcome), (Outcome::Passed, Outcome::Failed));
    assert!(judged(START).notes[0].summary.contains("no longer applies"));
}

#[test]
fn a_waiver_that_another_job_may_need_is_not_called_idle() {
    let site = card([check("webmcp", Warn), finding("link-broken", NEWS, Warn)]);
    let gate = Gate::new().waivers(waivers("link-broken = 'Old'"));
    assert_eq!(gate.baseline(site.clone()).judge(&site).unwrap().notes, []);
    let gate = Gate::new().waivers(waivers("webmcp = 'Later'"));
    assert_eq!(gate.fail_on(FailOn::Fail).judge(&site).unwrap().notes, []);
}

#[test]
fn many_findings_of_one_kind_hide_no_other() {
    let link = |n: u32| Item { instance: n.to_string(), ..finding("link-broken", NEWS, Warn) };
    let site = card((0..30).map(link).chain([finding("page-needs-scripts", START, Fail)]));
    let text = Gate::new().fail_on(FailOn::Warn).judge(&site).unwrap().to_string();
    assert!(text.contains("and 25 more of this kind") && text.contains(START), "{text}");
}

#[test]
fn fail_on_counts_every_finding_of_that_severity_or_worse() {
    let judged = |mildest| {
        let gate = Gate::new().fail_on(mildest);
        [Note, Warn, Fail].map(|it| outcome(&gate, &card([finding("link-broken", NEWS, it)])))
    };
    assert_eq!(judged(FailOn::Fail), [Outcome::Passed, Outcome::Passed, Outcome::Failed]);
    assert_eq!(judged(FailOn::Warn), [Outcome::Passed, Outcome::Failed, Outcome::Failed]);
}

#[test]
fn a_page_that_never_answered_decides_nothing_either_way() {
    let mut troubled = card([]);
    troubled.0.unknown_pages.insert(("start/".into(), START));
    assert_eq!(outcome(&Gate::new().fail_on(FailOn::Fail), &troubled), Outcome::Undecided);
    assert_eq!(outcome(&Gate::new().baseline(card([])), &troubled), Outcome::Undecided);
    let seen = card([finding("link-broken", START, Warn)]);
    let verdict = Gate::new().baseline(troubled).judge(&seen).unwrap();
    let note = "The baseline may hide regressions: in it, 1 page gave no answer";
    assert_eq!((verdict.outcome, verdict.notes[0].to_string()), (Outcome::Passed, note.into()));
}

#[test]
fn a_condition_that_cannot_apply_is_a_mistake() {
    let mut folder = card([]);
    (folder.0.attainable, folder.0.read_pages) = (Some(50), false);
    assert_eq!(outcome(&Gate::new().min_score(50), &folder), Outcome::Passed);
    let error = |gate: Gate<Card>, card| gate.judge(card).unwrap_err();
    let beyond = error(Gate::new().min_score(51), &folder);
    assert!(matches!(beyond, GateError::OutOfReach { minimum: 51, attainable: 50, .. }));
    assert_eq!(error(Gate::new().fail_on(FailOn::Fail), &folder), GateError::NoPages);
    let with_pages = card([]);
    for (old, new) in [(&folder, &with_pages), (&with_pages, &folder)] {
        assert!(matches!(
            error(Gate::new().baseline(old.clone()), new),
            GateError::NotComparable(_)
        ));
    }
}

#[test]
fn a_new_cap_is_a_regression_and_explains_a_low_score() {
    let mut capped = card([Item { caps_score: true, ..check("content-no-js", Warn) }]);
    (capped.0.score, capped.0.uncapped) = (47, Some(75));
    let gate = Gate::new().min_score(60).baseline(card([check("content-no-js", Warn)]));
    let failures = gate.judge(&capped).unwrap().failures;
    assert_eq!(
        failures.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "The score 47 is under the minimum of 60: It would be 75, but for content-no-js.",
            "content-no-js now caps the score: It gave 404",
        ]
    );
}

#[test]
fn a_waiver_can_be_confined_to_commands() {
    let tool = |delete: Level| {
        let command = |name: &str, level| Item {
            kind: Kind::Command,
            part: name.into(),
            ..check("p7-must-quiet", level)
        };
        card([command("purge", Fail), command("delete", delete)])
    };
    for (command, expected) in [("del*", Outcome::Passed), ("purge", Outcome::Failed)] {
        let table = format!("p7-must-quiet = {{ reason = 'x', command = '{command}' }}");
        let gate = Gate::new().baseline(tool(Pass)).waivers(waivers(&table));
        assert_eq!(outcome(&gate, &tool(Fail)), expected);
    }
}
