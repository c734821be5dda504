//! An audit in a pull request: its formats, and the findings of each command.

#![cfg(unix)]

use serde_json::{Value, json};

use crate::audit::{audit, with_tool};
use crate::common::Sandbox;

/// A tool made with click, whose commands have `--yes` if `CAREFUL` names them.
const TOOL: &str = r#"#!/bin/sh
case "$*" in
--help) printf 'Options:\n  --help  Show this message and exit.\n\nCommands:\n  delete  One\n  purge   All\n' ;;
*\ --help) echo "Usage: tool $1 NAME"; case $CAREFUL in *$1*) echo '  --yes  Do not ask' ;; esac ;;
*) echo 'No such option' >&2 && exit 2 ;;
esac"#;

const STORED: &str = include_str!("../../../ars-audit/tests/data/format-1.json");

/// Each result of a SARIF log, as its rule, message, file and line.
fn alerts(log: &Value) -> Vec<String> {
    let results = log["runs"][0]["results"].as_array().expect("results").iter();
    let line = |it: &Value| {
        let place = &it["locations"][0]["physicalLocation"];
        let (file, line) = (&place["artifactLocation"]["uri"], &place["region"]["startLine"]);
        format!("{} {} {file}:{line}", it["ruleId"], it["message"]["text"]).replace('"', "")
    };
    results.map(line).collect()
}

#[test]
fn every_format_is_saved_as_report_prints_it() {
    let sandbox = with_tool(TOOL);
    let formats = [
        ("text", "tool: "),
        ("json", "\"score_pct\""),
        ("markdown", "  ```python\n  @click.option(\"--yes\""),
        ("html", "<summary>With click</summary>"),
        ("sarif", "on `delete`, `purge` (purge)"),
        ("junit", "name=\"p5-must-force-yes p5-force-yes delete\""),
        ("github", "::error title=ars%3A p5-must-force-yes,"),
        ("badge", "<title>agent-native CLI: "),
    ];
    let saves = formats.map(|(format, _)| format!("--save {format}={format}")).join(" ");
    assert_eq!(audit(&sandbox, &format!("bin/tool {saves}")).code, 0);
    for (format, part) in formats {
        let printed = sandbox.ars(&format!("report json --format {format}")).stdout;
        assert!(printed.contains(part), "{format}: {printed}");
        assert_eq!(printed, sandbox.read(format));
    }
    assert!(sandbox.ars("report json --verbose").stdout.contains("@click.option(\"--yes\""));
}

#[test]
fn a_command_that_regresses_fails_the_gate_although_its_row_had_failed() {
    let sandbox = with_tool(TOOL);
    sandbox.write("main.json", audit(&sandbox, "bin/tool --json --env CAREFUL=delete").stdout);
    let run =
        audit(&sandbox, "bin/tool --baseline main.json --save markdown=pr.md --save json=new.json");
    assert_eq!(run.stderr, "error: 1 check regressed since the baseline: p5-must-force-yes\n");
    assert!(run.stdout.contains("p5-must-force-yes (delete) went from pass to fail"), "{run:?}");
    let comment = sandbox.read("pr.md");
    assert!(comment.contains("### Gate failed"), "{comment}");
    assert!(comment.contains("- `p5-must-force-yes` on `delete`: pass → fail"), "{comment}");

    let diff = sandbox.ars("diff main.json new.json --json --exit-code");
    assert_eq!((diff.code, &diff.json()["regressions"][0]["command"]), (1, &json!("delete")));
    let page = sandbox.ars("report new.json --since main.json --format html").stdout;
    assert!(page.contains("on <code>delete</code>: pass → fail"), "{page}");
}

#[test]
fn a_waiver_for_one_command_lets_only_that_one_through() {
    let sandbox = with_tool(TOOL);
    sandbox
        .write("main.json", audit(&sandbox, "bin/tool --json --env CAREFUL=delete,purge").stdout);
    sandbox.write("ars.toml", "waivers.p5-force-yes = { command = 'purge', reason = 'A cache' }");
    let gate = |careful| {
        audit(&sandbox, &format!("bin/tool --baseline main.json --env CAREFUL={careful}"))
    };
    assert_eq!(["delete", "purge"].map(|it| gate(it).code), [0, 1]);
}

#[test]
fn a_baseline_without_commands_is_compared_by_its_rows() {
    let sandbox = with_tool(TOOL);
    let mut card = audit(&sandbox, "bin/tool --json").json();
    for row in card["results"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().retain(|key, _| key != "commands" && key != "basis");
    }
    sandbox.write("main.json", card);
    assert_eq!(audit(&sandbox, "bin/tool --baseline main.json").code, 0);
}

#[test]
fn alerts_point_at_the_code_or_else_at_the_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("tea/Cargo.toml", "[package]\nname = 'tea'");
    sandbox.write("tea/src/main.rs", "fn main() {\n    brew().unwrap();\n}\n");
    let alerts = alerts(&audit(&sandbox, "./tea --format sarif").json());
    let of = |id| alerts.iter().find(|it| it.starts_with(id)).unwrap();
    assert!(of("code-unwrap").ends_with(" tea/src/main.rs:2"), "{alerts:#?}");
    assert!(of("p8-should-bundle-exists").ends_with(" tea/Cargo.toml:1"), "{alerts:#?}");
}

#[test]
fn what_a_stored_card_says_stays_text() {
    let evil = "<evil>\u{1b}[2J\n# @evil ``` [a](https://evil.example)\n::evil::";
    let mut card: Value = serde_json::from_str(STORED).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("old.json", &card);
    card["notes"] = json!([evil]);
    for field in ["name", "version", "parser"] {
        card["tool"][field] = evil.into();
    }
    for row in card["results"].as_array_mut().unwrap() {
        row["commands"] = json!({ evil: "fail", "other": "fail" });
        for field in ["id", "audit_id", "label", "evidence"] {
            row[field] = evil.into();
        }
    }
    sandbox.write("new.json", card);
    for format in ["text", "markdown", "html", "sarif", "junit", "github"] {
        let text =
            sandbox.ars(&format!("report new.json --since old.json -v --format {format}")).stdout;
        assert!(text.contains("evil") && !text.contains('\x1b'), "{format}: {text}");
        assert!(format == "html" || !text.contains("\n::evil"), "{format}: {text}");
        match format {
            "html" | "junit" => assert!(!text.contains("<evil"), "{format}: {text}"),
            "markdown" => assert!(text.split("````").step_by(2).all(|it| !it.contains("evil"))),
            _ => {}
        }
    }
}
