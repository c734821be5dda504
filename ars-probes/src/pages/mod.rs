//! Reading a site's pages as an agent's fetch tool does. The findings change no ARS score.

mod choice;
mod report;
mod text;

pub use ars_registry::pages::{AgentLimit, PageCheck, Severity};

pub use self::choice::Pages;
pub use self::report::{PageFinding, PageReport, PageSize};
pub use self::text::PageText;
