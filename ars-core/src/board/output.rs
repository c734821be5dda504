//! The folder that a board is written to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use askama::Template;

use super::BoardError;
use crate::report::{STYLESHEET, plain};

/// Says that a folder's pages are a board's, and so may be replaced.
const MARKER: &str = ".ars-board";
const FILES: [&str; 4] = ["index.html", "findings.html", "board.css", "board.csv"];
/// Each holds files with this extension.
const FOLDERS: [(&str, &str); 3] = [("ranking", "html"), ("score", "html"), ("badge", "svg")];

pub(super) struct Output {
    root: PathBuf,
    written: HashSet<PathBuf>,
}

impl Output {
    /// Refuses a folder in which it would overwrite something that is not a board.
    pub(super) fn open(root: &Path) -> Result<Self, BoardError> {
        let folders = FOLDERS.map(|(folder, _)| root.join(folder));
        let mut ours = FILES.into_iter().map(|name| root.join(name)).chain(folders.clone());
        if !root.join(MARKER).exists()
            && let Some(path) = ours.find(|path| path.exists())
        {
            return Err(BoardError::WouldOverwrite(path));
        }
        check(root, fs::create_dir_all(root))?;
        let mut output = Self { root: root.to_owned(), written: HashSet::new() };
        output.write(MARKER, "`ars board` wrote this folder, and replaces the pages in it.\n")?;
        folders.iter().try_for_each(|path| check(path, fs::create_dir_all(path)))?;
        let stylesheet = [STYLESHEET, include_str!("../../templates/board/board.css")].concat();
        output.write("board.css", stylesheet)?;
        Ok(output)
    }

    pub(super) fn write(
        &mut self,
        name: &str,
        content: impl AsRef<[u8]>,
    ) -> Result<(), BoardError> {
        let path = self.root.join(name);
        check(&path, fs::write(&path, content))?;
        self.written.insert(path);
        Ok(())
    }

    /// The template escapes markup; `plain` catches the characters that escaping leaves.
    pub(super) fn page(&mut self, name: &str, page: &impl Template) -> Result<(), BoardError> {
        let html = check(&self.root.join(name), page.render().map_err(io::Error::other))?;
        self.write(name, html.lines().map(|line| plain(line) + "\n").collect::<String>())
    }

    pub(super) fn csv<const COLUMNS: usize>(
        &self,
        header: [&str; COLUMNS],
        rows: impl Iterator<Item = [String; COLUMNS]>,
    ) -> Result<(), BoardError> {
        let path = self.root.join("board.csv");
        let write = || {
            let mut builder = csv::WriterBuilder::new();
            let mut table = builder.quote_style(csv::QuoteStyle::NonNumeric).from_path(&path)?;
            for row in [header.map(String::from)].into_iter().chain(rows) {
                table.write_record(row.map(|cell| never_a_formula(&cell)))?;
            }
            table.flush()
        };
        check(&path, write())
    }

    /// Removes the pages and badges of an earlier build that this one did not write.
    pub(super) fn finish(self) -> Result<(), BoardError> {
        let sweep = |path: PathBuf| {
            if self.written.contains(&path) || !path.exists() {
                return Ok(());
            }
            check(&path, fs::remove_file(&path))
        };
        for (folder, extension) in FOLDERS {
            let folder = self.root.join(folder);
            for entry in check(&folder, fs::read_dir(&folder))? {
                let path = check(&folder, entry)?.path();
                if path.extension().is_some_and(|it| it == extension) {
                    sweep(path)?;
                }
            }
        }
        sweep(self.root.join("findings.html"))
    }
}

fn check<T>(path: &Path, result: io::Result<T>) -> Result<T, BoardError> {
    result.map_err(|cause| BoardError::CannotWrite { path: path.to_owned(), cause })
}

/// A spreadsheet runs a cell that starts with one of these signs, and shows it after an apostrophe.
fn never_a_formula(cell: &str) -> String {
    let cell = plain(cell);
    let runs = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if runs { format!("'{cell}") } else { cell.into_owned() }
}
