//! The probes, run against an in-memory web. Time is tokio's paused clock, so nothing really waits.

mod advice;
mod any_answer;
mod conduct;
mod every_rule;
mod exemplary;
mod extended;
mod layers;
mod mcp_server;
mod pages;
mod surfaces;
mod web;

use ars_probes::{Probe, Settings};

use crate::web::{Seen, Web, html};

/// A site with a homepage and nothing else.
fn bare_site() -> Web {
    Web::default().with("/", html("<h1>Acme</h1>"))
}

/// Runs one probe under the default rubric.
async fn scan(web: &Web, probe: Probe) -> Seen {
    web.scan_with(Settings::default(), &[probe]).await
}

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}
