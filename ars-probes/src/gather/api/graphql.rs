//! Looks for a GraphQL schema, by introspection or as a file.

use futures_util::future::join_all;
use serde_json::json;

use crate::OptIn;
use crate::client::Ask;
use crate::evidence::api::GraphQl;
use crate::evidence::{Citation, Found};
use crate::gather::{Scan, first_in};
use crate::parse::json::Json;
use crate::text::pattern;

const PATHS: [&str; 2] = ["/graphql", "/api/graphql"];
const QUERY: &str = "{__schema{queryType{name}}}";
const MEDIA_TYPES: &str = "application/graphql-response+json, application/json";
const TIMEOUT_MS: u64 = 3_000;

#[derive(Clone, Copy)]
enum Response {
    Schema,
    Refusal,
    OtherErrors,
    Foreign,
}

type Attempt = Found<(Citation, GraphQl)>;

pub(crate) async fn search(scan: &Scan) -> Vec<Attempt> {
    let endpoints = PATHS.map(|path| endpoint(scan, path));
    let (mut attempts, file) = tokio::join!(join_all(endpoints), schema_file(scan));
    attempts.push(file);
    attempts
}

async fn endpoint(scan: &Scan, path: &str) -> Attempt {
    let url = scan.site().at(path);
    let mut with_query = url.clone();
    with_query.query_pairs_mut().append_pair("query", QUERY);
    match introspect(scan, Ask::get(with_query, TIMEOUT_MS).live(), path).await {
        // A server need not take GET, and many answer it with a plain 404.
        Err(_) if scan.settings().opt_ins.contains(&OptIn::GraphQlPost) => {
            let body = json!({"query": QUERY}).to_string();
            introspect(scan, Ask::post(url, TIMEOUT_MS, "application/json", body), path).await
        }
        outcome => outcome,
    }
}

async fn introspect(scan: &Scan, ask: Ask, path: &str) -> Attempt {
    let asked = format!("{} {path} (introspection)", ask.method);
    let mut reply = scan.send(ask.accept(MEDIA_TYPES)).await;
    reply.source.asked = asked.into();
    let doc = reply.whole(reply.telling()?)?;
    let (source, status) = (&doc.source, doc.answer.status());
    let wants_post = || pattern!(r"(?-u)\bPOST\b").is_match(doc.text());
    match (status, doc.read_json(read).await.unwrap_or(Response::Foreign)) {
        (200..300, Response::Schema) => Ok((source.clone(), GraphQl::QueryType)),
        (200..300 | 400 | 403 | 422, Response::Refusal) => {
            Ok((source.clone(), GraphQl::RefusedIntrospection))
        }
        (200..300 | 400, Response::OtherErrors) => {
            Err(source.unverified(format!("gave {status} with a GraphQL error")))
        }
        (400 | 405, _) if status == 405 || wants_post() => {
            Err(source.unverified(format!("gave {status}, and may need a POST")))
        }
        (200..300, _) => Err(source.absent(format!("gave {status} with no GraphQL answer"))),
        _ => Err(doc.unwanted_status()),
    }
}

fn read(response: Json<'_>) -> Response {
    let [data, errors] = response.fields(["data", "errors"]);
    let messages: Vec<_> = errors.items().filter_map(|error| error.get("message").text()).collect();
    // An error that quotes the whole query names `__schema` too, but not as a word of its own.
    let refusal = pattern!(r#"(?i)introspection|(?:^|[\s"'`])__schema"#);
    if data.get("__schema").get("queryType").get("name").filled_text().is_some() {
        Response::Schema
    } else if messages.iter().any(|message| refusal.is_match(message)) {
        Response::Refusal
    } else if messages.is_empty() {
        Response::Foreign
    } else {
        Response::OtherErrors
    }
}

async fn schema_file(scan: &Scan) -> Attempt {
    let doc = scan.get("/schema.graphql", TIMEOUT_MS).await.file()?;
    let query_root =
        pattern!(r"(?m)^\s*(?:type\s+Query(?:\s[^{}]*)?\{|schema(?:\s[^{}]*)?\{[^{}]*query\s*:)");
    if doc.read(|text| query_root.is_match(text)).await {
        Ok((doc.source, GraphQl::SchemaFile))
    } else {
        Err(doc.source.malformed("gave no schema with a query root"))
    }
}

/// The first verdict on a POST of the introspection query.
pub(crate) async fn post(scan: &Scan) -> Attempt {
    first_in(PATHS.map(|path| post_to(scan, path)).into(), 1).await
}

async fn post_to(scan: &Scan, path: &str) -> Attempt {
    let body = json!({"query": "{ __schema { queryType { name } } }"}).to_string();
    let ask = Ask::post(scan.site().at(path), TIMEOUT_MS, "application/json", body);
    let reply = scan.send_plain(ask.accept(MEDIA_TYPES).cap(100_000).named("introspection")).await;
    let doc = reply.whole(reply.any()?)?;
    let (source, status) = (doc.source.clone(), doc.answer.status());
    match (status, doc.read_json(read).await.unwrap_or(Response::Foreign)) {
        (404 | 405, _) => Err(doc.unwanted_status()),
        (_, Response::Foreign) => {
            Err(source.absent(format!("gave {status} with no GraphQL answer")))
        }
        (_, Response::Schema) => Ok((source, GraphQl::QueryType)),
        (401 | 403, Response::OtherErrors) => {
            Err(source.unverified(format!("gave {status} before it read the query")))
        }
        (_, Response::Refusal | Response::OtherErrors) => {
            Ok((source, GraphQl::RefusedIntrospection))
        }
    }
}
