//! The library, used through its public API.

mod batch;
mod diff;
mod gate;
#[cfg(feature = "report")]
mod report;
#[cfg(feature = "journal")]
mod run;
mod scanner;
mod stored;
