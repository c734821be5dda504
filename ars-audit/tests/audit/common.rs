//! Tools and projects made for a test.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use ars_audit::{Auditor, Ending, Invocation, Outcome, Row, Runner, Scorecard};

/// An auditor whose time-out a busy machine cannot reach.
pub(crate) fn patient() -> Auditor {
    Auditor::new().timeout(Duration::from_secs(120))
}

/// The row of a requirement or an audit.
pub(crate) fn row<'a>(card: &'a Scorecard, id: &str) -> &'a Row {
    let found = card.results.iter().find(|row| row.id == id || row.audit_id == id);
    found.unwrap_or_else(|| panic!("no row {id} in\n{card}"))
}

/// Checks statuses written as `id=status id=status`.
#[track_caller]
pub(crate) fn assert_statuses(card: &Scorecard, expected: &str) {
    for (id, status) in expected.split_whitespace().map(|it| it.split_once('=').expect("id=status"))
    {
        assert_eq!(row(card, id).status.as_str(), status, "{:#?}", row(card, id));
    }
}

/// A temporary folder that is the root of its own repository.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().expect("a temporary folder"));
        folder.write(".git/HEAD", "");
        folder
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(&path, content).expect("a file");
        path
    }

    #[cfg(unix)]
    pub(crate) fn script(&self, name: &str, body: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;
        let path = self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("a mode");
        path
    }
}

/// A tool named `tool` that answers from a table, and refuses every other call.
#[derive(Default)]
pub(crate) struct Canned {
    answers: Vec<(String, Outcome)>,
    pub(crate) calls: Mutex<Vec<String>>,
}

impl Canned {
    pub(crate) fn with_help(help: &str) -> Self {
        Self::default().prints("--help", help)
    }

    pub(crate) fn prints(self, args: &str, stdout: &str) -> Self {
        self.answers(args, Outcome::new(Ending::Exited(0), stdout, ""))
    }

    /// In `args`, `BAD` stands for the unknown flag.
    pub(crate) fn answers(mut self, args: &str, outcome: Outcome) -> Self {
        self.answers.push((args.into(), outcome));
        self
    }

    pub(crate) fn audit(&self) -> Scorecard {
        Auditor::new().audit_with("tool", self).expect("a scorecard")
    }

    pub(crate) fn count(&self, args: &str) -> usize {
        self.calls.lock().expect("a lock").iter().filter(|it| *it == args).count()
    }
}

impl Runner for Canned {
    fn run(&self, probe: &Invocation) -> std::io::Result<Outcome> {
        let args = probe.args.iter().map(|it| if it.contains("ars-probe") { "BAD" } else { it });
        let args = args.collect::<Vec<_>>().join(" ");
        self.calls.lock().expect("a lock").push(args.clone());
        let answer = self.answers.iter().find(|(known, _)| *known == args);
        Ok(answer.map_or_else(
            || Outcome::new(Ending::Exited(2), "", "unknown option"),
            |it| it.1.clone(),
        ))
    }
}
