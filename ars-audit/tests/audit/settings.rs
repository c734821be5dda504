//! `.anc.toml`.

use crate::common::{Folder, assert_statuses, patient, row};

const TOOL: &str = r#"case "$*" in
--help) printf 'Commands:\n  brew  a\n  clean  b\n  drop  c\n  shape  d\n\nOptions:\n  --json  Print JSON\n' ;;
'drop --help') echo '  --really  Go ahead' ;;
*' --help') echo "Usage: tool $1" ;;
'brew --json') echo '{}' ;;
brew) echo text ;;
*) exit 2 ;;
esac"#;

#[test]
fn files_from_the_git_root_down_are_merged_however_they_were_saved() {
    let folder = Folder::new();
    let tool = folder.script("bin/tool", TOOL);
    let misses = "p5-force-yes=fail p6-standard-names=warn p2-schema-print=fail";
    assert_statuses(&patient().audit(&tool).unwrap(), misses);

    let own = folder
        .write("elsewhere/own.toml", "p6.domain_verbs = ['Brew']\np2.schema_command = ['no']");
    folder
        .write(".anc.toml", "\u{feff}[p5]\r\nconfirm_flags = ['really']\r\n[p9]\r\nlater = 1\r\n");
    let nearest =
        "p5.not_destructive = ['clean']\np6.domain_verbs = ['drop']\np2.schema_command = ['shape']";
    folder.write("bin/.anc.toml", nearest);
    let card = patient().user_config(own).audit(&tool).unwrap();
    for id in ["p5-force-yes", "p6-standard-names", "p2-schema-print"] {
        assert_statuses(&card, &format!("{id}=pass"));
        assert!(row(&card, id).evidence.as_ref().unwrap().contains(".anc.toml"), "{id}");
    }
}

#[test]
fn a_declared_probe_runs_only_on_request() {
    let folder = Folder::new();
    let tool = folder.script("tool", TOOL);
    folder.write(".anc.toml", "p2.json_probe = ['brew']");
    let unasked = patient().audit(&tool).unwrap();
    assert_statuses(&unasked, "p2-json-output=pass");
    assert!(unasked.notes[0].contains("json_probe"));
    assert_statuses(&patient().run_declared(true).audit(&tool).unwrap(), "p2-json-output=fail");

    folder.write(".anc.toml", "p2.json_probe = ['brew', '--json']");
    let card = patient().run_declared(true).audit(&tool).unwrap();
    assert!(row(&card, "p2-json-output").evidence.as_ref().unwrap().ends_with("prints JSON"));
}

#[test]
fn a_broken_file_is_an_error_that_names_it() {
    for broken in ["[p2", "p5.confirm_flags = 'yes'", "p2 = 1"] {
        let folder = Folder::new();
        folder.write(".anc.toml", broken);
        let error = patient().audit(folder.script("tool", TOOL)).unwrap_err();
        assert_eq!(error.code(), "INVALID_ANC_CONFIG");
        assert!(
            error.to_string().contains("/.anc.toml`") && error.to_string().contains("line 1"),
            "{error}"
        );
    }
}
