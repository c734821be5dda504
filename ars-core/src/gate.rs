//! Decides whether a scorecard is good enough, as `ars scan` does in CI.
//!
//! In a test, [`Gate::assert`](ars_gate::Gate::assert) fails with a message that reads as a report:
//!
//! ```no_run
//! use ars_core::{Gate, Scorecard, gate::Waivers};
//!
//! # let card = Scorecard::read("card.json")?;
//! let gate = Gate::new().min_score(70).baseline(Scorecard::read("main.json")?);
//! gate.waivers(Waivers::read("ars.toml")?).assert(&card);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Gate::judge`](ars_gate::Gate::judge) gives the [`Verdict`] instead, which a report can show.

pub use ars_gate::{FailOn, GateError, Group, Outcome, Remark, Verdict, WaiverError, Waivers};

/// The conditions that a site's scorecard has to meet. See [the module](self).
///
/// Unlike a bare `card.score >= 70`, it never passes a site whose homepage was unreadable, and it
/// does not take a missing answer for a pass or for a regression.
pub type Gate = ars_gate::Gate<crate::Scorecard>;
