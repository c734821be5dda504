//! Payment protocols, proved by their own documents.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{Archetype, CheckId, Probe, Rubric};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use crate::exemplary::api::spec;
use crate::exemplary::settings;
use crate::web::{Answer, Seen, Web, changed, json, outages, status};

const ACP: CheckId = CheckId::ACP_SUPPORT;
const DELEGATION: CheckId = CheckId::ACP_DELEGATE_PAYMENT;
const UCP: CheckId = CheckId::UCP_SUPPORT;
const AP2: CheckId = CheckId::AP2_SUPPORT;
const X402: CheckId = CheckId::X402_SUPPORT;
const MPP: CheckId = CheckId::MPP_SUPPORT;

async fn shop(web: Web) -> Seen {
    web.scan_with(settings(), &[Probe::Payments]).await
}

async fn shop_with(path: &str, answer: Answer) -> Seen {
    shop(Web::default().with(path, answer)).await
}

/// Asserts that a document passes, and that it does not with a wrong value at any one pointer.
async fn needs(check: CheckId, path: &str, serve: fn(&Value) -> Answer, whole: &Value, all: &str) {
    shop_with(path, serve(whole)).await.gives(check, Pass, path);
    for pointer in all.split_whitespace() {
        let seen = shop_with(path, serve(&changed(whole, pointer, json!(true)))).await;
        assert_eq!(seen.finding(check).status, Warn, "{pointer}");
    }
}

fn ucp_profile() -> Value {
    let services = json!({"dev.ucp.shopping": [{"version": "2026-01-23"}]});
    json!({"ucp": {"version": "2026-01-23", "services": services, "payment_handlers": {}}})
}

fn x402_v2() -> Value {
    json!({"x402Version": 2, "resource": {"url": "https://acme.example/"}, "accepts": [{
        "scheme": "exact", "network": "eip155:1", "amount": "5", "asset": "0x1", "payTo": "0x2",
        "maxTimeoutSeconds": 60,
    }]})
}

fn in_header(terms: &Value) -> Answer {
    status(402).header("payment-required", &BASE64_STANDARD.encode(terms.to_string()))
}

#[tokio::test(start_paused = true)]
async fn a_status_or_an_empty_object_passes_only_the_default_rubric() {
    let web = Web::default()
        .with("/checkout_sessions", status(401))
        .with("/agentic_commerce/delegate_payment", status(400))
        .with("/.well-known/ucp", json(&json!({"ucp": {}})))
        .with("/.well-known/ap2", json(&json!({})))
        .with("/api/payment", status(402));
    let mut lenient = settings();
    lenient.rubric = Rubric::default();
    let (assumed, proven) = (web.scan_with(lenient, &[Probe::Payments]).await, shop(web).await);
    for check in [ACP, DELEGATION, UCP, AP2, X402] {
        assumed.gives(check, Pass, "");
        proven.gives(check, Warn, "GET /");
    }
    proven.gives(MPP, Warn, "no Payment challenge");
}

#[tokio::test(start_paused = true)]
async fn acp_is_proved_by_its_discovery_document() {
    let path = "/.well-known/acp.json";
    let document = json!({
        "protocol": {"name": "acp", "version": "2026-01-30", "supported_versions": ["2026-01-30"]},
        "api_base_url": "https://acme.example/api",
        "transports": ["rest"],
        "capabilities": {"services": ["checkout"]},
    });
    let fields = "/protocol/name /protocol/version /protocol/supported_versions /api_base_url \
        /transports /capabilities/services";
    needs(ACP, path, json, &document, fields).await;
    shop_with(path, json(&document)).await.gives(DELEGATION, Na, "lacks").gives(X402, Na, "404");
    let delegating = changed(&document, "/capabilities/services", json!(["delegate_payment"]));
    needs(DELEGATION, path, json, &delegating, fields).await;
}

