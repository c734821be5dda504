//! Scanning many sites, and the stored form of the results.
//!
//! [`Scanner::batch`](crate::Scanner::batch) gives each result as it comes, and leaves the rest to
//! you. With the `journal` feature, a `Run` does all that `ars batch` does: it scans a `List` into a
//! file, waits out trouble of its own, tries failed sites again, and resumes after a stop. With the
//! `queue` feature, it can leave the scans to `Worker`s on other machines.

mod line;
#[cfg(feature = "journal")]
mod run;
mod stream;

pub use line::{Line, Outcome, ScanFailure};
#[cfg(feature = "journal")]
pub use run::{Event, List, ListError, Run, RunError, Shard, Summary};
#[cfg(feature = "queue")]
pub use run::{Queue, QueueError, QueueOptions, Worker};
pub use stream::Batch;
