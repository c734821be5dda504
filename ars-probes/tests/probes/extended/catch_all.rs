//! The control for a site that answers any name under `/.well-known/`.

use std::sync::atomic::{AtomicU64, Ordering};

use ars_probes::Status::{Pass, Warn};
use ars_probes::{CheckId, Probe, Settings};
use serde_json::json;

use crate::web::{Web, extended, json, status};

const CATALOG: CheckId = CheckId::ARD_CATALOG;

/// Answers each well-known name with the name and a fresh id.
fn echoing() -> Web {
    let next_id = AtomicU64::new(0xabcd_ef08);
    Web::default().handle("/.well-known/*", move |request| {
        let id = next_id.fetch_add(1, Ordering::Relaxed);
        json(&json!({"path": request.uri().path(), "id": format!("{id:x}")}))
    })
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_differs_only_by_its_path_and_ids_is_no_file() {
    echoing().scan_with(Settings::default(), &[Probe::Catalogs]).await.gives(CATALOG, Pass, "");
    let seen = echoing().scan_with(extended(), &[Probe::Catalogs, Probe::Auth]).await;
    seen.gives(CATALOG, Warn, "as a made-up path");
    assert_eq!(seen.asked("/.well-known/ars-probe-").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_real_file_stands_beside_a_catch_all_or_a_control_that_failed() {
    let real = json(&json!({"entries": []}));
    let failing = [status(500), status(403)]
        .map(|outage| Web::default().with("/.well-known/ars-probe-*", outage));
    for web in failing.into_iter().chain([echoing()]) {
        let web = web.with("/.well-known/ard.json", real.clone());
        web.scan(Probe::Catalogs).await.gives(CATALOG, Pass, "ard.json");
    }
}
