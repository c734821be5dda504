//! Tools that misbehave are scored, and leave nothing behind.

use std::time::Duration;

use crate::common::{Folder, assert_statuses, patient};
use ars_audit::{AuditError, Auditor, Scorecard};

/// Audits a script that reports what it found out as its version.
fn version_of(auditor: Auditor, body: &str) -> (String, Scorecard) {
    let folder = Folder::new();
    let tool = folder.script("tool", &format!("[ \"$1\" = --version ] || exit 2\n{body}"));
    let card = auditor.audit(tool).expect("a scorecard");
    (card.tool.version.clone().unwrap_or_default(), card)
}

#[test]
fn the_tool_gets_an_empty_folder_no_terminal_and_only_allowed_variables() {
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    let body = r#"(: </dev/tty) 2>/dev/null && tty=yes
        echo "[$(ls -A)] $(pwd) $HOME [$CARGO_MANIFEST_DIR] $ADDED $NO_COLOR [$tty]""#;
    assert_eq!(version_of(patient().env("ADDED", "added"), body).0, "[] ~ ~ [] added 1 []");
}

#[test]
fn writes_stay_in_the_scratch_folder_which_is_then_removed() {
    let outside = Folder::new();
    let kept = outside.write("kept", "precious");
    let body = r#"mkdir -p locked/in && chmod 0500 locked && echo x >"$HOME/a" && echo x >"$TMPDIR/b" || exit
        { echo x >"$OUT/new"; true >"$OUT/kept"; rm "$OUT/kept"; } 2>/dev/null
        basename "$(dirname "$PWD")""#;
    let (scratch, card) = version_of(patient().env("OUT", outside.root()), body);
    assert!(scratch.starts_with("ars-audit-") && !std::env::temp_dir().join(scratch).exists());

    // The report has to be true either way.
    let is_untouched = std::fs::read_to_string(kept).is_ok_and(|it| it == "precious")
        && !outside.root().join("new").exists();
    assert_eq!(is_untouched, card.confinement.unwrap().writes);
}

#[test]
fn the_network_is_blocked_exactly_when_the_report_says_so() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let port = server.local_addr().unwrap().port();
    let body = format!("bash -c 'echo tried; exec 3<>/dev/tcp/127.0.0.1/{port}' 2>/dev/null; true");
    let (said, card) = version_of(patient(), &body);
    assert_eq!(said, "tried");
    assert_eq!(server.accept().is_err(), card.confinement.unwrap().network);
    // The confinement is the child's alone.
    std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
}

/// Whether a process whose arguments hold the marker is running.
#[cfg(target_os = "linux")]
fn is_running(marker: &str) -> bool {
    let processes = std::fs::read_dir("/proc").expect("/proc").flatten();
    let mut commands = processes.filter_map(|it| std::fs::read(it.path().join("cmdline")).ok());
    commands.any(|it| String::from_utf8_lossy(&it).contains(marker))
}

#[cfg(target_os = "linux")]
#[test]
fn children_and_daemons_end_with_the_audit() {
    let marker = format!("600.{}1", std::process::id());
    let body = format!(
        "sleep {marker} &
        (cd / && exec setsid sleep {marker}) &
        env -i setsid sleep {marker} >/dev/null 2>&1 &
        echo started"
    );
    assert_eq!(version_of(patient(), &body).0, "started");
    assert!(!is_running(&marker));
}

#[cfg(target_os = "linux")]
#[test]
fn a_tool_that_blocks_on_a_prompt_is_stopped() {
    let marker = format!("600.{}2", std::process::id());
    let folder = Folder::new();
    let body = format!("[ $# = 0 ] || exit 0\ntrap '' TERM\nprintf 'Password: '\nsleep {marker}");
    let card = Auditor::new().timeout(Duration::from_secs(3)).audit(folder.script("tool", &body));
    assert_statuses(&card.unwrap(), "p1-non-interactive=fail");
    assert!(!is_running(&marker));
}

#[cfg(target_os = "linux")]
#[test]
fn canceling_ends_the_tool_without_waiting_for_the_time_out() {
    let marker = format!("600.{}3", std::process::id());
    let folder = Folder::new();
    let tool = folder.script("tool", &format!("sleep {marker}"));
    let auditor = Auditor::new().timeout(Duration::MAX);
    std::thread::scope(|scope| {
        let audit = scope.spawn(|| auditor.audit(&tool));
        while !is_running(&marker) && !audit.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        auditor.cancel();
        assert!(matches!(audit.join().unwrap(), Err(AuditError::Canceled)));
    });
    assert!(!is_running(&marker));
}

#[test]
fn floods_invalid_text_and_signals_are_scored() {
    let folder = Folder::new();
    let audit = |body| {
        let script = format!("[ \"$1\" = --version ] && echo 1.0 && exit\n{body}");
        patient().audit(folder.script("tool", &script)).unwrap()
    };
    assert_statuses(&audit("exec yes"), "p3-help=fail p1-non-interactive=warn p4-bad-args=fail");
    assert_statuses(&audit(r"printf '\377\376\n  --quiet  \300 less\n'"), "p7-quiet=pass");
    assert_statuses(&audit("kill -KILL $$"), "p3-help=fail p7-quiet=skip p4-bad-args=fail");
}

#[test]
fn a_link_is_audited_under_its_own_name() {
    let folder = Folder::new();
    let real = folder.script("multi", r#"[ "$1" = --version ] && basename "$0""#);
    let link = folder.root().join("alias");
    std::os::unix::fs::symlink(real, &link).unwrap();
    let tool = patient().audit(link).unwrap().tool;
    assert_eq!((&*tool.name, tool.version.as_deref()), ("alias", Some("alias")));
}

#[test]
fn a_target_that_cannot_run_is_an_error_that_names_it() {
    let folder = Folder::new();
    let cases = [
        ("no-such-command-here".into(), "TARGET_NOT_FOUND", "no-such-command-here"),
        (folder.write("notes.txt", ""), "TARGET_NOT_EXECUTABLE", "notes.txt"),
        (folder.script("shim", "exec no-such-runtime"), "TARGET_CANNOT_RUN", "no-such-runtime"),
        (
            folder.script("broken", "echo 'Error: no module' >&2; exit 1"),
            "TARGET_CANNOT_RUN",
            "no module",
        ),
        (folder.root().into(), "INVALID_PROJECT", "Cargo.toml"),
    ];
    for (target, code, named) in cases {
        let error = patient().audit(target).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(named), "{error}");
    }
}
