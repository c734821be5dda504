//! Which pages a caller wants read.

use std::str::FromStr;

use ars_registry::wildcard;

use crate::SettingsError;

/// Which of a site's pages to read. It parses from a number or `all`.
///
/// ```
/// use ars_probes::pages::Pages;
///
/// let guides = Pages::all().include("/guides/*").exclude("*/drafts/*");
/// assert_eq!("50".parse::<Pages>().unwrap(), Pages::sample(50));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pages {
    pub(crate) sample: Option<usize>,
    pub(crate) limit: usize,
    pub(crate) all_editions: bool,
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Pages {
    /// The most pages that one scan reads.
    pub const LIMIT: usize = 50_000;

    /// Every page, up to [`LIMIT`](Self::LIMIT).
    pub fn all() -> Self {
        let (include, exclude) = Default::default();
        Self { sample: None, limit: Self::LIMIT, all_editions: false, include, exclude }
    }

    /// So many pages, spread over the site's sections and the same ones every time. The target is
    /// always one of them.
    pub fn sample(count: usize) -> Self {
        Self { sample: Some(count.clamp(1, Self::LIMIT)), ..Self::all() }
    }

    /// Stops at fewer pages than [`LIMIT`](Self::LIMIT). The limits on links and on indexes shrink
    /// with it.
    #[must_use]
    pub fn limit(self, pages: usize) -> Self {
        Self { limit: pages.clamp(1, Self::LIMIT), ..self }
    }

    /// Reads only pages that match this pattern or another included one.
    ///
    /// A pattern is held against all of a URL's path, or all of the URL if it has `://`. In it, `*`
    /// stands for any characters, and a slash at the end makes no difference.
    #[must_use]
    pub fn include(mut self, pattern: impl Into<String>) -> Self {
        self.include.push(pattern.into());
        self
    }

    /// Reads no page that matches this pattern.
    #[must_use]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.exclude.push(pattern.into());
        self
    }

    /// Whether to read every locale and version, and not only the target's: no.
    #[must_use]
    pub fn all_editions(self, all_editions: bool) -> Self {
        Self { all_editions, ..self }
    }

    pub(crate) fn admits(&self, url: &str) -> bool {
        let matches = |pattern: &String| url_matches(pattern, url);
        (self.include.is_empty() || self.include.iter().any(matches))
            && !self.exclude.iter().any(matches)
    }

    pub(crate) fn is_whole_site(&self) -> bool {
        self.sample.is_none() && self.include.is_empty() && self.exclude.is_empty()
    }
}

impl FromStr for Pages {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        match text.trim().parse() {
            Ok(count @ 1..=Self::LIMIT) => Ok(Self::sample(count)),
            _ if text.trim().eq_ignore_ascii_case("all") => Ok(Self::all()),
            _ => Err(SettingsError::new("the pages", "must be \"all\", or from 1 to 50000")),
        }
    }
}

/// Whether a pattern matches all of a URL's path, or all of the URL if the pattern has `://`.
/// A `*` stands for any characters, and `url` may be a bare path.
fn url_matches(pattern: &str, url: &str) -> bool {
    let text = match url.split_once("://") {
        Some((_, rest)) if !pattern.contains("://") && !url.starts_with('/') => {
            rest.find('/').map_or("/", |start| &rest[start..])
        }
        _ => url,
    };
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    wildcard::matches_path(&decoded(pattern), &decoded(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_a_whole_path_or_a_whole_url() {
        let url = "https://acme.example/docs/%C3%BCber/a.html";
        for pattern in ["/docs/*", "*/über/*", "*.html", "https://acme.example/*", "*"] {
            assert!(url_matches(pattern, url), "{pattern}");
        }
        for pattern in ["/docs/", "docs/*", "*acme*", "/docs/*/a", "http://*"] {
            assert!(!url_matches(pattern, url), "{pattern}");
        }
        for (pattern, path) in [("/a", "/a"), ("/a", "/a/"), ("/a/", "/a")] {
            assert!(url_matches(pattern, path), "{pattern} {path}");
        }
    }

    #[test]
    fn only_all_and_a_count_within_the_limit_parse() {
        assert_eq!(" ALL".parse::<Pages>().unwrap(), Pages::all());
        assert!(["0", "-1", "50001", "some"].iter().all(|text| text.parse::<Pages>().is_err()));
    }
}
