//! A page's Markdown form or an index: its links with their lines, and its words.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::folded;
use super::html::PageLink;
use crate::text::pattern;

const MOST_LINKS: usize = 100_000;
/// So many lines of a page are looked for, which bounds the search.
const COMPARED_LINES: usize = 300;

pub(crate) struct MarkdownPage {
    pub(crate) links: Vec<PageLink>,
    /// What a reader sees of it, folded.
    words: String,
}

impl MarkdownPage {
    pub(crate) fn read(text: &str) -> Self {
        let (mut links, mut words) = (Vec::new(), String::new());
        let (mut line, mut counted) = (1, 0);
        for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { link_type, dest_url, .. })
                    if link_type != LinkType::Email && links.len() < MOST_LINKS =>
                {
                    let start = range.start.max(counted);
                    line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count();
                    counted = start;
                    links.push(PageLink {
                        href: dest_url.into_string(),
                        line,
                        is_in_content: true,
                    });
                }
                Event::Text(text) | Event::Code(text) => words += &folded(&text),
                Event::Html(html) => words += &folded(&without_markup(&html)),
                _ => {}
            }
        }
        links.retain(|link| !link.href.is_empty() && !link.href.starts_with('#'));
        Self { links, words }
    }

    /// How many of a page's folded `lines` were looked for, and how many of those are missing.
    pub(crate) fn misses(&self, source: &str, lines: &[String]) -> (usize, usize) {
        let mut seen = std::collections::HashSet::new();
        let distinct: Vec<_> = lines.iter().filter(|line| seen.insert(*line)).collect();
        let compared = distinct.iter().step_by(distinct.len().div_ceil(COMPARED_LINES).max(1));
        // The body of a tab or a callout is indented, and so is code to CommonMark.
        let loosely =
            std::cell::LazyCell::new(|| [folded(&without_markup(source)), folded(source)]);
        let mut from = 0;
        let mut is_there = |line: &str| match self.words[from..].find(line) {
            Some(place) => {
                from += place;
                true
            }
            None => self.words.contains(line) || loosely.iter().any(|it| it.contains(line)),
        };
        (compared.len(), compared.filter(|line| !is_there(line)).count())
    }
}

fn without_markup(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"</?[A-Za-z][^<>]*>|\]\([^()\s]*\)|\]\[[^\[\]]*\]|&#?[A-Za-z0-9]+;")
        .replace_all(text, "")
}