#[tokio::test(start_paused = true)]
async fn acp_is_proved_by_its_operations() {
    for (paths, expected) in [
        (&["/checkout_sessions", "/checkout_sessions/{id}/complete"][..], [Pass, Na]),
        (&["/checkout_sessions"], [Warn, Warn]),
        (&["/agentic_commerce/delegate_payment"], [Na, Pass]),
    ] {
        let paths = paths.iter().map(|path| (*path, json!({"post": {}}))).collect();
        let seen = shop_with("/openapi.json", json(&changed(&spec(), "/paths", paths))).await;
        assert_eq!([ACP, DELEGATION].map(|check| seen.finding(check).status), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn ucp_is_proved_by_a_profile_that_is_not_redirected() {
    let path = "/.well-known/ucp";
    needs(UCP, path, json, &ucp_profile(), "/ucp/version /ucp/services /ucp/payment_handlers")
        .await;
    let first_version = json!({
        "ucp": {"version": "2026-01-11", "services": {"dev.ucp.shopping": {}}},
        "payment": {"handlers": []},
    });
    needs(UCP, path, json, &first_version, "/payment/handlers").await;
    let moved = Web::default().with(path, status(301).header("location", "/ucp.json"));
    shop(moved.with("/ucp.json", json(&ucp_profile()))).await.gives(UCP, Warn, "redirected");
}

#[tokio::test(start_paused = true)]
async fn ap2_is_proved_by_a_ucp_capability_or_an_agent_card() {
    for capabilities in [
        json!({"dev.ucp.shopping.ap2_mandate": []}),
        json!({"dev.ucp.common.payment.ap2_mandate": []}),
        json!([{"name": "dev.ucp.shopping.ap2_mandate"}]),
    ] {
        let profile = changed(&ucp_profile(), "/ucp/capabilities", capabilities);
        needs(AP2, "/.well-known/ucp", json, &profile, "/ucp/version").await;
    }
    shop_with("/.well-known/ucp", json(&ucp_profile())).await.gives(AP2, Na, "lacks");
    let extension = json!({"uri": "https://github.com/google-agentic-commerce/ap2/v1"});
    let card = json!({"capabilities": {"extensions": [extension]}});
    needs(AP2, "/.well-known/agent-card.json", json, &card, "/capabilities/extensions/0/uri").await;
}

#[tokio::test(start_paused = true)]
async fn x402_is_proved_by_its_terms_in_either_version() {
    let v1 = json!({"x402Version": 1, "accepts": [{
        "scheme": "exact", "network": "base", "maxAmountRequired": "5", "asset": "0x1",
        "payTo": "0x2", "resource": "https://acme.example/", "description": "", "maxTimeoutSeconds": 60,
    }]});
    let fields = |terms: &Value| {
        let of_offer = terms["accepts"][0].as_object().into_iter().flatten();
        of_offer.map(|(key, _)| format!("/accepts/0/{key} ")).collect::<String>()
            + "/x402Version /accepts"
    };
    needs(X402, "/api/payment", |terms| json(terms).status(402), &v1, &fields(&v1)).await;
    needs(X402, "/api/payment", in_header, &x402_v2(), &(fields(&x402_v2()) + " /resource/url"))
        .await;

    let bare_network = changed(&x402_v2(), "/accepts/0/network", json!("base"));
    shop_with("/api/payment", in_header(&bare_network)).await.gives(X402, Warn, "");
    shop_with("/api/payment", json(&v1)).await.gives(X402, Warn, "gave 200, not 402");
}

#[tokio::test(start_paused = true)]
async fn three_paid_gets_of_the_openapi_document_are_tried() {
    let paid = json!({"get": {"responses": {"402": {}}}, "post": {"responses": {"402": {}}}});
    let paths = ["/paid1", "/paid2", "/paid3", "/paid4"].map(|path| (path, paid.clone()));
    let spec = changed(&spec(), "/paths", paths.into_iter().collect());
    let web = Web::default().with("/openapi.json", json(&spec));
    let seen = shop(web.with("https://api.acme.example/v1/paid3", in_header(&x402_v2()))).await;
    let expected = [1, 2, 3].map(|number| format!("GET https://api.acme.example/v1/paid{number}"));
    assert_eq!(seen.gives(X402, Pass, "/v1/paid3").asked("/paid"), expected);
}

#[tokio::test(start_paused = true)]
async fn mpp_is_proved_by_a_whole_challenge() {
    let request = BASE64_URL_SAFE_NO_PAD.encode(r#"{"amount":"5","note":"???>"}"#);
    let whole = format!(r#"id="a", realm="b", method="c", intent="charge", request="{request}""#);
    for (header, expected) in [
        (format!("Payment {whole}"), Pass),
        (format!("Bearer realm=\"a\", Payment id=\"\", Payment {whole}"), Pass),
        (format!("Bearer {whole}"), Warn),
        (format!("Payment {}", whole.replace("\"b\"", "\"\"")), Warn),
        (format!("Payment {}", whole.replace(&request, "bm8gSlNPTg")), Warn),
    ] {
        let challenge = status(402).header("www-authenticate", &header);
        shop_with("/api/payment", challenge).await.gives(MPP, expected, "gave 402");
    }
}

#[tokio::test(start_paused = true)]
async fn mpp_is_proved_by_an_offer_beside_a_402() {
    let operation = "/paths/~1parcels~1batch/post";
    let offer = format!("{operation}/x-payment-info/offers/0");
    let fields = format!("{offer}/intent {offer}/method {offer}/amount {operation}/responses");
    needs(MPP, "/openapi.json", json, &spec(), &fields).await;
    for (amount, expected) in [(json!(null), Pass), (json!("0.05"), Warn), (json!(5), Warn)] {
        let single = json!({"intent": "session", "method": "tempo", "amount": amount});
        let spec = changed(&spec(), &format!("{operation}/x-payment-info"), single);
        shop_with("/openapi.json", json(&spec)).await.gives(MPP, expected, "x-payment-info");
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_is_skip_and_only_a_shop_is_asked() {
    for outage in outages() {
        let web = Web::default().with("/api/payment", outage.clone());
        let seen = shop(web.with("/.well-known/ucp", outage)).await;
        seen.gives(X402, Skip, "").gives(UCP, Skip, "").gives(ACP, Warn, "404");
    }
    let mut settings = settings();
    settings.archetype = Some(Archetype::Api);
    let seen = Web::default().scan_with(settings, &[Probe::Payments]).await;
    assert!(seen.gives(MPP, Skip, "ecommerce").requests.is_empty());
}
