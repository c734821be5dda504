//! Which URLs are pages that the caller asked for.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::pages::Pages;
use crate::site::{folder_of, names_html, page_path};
use crate::text::pattern;

/// A locale or a version stands near the start of a path.
const EDITION_DEPTH: usize = 3;
/// Once so many pages under a prefix repeat others, the rest of it is taken for an edition too.
const TELLING_REPEATS: usize = 3;

pub(super) struct Scope<'a> {
    /// The target, or where it redirects to on the site.
    pub(super) home: Url,
    folder: String,
    pub(super) wanted: &'a Pages,
    /// For each prefix that ends in a locale or a version, how many of its pages repeat others.
    repeats: HashMap<String, usize>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(target: &Url, landing: Option<&Url>, wanted: &'a Pages) -> Self {
        let folder = |url: &Url| match folder_of(url) {
            path if names_html(path) => path.rsplit_once('/').unwrap_or_default().0.to_owned(),
            path => path.to_owned(),
        };
        let home = landing.unwrap_or(target).clone();
        let is_below = format!("{}/", folder(&home)).starts_with(&format!("{}/", folder(target)));
        Self {
            folder: folder(if is_below { target } else { &home }),
            home,
            wanted,
            repeats: HashMap::new(),
        }
    }

    fn below<'u>(&self, url: &'u Url) -> Option<&'u str> {
        let rest = url.path().strip_prefix(&self.folder)?;
        let is_here = url.host_str() == self.home.host_str()
            && url.port() == self.home.port()
            && url.scheme() == self.home.scheme();
        (is_here && (rest.is_empty() || rest.starts_with('/'))).then_some(rest)
    }

    /// The name that a page shares with its twin and with other ways to write its URL. It is the
    /// page's path, and there is none for a URL outside the target or for a file of another kind.
    pub(super) fn key(&self, url: &Url) -> Option<String> {
        self.below(url).filter(|_| !names_other_file(url))?;
        let path = url.path();
        let path = path.strip_suffix(".md").or(path.strip_suffix(".mdx")).unwrap_or(path);
        let key = percent_decode_str(page_path(path)).decode_utf8_lossy();
        Some(url.query().map_or_else(|| key.to_string(), |query| format!("{key}?{query}")))
    }

    /// The first folder of the page's path below the target's.
    pub(super) fn section_of_key<'k>(&self, key: &'k str) -> &'k str {
        let mut segments = key.split('/').skip(self.folder.matches('/').count() + 1);
        segments.next().filter(|_| segments.next().is_some()).unwrap_or_default()
    }

    /// Notes a page that repeats another under a locale or a version, and says whether it does.
    pub(super) fn note_edition(&mut self, key: &str, is_known: impl Fn(&str) -> bool) -> bool {
        let repeats = |(start, end): &(usize, usize)| {
            let (before, own, after) = (&key[..*start], &key[start + 1..*end], &key[*end..]);
            let of_home = self.home.path().strip_prefix(before).and_then(|it| it.split('/').nth(1));
            let others =
                ["en", "latest", "stable"].into_iter().chain(of_home).take_while(|it| *it != own);
            let mut others = others.map(|other| format!("{before}/{other}{after}"));
            !after.is_empty()
                && (is_known(&format!("{before}{after}")) || others.any(|it| is_known(&it)))
        };
        let Some((_, end)) = self.editions(key).find(repeats) else { return false };
        *self.repeats.entry(key[..end].to_owned()).or_default() += 1;
        true
    }

    pub(super) fn is_in_other_edition(&self, key: &str) -> bool {
        let is_repeated =
            |(_, end)| self.repeats.get(&key[..end]).is_some_and(|it| *it >= TELLING_REPEATS);
        self.editions(key).any(is_repeated)
    }

    /// Whether the page's language is the locale in its path, which is not the target's.
    pub(super) fn names_language(&self, key: &str, language: &str) -> bool {
        self.editions(key).any(|(start, end)| key[start + 1..end].get(..2) == language.get(..2))
    }

    /// Where the segments start and end that may name an edition other than the target's.
    fn editions<'k>(&self, key: &'k str) -> impl Iterator<Item = (usize, usize)> + use<'k> {
        let edition = pattern!(
            r"(?i-u)^(?:[a-z]{2}(?:[-_][a-z]{2,4})?|v?[0-9]+(?:\.[0-9x]+){1,2}|v[0-9]+|next|dev|main|master|nightly|latest|stable)$"
        );
        let of_home = format!("{}/", self.home.path());
        let starts = key.match_indices('/').map(|(start, _)| start);
        let depth = if self.wanted.all_editions { 0 } else { EDITION_DEPTH };
        let starts = starts.skip(self.folder.matches('/').count()).take(depth);
        let segments = starts.map(|start| {
            (start, key[start + 1..].find('/').map_or(key.len(), |it| start + 1 + it))
        });
        segments.filter(move |(start, end)| {
            edition.is_match(&key[start + 1..*end])
                && !of_home.starts_with(&format!("{}/", &key[..*end]))
        })
    }
}

pub(super) fn names_markdown(url: &Url) -> bool {
    url.path().ends_with(".md") || url.path().ends_with(".mdx")
}

/// A page's own name may hold a dot, as `v1.2` and `node.js` do, so only known endings count.
fn names_other_file(url: &Url) -> bool {
    let ending = pattern!(
        r"(?i-u)\.(?:txt|json|ya?ml|toml|xml|rss|atom|csv|proto|graphql|m?js|css|map|py|rs|sh|ipynb|rst|inv|pdf|epub|zip|t?gz|xz|bz2|whl|exe|dmg|deb|rpm|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|mp[34]|webm|wasm)$"
    );
    url.path().rsplit('/').next().is_some_and(|name| name.contains('.') && ending.is_match(name))
}

/// Whether a path is that of a part of a site which is not there to be read.
pub(super) fn is_for_accounts(key: &str) -> bool {
    pattern!(r"(?i-u)/(?:log-?(?:in|out)|sign-?(?:in|up|out)|register|account|admin|dashboard|console|app|settings|cart|checkout)(?:/|$)")
        .is_match(key)
}

/// Whether llms.txt is expected to list the page.
pub(super) fn belongs_in_index(key: &str) -> bool {
    let aside = pattern!(
        r"(?i-u)/(?:blog|news|pricing|about|jobs|careers|contact|legal|privacy|terms|log-?in|sign-?(?:in|up)|404|search|tags?|category|genindex|py-modindex|_modules)(?:/|$)"
    );
    !aside.is_match(key)
}
