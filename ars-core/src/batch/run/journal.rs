//! The output file of a batch, which is also its only record of what is done.

use std::fmt::Write as _;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::RunError;
use crate::batch::Line;
use crate::report::plain;
use crate::scorecard::FormatError;

const LINE_START: &[u8] = br#"{"formatVersion":"#;

/// The bytes that a line takes in the file.
pub(super) type Span = Range<u64>;

pub(super) struct Journal {
    file: File,
    path: PathBuf,
    length: u64,
}

impl Journal {
    /// Takes the file for this run, shows `recall` each line in it, and drops a torn last one.
    ///
    /// A file that holds anything else, or that `recall` refuses, is left as it is.
    pub(super) fn open(
        path: &Path,
        recall: impl FnMut(&Line, Span) -> Result<(), String>,
    ) -> Result<Self, RunError> {
        if path == "-" || path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(RunError::NotAFile(path.to_owned()));
        }
        let cannot_write = |cause| RunError::CannotWrite { path: path.to_owned(), cause };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(cannot_write)?;
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(cannot_write)?;
        // A file system without locks is no reason to refuse the work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(cannot_write(io::Error::other("another batch is writing to it")));
        }
        let mut journal = Self { file, path: path.to_owned(), length: 0 };
        journal.resume(recall)?;
        Ok(journal)
    }

    fn resume(
        &mut self,
        mut recall: impl FnMut(&Line, Span) -> Result<(), String>,
    ) -> Result<(), RunError> {
        let (mut reader, mut bytes) = (BufReader::new(&self.file), Vec::new());
        for line in 1.. {
            let refuse = |cause| RunError::CannotResume { path: self.path.clone(), line, cause };
            bytes.clear();
            if reader.read_until(b'\n', &mut bytes).map_err(|it| refuse(it.to_string()))? == 0 {
                break;
            }
            let is_ended = bytes.ends_with(b"\n");
            let end = self.length + bytes.len() as u64 + u64::from(!is_ended);
            match String::from_utf8_lossy(&bytes).parse() {
                Ok(line) => recall(&line, self.length..end).map_err(refuse)?,
                Err(FormatError::Empty) => {}
                Err(_) if !is_ended && is_torn(&bytes) => return self.check(self.truncate()),
                Err(error) => return Err(refuse(error.to_string())),
            }
            self.length = end;
            if !is_ended {
                return self.check((&self.file).write_all(b"\n"));
            }
        }
        Ok(())
    }

    /// Windows does not let a handle that appends cut the file.
    fn truncate(&self) -> io::Result<()> {
        File::options().write(true).open(&self.path)?.set_len(self.length)
    }

    /// One write for the line and its end, with no buffer that a kill could lose.
    pub(super) fn append(&mut self, line: &Line) -> Result<Span, RunError> {
        let json = self.check(serde_json::to_string(line).map_err(io::Error::from))?;
        let text = inert(json) + "\n";
        self.check((&self.file).write_all(text.as_bytes()))?;
        let start = self.length;
        self.length += text.len() as u64;
        Ok(start..self.length)
    }

    /// Ends the run's hold on the file, and takes out the lines that later ones have replaced.
    pub(super) fn close(self, mut replaced: Vec<Span>) -> Result<(), RunError> {
        self.check(self.file.sync_data())?;
        replaced.sort_by_key(|span| span.start);
        if replaced.is_empty() { Ok(()) } else { self.check(self.rewrite_without(&replaced)) }
    }

    /// The copy takes the file's place in one step, so a kill leaves one of the two whole.
    fn rewrite_without(&self, replaced: &[Span]) -> io::Result<()> {
        let path = fs::canonicalize(&self.path)?;
        let mut copy = NamedTempFile::new_in(path.with_file_name(""))?;
        let (mut file, mut from) = (&self.file, 0);
        for span in replaced.iter().chain([&(self.length..self.length)]) {
            file.seek(SeekFrom::Start(from))?;
            io::copy(&mut file.take(span.start - from), copy.as_file_mut())?;
            from = span.end;
        }
        copy.as_file().set_permissions(file.metadata()?.permissions())?;
        copy.as_file().sync_data()?;
        copy.persist(path)?;
        Ok(())
    }

    fn check<T>(&self, written: io::Result<T>) -> Result<T, RunError> {
        written.map_err(|cause| RunError::CannotWrite { path: self.path.clone(), cause })
    }
}

/// JSON lets some characters through that a terminal obeys. Escaped, they are the same data.
fn inert(json: String) -> String {
    if plain(&json) == json {
        return json;
    }
    json.split_inclusive(|_| true).fold(String::new(), |mut escaped, character| {
        if plain(character) == character {
            return escaped + character;
        }
        character.encode_utf16().for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"));
        escaped
    })
}

/// Whether this is the start of a line and no more. A power cut can leave zeros for the rest.
fn is_torn(bytes: &[u8]) -> bool {
    let written = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let parsed = serde_json::from_slice::<serde::de::IgnoredAny>(written);
    (written.starts_with(LINE_START) || LINE_START.starts_with(written))
        && (parsed.is_err() || written.len() < bytes.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_terminal_obeys_is_escaped_and_other_text_is_not() {
        assert_eq!(super::inert("\"é\u{9b}\u{202e}\"".to_owned()), r#""é\u009b\u202e""#);
    }
}
