//! The fetchers and probes behind an Agent Readiness Score scan.
//!
//! A probe fetches one surface of a site, such as its robots.txt or its MCP server, and decides the
//! status of that surface's checks. It knows nothing of points. For a whole scan with a score, use
//! `ars-core`; use this crate to run some probes alone.
//!
//! ```
//! use ars_probes::fetcher::Routes;
//! use ars_probes::{CheckId, Probe, Prober, Settings, Status};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let site = Routes::new().file("/robots.txt", "text/plain", "User-agent: *\nDisallow: /\n");
//! let prober = Prober::new(site, Settings::default())?;
//! let seen = prober.run("https://acme.example", &[Probe::Robots]).await?;
//!
//! assert_eq!(seen.findings[0].check, CheckId::ROBOTS_AI_POLICY_QUALITY);
//! assert_eq!(seen.findings[0].status, Status::Fail);
//! # Ok(())
//! # }
//! ```
//!
//! # Features
//!
//! - `reqwest` (default): the built-in HTTP fetcher.
//! - `tower`: a fetcher over any `tower::Service`.
//! - `schemars`: a JSON Schema for the [`inventory`]'s entries.

mod client;
mod error;
mod evidence;
pub mod fetcher;
mod finding;
mod gather;
mod header;
pub mod inventory;
mod offload;
pub mod pages;
mod parse;
mod probe;
mod prober;
mod rules;
pub mod search;
mod settings;
mod site;
mod target;
mod text;

pub use ars_registry::{Archetype, CheckId, Rubric, Status};

pub use self::client::SharedRates;
pub use self::error::{ScanError, SettingsError};
#[doc(hidden)]
pub use self::fetcher::folder::site_root;
pub use self::finding::{Finding, Location};
pub use self::header::Header;
#[doc(hidden)]
pub use self::parse::robots::RobotsTxt;
pub use self::probe::{Probe, Progress};
pub use self::prober::{Observations, Prober};
pub use self::settings::{OptIn, Service, Settings};
pub use self::target::Target;

/// No update under any of this crate's locks is left half done by a panic, so poison means nothing.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
