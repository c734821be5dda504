//! The report for a browser.

use askama::Template;

use super::Report;
use super::inert::{markup, web_url};
use super::pages::{place, scale};
use super::view::{DISCLAIMER, TOP_FIXES, counted, number};
use crate::Status;
use crate::gate::{Group, Outcome};

/// How many rows a list shows before the rest is folded.
const ROWS: usize = 10;
/// How many rows unfold at once, which a browser lays out in a moment.
const FOLD: usize = 500;

/// The CSS that [`Report::html_fragment`] needs. It styles the whole page, light and dark.
pub const STYLESHEET: &str = include_str!("../../templates/report.css");

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report<'a>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Fragment<'a> {
    report: &'a Report<'a>,
}

impl Report<'_> {
    /// One page that loads nothing and runs no script.
    pub fn html(&self) -> String {
        markup(&Page { report: self })
    }

    /// The content of that page without its heading, for a page of your own.
    pub fn html_fragment(&self) -> String {
        markup(&Fragment { report: self })
    }
}
