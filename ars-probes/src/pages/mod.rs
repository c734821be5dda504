//! Reading a site's pages as an agent's fetch tool does. The findings change no ARS score.

mod choice;
mod report;

pub use ars_registry::pages::{AgentLimit, PageCheck, Severity};

pub use self::choice::{Pages, url_matches};
pub use self::report::{PageFinding, PageReport, PageSize};
