//! Static leaderboards, of sites or of command-line tools.
//!
//! ```no_run
//! use ars_core::board::Board;
//!
//! let board = Board::of_sites("scans").title("Payment APIs");
//! let summary = board.write("site", |warning| eprintln!("{warning}"))?;
//! println!("{} sites are ranked", summary.ranked);
//! # Ok::<(), ars_core::board::BoardError>(())
//! ```

mod output;
mod sites;
mod summary;
#[cfg(feature = "tool-board")]
mod tools;

use std::io;
use std::path::{Path, PathBuf};

use self::summary::Tally;
pub use self::summary::{Orphans, Summary};
use crate::Rubric;

/// A ranking of the scorecards in a folder, to be written as pages that run no script.
#[derive(Clone, Debug)]
#[must_use]
pub struct Board {
    folder: PathBuf,
    title: Option<String>,
    rubric: Rubric,
    details: usize,
    #[cfg(feature = "tool-board")]
    registry: Option<PathBuf>,
}

/// Why a board was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The folder of scorecards is missing, or the registry of tools is wrong.
    #[error("{0}")]
    BadInput(String),
    /// The folder holds nothing to rank.
    #[error("{} holds no readable scorecard of a site", .0.display())]
    NoScorecards(PathBuf),
    /// The output folder has this file, and is not an earlier board.
    #[error("{} is not part of a board and would be overwritten; choose another folder", .0.display())]
    WouldOverwrite(PathBuf),
    /// A file of the board cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    CannotWrite {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Board {
    /// How many sites get a page of their own by default.
    pub const DETAILS: usize = 1_000;

    /// Ranks the sites in every `.json` scorecard and `.jsonl` batch file under `folder`.
    pub fn of_sites(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            title: None,
            rubric: Rubric::default(),
            details: Self::DETAILS,
            #[cfg(feature = "tool-board")]
            registry: None,
        }
    }

    /// Ranks the command-line tools that `registry` lists, by their scorecards in `folder`.
    #[cfg(feature = "tool-board")]
    pub fn of_tools(folder: impl Into<PathBuf>, registry: impl Into<PathBuf>) -> Self {
        Self { registry: Some(registry.into()), ..Self::of_sites(folder) }
    }

    /// The heading of the ranking.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The rubric whose scans of sites are ranked. Scans by any other are history only.
    pub fn rubric(self, rubric: Rubric) -> Self {
        Self { rubric, ..self }
    }

    /// How many sites, from the top of the ranking, get a page that shows every check.
    pub fn details(self, sites: usize) -> Self {
        Self { details: sites, ..self }
    }

    /// Writes the board into the folder `out`, in place of an earlier one.
    ///
    /// `warn` is told of each scorecard that is left off, as soon as that is known.
    ///
    /// # Errors
    ///
    /// If there is nothing to rank, or `out` cannot be written or holds pages of something else.
    pub fn write(
        &self,
        out: impl AsRef<Path>,
        mut warn: impl FnMut(&str),
    ) -> Result<Summary, BoardError> {
        if !self.folder.is_dir() {
            return Err(BoardError::BadInput(format!("{} is not a folder", self.folder.display())));
        }
        let (out, tally) = (out.as_ref(), Tally::new(out.as_ref(), &mut warn));
        #[cfg(feature = "tool-board")]
        if let Some(registry) = &self.registry {
            return tools::build(self, registry, out, tally);
        }
        sites::build(self, out, tally)
    }
}

/// The rank of each of a falling run of scores. Equal scores share one: 1, 2, 2, 4.
fn ranks<T: PartialEq>(scores: &[T]) -> Vec<usize> {
    let mut ranks = Vec::with_capacity(scores.len());
    for tied in scores.chunk_by(T::eq) {
        ranks.extend(std::iter::repeat_n(ranks.len() + 1, tied.len()));
    }
    ranks
}

/// The URL, if it is one that a page may link to.
fn web_url(text: &str) -> Option<url::Url> {
    url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
