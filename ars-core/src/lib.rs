//! Scan a site and get its Agent Readiness Score.
//!
//! ```no_run
//! # #[cfg(feature = "reqwest")]
//! # async fn run() -> Result<(), ars_core::ScanError> {
//! let card = ars_core::scan("https://docs.example.com").await?;
//! println!("{} {}", card.score, card.grade);
//! # Ok(())
//! # }
//! ```
//!
//! A [`Scanner`] takes settings, scans a folder or a whole list, and can reach a site with no
//! socket, through any [`fetcher`]:
//!
//! ```
//! use ars_core::{CheckId, Scanner, Status, fetcher::Routes};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let site = Routes::new().file("/robots.txt", "text/plain", "User-agent: *\nDisallow: /\n");
//! let card = Scanner::builder().fetcher(site).build()?.scan("https://acme.example").await?;
//!
//! let robots = card.result(CheckId::ROBOTS_AI_POLICY_QUALITY);
//! assert_eq!(robots.map(|it| it.status), Some(Status::Fail));
//! # Ok(())
//! # }
//! ```
//!
//! A [`Gate`] holds a scorecard to a minimum score and a baseline, as `ars scan` does in CI.
//!
//! # Features
//!
//! - `reqwest` (default): the built-in HTTP fetcher, and with it `scan` and `blocking::scan`.
//! - `tower`: a fetcher over any `tower::Service`, such as an axum `Router`.
//! - `report`: a scorecard as text, Markdown, HTML, SARIF, JUnit XML or a badge.
//!   `tool-report` adds the same for the scorecard of a command-line tool.
//! - `journal`: `batch::Run`, which scans a list into a file and resumes it.
//! - `queue`: `batch::Queue` and `batch::Worker`, which spread a run over machines through NATS.
//! - `board`: static leaderboards of sites. `tool-board` adds those of command-line tools.
//! - `schemars`: JSON Schemas of what is stored.

pub mod batch;
#[cfg(feature = "reqwest")]
pub mod blocking;
#[cfg(feature = "board")]
pub mod board;
pub mod diff;
pub mod gate;
#[cfg(feature = "report")]
pub mod report;
mod scanner;
pub mod scorecard;
mod sheet;

pub use ars_probes::{
    OptIn, Probe, Progress, ScanError, Service, SettingsError, Target, fetcher, pages, search,
};
pub use ars_registry::{Archetype, Check, CheckId, Layer, ParseError, Rubric, Status};
pub use ars_score::{Band, Grade};
pub use diff::Diff;
pub use gate::Gate;
#[cfg(feature = "reqwest")]
pub use scanner::scan;
pub use scanner::{Scanner, ScannerBuilder};
pub use scorecard::Scorecard;
