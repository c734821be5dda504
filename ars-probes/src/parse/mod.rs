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
pub(crate) mod not_found;
pub(crate) mod robots;
pub(crate) mod sign_in;
pub(crate) mod sitemap;
pub(crate) mod yaml;
