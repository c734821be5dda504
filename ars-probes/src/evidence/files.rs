//! The files and pages that a site keeps at known paths.

use std::sync::Arc;

use url::Url;

use super::Citation;
use super::links::first_distinct;
use super::page::Page;
use crate::parse::html::MAX_LINKS;
use crate::parse::markdown::{inline_links, opens_with_title};
use crate::parse::robots::{Access, RobotsTxt};
use crate::site::Site;
use crate::text::{lines, pattern};

/// The crawlers that the methodology names.
pub(crate) const AI_CRAWLERS: [&str; 7] = [
    "OAI-SearchBot",
    "ClaudeBot",
    "GPTBot",
    "PerplexityBot",
    "Google-Extended",
    "anthropic-ai",
    "cohere-ai",
];

pub(crate) struct Canary {
    pub(crate) source: Citation,
    pub(crate) status: u16,
}

pub(crate) struct Robots {
    pub(crate) source: Citation,
    pub(crate) file: RobotsTxt,
    /// Whether each of [`AI_CRAWLERS`] may read the target.
    pub(crate) access: [Access; AI_CRAWLERS.len()],
}

pub(crate) struct LlmsTxt {
    pub(crate) source: Citation,
    pub(crate) chars: usize,
    pub(crate) has_title: bool,
    pub(crate) has_heading: bool,
    pub(crate) filled_lines: usize,
    pub(crate) hrefs: Vec<String>,
    /// Where the redirects led, which its links are relative to.
    base: Url,
}

impl LlmsTxt {
    pub(crate) fn read(source: Citation, base: Url, text: &str) -> Self {
        Self {
            source,
            base,
            chars: text.chars().count(),
            has_title: opens_with_title(text),
            has_heading: pattern!(r"(?mR)^[ \t]*#{1,6}[ \t]+\S").is_match(text),
            filled_lines: lines(text).filter(|line| !line.trim().is_empty()).count(),
            hrefs: inline_links(text).take(MAX_LINKS).collect(),
        }
    }

    /// Its first `limit` distinct http(s) links that are `wanted`.
    pub(crate) fn links(
        &self,
        site: &Site,
        limit: usize,
        wanted: impl Fn(&Url) -> bool,
    ) -> Vec<Url> {
        let links = self.hrefs.iter().filter_map(|href| site.resolve(&self.base, href));
        first_distinct(links.filter(wanted), limit)
    }
}

pub(crate) struct LlmsFull {
    pub(crate) source: Citation,
    pub(crate) chars: usize,
}

pub(crate) struct Sitemap {
    pub(crate) source: Citation,
    /// Whether it lists other sitemaps rather than pages.
    pub(crate) is_index: bool,
    /// The first URLs in it, if the scan needs a sample of pages.
    pub(crate) locations: Vec<Url>,
}

pub(crate) struct SecurityTxt {
    pub(crate) source: Citation,
    pub(crate) has_contact: bool,
}

pub(crate) struct Portal {
    pub(crate) source: Citation,
    /// Read only if the scan looks for an SDK.
    pub(crate) page: Option<Arc<Page>>,
}
