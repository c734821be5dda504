//! Why an audit could not be made.

use std::io;
use std::path::PathBuf;

/// Why an audit could not be made. A tool that misbehaves is not an error: it gets a low score.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// There is no such command, file or folder.
    #[error("`{0}` is neither a command on PATH nor a file or folder")]
    NotFound(String),
    /// The file is there but is not a program.
    #[error("`{}` is not executable: run `chmod +x` on it, or name the built program", .0.display())]
    NotExecutable(PathBuf),
    /// The tool did not start, or no call of it worked.
    #[error("`{tool}` could not be run: {cause}")]
    CannotRun {
        /// The tool's name.
        tool: String,
        /// What the system or the tool's launcher said, or what became of `--help`.
        cause: io::Error,
    },
    /// [`Auditor::cancel`](crate::Auditor::cancel) was called.
    #[error("the audit was canceled")]
    Canceled,
    /// A folder holds no project, or too large a one.
    #[error("`{}` cannot be audited: {reason}", .path.display())]
    Project {
        /// The folder, or the file in it that is at fault.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// It is not clear which of a project's programs to run.
    #[error("{0}")]
    WhichBinary(String),
    /// A `.anc.toml` cannot be read.
    #[error("`{}` is not a valid .anc.toml: {reason}", .path.display())]
    Config {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
}

impl AuditError {
    /// A name for the kind of error that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound(_) => "TARGET_NOT_FOUND",
            Self::NotExecutable(_) => "TARGET_NOT_EXECUTABLE",
            Self::CannotRun { .. } => "TARGET_CANNOT_RUN",
            Self::Canceled => "CANCELED",
            Self::Project { .. } => "INVALID_PROJECT",
            Self::WhichBinary(_) => "WHICH_BINARY",
            Self::Config { .. } => "INVALID_ANC_CONFIG",
        }
    }
}
