//! The gate, its waivers and the formats of CI systems, for the scorecards of sites and of tools.
//!
//! Use it through `ars_core::Gate` or `ars_audit::Gate`. Each of those crates describes its
//! scorecard as a [`Sheet`], and everything here works on sheets alone.

mod change;
mod export;
mod gate;
mod sheet;
mod text;
mod verdict;
mod waiver;

pub use change::{Change, Shift, compare};
pub use export::Export;
pub use gate::{FailOn, Gate, GateError};
pub use sheet::{Item, Kind, Level, Range, Sheet, Subject};
pub use text::{plain, suggestion};
pub use verdict::{Group, Outcome, Remark, Verdict};
pub use waiver::{WaiverError, Waivers};
