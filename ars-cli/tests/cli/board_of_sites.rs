//! `ars board` on scorecards of sites and batch files.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::common::{Sandbox, card};
use serde_json::{Value, json};

fn scan(target: &str, score: u8) -> Value {
    let mut card = card();
    (card["target"], card["score"]) = (target.into(), score.into());
    (card["archetypeOverridden"], card["homepage"]) = (false.into(), json!({"readable": true}));
    card
}

fn with(mut card: Value, field: &str, value: impl Into<Value>) -> Value {
    card[field] = value.into();
    card
}

/// A batch line from this day of January 2026.
fn line(day: u8, card: Value) -> String {
    let time = format!("2026-01-{day:02}T12:00:00Z");
    json!({"formatVersion": 1, "input": "x", "scannedAt": time, "scorecard": card}).to_string()
        + "\n"
}

fn build(sandbox: &Sandbox) -> Value {
    let run = sandbox.ars("board scans --out site --json");
    assert_eq!(run.code, 0, "{run:?}");
    run.json()
}

/// The CSV's rank, target, score, date and note.
fn ranking(sandbox: &Sandbox) -> Vec<String> {
    let mut table = csv::Reader::from_path(sandbox.path("site/board.csv")).expect("a CSV");
    let rows = table.records().map(|row| row.expect("a row"));
    rows.map(|row| [&row[0], &row[1], &row[2], &row[9][..10], &row[10]].join("|")).collect()
}

#[test]
fn the_latest_comparable_scan_ranks_and_ties_share_a_rank() {
    let sandbox = Sandbox::new();
    let lines = [
        line(9, scan("https://a.example/", 50)),
        line(1, scan("https://a.example/", 90)),
        line(20, with(scan("https://a.example/", 99), "archetypeOverridden", true)),
        line(21, with(scan("https://a.example/", 98), "scoreVersion", "ars-3.1.0")),
        line(2, scan("https://b.example/", 50)),
        line(3, with(scan("https://c.example/", 10), "homepage", json!({"readable": false}))),
        line(4, with(scan("https://d.example/", 97), "scoreVersion", "ars-3.1.0")),
        line(5, with(scan("https://e.example/", 96), "archetypeOverridden", true)),
        line(6, with(scan("https://f.example/", 95), "source", "folder")),
    ];
    sandbox.write("scans/batch.jsonl", lines.concat()).write("scans/again/shard.jsonl", &lines[0]);
    sandbox.write("scans/b.json", scan("https://b.example/", 70));
    let file = File::options().write(true).open(sandbox.path("scans/b.json")).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(86_400)).unwrap();

    let summary = build(&sandbox);
    assert_eq!((&summary["ranked"], &summary["unranked"]), (&json!(3), &json!(3)));
    let expected = [
        "1|https://a.example/|50|2026-01-09|",
        "1|https://b.example/|50|2026-01-02|",
        "3|https://c.example/|10|2026-01-03|homepage unreadable",
        "|https://d.example/|97|2026-01-04|other rubric",
        "|https://e.example/|96|2026-01-05|archetype overridden",
        "|https://f.example/|95|2026-01-06|scan of a folder",
    ];
    assert_eq!(ranking(&sandbox), expected);

    let page = sandbox.read("site/score/a.example.html");
    for part in ["Score 50 of 100", "History: 4 scans", "went from 90 to 50", "history only"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(sandbox.read("site/score/b.example.html").contains("<title>1970-01-02: 70</title>"));
    let index = sandbox.read("site/index.html").replace("&#39;", "'");
    for part in ["ars scan 'https://d.example/' --rubric ars-3.2.0", "6 of 129", "does not predict"]
    {
        assert!(index.contains(part), "{part}");
    }
    assert!(sandbox.read("site/badge/a.example.svg").contains("agent readiness: 50"));
    assert!(!sandbox.path("site/badge/d.example.svg").exists());
}

#[test]
fn an_incomplete_scorecard_is_history_only() {
    let sandbox = Sandbox::new();
    let range = json!({"lowest": 58, "highest": 99, "checks": ["openapi-spec"], "causes": ["429"]});
    let incomplete = |target| line(2, with(scan(target, 99), "incomplete", range.clone()));
    let complete = line(1, scan("https://a.example/", 60));
    let lines = [complete, incomplete("https://a.example/"), incomplete("https://b.example/")];
    build(sandbox.write("scans/all.jsonl", lines.concat()));
    let expected =
        ["1|https://a.example/|60|2026-01-01|", "|https://b.example/||2026-01-02|incomplete"];
    assert_eq!(ranking(&sandbox), expected);
    assert!(sandbox.read("site/score/a.example.html").contains("58–99"));
    assert!(sandbox.read("site/badge/a.example.svg").contains(": 60"));
    assert!(!sandbox.path("site/badge/b.example.svg").exists());
}

#[test]
fn a_token_that_the_first_release_stored_is_in_no_page_and_no_name() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../../../ars-core/tests/stored/format-1.jsonl");
    assert_eq!(build(sandbox.write("scans/old.jsonl", sample))["ranked"], 1);
    assert_eq!(fs::read_dir(sandbox.path("site/score")).unwrap().count(), 1);
    for folder in ["site", "site/score", "site/badge"] {
        for path in fs::read_dir(sandbox.path(folder)).unwrap().map(|it| it.unwrap().path()) {
            let text = fs::read_to_string(&path).unwrap_or_default();
            assert!(!format!("{path:?} {text}").contains("s3cr3t"), "{path:?}");
        }
    }
}

