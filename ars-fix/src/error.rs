//! Why a fix could not be planned, measured or written.

use std::io;
use std::path::{Path, PathBuf};

/// Why a fix could not be planned, measured or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or the folder is not what a fix needs. The text says what to do.
    #[error("{0}")]
    Usage(String),
    /// A file or a folder of the site cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// Which one.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A file cannot be written or removed. It is as it was.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// Which one.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A scan that measures the fix failed.
    #[error(transparent)]
    Scan(#[from] ars_core::ScanError),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}
