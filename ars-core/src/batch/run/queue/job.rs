//! The two messages between a run and a worker.

use serde::{Deserialize, Serialize};

use crate::batch::{Outcome, ScanFailure};

/// Every release must be able to read this, if only to refuse it.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// Unique within its run.
    pub(super) id: u64,
    pub(super) url: String,
    /// The JSON of its [`Terms`](super::terms::Terms).
    pub(super) terms: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) id: u64,
    pub(super) ending: Ending,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Ending {
    Scanned(Outcome),
    /// The worker's own side failed the site again and again, for this cause.
    Abandoned(String),
    /// The worker would judge by other rules, for this reason.
    Refused(String),
    /// It was not scanned, since the workers that had it before fell silent.
    Orphaned,
}

pub(super) fn failure(code: &str, message: &str) -> Outcome {
    Outcome::Error(ScanFailure { code: code.to_owned(), message: message.to_owned() })
}

pub(super) fn json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("every key in a message is a string")
}
