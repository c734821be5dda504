//! Every behavioral audit, on real scripts that pass it and that do not.

use crate::common::{Folder, assert_statuses, patient, row};
use ars_audit::{Auditor, Band, Layer, Profile, Scorecard, Status};
use ars_registry::anc::AuditId;

/// Audits a copy of the script, as the program of a project that ships a skill bundle.
fn audit(auditor: Auditor, name: &str) -> Scorecard {
    let source = format!("{}/tests/tools/{name}", env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::new();
    let tool = folder.script(name, &std::fs::read_to_string(source).expect("the script"));
    folder.write("SKILL.md", "");
    auditor.bin(tool).audit(folder.root()).expect("a scorecard")
}

#[test]
fn each_audit_has_a_tool_that_passes_and_one_that_does_not() {
    let mut cards = Vec::from(
        ["exemplary", "careless", "reckless", "prompting"].map(|it| audit(patient(), it)),
    );
    cards.push(audit(patient().env("GATE", "--no-interactive"), "prompting"));

    let needs_declared_calls = [AuditId::P5DryRunBehavioral, AuditId::P5SameOutput];
    let audits = AuditId::ALL.iter().filter(|id| !needs_declared_calls.contains(id));
    let audits = audits.map(|id| id.audit()).filter(|it| it.layer == Layer::Behavioral);
    let rows: Vec<_> =
        audits.flat_map(|it| it.covers.iter().map(|row| (it.id.as_str(), row.id))).collect();
    assert_eq!(rows.len(), 44);
    for (at, ids) in rows.into_iter().enumerate() {
        let found: Vec<_> = cards.iter().map(|card| &card.results[at]).collect();
        assert!(found.iter().all(|row| (&*row.audit_id, &*row.id) == ids), "{found:#?}");
        assert!(found.iter().any(|row| row.status == Status::Pass), "{found:#?}");
        assert!(found.iter().any(|row| row.status.is_miss()), "{found:#?}");
    }
}

#[test]
fn a_tool_that_does_everything_scores_100_on_every_run() {
    let card = audit(patient(), "exemplary");
    assert_eq!((card.score(), card.band), (100, Band::Exemplary), "{card}");
    assert_eq!(card.results[..44].iter().filter(|row| row.status == Status::Pass).count(), 43);
    assert_eq!(card.tool.version.as_deref(), Some("exemplary 1.2.3"));
    assert_eq!(audit(patient(), "exemplary"), card);
}

#[test]
fn misses_that_were_observed_fail() {
    assert_statuses(
        &audit(patient(), "careless"),
        "p6-sigpipe=fail p6-no-color-behavioral=fail p4-actionable-errors=fail p4-bad-args=fail \
         p2-json-errors=fail p1-secret-non-leaky-path=fail p2-schema-print=fail \
         p3-must-version=fail p3-should-version-short=warn",
    );
    assert_statuses(&audit(patient(), "reckless"), "p5-force-yes=fail p2-json-output=fail");
    assert_statuses(
        &audit(patient(), "prompting"),
        "p1-non-interactive=fail p1-flag-existence=fail",
    );
}

#[test]
fn a_profile_skips_its_audits_and_withholds_the_audience() {
    let card = audit(patient().profile(Profile::HumanTui), "prompting");
    for id in ["p1-non-interactive", "p1-flag-existence", "p6-sigpipe"] {
        assert_eq!(row(&card, id).status, Status::Skip);
        assert_eq!(
            row(&card, id).evidence.as_deref(),
            Some("suppressed by audit_profile: human-tui")
        );
    }
    assert_eq!(card.audience_reason.map(|it| it.as_str()), Some("suppressed"));
}

#[test]
fn what_the_call_with_no_arguments_does_is_judged_too() {
    let bare = |auditor: Auditor, body: &str| {
        let folder = Folder::new();
        let script = format!("[ $# = 0 ] || {{ echo 'Usage: tool'; exit; }}\n{body}");
        auditor.audit(folder.script("tool", &script)).unwrap()
    };
    let noisy = bare(patient(), "trap '' PIPE; echo result | cat");
    assert_statuses(&noisy, "p6-sigpipe=fail");
    let brief = Auditor::new().timeout(std::time::Duration::from_secs(3));
    assert_statuses(&bare(brief, "printf 'Go on? [y/N] '; read a"), "p1-non-interactive=fail");
    assert_statuses(&bare(patient(), "echo 'Did you mean list?'"), "p1-non-interactive=pass");
}
