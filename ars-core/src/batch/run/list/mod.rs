//! Reads the sites from a plain list or a CSV.

mod entry;
mod layout;
mod rows;
mod shard;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::{fmt, mem};

use encoding_rs_io::DecodeReaderBytesBuilder;

use self::entry::site_in;
use self::layout::Layout;
use self::rows::rows;
pub use self::shard::Shard;
use crate::Target;

/// Room for a ranking of many million sites.
const MAX_BYTES: u64 = 500_000_000;

/// A site's place in its list, counted from 0.
pub(super) type Place = u32;

/// The sites of a batch, each once, in the order in which they were listed.
#[derive(Default)]
pub struct List {
    /// The entries as they were written, end to end: a million strings would take thrice the room.
    inputs: String,
    ends: Vec<u32>,
    /// By a keyed hash of the site's URL as scorecards show it.
    places: HashMap<u64, Place>,
    /// How many rows name a site again.
    pub(super) duplicates: usize,
    /// The number of each line that names no site.
    pub(super) bad_lines: Vec<usize>,
}

/// Why a text is no list of sites.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ListError(String);

impl List {
    /// Reads one URL or bare domain a line, or a CSV with a column of them.
    ///
    /// `column` is a heading or a number from 1; without it, the column that holds sites is taken.
    /// `left_out` is told the number of each line that names no site, and what is wrong with it.
    ///
    /// # Errors
    ///
    /// If the source cannot be read, is over 500 MB, holds no site, or has two columns of them.
    pub fn read(
        source: impl Read,
        column: Option<&str>,
        mut left_out: impl FnMut(usize, &str),
    ) -> Result<Self, ListError> {
        let text = text_of(source).map_err(|error| ListError(error.to_string()))?;
        let Layout { delimiter, column, header } = Layout::of(&text, column).map_err(ListError)?;
        let mut list = Self::default();
        for row in rows(&text, delimiter).filter(|row| !row.is_comment()) {
            let cell = row.cell(column);
            // Pages that were joined each bring the header.
            if header.as_ref().is_some_and(|header| header.cells == row.cells) {
                continue;
            }
            let may_be_title = list.ends.is_empty()
                && !row.has_site()
                && (cell.contains(' ') || !cell.contains(['.', '/']));
            match site_in(cell) {
                Ok(_) => list.add(cell),
                Err(_) if may_be_title && header.as_ref().is_some_and(|it| row.line < it.line) => {}
                Err(_) if may_be_title && header.is_none() => {
                    left_out(row.line, "it has no site; taken for a heading");
                }
                Err(problem) => {
                    left_out(row.line, &problem);
                    list.bad_lines.push(row.line);
                }
            }
        }
        if list.ends.is_empty() {
            return Err(ListError("it holds no URL or domain".to_owned()));
        }
        Ok(list)
    }

    /// The entries, as the list has them.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as Place).map(|place| self.input(place))
    }

    pub(super) fn input(&self, place: Place) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.inputs[start as usize..self.ends[place as usize] as usize]
    }

    /// Finds a site by any way of writing it, with its secrets masked or not.
    pub(super) fn place_of(&self, input: &str) -> Option<Place> {
        self.places.get(&self.key(input)).copied()
    }

    fn key(&self, input: &str) -> u64 {
        self.places.hasher().hash_one(Target::new(input).shown().ok())
    }

    fn add(&mut self, input: &str) {
        match self.places.entry(self.key(input)) {
            Entry::Occupied(_) => self.duplicates += 1,
            Entry::Vacant(vacant) => {
                vacant.insert(self.ends.len() as Place);
                self.inputs.push_str(input);
                self.ends.push(self.inputs.len() as u32);
            }
        }
    }
}

/// The entries may hold secrets.
impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List").field("sites", &self.ends.len()).finish_non_exhaustive()
    }
}

