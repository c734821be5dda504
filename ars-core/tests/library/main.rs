//! The library, used through its public API.

mod batch;
mod diff;
mod gate;
#[cfg(feature = "report")]
mod report;
mod scanner;
mod stored;
