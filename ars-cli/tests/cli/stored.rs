//! The commands that send no request: `report`, `diff`, `explain` and `schema`.

use crate::common::{Sandbox, card};

/// `old.json`, and `new.json`, in which one check regressed and one timed out.
fn two_scans() -> Sandbox {
    let mut new = card();
    new["score"] = 12.into();
    new["grade"] = "F".into();
    new["results"][0]["status"] = "fail".into();
    new["results"][0]["message"] = "robots.txt blocks every bot".into();
    new["results"][1]["timedOut"] = true.into();
    let sandbox = Sandbox::new();
    sandbox.write("old.json", card()).write("new.json", new);
    sandbox
}

#[test]
fn report_prints_every_format() {
    let sandbox = two_scans();
    for (format, start) in [
        ("text", "https://acme.example/\n31/100"),
        ("json", "{\n  \"formatVersion\": 1"),
        ("markdown", "## Agent readiness: 31/100"),
        ("html", "<!doctype html>"),
        ("sarif", "{\n  \"$schema\""),
        ("junit", "<?xml"),
        ("badge", "<svg"),
    ] {
        let run = sandbox.ars(&format!("report old.json --format {format}"));
        assert!(run.stdout.starts_with(start) && run.code == 0 && run.stderr.is_empty(), "{run:?}");
    }
    assert!(sandbox.ars("report new.json --since old.json").stdout.contains("Regressions (1)"));
}

#[test]
fn diff_keeps_regressions_apart_from_what_went_unmeasured() {
    insta::assert_snapshot!(two_scans().ars("diff old.json new.json").stdout, @r"
    Score 31 D → 12 F (-19)

    Regressions (1)
      robots-ai-policy-quality  pass → fail
        robots.txt blocks every bot

    No longer measured (1)
      anti-spa-404  fail → fail
        A made-up path gave 200
    ");
}

#[test]
fn diff_fails_only_on_request_and_then_still_prints_one_json_value() {
    let sandbox = two_scans();
    assert_eq!(sandbox.ars("diff old.json new.json").code, 0);
    assert_eq!(sandbox.ars("diff new.json old.json --exit-code").code, 0);
    let run = sandbox.ars("diff old.json new.json --exit-code --json");
    assert_eq!((run.code, run.json()["scoreChange"].as_i64()), (1, Some(-19)));
}

#[test]
fn diff_refuses_another_rubric_and_names_a_bad_file() {
    let (sandbox, mut extended) = (two_scans(), card());
    extended["scoreVersion"] = "ars-3.2.0+extended.1".into();
    sandbox.write("extended.json", extended).write("page.json", "<html>");
    for (file, code) in [("extended.json", "NOT_COMPARABLE"), ("page.json", "BAD_FILE")] {
        let run = sandbox.ars(&format!("diff old.json {file} --json"));
        assert_eq!((run.code, run.json()["error"]["code"].as_str()), (2, Some(code)));
    }
    assert!(sandbox.ars("diff old.json page.json").stderr.contains("page.json: it is not valid"));
}

#[test]
fn diff_compares_two_audits_but_not_an_audit_with_a_scan() {
    let audit = include_str!("../../../ars-audit/tests/data/format-1.json");
    let worse = audit.replace(r#""status": "pass""#, r#""status": "fail""#).replace(": 75", ": 25");
    let sandbox = two_scans();
    sandbox.write("a.json", audit).write("b.json", worse);
    let run = sandbox.ars("diff a.json b.json --exit-code");
    let text = "Score 75 → 25 (-50)\n\nRegressions (1)\n  p3-must-version  pass → fail\n";
    assert_eq!((run.code, run.stdout.as_str()), (1, text));
    assert_eq!(
        ["diff a.json old.json", "diff old.json a.json"].map(|it| sandbox.ars(it).code),
        [2, 2]
    );
}

#[test]
fn explain_says_what_why_and_how() {
    insta::assert_snapshot!(Sandbox::new().ars("explain HTTP2_SUPPORT").stdout, @r"
    http2-support: HTTP/2
    ars-3.2.0, access layer, 1 base point
    This rubric does not measure it; `--rubric extended` does.

    Why
      An agent can then fetch many pages at once over one connection.

    Fix
      Turn on HTTP/2 where TLS ends: in the web server, load balancer or CDN.

    Example
      listen 443 ssl;
      http2 on;
    ");
}

#[test]
fn explain_knows_both_standards_and_each_rubrics_rule() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ars("explain --json").json().as_array().unwrap().len();
    assert_eq!(listed, 129 + ars_core::pages::PageCheck::ALL.len() + 60);
    assert_eq!(sandbox.ars("explain p7-must-quiet --json").json()["tier"], "must");
    assert_eq!(sandbox.ars("explain p5-force-yes --json").json()["id"], "p5-must-force-yes");
    let is_measured = |rubric| {
        sandbox.ars(&format!("explain mpp-support --json {rubric}")).json()["measured"].clone()
    };
    assert_eq!(["", "--rubric extended"].map(is_measured), [false, true]);
}

#[test]
fn explain_knows_page_findings_and_the_checks_of_other_rubrics() {
    use ars_core::{Rubric, pages::PageCheck};

    let sandbox = Sandbox::new();
    let finding = PageCheck::ALL[0];
    let explained = sandbox.ars(&format!("explain {} --json", finding.id)).json();
    assert_eq!([&explained["standard"], &explained["fix"]], ["pages", finding.advice]);
    let text = sandbox.ars(&format!("explain {}", finding.id)).stdout;
    assert!(text.contains(finding.title) && text.contains("\nExample\n"), "{text}");

    let mut checks = Rubric::ALL.iter().flat_map(|rubric| rubric.checks());
    let later = checks.find(|check| Rubric::default().check(check.id).is_none()).unwrap();
    let explained = sandbox.ars(&format!("explain {} --json", later.id)).json();
    assert_eq!(explained["title"], later.title);
    assert_ne!(explained["rubric"], Rubric::default().name());
}

#[test]
fn explain_suggests_near_ids() {
    for (typed, advice) in [
        ("llms-txt-exist", "did you mean llms-txt-exists"),
        ("sitemap", "did you mean sitemap-xml-present?"),
        ("p7-must-queit", "did you mean p7-must-quiet"),
        ("zzz", "run `ars explain`"),
    ] {
        let run = Sandbox::new().ars(&format!("explain {typed}"));
        assert!(run.code == 2 && run.stderr.contains(advice), "{run:?}");
    }
}

#[test]
fn the_committed_schema_is_current() {
    let committed = include_str!("../../../docs/scorecard.schema.json");
    assert!(
        committed.lines().eq(Sandbox::new().ars("schema").stdout.lines()),
        "the schema is stale; run `cargo run -p ars-cli -- schema > docs/scorecard.schema.json`"
    );
}
