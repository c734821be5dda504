//! Splits a list's text into numbered rows of cells.

use std::iter;

use super::entry::site_in;

pub(super) struct Row {
    /// The line that it starts on, counted from 1.
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

/// The delimiter of a list that has one cell a line. No text holds it.
pub(super) const NO_DELIMITER: u8 = 0x1f;

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn has_site_in(&self, column: usize) -> bool {
        site_in(self.cell(column)).is_ok()
    }

    pub(super) fn has_site(&self) -> bool {
        (0..self.cells.len()).any(|column| self.has_site_in(column))
    }

    /// `#3` is a rank, and `#N/A` a spreadsheet's error.
    pub(super) fn is_comment(&self) -> bool {
        self.cell(0).strip_prefix('#').is_some_and(|rest| {
            !rest.starts_with(char::is_alphanumeric) || rest.contains(char::is_lowercase)
        })
    }
}

/// The rows that are not empty. Every line of `text` must end in LF alone.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let (mut rest, mut line) = (text, 1);
    let rows = iter::from_fn(move || {
        let first_line = rest.split_inclusive('\n').next()?;
        let (cells, source) = if first_line.contains('"') {
            quoted_row(rest, first_line, delimiter)
        } else {
            (first_line.split(char::from(delimiter)).map(tidy).collect(), first_line)
        };
        let row = Row { line, cells };
        line += source.matches('\n').count();
        rest = &rest[source.len()..];
        Some(row)
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// A row's cells and its text. A quote that is never closed must not swallow the rows after it.
fn quoted_row<'a>(rest: &'a str, first_line: &'a str, delimiter: u8) -> (Vec<String>, &'a str) {
    let (cells, length) = record(rest, delimiter);
    match rest.get(..length) {
        Some(source) if delimiter != NO_DELIMITER && source.matches('"').count() % 2 == 0 => {
            (cells, source)
        }
        _ => (record(first_line, delimiter).0, first_line),
    }
}

/// The first record of `text`, and its length in bytes.
fn record(text: &str, delimiter: u8) -> (Vec<String>, usize) {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(delimiter).has_headers(false).from_reader(text.as_bytes());
    // Text in memory is UTF-8 and cannot fail to be read.
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    (record.iter().map(tidy).collect(), reader.position().byte() as usize)
}

/// Files that were joined have byte-order marks inside, and `a, "b"` keeps its quotes in CSV.
fn tidy(cell: &str) -> String {
    cell.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{200b}\"".contains(it)).to_owned()
}
