//! `ars audit`

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Run, Sandbox};

const TOOL: &str = r#"#!/bin/sh
case "$*" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  brew  Make tea\n' ;;
--version) printf 'tool 1.0 \033[2J%s\n' "$FLAVOR" ;;
*) echo 'no' >&2 && exit 2 ;;
esac"#;

pub(crate) fn with_tool(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bin/tool", script);
    fs::set_permissions(sandbox.path("bin/tool"), fs::Permissions::from_mode(0o755))
        .expect("a mode");
    sandbox
}

pub(crate) fn audit(sandbox: &Sandbox, arguments: &str) -> Run {
    let mut command = sandbox.command(&format!("audit {arguments}"));
    command.env("HOME", sandbox.path("home")).env_remove("AGENTNATIVE_HOME_CONFIG");
    Run::of(command.env("ARS_AUDIT_TIMEOUT", "120").env("FLAVOR", "mint"))
}

#[test]
fn the_text_lists_each_miss_under_its_principle_with_a_fix() {
    let sandbox = with_tool(TOOL);
    let run = audit(&sandbox, "bin/tool");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let miss = "P7 Bounded responses\n  warn     p7-must-quiet (declared)\n           the help declares no \
                `--quiet`\n           Fix: Add `--quiet`";
    assert!(run.stdout.contains(miss) && !run.stdout.contains('\x1b'), "{}", run.stdout);
    assert!(!run.stdout.contains("p3-must-version"));
    assert!(run.stdout.lines().nth(4).unwrap().contains("%) were observed"), "{}", run.stdout);
    assert!(audit(&sandbox, "bin/tool --verbose").stdout.contains("pass     p3-must-version"));

    let profiled = audit(&sandbox, "bin/tool --audit-profile Posix-Utility").stdout;
    assert!(profiled.contains("Not applicable by category (posix-utility)"), "{profiled}");
}

#[test]
fn the_json_is_the_same_on_every_run_and_gets_only_the_variables_asked_for() {
    let version = |flags| {
        let run = audit(&with_tool(TOOL), &format!("bin/tool --json {flags}"));
        run.json()["tool"]["version"].clone()
    };
    assert_eq!(
        ["", "--env FLAVOR", "--env FLAVOR=a=b"].map(version),
        ["tool 1.0", "tool 1.0 mint", "tool 1.0 a=b"]
    );
    let [first, second] = [(); 2].map(|()| audit(&with_tool(TOOL), "bin/tool --json").stdout);
    assert_eq!(first, second);
}

#[test]
fn a_low_score_fails_the_gate_after_the_result_is_printed() {
    let sandbox = with_tool(TOOL);
    let run = audit(&sandbox, "bin/tool --json --min-score 100");
    let score = run.json()["badge"]["score_pct"].as_u64().unwrap();
    assert!(run.code == 1 && run.stderr.contains("under the minimum of 100"), "{run:?}");
    assert_eq!(audit(&sandbox, &format!("bin/tool --min-score {score}")).code, 0);
}

#[test]
fn a_regression_since_the_baseline_fails_the_gate_unless_it_is_waived() {
    let sandbox =
        with_tool(&TOOL.replace("Commands:", "Options:\\n  --quiet  Hush\\n\\nCommands:"));
    sandbox.write("main.json", audit(&sandbox, "bin/tool --json").stdout);
    assert_eq!(audit(&sandbox, "bin/tool --baseline main.json").code, 0);
    sandbox
        .write("bin/tool", TOOL.replace("Commands:", "Options:\\n  --sweet  Hush\\n\\nCommands:"));
    let run = audit(&sandbox, "bin/tool --baseline main.json");
    assert_eq!(run.stderr, "error: 1 check regressed since the baseline: p7-must-quiet\n");
    assert!(run.code == 1 && run.stdout.contains("p7-must-quiet  pass → warn"), "{run:?}");
    sandbox.write("ars.toml", "audit.baseline = 'main.json'\nwaivers.p7-must-quiet = 'It is mute'");
    let run = audit(&sandbox, "bin/tool");
    assert!(run.code == 0 && run.stdout.contains("It is mute"), "{run:?}");
}

#[test]
fn no_gate_passes_a_project_whose_program_was_not_run() {
    let sandbox = Sandbox::new();
    sandbox.write("tea/Cargo.toml", "[package]\nname = 'tea'").write("tea/src/main.rs", "");
    assert_eq!(audit(&sandbox, "./tea").code, 0);
    assert_eq!(audit(&sandbox, "./tea --min-score 0").code, 3);
}

#[test]
fn the_file_in_the_home_folder_applies() {
    let sandbox = with_tool(TOOL);
    assert!(audit(&sandbox, "bin/tool").stdout.contains("p6-may-standard-names"));
    sandbox.write("home/.anc.toml", "p6.domain_verbs = ['brew']");
    assert!(!audit(&sandbox, "bin/tool").stdout.contains("p6-may-standard-names"));
}

#[test]
fn each_kind_of_bad_input_has_its_exit_code_and_is_named() {
    let sandbox = with_tool(TOOL);
    sandbox.write("notes.txt", "").write("broken/.anc.toml", "[p2");
    let cases = [
        ("no-such-command-here", 3, "no-such-command-here"),
        ("notes.txt", 3, "notes.txt"),
        ("broken", 2, "broken/.anc.toml"),
        ("bin/tool --audit-profile gui", 2, "gui"),
        ("bin/tool --timeout 0", 2, "--timeout"),
        ("bin/tool --env NO_SUCH_VARIABLE", 2, "NO_SUCH_VARIABLE"),
        ("bin/tool --bin other", 2, "binary"),
    ];
    for (arguments, code, named) in cases {
        let run = audit(&sandbox, &format!("{arguments} --format json"));
        let message = run.json()["error"]["message"].to_string();
        assert!(run.code == code && message.contains(named), "{arguments}: {run:?}");
    }
}

#[test]
fn a_signal_ends_the_audit_and_its_scratch_folder() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = with_tool("#!/bin/sh\nsleep 600");
    let temporary = sandbox.path("tmp");
    fs::create_dir(&temporary).unwrap();
    let mut command = sandbox.command("audit bin/tool --timeout 600");
    let mut ars = command.env("TMPDIR", &temporary).spawn().unwrap();
    let scratch_folders = || fs::read_dir(&temporary).unwrap().count();
    while scratch_folders() == 0 && ars.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let kill = format!("kill -TERM {}", ars.id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!((ars.wait().unwrap().signal(), scratch_folders()), (Some(15), 0));
}

#[test]
fn ars_itself_is_exemplary() {
    let mut command = Sandbox::new().command("audit --json --timeout 120");
    let card = Run::of(command.current_dir("/").arg(env!("CARGO_BIN_EXE_ars"))).json();
    assert_eq!(card["band"], "exemplary", "{card:#}");
}
