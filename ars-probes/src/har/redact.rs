//! What a recording leaves out, so that it can be committed and shared.

use http::{HeaderName, HeaderValue};

use crate::client::{Ask, End, Received};

/// A header's value as it is recorded, if it is recorded at all.
pub(super) fn header(name: &HeaderName, value: &HeaderValue) -> Option<String> {
    match name.as_str() {
        "cookie" | "set-cookie" | "set-cookie2" | "authorization" | "proxy-authorization" => None,
        "mcp-session-id" => Some("recorded-session".to_owned()),
        _ => Some(String::from_utf8_lossy(value.as_bytes()).into_owned()),
    }
}

/// The body as it is recorded. A tool may print anything, its server's secrets included, so its
/// answer is replaced by the least one that earns the same verdict.
pub(super) fn body(ask: &Ask, received: &Received) -> Vec<u8> {
    let Some(stand_in) = &ask.stand_in else { return received.body.clone() };
    let message = match &received.event {
        Some(event) => event.data.clone(),
        None if received.end == End::Whole => received.head.decode(&received.body),
        None => String::new(),
    };
    let least = stand_in.0(&message);
    if received.event.is_some() { format!("data: {least}\n\n") } else { least }.into_bytes()
}
