//! The site's HTTP API.

use serde_json::{Value, json};

use crate::web::{Web, json, parameter, status};

pub(crate) const SEARCH: &str = "https://api.acme.example/v1/parcels";

pub(crate) fn spec() -> Value {
    let problem = json!({
        "description": "A problem",
        "headers": {"Retry-After": {}},
        "content": {"application/problem+json": {"schema": {"type": "object"}}},
    });
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Acme", "version": "1"},
        "servers": [{"url": "https://api.acme.example/v1"}, {"url": "https://sandbox.acme.example/v1"}],
        "webhooks": {"delivered": {"post": {}}},
        "paths": {
            "/parcels": {"get": {
                "operationId": "findParcels",
                "parameters": [{"name": "q", "in": "query", "required": true}, {"name": "cursor", "in": "query"}],
                "responses": {"400": problem},
                "x-codeSamples": [{"lang": "sh", "source": "curl -s https://api.acme.example"}],
            }},
            "/parcels/batch": {"post": {
                "operationId": "sendParcels",
                "parameters": [{"name": "Idempotency-Key", "in": "header"}],
                "requestBody": {"content": {"application/json": {"schema": {"type": "array"}}}},
                "responses": {"400": problem, "402": {"description": "Postage is due"}},
                "x-payment-info": {"offers": [{"intent": "charge", "method": "stripe", "amount": "500"}]},
            }},
        },
    })
}

pub(crate) fn schema() -> Value {
    json!({"data": {"__schema": {"queryType": {"name": "Query"}}}})
}

pub(super) fn add(web: Web) -> Web {
    web.with("/openapi.json", json(&spec()))
        .with(SEARCH, json(&json!({"detail": "The parameter q is required."})).status(400))
        .handle("/graphql", |request| match parameter(request, "query").as_deref() {
            Some("{__schema{queryType{name}}}") => json(&schema()),
            _ => status(400),
        })
}
