//! The checks of the Agent Readiness Score and the requirements of the ANC standard, as data.
//!
//! The tables are generated from the files of `data/` at build time. The crate is `no_std`; its `serde`
//! and `schemars` features add those crates' traits.
//!
//! ```
//! use ars_registry::{CheckId, Layer, Rubric};
//!
//! let check = Rubric::default().check(CheckId::OPENAPI_SPEC).unwrap();
//! assert_eq!((check.layer, check.points), (Layer::Access, 7));
//! ```

#![no_std]

#[cfg(feature = "schemars")]
extern crate alloc;

pub mod anc;
mod check;
#[doc(hidden)]
pub mod fetching;
mod keyword;
pub mod pages;
mod parse;
mod rubric;
#[doc(hidden)]
pub mod wildcard;

pub use check::{Check, CheckId};
pub use keyword::{Archetype, Layer, Measurement, Status};
pub use parse::ParseError;
pub use rubric::{Cap, Rubric, Trigger};
