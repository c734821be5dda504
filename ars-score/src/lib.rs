//! The ARS and ANC formulas: statuses in, scores out.
//!
//! The statuses can come from anywhere. The crate is `no_std`, does no I/O, and counts in
//! integers, so a half always rounds up.
//!
//! ```
//! use ars_score::{Archetype, CheckId, Grade, Rubric, Score, Status};
//!
//! let score = Score::new(Rubric::default(), Archetype::Content, [
//!     (CheckId::ROBOTS_AI_POLICY_QUALITY, Status::Pass),
//!     (CheckId::CONTENT_NO_JS, Status::Pass),
//!     (CheckId::LLMS_TXT_EXISTS, Status::Warn),
//! ]);
//! assert_eq!((score.value, score.grade), (86, Grade::A));
//! assert_eq!((score.gains[0].check, score.gains[0].rise), (CheckId::LLMS_TXT_EXISTS, 14));
//! ```

#![no_std]

extern crate alloc;

pub mod anc;
mod gain;
mod grade;
mod layer;
mod pillar;
mod score;
mod sheet;

pub use ars_registry::{Archetype, CheckId, Layer, Rubric, Status};
pub use gain::Gain;
pub use grade::{Band, Grade};
pub use layer::{Coverage, LayerScore};
pub use pillar::RuntimePillar;
pub use score::Score;

/// `part / whole × scale` to the nearest integer, halves up. Nothing out of nothing is 0.
fn scaled(part: u32, whole: u32, scale: u32) -> u32 {
    (2 * part * scale + whole).checked_div(2 * whole).unwrap_or(0)
}
