//! Audit a command-line tool by the agent-native CLI standard (ANC).
//!
//! A test can pin the scorecard of your own binary, so that a change that makes it harder for an
//! agent to use shows up in review:
//!
//! ```no_run
//! let card = ars_audit::audit("target/debug/mytool")?; // in a test: env!("CARGO_BIN_EXE_mytool")
//! assert!(card.score() >= 70, "{card}");               // or: insta::assert_snapshot!(card)
//! # Ok::<(), ars_audit::AuditError>(())
//! ```
//!
//! The audit runs the tool: with no arguments, with `--help`, `--version` and an unknown flag, and
//! each subcommand with `--help`. Every run has an empty scratch folder for its home and working
//! directory, no terminal, none of your variables, and a time-out. On Linux it also cannot write
//! elsewhere, read your home folder or use the network. That guards against accidents, not against
//! malware.
//!
//! [`Auditor`] has the settings, and [`Runner`] lets the tool run somewhere else.
//!
//! # Features
//!
//! - `source` adds the audits of a project's Rust and Python code. They are never scored.
//! - `schemars` derives `JsonSchema` for [`Scorecard`] and [`Diff`].

mod auditor;
mod behavior;
mod cancel;
mod error;
mod help;
mod project;
mod runner;
mod scorecard;
mod settings;
#[cfg(feature = "source")]
mod source;
mod target;
mod verdict;
mod words;

pub use ars_gate::{GateError, Verdict, Waivers};
pub use ars_registry::anc::{
    Audience, AudienceReason, Band, Basis, Confidence, Group, Layer, Profile, Requirement, Status,
    Tier,
};
pub use auditor::Auditor;
pub use error::AuditError;
pub use runner::{Ending, Invocation, Outcome, Runner};
pub use scorecard::{
    Badge, Change, Confinement, Diff, Producer, Row, Scorecard, Snippet, Summary, Tool,
};

/// The conditions that a tool's scorecard has to meet, as `ars audit` applies them in CI.
///
/// ```no_run
/// let card = ars_audit::audit("target/debug/mytool")?;
/// ars_audit::Gate::new().min_score(70).assert(&card);
/// # Ok::<(), ars_audit::AuditError>(())
/// ```
pub type Gate = ars_gate::Gate<Scorecard>;

/// Audits a command on `PATH`, an executable file, or a project's folder, and blocks until done.
///
/// # Errors
///
/// If the target is missing or never works, or a `.anc.toml` near it is not valid.
pub fn audit(target: impl AsRef<std::path::Path>) -> Result<Scorecard, AuditError> {
    Auditor::new().audit(target)
}
