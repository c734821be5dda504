//! The report for a browser.

use ars_audit::{Group, Row, Status};
use ars_gate::Outcome;
use askama::Template;

use super::{CREDIT, ToolReport, changes, footing, heading, score_change, seen, status_change};
use crate::report::STYLESHEET;
use crate::report::inert::markup;
use crate::report::view::TOP_FIXES;

#[derive(Template)]
#[template(path = "tool-report.html")]
struct Page<'a> {
    report: &'a ToolReport<'a>,
}

impl ToolReport<'_> {
    /// One page that loads nothing and runs no script.
    pub fn html(&self) -> String {
        markup(&Page { report: self })
    }
}

/// The class of a row's status in the stylesheet.
fn class(row: &Row) -> &'static str {
    match row.status {
        Status::Na => "na",
        Status::OptOut => "fail",
        Status::Error => "skip",
        status => status.as_str(),
    }
}

fn class_of_outcome(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "good",
        Outcome::Undecided => "fair",
        Outcome::Failed => "poor",
    }
}

/// The commands that miss the row's requirement.
fn commands_that_miss(row: &Row) -> Vec<&str> {
    let missing = row.commands.iter().filter(|(_, status)| status.is_miss());
    missing.map(|(name, _)| name.as_str()).collect()
}
