//! Advice can be trusted: each check's own example, once served, passes it and harms no other.

mod placing;
mod site;

use std::sync::LazyLock;

use ars_probes::{Archetype, Finding, Probe, Rubric, Status};
use ars_registry::Check;

use self::site::Site;
use crate::exemplary;

/// The plain site passes these already, so their examples must only keep it so.
const PASSED_BY_A_PLAIN_SITE: [&str; 10] = [
    "anti-crawler-challenge-free",
    "code-fence-validity",
    "crosspage-policy-consistency",
    "heading-hierarchy",
    "mcp-protocol-version",
    "page-token-budget",
    "response-latency-p95",
    "ssl-tls-enforced",
    "status-code-accuracy",
    "text-density-ratio",
];

/// One example, and what a scan finds with only what its advice presumes, and then with it.
pub(crate) struct Trial {
    pub(crate) check: &'static Check,
    rubric: Rubric,
    pub(crate) before: Vec<Finding>,
    pub(crate) after: Vec<Finding>,
}

pub(crate) static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let try_out = |(check, rubric)| {
        let (before, after) = placing::sites(check, rubric);
        Trial {
            check,
            rubric,
            before: run(findings(&before, rubric)),
            after: run(findings(&after, rubric)),
        }
    };
    distinct_checks().into_iter().map(try_out).collect()
});

pub(crate) fn run<T>(scan: impl Future<Output = T>) -> T {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().start_paused(true).build();
    runtime.expect("a runtime").block_on(scan)
}

async fn findings(site: &Site, rubric: Rubric) -> Vec<Finding> {
    let mut settings = exemplary::settings();
    let archetype = if site.is_docs { Archetype::Docs } else { Archetype::Ecommerce };
    (settings.rubric, settings.archetype) = (rubric, Some(archetype));
    let mut found = site.web().scan_with(settings, Probe::ALL).await.observations.findings;
    if let Some(codebase) = site.codebase(rubric).await {
        found.retain(|it| codebase.iter().all(|own| own.check != it.check));
        found.extend(codebase);
    }
    found
}

/// Each measured check with the first rubric that has its rule and example.
fn distinct_checks() -> Vec<(&'static Check, Rubric)> {
    let mut all: Vec<(&Check, Rubric)> = Vec::new();
    for &rubric in Rubric::ALL {
        for check in rubric.checks().iter().filter(|check| rubric.measures(check.id)) {
            let key = |it: &Check| (it.id, it.rule, it.example);
            if all.iter().all(|(known, _)| key(known) != key(check)) {
                all.push((check, rubric));
            }
        }
    }
    all
}

#[test]
fn each_example_passes_its_check_and_makes_no_other_worse() {
    let mut faults = Vec::new();
    for Trial { check, rubric, before, after } in &*TRIALS {
        for now in after {
            let then = before.iter().find(|it| it.check == now.check).expect("every check").status;
            let is_fine = match (now.check == check.id, then) {
                (true, Status::Pass) if !PASSED_BY_A_PLAIN_SITE.contains(&check.id.as_str()) => {
                    false
                }
                (true, _) | (_, Status::Pass) => now.status == Status::Pass,
                _ => now.status != Status::Fail || then == Status::Fail,
            };
            if !is_fine {
                let Finding { check: other, status, message, .. } = now;
                faults.push(format!(
                    "{} ({rubric}): {other} {then} to {status}: {message}",
                    check.id
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
