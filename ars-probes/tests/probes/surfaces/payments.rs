use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{Archetype, CheckId, Probe};
use serde_json::json;

use crate::web::{Seen, Web, html, json, status, text};
use crate::{bare_site, scan, settings};

async fn scan_shop(site: Web) -> Seen {
    site.scan_with(settings(|it| it.archetype = Some(Archetype::Ecommerce)), &[Probe::Payments])
        .await
}

#[tokio::test(start_paused = true)]
async fn only_a_shop_is_asked_about_payments() {
    let seen = scan(&bare_site(), Probe::Payments).await;
    assert!(seen.requests.is_empty());
    assert_eq!(seen.observations.findings.iter().filter(|it| it.status == Skip).count(), 6);
}

#[tokio::test(start_paused = true)]
async fn one_protocol_makes_the_others_needless() {
    let cases = [
        (CheckId::ACP_SUPPORT, "/checkout_sessions", json(&json!({})).status(401)),
        (CheckId::ACP_DELEGATE_PAYMENT, "/agentic_commerce/delegate_payment", status(400)),
        (CheckId::UCP_SUPPORT, "/.well-known/ucp", json(&json!({"ucp": {}}))),
        (CheckId::AP2_SUPPORT, "/.well-known/ap2", json(&json!({}))),
        (CheckId::X402_SUPPORT, "/api/payment", status(402)),
    ];
    for (check, path, answer) in cases {
        let seen = scan_shop(bare_site().with(path, answer)).await;
        seen.gives(check, Pass, path);
        assert_eq!(seen.observations.findings.iter().filter(|it| it.status == Na).count(), 5);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lookalike_proves_no_protocol() {
    let sites = [
        bare_site().with("/checkout_sessions", html("Checkout")),
        bare_site().with("/.well-known/ucp", text("yes")),
        bare_site().with("/*", json(&json!({"error": "sign in"})).status(401)),
        bare_site().with("/*", status(402)),
    ];
    for site in sites {
        let findings = scan_shop(site).await.observations.findings;
        assert_eq!(findings.iter().filter(|it| it.status == Warn).count(), 6, "{findings:#?}");
    }
}
