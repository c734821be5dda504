//! How a scan behaves, whatever the surface: where it goes, how long it waits and what it keeps.

mod folder;
mod limits;
mod policy;
mod politeness;
mod recording;
mod services;
mod sockets;
mod staging;
mod weather;

use ars_probes::fetcher::Fetcher;
use ars_probes::{Probe, Prober, ScanError, Settings, Target};

use crate::web::{Answer, Seen, status};

const OPEN_ROBOTS: &str = "User-agent: *\nAllow: /\n";

fn redirect(location: &str) -> Answer {
    status(302).header("location", location)
}

/// Runs every probe through any fetcher.
async fn run(
    fetcher: impl Fetcher + 'static,
    settings: Settings,
    target: impl Into<Target>,
) -> Result<Seen, ScanError> {
    let prober = Prober::new(fetcher, settings).expect("usable settings");
    Ok(Seen { observations: prober.run(target, Probe::ALL).await?, requests: Vec::new() })
}
