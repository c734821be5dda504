//! Finds a list's delimiter, its header, and the column that holds the sites.

use super::rows::{NO_DELIMITER, Row, rows};

/// How many rows decide the layout.
const SAMPLE: usize = 200;

/// What a column of sites is called, the most exact first.
const HEADINGS: [&str; 12] = [
    "url", "website", "homepage", "origin", "domain", "hostname", "host", "site", "target",
    "input", "link", "address",
];

pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) column: usize,
    /// The row that names the column. What stands above it is a title.
    pub(super) header: Option<Row>,
}

impl Layout {
    /// `wanted` is a column's heading, or its number from 1.
    pub(super) fn of(text: &str, wanted: Option<&str>) -> Result<Self, String> {
        let delimiter = delimiter(text);
        let mut top: Vec<_> = rows(text, delimiter).take(SAMPLE).collect();
        let is_data = |row: &Row| row.has_site() && !row.is_comment();
        let mut body = top.split_off(top.iter().position(is_data).unwrap_or(top.len()));
        body.retain(is_data);
        let column = match wanted {
            Some(wanted) => named_column(&top, wanted)?,
            None => likely_column(&top, &body)?,
        };
        let names_it = |row: &Row| {
            let cell = row.cell(column);
            heading_rank(cell).is_some() || wanted.is_some_and(|it| it.eq_ignore_ascii_case(cell))
        };
        Ok(Self { delimiter, column, header: top.into_iter().rfind(names_it) })
    }
}

/// A URL can hold a comma or a semicolon, so one counts only if it splits most rows with a site.
fn delimiter(text: &str) -> u8 {
    let count = |delimiter, least_cells| {
        let sample = rows(text, delimiter).take(SAMPLE);
        sample.filter(|row| row.cells.len() >= least_cells && row.has_site()).count()
    };
    let split = [b',', b';', b'\t'].map(|delimiter| (count(delimiter, 2), delimiter));
    // Of equals the last wins: a comma is the likeliest to be part of a cell.
    let best = split.into_iter().max_by_key(|(rows, _)| *rows);
    best.filter(|(rows, _)| rows * 2 > count(NO_DELIMITER, 1)).map_or(NO_DELIMITER, |it| it.1)
}

fn named_column(top: &[Row], wanted: &str) -> Result<usize, String> {
    let by_heading = top
        .iter()
        .rev()
        .find_map(|row| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(wanted)));
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1);
    by_heading.or_else(by_number).ok_or_else(|| {
        format!("it has no column {wanted:?}; give --column a heading, or a number from 1")
    })
}

fn likely_column(top: &[Row], body: &[Row]) -> Result<usize, String> {
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let sites = |column| body.iter().filter(|row| row.has_site_in(column)).count();
    let most = (0..width).map(sites).max().unwrap_or_default();
    let candidates: Vec<_> = (0..width).filter(|&column| sites(column) * 2 > most).collect();
    let rank = |column| top.iter().rev().find_map(|row| heading_rank(row.cell(column)));
    let best_rank = candidates.iter().filter_map(|&column| rank(column)).min();
    let best: Vec<_> = candidates.into_iter().filter(|&column| rank(column) == best_rank).collect();
    match best[..] {
        [] => Ok(0),
        [column] => Ok(column),
        [first, second, ..] => Err(format!(
            "columns {} and {} both hold sites; choose one with --column",
            first + 1,
            second + 1
        )),
    }
}

/// Lower for a cell that more surely heads the sites: `Domain` before `Referring domains`.
fn heading_rank(cell: &str) -> Option<(bool, usize)> {
    if cell.contains(['.', '/']) {
        return None;
    }
    let cell = cell.to_lowercase();
    let words: Vec<_> = cell.split([' ', '_', '-', ':']).filter(|it| !it.is_empty()).collect();
    let rank = |word: &&str| HEADINGS.iter().position(|it| *it == word.trim_end_matches('s'));
    let exact = |word: &&str| HEADINGS.iter().position(|it| it == word);
    Some((words.len() > 1, words.iter().filter_map(|it| exact(it).or(rank(it))).min()?))
}
