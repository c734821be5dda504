//! The calls that `.anc.toml` declares, on a tool that keeps its promises and on one that does not.

use std::time::Duration;

use ars_audit::{Auditor, Basis, Scorecard, Status};

use crate::common::{Folder, assert_statuses, patient, row};

const SETTINGS: &str = r#"
[ars]
fixtures = ["data/notes"]
calls = [
  { args = ["list"] },
  { args = ["list", "--json"], expect = "json", schema = ["schema"] },
  { args = ["show", "9", "--json"], expect = "json-error" },
  { args = ["delete", "1", "--dry-run"], expect = "no-change" },
]
"#;

/// `FAULT` names the one promise that it breaks.
const TOOL: &str = r#"case "$FAULT:$*" in
*:--help) printf 'Usage: tool COMMAND\n\nOptions:\n  --json  Print JSON\n' ;;
*:--json*ars-probe | *ars-probe*--json) echo '{"ok":false,"kind":"usage","message":"no such flag"}'; exit 2 ;;
schema:schema) echo '{"$ref":"file:///etc/hostname"}' ;;
*:schema) echo '{"type":"object","properties":{"data":{"type":"array"}}}' ;;
json:'list --json') echo 'Loading'; echo '{}' ;;
shape:'list --json') echo '{"ok":true,"data":1}' ;;
envelope:'list --json') echo '{"notes":[]}' ;;
*:'list --json') echo '{"ok":true,"data":[]}' ;;
repeat:list) echo $$ ;;
pipe:list) trap '' PIPE; cat notes/1 || exit ;;
color:list) [ "$NO_COLOR" ] || printf '\033[31m'; cat notes/1 ;;
stdin:list) cat - notes/1 ;;
*:list) cat notes/1 ;;
error:show*) echo 'not found' >&2; exit 1 ;;
*:show*) echo '{"ok":false,"kind":"missing","message":"no note 9"}' >&2; exit 1 ;;
dry:delete*) rm notes/1 ;;
*:delete*) mkdir .cache; echo a >.cache/a; echo b >"$TMPDIR/b"; echo 'would delete' ;;
*) echo 'unknown option' >&2; exit 2 ;;
esac"#;

fn audit(auditor: Auditor, fault: &str) -> Scorecard {
    let folder = Folder::new();
    folder.write(".anc.toml", SETTINGS);
    let fixture = folder.write("data/notes/1", "tea\n");
    let card = auditor.env("FAULT", fault).audit(folder.script("tool", TOOL)).expect("a scorecard");
    assert!(fixture.exists());
    card
}

const AUDITS: &str = "p1-non-interactive p2-json-output p2-schema-print p2-json-errors \
    p2-consistent-envelope p4-json-error-output p5-dry-run-behavioral p5-same-output p6-sigpipe \
    p6-no-color-behavioral";

#[test]
fn promises_that_are_kept_become_observed_passes() {
    let card = audit(patient().run_declared(true), "");
    for id in AUDITS.split_whitespace() {
        let row = row(&card, id);
        assert_eq!((row.status, row.basis), (Status::Pass, Some(Basis::Observed)), "{row:#?}");
    }
    assert_eq!(card.notes, [""; 0]);
}

#[test]
fn nothing_declared_runs_unasked() {
    let card = audit(patient(), "json");
    assert_eq!(card.results.len(), 44);
    assert_eq!(row(&card, "p2-json-output").basis, Some(Basis::Declared));
    assert!(card.notes[0].contains("only on request"));
}

#[test]
fn each_broken_promise_is_seen_and_laid_to_its_call() {
    let cases = [
        ("json", "p2-json-output=fail", "list --json", "not JSON"),
        ("shape", "p2-schema-print=fail", "list --json", "at `#/data`"),
        ("schema", "p2-schema-print=fail", "list --json", "prints no JSON Schema"),
        ("envelope", "p2-consistent-envelope=warn", "list --json", "`notes`"),
        ("error", "p2-json-errors=fail", "show 9 --json", "not a JSON object"),
        ("repeat", "p5-same-output=warn", "list", "second time"),
        ("pipe", "p6-sigpipe=fail", "list", "closed pipe"),
        ("color", "p6-no-color-behavioral=fail", "list", "into a pipe"),
        ("dry", "p5-dry-run-behavioral=fail", "delete 1 --dry-run", "`notes/1`"),
    ];
    for (fault, expected, call, evidence) in cases {
        let card = audit(patient().run_declared(true), fault);
        assert_statuses(&card, expected);
        let row = row(&card, expected.split('=').next().unwrap());
        assert_eq!(row.commands.get(call), Some(&row.status), "{row:#?}");
        assert!(row.evidence.as_ref().unwrap().contains(evidence), "{row:#?}");
    }
}

#[test]
fn a_call_that_waits_on_an_open_stdin_fails() {
    let card = audit(Auditor::new().timeout(Duration::from_secs(3)).run_declared(true), "stdin");
    assert_eq!(row(&card, "p1-non-interactive").commands["list"], Status::Fail);
}

#[test]
fn a_fixture_outside_the_project_or_a_misspelled_key_is_an_error() {
    let folder = Folder::new();
    let decoy = folder.write("decoy", "");
    let tool = folder.script("project/tool", TOOL);
    std::os::unix::fs::symlink(&decoy, folder.root().join("project/link")).unwrap();
    let cases = [
        ("fixtures = ['../decoy']", "does not lie below"),
        ("fixtures = ['link']", "does not lie below"),
        ("fixtures = ['none']", "cannot be found"),
        ("fixture = []", "unknown field"),
        ("calls = [{ args = [], expect = 'yaml' }]", "json-error"),
    ];
    for (line, expected) in cases {
        folder.write("project/.anc.toml", &format!("[ars]\n{line}"));
        let error = patient().run_declared(true).audit(&tool).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
