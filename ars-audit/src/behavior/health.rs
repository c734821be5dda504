//! Whether a tool works at all. One that never did has nothing to be scored on.

use std::io;

use super::evidence::Evidence;
use crate::help::Page;
use crate::verdict::{excerpt, quote};
use crate::words::Words;
use crate::{Ending, Outcome};

/// Whether stderr holds a runtime's report of a crash.
pub(super) fn is_crash_report(stderr: &str) -> bool {
    const SIGNS: &[&str] = &[
        "panicked at",
        "Traceback (most recent",
        "Exception ignored",
        "Exception in thread",
        "panic: ",
        "node:internal",
        "\n    at ",
    ];
    SIGNS.iter().any(|sign| stderr.contains(sign))
}

impl Evidence {
    /// What became of `--help`, if no run so far has succeeded or printed a help. The error
    /// is of the kind `PermissionDenied` if the tool was stopped at listing the root folder.
    pub(super) fn never_worked(&self) -> Option<io::Error> {
        let shows_life = |it: &Outcome| {
            let is_help = || Page::read(&it.text(), &self.tool, &[]).is_help();
            it.succeeded() || !is_crash_report(&it.stderr) && is_help()
        };
        let help = self.run_with("--help").ok()?;
        if shows_life(help) || self.runs.values().any(shows_life) {
            return None;
        }
        let lines = || help.stderr.lines().filter(|line| !line.trim().is_empty());
        let names_error = |line: &&str| !line.starts_with(' ') && line.contains("Error");
        let said = match help.ending {
            Ending::Exited(126 | 127) => lines().next().map(excerpt),
            _ => lines().rfind(names_error).or_else(|| lines().next()).map(quote),
        };
        let was_denied = Words::new(&help.stderr).has("permission denied|eacces|permissionerror");
        let is_at_root =
            was_denied && ["'/'", "\"/\"", " /:"].iter().any(|it| help.stderr.contains(it));
        let kind = if is_at_root { io::ErrorKind::PermissionDenied } else { io::ErrorKind::Other };
        Some(io::Error::new(
            kind,
            format!(
                "`--help` {}{}, and no other call worked{}",
                help.ending.in_words(),
                said.map(|it| format!(" and prints `{it}`")).unwrap_or_default(),
                if was_denied {
                    "; it may need a file in the home folder, which it cannot read"
                } else {
                    ""
                },
            ),
        ))
    }
}