#[test]
fn a_census_has_pages_findings_and_details_for_its_top() {
    let sandbox = Sandbox::new();
    let site = |n: u16| line(1, scan(&format!("https://s{n}.example/"), (n / 3) as u8));
    sandbox.write("scans/all.jsonl", (0..300).map(site).collect::<String>());
    assert_eq!(sandbox.ars("board scans --out site --details 2").code, 0);
    let count = |folder| fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!(["site/score", "site/badge", "site/ranking"].map(count), [2, 300, 1]);
    let [first, second] = ["site/index.html", "site/ranking/2.html"].map(|it| sandbox.read(it));
    assert!(
        first.contains(r#"href="ranking/2.html""#) && second.contains(r#"href="../index.html""#)
    );
    assert_eq!([first, second].map(|page| page.matches(".example<").count()), [250, 50]);
    let findings = sandbox.read("site/findings.html");
    for part in ["Half reach<dd>50<", "Scores from 95 to 100: 15\"", ": 300 pass, 0 warn, 0 fail"] {
        assert!(findings.contains(part), "{part}");
    }
}

#[test]
fn another_rubric_can_be_the_ranked_one() {
    let sandbox = Sandbox::new();
    let extended = with(scan("https://b.example/", 1), "scoreVersion", "ars-3.2.0+extended.1");
    sandbox.write("scans/all.jsonl", line(1, scan("https://a.example/", 9)) + &line(1, extended));
    assert_eq!(sandbox.ars("board scans --out site --rubric extended").code, 0);
    assert_eq!(ranking(&sandbox)[0], "1|https://b.example/|1|2026-01-01|");
}

#[test]
fn a_capped_score_says_so() {
    for (rubric, version) in [("3.3", "ars-3.3.1"), ("3.4", "ars-3.4.0")] {
        let card = |target, score, uncapped: u8| {
            line(
                1,
                with(with(scan(target, score), "scoreVersion", version), "uncappedScore", uncapped),
            )
        };
        let sandbox = Sandbox::new();
        let lines = [card("https://a.example/", 47, 88), card("https://b.example/", 60, 60)];
        sandbox.write("scans/all.jsonl", lines.concat());
        assert_eq!(sandbox.ars(&format!("board scans --out site --rubric {rubric}")).code, 0);
        let expected = [
            "1|https://b.example/|60|2026-01-01|",
            "2|https://a.example/|47|2026-01-01|capped, from 88",
        ];
        assert_eq!(ranking(&sandbox), expected);
        for page in ["site/index.html", "site/score/a.example.html"] {
            assert!(sandbox.read(page).contains("capped, from 88"), "{page}");
        }
        assert!(sandbox.read("site/findings.html").contains("this cap holds down: 1."));
    }
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_ranked() {
    let sandbox = Sandbox::new();
    let good = line(1, scan("https://a.example/", 50));
    let failed = json!({"formatVersion": 1, "input": "x", "scannedAt": "2026-01-01T00:00:00Z",
        "error": {"code": "INVALID_URL", "message": "no dot"}});
    let batch = format!("\u{feff}{good}\n{failed}\n{}", &good[..99]).replace('\n', "\r\n");
    sandbox.write("scans/BATCH.JSONL", batch).write("scans/page.json", "<html>");
    sandbox.write("scans/notes.txt", "").write("scans/.git/x.json", "");

    let run = sandbox.ars("board scans --out site");
    assert!(run.stdout.ends_with(": 1 ranked, 1 failed to scan, 2 left off\n"), "{run:?}");
    assert!(run.stderr.contains("line 4 of scans") && run.stderr.contains("page.json"), "{run:?}");
    assert_eq!(sandbox.ars("board scans --out site --quiet").stderr, "");
}

#[test]
fn a_hostile_target_stays_text_and_inside_the_folder() {
    let targets = [
        "../../evil",
        "https://../../evil/",
        "/evil",
        "javascript:evil()",
        "=evil(1)",
        " \t@evil",
        "\"><evil>\0\x1b\u{202e}",
        "https://a.example/';evil;'",
    ];
    let sandbox = Sandbox::new();
    let cards = targets.map(|target| scan(target, 5));
    let others = cards.clone().map(|card| with(card, "scoreVersion", "<evil>"));
    sandbox.write("scans/old.jsonl", others.map(|card| line(1, card)).concat());
    for ranked in [0, targets.len()] {
        assert_eq!(build(&sandbox)["ranked"], ranked);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
        assert_eq!(fs::read_dir(sandbox.path("site/score")).unwrap().count(), targets.len());
        sandbox.assert_board_is_inert();
        assert!(
            !sandbox.read("site/index.html").contains("<pre>ars scan &#39;https://a.example/&#39;")
        );
        sandbox.write("scans/new.jsonl", cards.clone().map(|card| line(2, card)).concat());
    }
}

#[test]
fn a_rebuild_drops_stale_pages_and_keeps_other_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write("site/CNAME", "board.example")
        .write("scans/a.json", scan("https://a.example/", 1));
    build(&sandbox);
    sandbox.write("scans/a.json", scan("https://b.example/", 1));
    build(&sandbox);
    let exists = |name: &str| sandbox.path(&format!("site/{name}")).exists();
    let names = ["score/a.example.html", "badge/a.example.svg", "score/b.example.html", "CNAME"];
    assert_eq!(names.map(exists), [false, false, true, true]);
}

#[test]
fn a_mistake_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("scans/a.json", card())
        .write("empty/notes.txt", "")
        .write("home/index.html", "mine");
    for (arguments, cause) in [
        ("board scans --out home", "would be overwritten"),
        ("board empty --out site", "holds no readable scorecard"),
        ("board missing --out site", "missing is not a folder"),
    ] {
        let run = sandbox.ars(arguments);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert!(sandbox.read("home/index.html") == "mine" && !sandbox.path("site").exists());
}
