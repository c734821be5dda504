//! Reading stored scorecards, with errors that say what is wrong.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use super::Scorecard;
use crate::batch::ScanFailure;

/// The `formatVersion` that this release writes, and the latest that it reads.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// Room for several findings on each of the most pages that a scan reads.
const MAX_FILE_BYTES: u64 = 256_000_000;

/// Why a text is not a scorecard or a batch line that this release can read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// It is blank.
    #[error("it is empty")]
    Empty,
    /// It is not JSON, or it is cut short.
    #[error("it is not valid JSON: {0}")]
    NotJson(String),
    /// It is JSON of another shape.
    #[error("it is not a scorecard: {0}")]
    WrongShape(String),
    /// It is what a failed scan printed, with this error code.
    #[error("it holds the error {0:?} of a failed scan, not a scorecard")]
    FailedScan(String),
    /// A later release wrote it, with this `formatVersion`.
    #[error("its formatVersion is {0}, and this release reads up to {FORMAT_VERSION}; upgrade ars")]
    NewerVersion(u32),
}

/// A file could not be read as a scorecard. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is over {} MB, too large for a scorecard", MAX_FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("it is not UTF-8 text; save it as UTF-8")]
    NotUtf8(#[from] std::string::FromUtf8Error),
    #[error(transparent)]
    Format(#[from] FormatError),
}

impl Scorecard {
    /// Reads a scorecard that was stored as JSON. Fields and checks of a later release do no harm.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, is over 256 MB, holds no scorecard or has a newer format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        read(path).map_err(|cause| ReadError { path: path.to_owned(), cause })
    }
}

fn read(path: &Path) -> Result<Scorecard, Cause> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(Cause::TooLarge);
    }
    Ok(String::from_utf8(bytes)?.parse()?)
}

/// Reads JSON, which may start with a byte-order mark.
impl FromStr for Scorecard {
    type Err = FormatError;

    fn from_str(json: &str) -> Result<Self, FormatError> {
        parse(json)
    }
}

pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> Result<T, FormatError> {
    let json = json.trim_start_matches('\u{feff}');
    serde_json::from_str(json).map_err(|error| diagnose(json, &error))
}

/// A newer format or a failed scan also shows as a missing field, which would send people astray.
fn diagnose(json: &str, error: &serde_json::Error) -> FormatError {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Outline {
        format_version: Option<u32>,
        error: Option<ScanFailure>,
    }

    match serde_json::from_str(json) {
        Ok(Outline { format_version: Some(version), .. }) if version > FORMAT_VERSION => {
            FormatError::NewerVersion(version)
        }
        Ok(Outline { format_version: None, error: Some(failure) }) => {
            FormatError::FailedScan(failure.code)
        }
        _ if json.trim().is_empty() => FormatError::Empty,
        Err(syntax) if !syntax.is_data() => FormatError::NotJson(syntax.to_string()),
        _ => FormatError::WrongShape(error.to_string()),
    }
}

pub(crate) fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ ..=FORMAT_VERSION => Ok(version),
        version => Err(D::Error::custom(FormatError::NewerVersion(version))),
    }
}

pub(super) fn percentage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    match u8::deserialize(deserializer)? {
        score @ ..=100 => Ok(score),
        score => Err(D::Error::custom(format_args!("a score of {score} is over 100"))),
    }
}
