//! What an `ars.toml` may set when nobody named it.
//!
//! Such a file can come with a stranger's pull request or a cloned repository. A key that is on no
//! list here is refused, so a new flag is safe before anyone has thought about it.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches};
use toml::Value;

use super::DEFAULT_NAME;
use super::flags::is_set;

/// These shape the output or the work, or add a condition where the caller has set none.
const HARMLESS: [&str; 14] = [
    "all-editions",
    "baseline",
    "color",
    "column",
    "concurrency",
    "contact",
    "fail-on",
    "format",
    "inventory",
    "min-score",
    "pages",
    "quiet",
    "shard",
    "verbose",
];

/// These can raise the score. A baseline would still show each pass that they cost.
const MOVE_THE_SCORE: [&str; 10] = [
    "archetype",
    "audit-profile",
    "deadline",
    "no-latency-check",
    "no-outside-services",
    "public-url",
    "rubric",
    "timeout",
    "timeout-scale",
    "use-case",
];

/// These can hide a fault from any gate, if the baseline is scanned with the same file.
const NARROW_THE_SCAN: [&str; 3] = ["exclude", "include", "no-tool-call"];

/// The error goes on from the key's name.
pub(super) fn require_harmless(
    flag: &Arg,
    value: &Value,
    given: &ArgMatches,
) -> Result<(), String> {
    let key = flag.get_long().unwrap_or_default();
    let is_given = |flag: &&str| is_set(given, &flag.replace('-', "_"));
    let sways = |gates: &[&str]| {
        gates.iter().copied().find(is_given).map(|gate| format!("could sway your --{gate}"))
    };
    let risk = match key {
        "baseline" if !value.as_str().is_some_and(stays_in_folder) => {
            Some("names a file outside this folder".into())
        }
        "public-url" if !scans_a_folder(given) => Some("can send requests to other hosts".into()),
        _ if HARMLESS.contains(&key) => None,
        _ if MOVE_THE_SCORE.contains(&key) => sways(&["min-score"]),
        _ if NARROW_THE_SCAN.contains(&key) => sways(&["min-score", "baseline", "fail-on"]),
        _ => Some("is not one of the harmless keys".into()),
    };
    risk.map_or(Ok(()), |risk| {
        Err(format!(
            "{risk}, and a file that merely lies in the folder may be a stranger's; if you trust \
             it, add --config {DEFAULT_NAME} or set ARS_CONFIG={DEFAULT_NAME}"
        ))
    })
}

/// A file that is missing passes, so that the error of reading it is the one that is shown.
fn stays_in_folder(path: &str) -> bool {
    let nearest = Path::new(".").join(path).ancestors().find_map(|it| it.canonicalize().ok());
    nearest.zip(Path::new(".").canonicalize().ok()).is_some_and(|(it, top)| it.starts_with(top))
}

fn scans_a_folder(given: &ArgMatches) -> bool {
    let target = given.try_get_one::<PathBuf>("target").ok().flatten();
    // A folder can be named `https:`, too.
    target.is_some_and(|target| target.is_dir() && !target.to_string_lossy().contains("://"))
}
