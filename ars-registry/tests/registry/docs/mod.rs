//! Generates parts of the manual from the data, and fails when a committed page is stale.

mod checks;
mod tables;

use std::{env, fs};

const REFRESH: &str = "UPDATE_DOCS=1 cargo test -p ars-registry";
const END: &str = "<!-- end -->";

/// Holds what stands between each `<!-- generated: NAME -->` and the next end to its text.
fn assert_current(page: &str, parts: &[(&str, String)]) {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let committed = fs::read_to_string(&path).expect("the page").replace("\r\n", "\n");
    let current = parts.iter().fold(committed.clone(), |text, (name, part)| {
        let start = format!("<!-- generated: {name} -->");
        let (before, rest) = text.split_once(&start).expect(&start);
        let (_, after) = rest.split_once(END).expect(END);
        format!("{before}{start}\n\n{part}\n{END}{after}")
    });
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).expect("a writable page");
    } else {
        assert!(committed == current, "docs/{page} is stale; run `{REFRESH}`");
    }
}

#[test]
fn the_page_of_checks_is_current() {
    assert_current("checks.md", &[("checks", checks::all().unwrap())]);
}

#[test]
fn the_page_of_rubrics_is_current() {
    assert_current("rubrics.md", &[("totals", tables::totals()), ("changes", tables::changes())]);
}

#[test]
fn the_page_on_reading_pages_is_current() {
    assert_current("pages.md", &[("findings", tables::findings()), ("limits", tables::limits())]);
}
