//! Ways to spoil a body or a header. Most keep enough of its form to get past the first check.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{one_in, pick};

/// Pieces that mean something to one of the readers.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", " ", "\n", "\r", "\t", "\0", "\u{1b}[2J", "\u{9b}", "\u{202e}", "\u{feff}", "\u{a0}", "é", "İ", "荷", "🦀",
    "\"", "'", "\\", "\\ud800", "{", "}", "[", "]", ",", ":", ";", "=", "#", "%", "%ff", "&#x1b;", "-1", "1e999",
    "18446744073709551616", "<", ">", "<!--", "<![CDATA[", "<script>", "<svg>", "<h1>", "<h6>", "</html>",
    "<base href=//>", "<img src=é alt=é.png>", "<a rel=next href=?page=é>", "<meta charset=utf-16>",
    "<link rel=service-desc href=/guide.md>", "<pre><code>npm install é", "<loc>", "<sitemapindex>",
    "\n```", "\n~~~\n", "\n|é|\n|-|\n", "\n# ", "[é](../../é)", "](", "\nUser-agent: *\nDisallow: /",
    "\nSitemap: /", "\nopenapi: 3.1.0\n", "&a [*a]", "\ndata: ", "\n\n", "event: endpoint\ndata: /mcp\n\n",
    "/", "//", "../", "/mcp", "#/paths", "https://", "https://[", "https://é.acme.example/", "ui://",
    "https://a:b@acme.example:0/", "javascript:é", "rate limit ", "refund ",
];

#[rustfmt::skip]
pub(crate) const HEADERS: &[(&str, &[&str])] = &[
    ("content-type", &["text/html", "text/markdown", "application/json", "text/event-stream", "text/plain; charset=utf-16", "text/html; charset=\"shift_jis"]),
    ("content-encoding", &["gzip", "br", "deflate", "zstd", "gzip, gzip", "identity"]),
    ("content-length", &["0", "99999999999999999999"]),
    ("location", &["/", "/guide", "/mcp", "/llms.txt", "https://other.example/", "http://acme.example/"]),
    ("link", &["</guide>; rel=\"next api-catalog\"", "</openapi.json>; rel=service-desc, </>; rel=canonical"]),
    ("www-authenticate", &["Bearer resource_metadata=\"https://acme.example/guide\"", "Payment id=a, realm=b, method=c, intent=d, request=e30"]),
    ("payment-required", &["eyJ4NDAyVmVyc2lvbiI6MiwiYWNjZXB0cyI6W3t9XX0="]),
    ("retry-after", &["0", "1", "1e300", "18446744073709551615", "Fri, 31 Dec 9999 23:59:59 GMT"]),
    ("mcp-session-id", &["a"]),
    ("cache-control", &["max-age=60"]),
    ("content-security-policy", &["default-src *"]),
    ("cf-mitigated", &["challenge"]),
    ("grpc-status", &["0", "12"]),
];

pub(crate) fn body(rng: &mut Rng, body: &[u8]) -> Vec<u8> {
    match serde_json::from_slice::<Value>(body) {
        Ok(mut document) if !one_in(rng, 4) => {
            for _ in 0..rng.usize(1..4) {
                value(rng, &mut document);
            }
            document.to_string().into()
        }
        _ => bytes(rng, body),
    }
}

pub(crate) fn bytes(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..6) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..24));
        let (replaced, new) = match rng.u8(..12) {
            0 => (start..bytes.len(), Vec::new()),
            1 => (start..end, (0..rng.usize(..40)).map(|_| rng.u8(..)).collect()),
            2 => (start..end, bytes[start..end].repeat(rng.usize(..200))),
            3 => (start..start, pick(rng, PIECES).repeat(rng.usize(..200)).into()),
            4 | 5 => (start..end, pick(rng, PIECES).into()),
            _ => (start..start, pick(rng, PIECES).into()),
        };
        bytes.splice(replaced, new);
    }
    bytes
}

/// Changes one value, at any depth.
fn value(rng: &mut Rng, own: &mut Value) {
    let children: Vec<_> = match own {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = rng.choice(children).filter(|_| !one_in(rng, 6)) {
        return value(rng, child);
    }
    let garble = |rng: &mut Rng, text: &str| {
        String::from_utf8_lossy(&bytes(rng, text.as_bytes())).into_owned()
    };
    *own = match (rng.u8(..12), own.take()) {
        (0..6, Value::String(text)) => garble(rng, &text).into(),
        (0..3, Value::Object(members)) => {
            members.into_iter().map(|(key, value)| (garble(rng, &key), value)).collect()
        }
        (6, old) => json!([old, old]),
        (7, _) => json!({"$ref": pick(rng, &["#/", "#/paths", "#/paths/~1parcels/get", "#/%ff"])}),
        (8, _) => pick(rng, PIECES).into(),
        _ => {
            let odd = json!([null, true, false, 0, -1, 0.5, 1e308, u64::MAX, [], [null], {}]);
            rng.choice(odd.as_array().expect("a list")).cloned().unwrap_or_default()
        }
    };
}
