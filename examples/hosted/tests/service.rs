//! The service in process, over a site in memory.

use std::net::{IpAddr, SocketAddr};

use ars_core::Scanner;
use ars_core::fetcher::Routes;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::{Request, Response};
use serde_json::{Value, json};
use tower::ServiceExt;

fn app() -> Router {
    let site = Routes::new().file("/", "text/html", "<h1>Acme</h1>");
    let scanner = Scanner::builder().fetcher(site).outside_services(false).build();
    ars_hosted::app(scanner.expect("valid settings"), Some("scanner.example".to_owned()))
}

async fn post(app: &Router, caller: &str, path: &str, body: Value) -> Response<Value> {
    let caller = SocketAddr::new(caller.parse::<IpAddr>().expect("an address"), 4000);
    let request = Request::post(path)
        .header("host", "scanner.example")
        .header("content-type", "application/json")
        .header("accept", "application/json, text/event-stream")
        .extension(ConnectInfo(caller))
        .body(Body::from(body.to_string()));
    let Ok(response) = app.clone().oneshot(request.expect("a request")).await;
    let (head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("a body");
    Response::from_parts(head, serde_json::from_slice(&body).expect("JSON"))
}

async fn rpc(app: &Router, method: &str, params: Value) -> Response<Value> {
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    post(app, "192.0.2.1", "/mcp", call).await
}

#[tokio::test]
async fn each_address_gets_five_scans() {
    let app = app();
    let scan = |caller| post(&app, caller, "/api/scan", json!({"url": "acme.example"}));
    for _ in 0..5 {
        assert_eq!(scan("2001:db8::1").await.body()["target"], "https://acme.example/");
    }
    let refused = scan("2001:db8::2").await;
    let wait: u32 = refused.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!(refused.status() == 429 && (60..=721).contains(&wait), "{refused:?}");
    assert_eq!(scan("2001:db8:0:1::1").await.status(), 200);
}

#[tokio::test]
async fn a_bad_request_gets_its_code() {
    for (body, status, code) in [
        (json!({"url": "http://localhost"}), 400, "SSRF_BLOCKED"),
        (json!({"url": "./dist"}), 400, "INVALID_URL"),
        (json!({}), 422, "BAD_REQUEST"),
    ] {
        let answer = post(&app(), "192.0.2.1", "/api/scan", body).await;
        assert!(answer.status() == status && answer.body()["error"]["code"] == code, "{answer:?}");
    }
}

#[tokio::test]
async fn the_tool_scans_and_reports_a_refusal_as_its_own_error() {
    let app = app();
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    assert_eq!(rpc(&app, "initialize", hello).await.body()["result"]["serverInfo"]["name"], "ars");
    let call = |url| rpc(&app, "tools/call", json!({"name": "scan", "arguments": {"url": url}}));
    let card = post(&app, "192.0.2.1", "/api/scan", json!({"url": "acme.example"})).await;
    let result = call("acme.example").await.into_body()["result"].take();
    assert_eq!(result["structuredContent"]["fixes"][0], card.body()["fixes"][0]);
    assert_eq!(result["structuredContent"]["target"], "https://acme.example/");
    assert_eq!(call("localhost").await.body()["result"]["isError"], true);
}

#[tokio::test]
async fn the_mcp_endpoint_takes_sixty_requests_at_once_and_then_refuses() {
    let (app, mut answered) = (app(), 0);
    while answered < 1000 && rpc(&app, "tools/list", json!({})).await.status() == 200 {
        answered += 1;
    }
    assert!((60..1000).contains(&answered), "{answered}");
}
