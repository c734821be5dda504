//! What became of the links that a scan followed.

use std::collections::HashSet;

use url::Url;

use super::{Citation, Miss};

/// What became of one link.
pub(crate) enum LinkCheck {
    Resolves,
    Broken(Miss),
    /// It is not the site's fault that it could not be checked, so it is not counted.
    LeftOut(Miss),
}

/// The sample's pages that go on in another.
pub(crate) enum Pagination {
    /// This page links to another part of itself, with no relation that says so.
    Unmarked { page: Citation, part: Url },
    /// Each page with a `next` or `prev` link, and what became of the first.
    Marked(Vec<(Citation, LinkCheck)>),
}

/// The relative links in the sample's Markdown.
pub(crate) enum RelativeLinks {
    AboveRoot { page: Citation, href: String },
    Followed(Vec<LinkCheck>),
}

/// The first `limit` distinct URLs.
pub(crate) fn first_distinct(urls: impl IntoIterator<Item = Url>, limit: usize) -> Vec<Url> {
    let mut seen = HashSet::new();
    urls.into_iter().filter(|url| seen.insert(url.clone())).take(limit).collect()
}
