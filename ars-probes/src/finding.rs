//! What a scan concludes about one check.

use ars_registry::{CheckId, Status};

/// The status of one check, with what was asked and what came back.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The check that was decided.
    pub check: CheckId,
    /// The verdict.
    pub status: Status,
    /// One line that says why. Its wording may change between releases.
    pub message: String,
    /// The places whose answers decided the check, the most telling first.
    pub locations: Vec<Location>,
    /// Whether the verdict rests on a request that timed out.
    pub timed_out: bool,
    /// Whether it is a fail of the kind that caps the score, under a rubric that has a cap.
    pub trips_cap: bool,
    /// Set if the check is skip because a request stayed troubled: the cause, short and stable,
    /// such as `the site throttled the scan (429)`.
    pub trouble: Option<String>,
}

/// A place on a site.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The URL that was asked for.
    pub url: String,
    /// The header, line or JSON pointer in its answer.
    pub detail: Option<String>,
}