/// The text with every line ended by LF alone. It is large, so it is never copied.
fn text_of(source: impl Read) -> io::Result<String> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoded = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(source);
    let mut bytes = Vec::new();
    if decoded.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        let megabytes = MAX_BYTES / 1_000_000;
        return Err(io::Error::other(format!("it is over the limit of {megabytes} MB")));
    }
    if bytes.contains(&0) {
        return Err(io::Error::other("it is not text; save it as CSV in UTF-8"));
    }
    let mut before = 0;
    bytes.retain_mut(|byte| {
        let pair = [mem::replace(&mut before, *byte), *byte];
        if *byte == b'\r' {
            *byte = b'\n';
        }
        pair != *b"\r\n"
    });
    String::from_utf8(bytes).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, column: Option<&str>) -> Result<List, ListError> {
        List::read(text.as_bytes(), column, |_, _| {})
    }

    fn urls(list: &List) -> Vec<String> {
        list.sites().map(|input| site_in(input).unwrap().into()).collect()
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "a.example\nhttps://b.example/docs",
            "a.example\r\nb.example/docs\r\n",
            "a.example\rb.example/docs\r",
            "\n\n A.EXAMPLE\u{a0}\n\n# later\nHTTPS://B.Example/docs\n\n",
            "URL\n\"a.example\"\n\"b.example/docs\"\n",
            "a.example;\nb.example/docs;\n;\n",
            "1,a.example\n2,b.example/docs\n",
            "#1,a.example\n# 9,c.example\n#2,b.example/docs\n",
            "#N/A,a.example\n#c.example,3\n#REF!,b.example/docs\n",
            "#,Domain\n1, \"a.example\"\n2, \"b.example/docs\"\n",
            "Our partners, 2026;;\n;;\nRank;Website;Share\n1;a.example;3,5\n2;b.example/docs;1,5\n",
            "sep=;\nName;Site\n\"A; Inc.\";a.example\nB;b.example/docs\n",
            "Rang\tAdresse\n1\ta.example\n2\tb.example/docs\n",
            "url,name\nhttps://a.example/,A\nhttps://b.example/docs,B\n",
            "Name,Mail,Website\nA.com,x@a.example,a.example\nB.io,y@b.example,b.example/docs\n",
            "Rank,Domain,TLD,IDN_Domain\n1,a.example,example,x.example\n2,b.example/docs,example,y.example\n",
            "note,url\n\"two\nlines, c.example\",a.example\n,b.example/docs\n",
            "url,note\na.example,\"never closed\nb.example/docs,fine\n",
            "\"a.example\nb.example/docs\"\n",
            "rank,url\n1,a.example\n\u{feff}rank,url\n2,b.example/docs\n",
        ] {
            let list = parse(text, None).unwrap();
            assert_eq!(urls(&list), ["https://a.example/", "https://b.example/docs"], "{text:?}");
            assert!(list.bad_lines.is_empty(), "{text:?}");
        }
    }

    #[test]
    fn utf_16_is_read_by_its_byte_order_mark() {
        let bytes: Vec<_> =
            "\u{feff}a.example\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(urls(&List::read(&bytes[..], None, |_, _| {}).unwrap()), ["https://a.example/"]);
    }

    #[test]
    fn a_comma_in_one_url_makes_no_table() {
        let list = parse("a.example/x,y;z\nb.example\n", None).unwrap();
        assert_eq!(urls(&list), ["https://a.example/x,y;z", "https://b.example/"]);
    }

    #[test]
    fn a_bad_line_has_its_number_and_shows_no_secret() {
        let text = "ftp://a.example\nb.example\n\n./dist\n/srv/a.example\ndist\n42\nno site\n\
                    https://me:hunter2@c.example\nB.example/\nfile:///etc\nlocalhost:3000\ndist?key=hunter2";
        let mut said = String::new();
        let list = List::read(text.as_bytes(), None, |_, problem| said += problem).unwrap();
        assert_eq!(urls(&list), ["https://b.example/", "https://localhost:3000/"]);
        assert_eq!((list.bad_lines, list.duplicates), (vec![1, 4, 5, 6, 7, 8, 9, 11, 13], 1));
        assert!(said.contains("is a path") && !said.contains("hunter2"));
    }

    #[test]
    fn lines_are_counted_through_a_cell_of_several() {
        let list = parse("url,note\r\na.example,\"x\r\ny\"\r\n\r\n,none\r\n", None).unwrap();
        assert_eq!(list.bad_lines, [5]);
    }

    #[test]
    fn two_columns_of_sites_need_a_choice() {
        let text = "old,new\na.example,b.example\n";
        assert!(
            parse(text, None).is_err_and(|error| error.to_string().contains("columns 1 and 2"))
        );
        for column in ["NEW", "2"] {
            assert_eq!(urls(&parse(text, Some(column)).unwrap()), ["https://b.example/"]);
        }
        assert!(parse(text, Some("0")).is_err());
    }
}
