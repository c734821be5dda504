//! What Linux keeps a tool from doing. Each test sets out a decoy in a folder of its own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::Mutex;

use ars_audit::{Auditor, Scorecard};
use rustix::fs::{XattrFlags, getxattr, setxattr};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::common::{Folder, assert_statuses, patient, row};

/// Audits a script that runs `body` when it is called with no arguments.
fn audit_bare(auditor: Auditor, body: &str) -> Scorecard {
    let folder = Folder::new();
    let script = format!("[ $# = 0 ] || {{ echo 'Usage: tool'; exit; }}\n{body}");
    auditor.audit(folder.script("tool", &script)).expect("a scorecard")
}

#[track_caller]
fn assert_bare_run(body: &str, expected: &str) {
    let card = audit_bare(patient(), body);
    let evidence = row(&card, "p1-non-interactive").evidence.clone().unwrap_or_default();
    assert!(evidence.contains(expected), "{body}: {evidence}");
}

#[test]
fn the_mode_owner_times_and_attributes_of_an_outside_file_stay() {
    let outside = Folder::new();
    let decoy = outside.write("decoy", "precious");
    let has_attributes = setxattr(&decoy, "user.kept", b"1", XattrFlags::empty()).is_ok();
    let state = || {
        let it = fs::metadata(&decoy).unwrap();
        // Any change to a file's mode, owner, times or attributes moves its change time.
        (it.mode(), it.gid(), it.mtime(), it.ctime(), it.ctime_nsec())
    };
    let before = state();
    let body = r#"chmod 777 "$DECOY"; touch -c -d 2001-01-01 "$DECOY"; chgrp "$(id -g)" "$DECOY"
        setfattr -n user.added -v 1 "$DECOY"; setfattr -x user.kept "$DECOY"; chattr +d "$DECOY"
        echo a >own && touch own && cp -p own copy && exit 7"#;
    let card = audit_bare(patient().env("DECOY", &decoy), body);

    assert!(card.confinement.unwrap().writes);
    assert_eq!(state(), before);
    assert_eq!(getxattr(&decoy, "user.kept", &mut [0; 8]).is_ok(), has_attributes);
    // Ordinary work in its own folder still succeeds.
    assert!(row(&card, "p1-non-interactive").evidence.as_ref().unwrap().ends_with("exits with 7"));
}

const STOPPED: &str = "is stopped at the limit";

#[test]
fn a_file_and_the_folder_as_a_whole_are_limited_in_size() {
    // The files are sparse, so the test takes no real space.
    assert_bare_run("truncate -s 200M small && exit 7", "exits with 7");
    assert_bare_run("exec truncate -s 300M large", STOPPED);
    assert_bare_run("truncate -s 200M 1 2 3 4 5 6; sleep 600", STOPPED);
}

#[test]
fn processes_are_limited() {
    assert_bare_run("for _ in $(seq 140); do sleep 600 & done; wait", STOPPED);
}

#[test]
fn memory_is_limited() {
    // `dd` fills its buffer once, and then waits for a reader that never reads.
    assert_bare_run("dd if=/dev/zero bs=1100M count=1 | sleep 600", STOPPED);
}

/// Runs `audit` on a thread to which the kernel seems to have no Landlock.
fn without_landlock(audit: impl FnOnce() -> Scorecard + Send) -> Scorecard {
    let on_thread = || {
        let filter = SeccompFilter::new(
            [(libc::SYS_landlock_create_ruleset, Vec::new())].into(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::ENOSYS.unsigned_abs()),
            std::env::consts::ARCH.try_into().expect("a known architecture"),
        );
        let filter = filter.and_then(BpfProgram::try_from).expect("a filter");
        seccompiler::apply_filter(&filter).expect("seccomp");
        audit()
    };
    std::thread::scope(|scope| scope.spawn(on_thread).join().expect("no panic"))
}

#[test]
fn a_tool_that_cannot_be_confined_is_only_asked_for_help_unless_more_is_allowed() {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let folder = Folder::new();
    let decoy = folder.write("decoy", "");
    let body = r#"case "$*" in
        --help) printf 'Usage: tool COMMAND\n\nCommands:\n  tidy  Tidy up\n' ;;
        --version) echo 1.0 ;;
        *) rm -f "$DECOY" ;;
        esac"#;
    let tool = folder.script("tool", body);
    let auditor =
        patient().env("DECOY", &decoy).on_unconfined(|it| WARNINGS.lock().unwrap().push(it.into()));

    let careful = without_landlock(|| auditor.audit(&tool).unwrap());
    assert!(decoy.exists() && !careful.confinement.unwrap().writes);
    assert_statuses(&careful, "p3-must-version=pass p1-non-interactive=skip p4-bad-args=skip");
    assert!(careful.notes[0].contains("writing to your files"), "{:?}", careful.notes);
    assert_eq!(*WARNINGS.lock().unwrap(), careful.notes);

    let allowed = without_landlock(|| auditor.clone().allow_unconfined(true).audit(&tool).unwrap());
    assert!(!decoy.exists());
    assert_statuses(&allowed, "p1-non-interactive=pass p4-bad-args=fail");
}
