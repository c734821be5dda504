//! `ars board` on a registry of command-line tools.

use crate::common::Sandbox;
use serde_json::{Value, json};

fn audit(binary: &str, version: &str, score: u8) -> Value {
    let sample = include_str!("../../../ars-audit/tests/data/format-1.json");
    let mut card: Value = serde_json::from_str(sample).expect("the sample is JSON");
    card["tool"] = json!({"name": binary, "version": format!("{binary} {version}")});
    card["badge"] = json!({"score_pct": score, "eligible": score >= 70});
    card["audit_profile"] = Value::Null;
    card
}

fn entry(name: &str, binary: &str) -> String {
    format!(
        "  - name: {name}\n    binary: {binary}\n    language: Rust\n    creator: Acme\n    \
         description: A tool\n    tier: notable\n    repo: acme/{name}\n    version_extract: touch ran\n"
    )
}

/// A folder whose registry has these entries.
fn listing(entries: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tools/registry.yaml", format!("tools:\n{}", entries.concat()));
    sandbox
}

#[test]
fn the_highest_version_ranks_and_orphans_are_warnings() {
    let sandbox = listing(&[entry("notes", "nt"), entry("pins", "pins"), entry("new", "new")]);
    sandbox
        .write("tools/scorecards/notes-v0.9.0.json", audit("nt", "0.9.0", 99))
        .write("tools/scorecards/notes-v0.10.0.json", audit("nt", "0.10.0", 69))
        .write("tools/scorecards/pins-v1.0.json", format!("\u{feff}{}", audit("pins", "1.0", 70)))
        .write("tools/scorecards/stray-v1.0.json", audit("stray", "1.0", 100));
    let run = sandbox.ars("board tools --out site");
    let warnings =
        r#"WARNINGS_JSON: {"scorecardOrphans":["stray-v1.0.json"],"registryOrphans":["new"]}"#;
    assert_eq!((run.code, run.stdout.lines().last()), (0, Some(warnings)));
    assert_eq!(run.stderr.matches("warning:").count(), 2, "{run:?}");
    assert_eq!(
        sandbox.ars("board tools --out site --json").json()["registryOrphans"],
        json!(["new"])
    );

    let table = sandbox.read("site/board.csv").replace('"', "");
    let rows: Vec<_> = table
        .lines()
        .skip(1)
        .map(|row| row.split(',').take(6).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(rows, ["1 pins 1.0 70 qualified 2", "2 notes 0.10.0 69 below-floor 2"]);
    assert!(sandbox.read("site/badge/pins.svg").contains("70 Qualified"));
    assert!(!sandbox.path("site/badge/notes.svg").exists() && !sandbox.path("ran").exists());
    assert!(!sandbox.read("site/score/notes.html").contains("badge/"));
    assert!(
        sandbox.read("site/score/pins.html").contains(r#"href="https://github.com/acme/pins""#)
    );
}

#[test]
fn a_tool_that_drops_under_the_floor_loses_its_badge() {
    let sandbox = listing(&[entry("a", "a")]);
    for (version, score, has_badge) in [("1.0", 85, true), ("2.0", 69, false)] {
        sandbox.write(&format!("tools/a-v{version}.json"), audit("a", version, score));
        assert_eq!(sandbox.ars("board tools --out site").code, 0);
        assert_eq!(sandbox.path("site/badge/a.svg").exists(), has_badge);
    }
}

#[test]
fn a_page_shows_what_a_profile_turned_off_and_what_was_never_measured() {
    let mut card = audit("a", "1.0", 80);
    card["audit_profile"] = "human-tui".into();
    card["results"][2]["status"] = "skip".into();
    card["results"][2]["evidence"] = "suppressed by audit_profile: human-tui".into();
    let sandbox = listing(&[entry("a", "a")]);
    let run = sandbox.write("tools/a-v1.0.json", card).ars("board tools --out site");
    assert!(run.stderr.contains("profile human-tui, but the registry says none"), "{run:?}");
    let page = sandbox.read("site/score/a.html");
    assert_eq!(page.matches("N/A by category").count(), 1);
    assert_eq!(page.matches("met by default</span>").count(), 2);
}

#[test]
fn a_scorecard_of_something_else_is_named_and_left_off() {
    let sandbox = listing(&["a", "b", "c"].map(|name| entry(name, name)));
    sandbox
        .write("tools/a-v1.0.json", audit("other", "1.0", 90))
        .write("tools/b-v1.0.json", audit("b", "2.0", 90))
        .write("tools/c-v1.0.json", "{")
        .write("tools/d.json", audit("d", "1.0", 90));
    let run = sandbox.ars("board tools --out site");
    assert!(run.code == 0 && run.stdout.contains("0 ranked, 4 left off"), "{run:?}");
    for cause in [
        "a-v1.0.json: it is of \"other\"",
        "\"b 2.0\", not 1.0",
        "c-v1.0.json: EOF",
        "d.json is not named",
    ] {
        assert!(run.stderr.contains(cause), "{cause}: {run:?}");
    }
}

#[test]
fn a_wrong_registry_is_refused_with_the_cause() {
    let good = entry("a", "a");
    for (entries, cause) in [
        (vec![entry("../a", "a")], "\"../a\" needs a name of lower-case"),
        (vec![entry("live", "a")], "reserved"),
        (vec![good.clone(), good.clone()], "\"a\" is listed twice"),
        (vec![good.clone(), entry("b", "a")], "\"a\" is named as another tool's binary"),
        (vec![good.replace("notable", "famous")], "needs the tier"),
        (vec![good.replace("repo:", "repository:")], "needs a repo or a url"),
        (vec![good.replace("language:", "lang:")], "missing field `language`"),
        (vec![good.clone() + "    audit_profile: tui\n"], "expected one of: human-tui"),
    ] {
        let run = listing(&entries).ars("board tools --out site");
        assert!(run.code == 2 && run.stderr.contains(cause), "{cause}: {run:?}");
        assert!(run.stderr.contains("registry.yaml"), "{run:?}");
    }
}

#[test]
fn a_registry_may_lie_elsewhere_and_have_a_byte_order_mark_and_crlf() {
    let sandbox = Sandbox::new();
    let registry = format!("\u{feff}tools:\n\n{}", entry("7", "7z")).replace('\n', "\r\n");
    sandbox.write("list.yml", registry).write("cards/7-v1.0.json", audit("7z", "1.0", 1));
    let run = sandbox.ars("board cards --registry list.yml --out site --json");
    assert_eq!(run.json()["ranked"], 1, "{run:?}");
}

#[test]
fn hostile_text_in_the_registry_or_a_scorecard_stays_text() {
    for attack in ["\"><evil>\x1b\u{202e}", "javascript:evil()", "=evil(1)", "../../evil"] {
        let mut card = audit(attack, "1.0", 90);
        (card["notes"], card["spec_version"]) = (json!([attack]), attack.into());
        card["auditor"] = json!({"name": attack, "version": attack});
        for field in ["id", "label", "evidence"] {
            card["results"][2][field] = attack.into();
        }
        let mut entry = json!({"name": "a", "tier": "agent"});
        for field in ["binary", "language", "creator", "description", "install", "repo", "url"] {
            entry[field] = attack.into();
        }
        let sandbox = Sandbox::new();
        sandbox
            .write("tools/registry.yaml", json!({"tools": [entry]}))
            .write("tools/a-v1.0.json", card);
        assert_eq!(sandbox.ars("board tools --out site --json").json()["ranked"], 1);
        sandbox.assert_board_is_inert();
    }
}
