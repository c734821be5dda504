//! What reading every page of a site can find, and where agents cut a page off.

use crate::CheckId;
use crate::keyword::keywords;

keywords! {
    /// How much a page finding costs an agent, from the least.
    Severity {
        /// A convenience is missing.
        Note = "note",
        /// The agent gets less, or pays more.
        Warn = "warn",
        /// The agent cannot get the content.
        Fail = "fail",
    }
}

/// One kind of page finding. It has no points, and belongs to no rubric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageCheck {
    /// The name that its findings have.
    pub id: CheckId,
    /// The worst severity that its findings can have.
    pub severity: Severity,
    /// What is wrong, in a few words.
    pub title: &'static str,
    /// Why that matters to an agent.
    pub reason: &'static str,
    /// What to change.
    pub advice: &'static str,
    /// A short piece of what is right. It may have several lines.
    pub example: &'static str,
}

impl PageCheck {
    /// The page check with this id, unless it is an ARS check's or a later release's.
    pub fn find(id: CheckId) -> Option<&'static Self> {
        Self::ALL.iter().find(|check| check.id == id)
    }
}

/// Where one agent's fetch tool cuts a page off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentLimit {
    /// The agent's name.
    pub agent: &'static str,
    /// How many characters of text it gets.
    pub chars: usize,
    /// When the figure holds, or how it was found.
    pub detail: &'static str,
    /// The URL that the figure comes from.
    pub source: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
