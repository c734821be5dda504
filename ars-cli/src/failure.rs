//! The one way in which a command fails.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use ars_core::diff::NotComparable;
use ars_core::scorecard::ReadError;
use ars_core::{ScanError, SettingsError};
use serde::Serialize;

/// Why a command did not succeed. Under `--format json` it is printed as `{"error": …}`.
#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    pub(crate) exit: Exit,
    /// A stable name for programs, such as `TARGET_UNREACHABLE`.
    pub(crate) code: &'static str,
    /// One line for people: the cause, and what to do.
    pub(crate) message: String,
    /// Further lines, such as the usage.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) help: String,
    /// Whether a result was printed first, so that stdout already holds its one JSON value.
    #[serde(skip)]
    pub(crate) follows_result: bool,
}

/// The exit codes other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The work was done and printed, and the result is not good enough.
    GateFailed = 1,
    /// A flag, an argument or an input file is wrong.
    Usage = 2,
    /// The target could not be scanned or audited, or the result could not be written.
    NoResult = 3,
}

impl Failure {
    pub(crate) fn new(exit: Exit, code: &'static str, message: impl Display) -> Self {
        Self {
            exit,
            code,
            message: message.to_string(),
            help: String::new(),
            follows_result: false,
        }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Exit::Usage, "USAGE", message)
    }

    /// An input file is missing or holds the wrong thing. The message names it.
    pub(crate) fn bad_file(message: impl Display) -> Self {
        Self::new(Exit::Usage, "BAD_FILE", message)
    }

    pub(crate) fn cannot_read(path: &Path, cause: impl Display) -> Self {
        Self::bad_file(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn gate(message: impl Display) -> Self {
        Self { follows_result: true, ..Self::new(Exit::GateFailed, "GATE_FAILED", message) }
    }

    /// There is a result, but it says too little of the target for a gate to judge.
    pub(crate) fn unseen(cause: impl Display) -> Self {
        let message = format!("the gate cannot decide: {cause}");
        Self { follows_result: true, ..Self::new(Exit::NoResult, "TARGET_UNSEEN", message) }
    }

    pub(crate) fn cannot_write(what: impl Display, error: impl Display) -> Self {
        Self::new(Exit::NoResult, "WRITE_FAILED", format!("cannot write {what}: {error}"))
    }

    pub(crate) fn with_help(self, help: impl Display) -> Self {
        Self { help: help.to_string().trim_end().to_owned(), ..self }
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.exit as u8)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::bad_file(error).with_help("`ars scan URL --json > FILE` stores a scorecard.")
    }
}

impl From<NotComparable> for Failure {
    fn from(error: NotComparable) -> Self {
        Self::new(Exit::Usage, "NOT_COMPARABLE", error)
    }
}

impl From<ScanError> for Failure {
    fn from(error: ScanError) -> Self {
        Self::new(Exit::NoResult, error.code(), error)
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        Self::usage(error)
    }
}
