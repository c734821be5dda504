use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe};
use serde_json::{Value, json};

use crate::web::{Seen, changed, json, text};
use crate::{bare_site, scan};

async fn scan_spec(spec: &Value) -> Seen {
    scan(&bare_site().with("/openapi.json", json(spec)), Probe::OpenApi).await
}

#[tokio::test(start_paused = true)]
async fn each_quality_passes_on_its_own_evidence_alone() {
    let plain = json!({"openapi": "3.0.3", "info": {}, "paths": {"/pets": {"get": {}}}});
    let parameter = |name, place| json!([{"name": name, "in": place}]);
    let error = json!({"4XX": {"content": {"text/plain": {"schema": {}}}}});
    let cases = [
        (CheckId::API_OPERATION_IDS, "/paths/~1pets/get/operationId", json!("list")),
        (CheckId::API_ERROR_SCHEMAS, "/paths/~1pets/get/responses", error),
        (
            CheckId::API_IDEMPOTENCY_KEYS,
            "/paths/~1pets/parameters",
            parameter("idempotency-key", "header"),
        ),
        (CheckId::API_SEARCH_ENDPOINT, "/paths/~1pets/get/parameters", parameter("Q", "query")),
        (CheckId::API_PAGINATION_CURSOR, "/paths/~1pets/parameters", parameter("cursor", "query")),
        (CheckId::API_RATE_LIMIT_HEADERS, "/info/x", json!({"X-RateLimit-Reset": 1})),
        (CheckId::API_CURL_EXAMPLES, "/info/description", json!("curl --request GET")),
        (CheckId::API_CODE_SAMPLES, "/info/x-codeSamples", json!([])),
        (CheckId::API_VERSIONING_IN_URI, "/servers", json!([{"url": "/v2.1"}])),
        (CheckId::API_RFC7807_PROBLEM_DETAILS, "/info/x", json!("application/problem+json")),
        (CheckId::API_WEBHOOK_DECLARATIONS, "/webhooks", json!({"created": {}})),
        (CheckId::API_OPENAPI_3_1_STRICT, "/openapi", json!("3.1.1")),
    ];
    for (check, pointer, value) in cases {
        let findings = scan_spec(&changed(&plain, pointer, value)).await.observations.findings;
        let passed = findings.iter().filter(|it| it.status == Pass).map(|it| it.check);
        assert_eq!(passed.collect::<Vec<_>>(), [CheckId::OPENAPI_SPEC, check]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_body_needs_a_schema_in_every_version() {
    let content = |media_type: &str| json!({"content": {media_type: {"schema": {}}}});
    let cases = [
        ("3.2.0", json!({"requestBody": content("Application/Vnd.a+JSON; v=1")}), Pass),
        ("3.1.0", json!({"requestBody": {"$ref": "#/x/a~1b%20c"}}), Pass),
        ("3.0.0", json!({"requestBody": content("image/png")}), Pass),
        ("3.0.0", json!({"requestBody": {"content": {"application/json": {}}}}), Warn),
        ("3.0.0", json!({"requestBody": {"$ref": "other.json#/a"}}), Warn),
        ("3.0.0", json!({"requestBody": {"$ref": "#/nowhere"}, "parameters": {}}), Na),
        ("2.0", json!({"parameters": [{"name": "a", "in": "body", "schema": {}}]}), Pass),
        ("2.0", json!({"parameters": [{"name": "a", "in": "formData"}]}), Na),
    ];
    for (version, post, verdict) in cases {
        let key = if version == "2.0" { "swagger" } else { "openapi" };
        let shared = json!({"a/b c": content("application/json")});
        let spec = json!({key: version, "paths": {"/pets": {"post": post}}, "x": shared});
        scan_spec(&spec).await.gives(CheckId::API_JSON_SCHEMAS, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn yaml_is_found_but_not_judged() {
    let site = bare_site().with("/swagger.yml", text("---\nswagger: '2.0'\npaths: {}\n"));
    let seen = scan(&site, Probe::OpenApi).await;
    seen.gives(CheckId::OPENAPI_SPEC, Pass, "/swagger.yml").gives(
        CheckId::API_OPERATION_IDS,
        Skip,
        "the others do",
    );
    assert!(seen.asked("/v3/api-docs").is_empty(), "the search ends with the batch that has a hit");
}

#[tokio::test(start_paused = true)]
async fn a_document_past_the_limit_is_refused_by_name() {
    let spec = json!({"openapi": "3.1.0", "x": "a".repeat(12_000_000)});
    scan_spec(&spec).await.gives(CheckId::OPENAPI_SPEC, Warn, "more than the limit of 12 MB");
}
