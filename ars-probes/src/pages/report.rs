//! What reading a site's pages found.

use ars_registry::CheckId;
use ars_registry::pages::Severity;
use serde::{Deserialize, Serialize};

/// What reading a site's pages found. Its lists are sorted, and hold no time.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageReport {
    /// How many pages the site is known to have, of those that were asked for.
    pub found: usize,
    /// How many of them were read.
    pub read: usize,
    /// How many of those have no finding of the severity `fail`.
    pub readable: usize,
    /// Every finding, by id, URL and subject.
    pub findings: Vec<PageFinding>,
    /// The pages and indexes that trouble kept from being judged whole. They may have more findings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<String>,
    /// What was left out and why, such as a limit that was reached, in sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// Each page that was read, by URL.
    #[serde(default)]
    pub sizes: Vec<PageSize>,
}

/// One defect at one URL. Its id, URL and subject tell it from every other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageFinding {
    /// The kind of defect, such as `link-broken`.
    pub id: CheckId,
    /// How much it costs an agent.
    pub severity: Severity,
    /// The page or index that has it, or the target for a defect of the whole site. In a folder with
    /// no public URL, it is a path.
    pub url: String,
    /// What it is about, where a URL can have several of one kind: a broken link's target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Whether it stands for the same defect in nearly every page.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub site_wide: bool,
    /// What was seen.
    pub message: String,
    /// What to change.
    pub advice: String,
    /// In a folder, the file to change, under the folder's path as it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of that file, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// One page that was read, and its length.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageSize {
    /// The page, as its findings name it.
    pub url: String,
    /// The first folder of its path below the target's. It is empty for a page at the top.
    pub section: String,
    /// The characters of its text, menus included, as an agent gets it.
    pub chars: usize,
    /// The characters of its Markdown, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub markdown_chars: Option<usize>,
}
