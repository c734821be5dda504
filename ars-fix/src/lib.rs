//! Derives from a built site the files that AI agents look for: a Markdown twin of every page,
//! `llms.txt`, `llms-full.txt`, a sitemap, the links to them, and a host's settings.
//!
//! ```no_run
//! # async fn run() -> Result<(), ars_fix::Error> {
//! let plan = ars_fix::Fixer::new("dist", "https://docs.example.com")?.plan()?;
//! let effect = plan.measure(ars_core::Scanner::builder()).await?;
//! println!("{} files, {:+} points", plan.changes.len(), effect.checks.score_change);
//! plan.write()?;
//! # Ok(())
//! # }
//! ```
//!
//! Nothing is invented, and no file that someone else wrote is replaced. What only a person can do
//! is listed in [`Plan::left`].

mod address;
mod draft;
mod effect;
mod error;
mod files;
mod fixer;
mod folder;
mod order;
mod page;
mod parallel;
mod plan;
mod seal;
mod sections;
mod site;
mod text;

pub use effect::Effect;
pub use error::Error;
pub use files::host::Host;
pub use fixer::Fixer;
pub use plan::{Action, Change, Kind, Plan, Task};
