//! Why a run did not finish.

use std::io;
use std::path::PathBuf;

use super::Summary;

/// Why a [`Run`](super::Run) did not finish. No whole line of its file is lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The output is a folder, a device or a pipe.
    #[error("{} must be a file, since a batch resumes from it", .0.display())]
    NotAFile(PathBuf),
    /// The file holds something else, or scans that were made with other settings. It is unchanged.
    #[error("cannot resume {}: line {line}: {cause}", path.display())]
    #[non_exhaustive]
    CannotResume {
        /// The file.
        path: PathBuf,
        /// The first line that does not fit, counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The file cannot be written, or another run is writing to it.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    CannotWrite {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The scanning side failed, so sites are left for another run on the same file.
    #[error("the run failed: {cause}")]
    #[non_exhaustive]
    Failed {
        /// What failed.
        cause: String,
        /// What the file holds now.
        summary: Box<Summary>,
    },
}
