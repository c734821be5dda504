//! Readers of the formats that a site sends. Each is pure, bounded, and never fails the scan.

pub(crate) mod bot_wall;
pub(crate) mod challenge;
pub(crate) mod content_signal;
mod header_lexer;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod likeness;
pub(crate) mod link_header;
pub(crate) mod markdown;
pub(crate) mod markdown_page;
pub(crate) mod not_found;
pub(crate) mod robots;
pub(crate) mod sign_in;
pub(crate) mod sitemap;
pub(crate) mod yaml;

/// A text's letters and digits in lower case, which are the same in HTML and in Markdown.
fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.chars().filter(|c| c.is_alphanumeric()) {
        if c.is_ascii() {
            folded.push(c.to_ascii_lowercase())
        } else {
            folded.extend(c.to_lowercase())
        }
    }
    folded
}
