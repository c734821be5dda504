//! The scans that a folder holds.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::batch::{Line, Outcome};
use crate::scorecard::FormatError;
use crate::{Scorecard, Target};

/// The scorecards and batch files under a folder, in the order of their paths.
pub(super) struct Files(Vec<Result<PathBuf, String>>);

/// A file's index and a line's offset in it, which find a scan again.
pub(super) type Place = (usize, u64);

/// A scan and its time, or a message that names what could not be read.
type Stored = Result<(SystemTime, Outcome), String>;

impl Files {
    /// Passes over hidden names, and does not follow a link to a folder.
    pub(super) fn under(folder: &Path) -> Self {
        let visible =
            |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible);
        let paths = walk.map(|entry| entry.map(DirEntry::into_path).map_err(|it| it.to_string()));
        let wanted = |path: &PathBuf| (has(path, "json") || has(path, "jsonl")) && path.is_file();
        Self(paths.filter(|path| path.as_ref().map_or(true, wanted)).collect())
    }

    /// Reads one scan at a time, so that a large batch need not fit in memory.
    pub(super) fn for_each(&self, mut take: impl FnMut(Place, Stored)) {
        for (file, path) in self.0.iter().enumerate() {
            match path {
                Ok(path) if has(path, "jsonl") => {
                    if let Err(error) = batch(path, |offset, scan| take((file, offset), scan)) {
                        take((file, 0), Err(format!("cannot read {}: {error}", path.display())));
                    }
                }
                Ok(path) => take((file, 0), scorecard(path)),
                Err(problem) => take((file, 0), Err(problem.clone())),
            }
        }
    }

    /// The scorecard that was read at this place, if the file still has one there.
    pub(super) fn read_again(&self, (file, offset): Place) -> Option<Box<Scorecard>> {
        let path = self.0[file].as_ref().ok()?;
        let (_, outcome) = if has(path, "jsonl") {
            let mut reader = BufReader::new(File::open(path).ok()?);
            reader.seek(SeekFrom::Start(offset)).ok()?;
            line(&reader.lines().next()?.ok()?).ok()?
        } else {
            scorecard(path).ok()?
        };
        match outcome {
            Outcome::Scorecard(card) => Some(card),
            Outcome::Error(_) => None,
        }
    }
}

fn has(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// A scorecard holds no time, so its file's serves.
fn scorecard(path: &Path) -> Stored {
    let mut card = Scorecard::read(path).map_err(|error| error.to_string())?;
    mask_query(&mut card);
    let time = fs::metadata(path).and_then(|it| it.modified());
    let time = time.map_err(|error| format!("cannot date {}: {error}", path.display()))?;
    Ok((time, Outcome::Scorecard(Box::new(card))))
}

fn batch(path: &Path, mut take: impl FnMut(u64, Stored)) -> io::Result<()> {
    let (mut reader, mut bytes, mut offset) = (BufReader::new(File::open(path)?), Vec::new(), 0);
    for number in 1_u64.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let problem =
            |cause: &str| format!("cannot read line {number} of {}: {cause}", path.display());
        match str::from_utf8(&bytes).map(line) {
            Ok(Ok(scan)) => take(offset, Ok(scan)),
            Ok(Err(FormatError::Empty)) => {}
            Ok(Err(error)) => take(offset, Err(problem(&error.to_string()))),
            Err(_) => take(offset, Err(problem("it is not UTF-8 text"))),
        }
        offset += bytes.len() as u64;
    }
    Ok(())
}

fn line(text: &str) -> Result<(SystemTime, Outcome), FormatError> {
    let mut line: Line = text.parse()?;
    if let Outcome::Scorecard(card) = &mut line.outcome {
        mask_query(card);
    }
    Ok((line.scanned_at, line.outcome))
}

/// A board is published, and release 0.1.0 stored a token in the target's query as it was.
fn mask_query(card: &mut Scorecard) {
    let Some((_, query)) = card.target.split_once('?') else { return };
    let Ok(shown) = Target::new(&card.target).shown() else { return };
    let (query, masked) = (query.to_owned(), shown.split_once('?').unwrap_or_default().1);
    let mask = |text: &mut String| *text = text.replace(&query, masked);
    for result in &mut card.results {
        mask(&mut result.message);
        for evidence in result.evidence.iter_mut().chain(&mut result.more_evidence) {
            evidence.detail.iter_mut().chain([&mut evidence.url]).for_each(mask);
        }
    }
    for surface in card.inventory.iter_mut().flatten() {
        surface.url.iter_mut().chain([&mut surface.description]).for_each(mask);
    }
    card.homepage.redirected_to.iter_mut().for_each(mask);
    card.target = shown;
}
