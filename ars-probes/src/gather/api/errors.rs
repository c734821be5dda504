//! Provokes an error: a GET leaves out the parameters that it requires.

use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::api::IncompleteGet;
use crate::gather::Scan;
use crate::parse::json::Json;
use crate::text::{has_word, pattern};

const TIMEOUT_MS: u64 = 4_000;

pub(crate) async fn incomplete_get(scan: &Scan) -> Found<IncompleteGet> {
    let spec = scan.openapi().await.as_ref()?;
    let facts = spec.facts.as_ref()?;
    let (path, required) = facts.demanding_get.clone().ok_or_else(|| {
        spec.source.absent("has no open GET that needs a query parameter, so no error was sought")
    })?;
    let url = spec.own_url(scan.site(), &path).ok_or_else(|| {
        spec.source.absent("names no server on this domain, so no error was sought")
    })?;
    let reply = scan.send(Ask::get(url, TIMEOUT_MS).accept("application/json").live()).await;
    let doc = reply.whole(reply.telling()?)?;
    let status = match doc.answer.status() {
        status @ (400 | 422) => status,
        200..300 => return Err(doc.source.absent("gave no error for a missing parameter")),
        _ => return Err(doc.unwanted_status()),
    };
    let left_out = required.first().cloned().unwrap_or_default();
    let named = doc.read(move |body| named_in(body, &path, required)).await;
    Ok(IncompleteGet { source: doc.source, status, left_out, named })
}

/// The first of the parameters that a JSON error names.
fn named_in(body: &str, path: &str, parameters: Vec<String>) -> Option<String> {
    // Any error may have these keys and echo the path, whatever a parameter is called.
    let usual_key = pattern!(r#""(?:type|title|status|detail|code|message|name|id|path|url)"\s*:"#);
    let body = usual_key.replace_all(body, "\"\":");
    let texts = Json::parse(&body)?.texts().map(|text| text.replace(path, " "));
    let text = texts.collect::<Vec<_>>().join(" ").to_lowercase();
    parameters.into_iter().find(|name| !name.is_empty() && has_word(&text, &name.to_lowercase()))
}
