//! The seam between the audit and the operating system.

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod native;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
#[path = "runner/unsupported.rs"]
mod native;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use native::start;

use crate::Confinement;

/// What the caller lets a program on this machine have, beyond the defaults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grants {
    pub env: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
    /// Whether it may list every folder. Linux cannot allow that for the root folder alone.
    pub may_list_all: bool,
}

/// Runs the tool under audit. Implement it to audit a tool in a container, on another machine or
/// from a recording, and pass it to [`Auditor::audit_with`](crate::Auditor::audit_with).
///
/// ```
/// use ars_audit::{Auditor, Ending, Outcome, Invocation, Runner};
///
/// struct Canned;
///
/// impl Runner for Canned {
///     fn run(&self, invocation: &Invocation) -> std::io::Result<Outcome> {
///         Ok(match invocation.args.first().map(String::as_str) {
///             Some("--help") => Outcome::new(Ending::Exited(0), "Usage: greet NAME", ""),
///             _ => Outcome::new(Ending::Exited(2), "", "Try 'greet --help'."),
///         })
///     }
/// }
///
/// let card = Auditor::new().audit_with("greet", &Canned)?;
/// assert!(card.to_string().contains("pass    p2-must-exit-codes"));
/// # Ok::<(), ars_audit::AuditError>(())
/// ```
pub trait Runner: Sync {
    /// Runs the tool once, with no terminal, as the invocation describes.
    ///
    /// It is called from several threads at once, and must return soon after the time-out.
    /// An error means that the tool could not be started, and ends the audit.
    fn run(&self, invocation: &Invocation) -> io::Result<Outcome>;

    /// What the runs are kept from doing.
    fn confinement(&self) -> Confinement {
        Confinement::default()
    }
}

/// One run of the tool that the audit asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invocation {
    /// The arguments, without the tool's name.
    pub args: Vec<String>,
    /// Whether stdout is to be a pipe whose reader has already gone.
    pub stdout_closed: bool,
    /// Whether stdin is to be a pipe that stays open and silent. Otherwise it is empty.
    pub stdin_open: bool,
    /// Whether the variables are to allow color, so that only the pipe speaks against it.
    pub color_allowed: bool,
    /// Files and folders to copy into the working folder first, each under its own name.
    pub fixtures: Vec<PathBuf>,
    /// Whether the audit wants [`Outcome::changed_files`].
    pub watch_files: bool,
    /// How long the run may take.
    pub timeout: Duration,
}

impl Invocation {
    /// The variables of a usual run: no color, no pager, a fixed width, and English.
    pub const ENV: &[(&str, &str)] = &[
        ("NO_COLOR", "1"),
        ("TERM", "dumb"),
        ("COLUMNS", "80"),
        ("PAGER", "cat"),
        ("LANG", "C.UTF-8"),
    ];

    /// The variables to set for this run.
    pub fn env(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        Self::ENV.iter().filter_map(|&(name, value)| match name {
            "NO_COLOR" if self.color_allowed => None,
            "TERM" if self.color_allowed => Some((name, "xterm-256color")),
            _ => Some((name, value)),
        })
    }
}

/// What a run of the tool did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// What it wrote to stdout.
    pub stdout: String,
    /// What it wrote to stderr.
    pub stderr: String,
    /// The files of its working folder that it made, changed or removed, if they were watched.
    pub changed_files: Option<Vec<String>>,
}

impl Outcome {
    /// An outcome from the bytes of both streams. Invalid UTF-8 is replaced.
    pub fn new(ending: Ending, stdout: impl AsRef<[u8]>, stderr: impl AsRef<[u8]>) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(stdout.as_ref()), text(stderr.as_ref()));
        Self { ending, stdout, stderr, changed_files: None }
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Stdout, then stderr.
    pub(crate) fn text(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.stdout.trim().is_empty() && self.stderr.trim().is_empty()
    }
}

/// How a run of the tool ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It exited, with this code.
    Exited(i32),
    /// This signal killed it.
    Signaled(i32),
    /// It was stopped at the time-out.
    TimedOut,
    /// It was stopped for writing too much.
    Flooded,
    /// It was stopped for taking too much memory or disk, or for starting too many processes.
    OverLimit,
}

impl Ending {
    pub(crate) fn is_exit(self) -> bool {
        matches!(self, Self::Exited(_))
    }

    /// The ending as the rest of a sentence about the run.
    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Exited(code) => format!("exits with {code}"),
            Self::Signaled(signal) => format!("dies of signal {signal}"),
            Self::TimedOut => "is still running at the time-out".into(),
            Self::Flooded => "prints without end".into(),
            Self::OverLimit => "is stopped at the limit on memory, disk or processes".into(),
        }
    }
}
