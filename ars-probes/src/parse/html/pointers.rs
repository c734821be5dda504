//! Where a page points: its links, its Markdown form, and the page that it redirects to.

use html5ever::local_name;
use html5ever::tokenizer::Tag;

use super::{attribute, has_word};
use crate::text::pattern;

const MOST_LINKS: usize = 20_000;
/// A script that only redirects is short.
const SEARCHED_SCRIPT_BYTES: usize = 2_000;

#[derive(Debug)]
pub(crate) struct PageLink {
    pub(crate) href: String,
    pub(crate) line: usize,
    /// Whether it is outside the page's menus.
    pub(crate) is_in_content: bool,
}

/// A move to another page that takes a browser to follow.
#[derive(Debug, Clone)]
pub(crate) struct Refresh {
    /// Empty if a script works it out.
    pub(crate) href: String,
    pub(crate) line: usize,
    /// Whether every browser makes it, whatever else is on the page.
    pub(crate) is_certain: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Pointers {
    pub(crate) links: Vec<PageLink>,
    pub(crate) base: Option<String>,
    pub(crate) canonical: Option<String>,
    pub(crate) markdown: Option<String>,
    pub(crate) refresh: Option<Refresh>,
    pub(crate) names_index: bool,
    pub(crate) is_noindex: bool,
    pub(crate) language: Option<String>,
    /// The line and the text of the inline script that is open.
    script: Option<(usize, String)>,
}

impl Pointers {
    pub(super) fn open(&mut self, tag: &Tag, line: usize, is_in_content: bool) {
        let href = || attribute(tag, local_name!("href")).map(str::to_owned);
        let is = |name, value: &str| {
            attribute(tag, name).is_some_and(|it| it.eq_ignore_ascii_case(value))
        };
        match tag.name {
            local_name!("a") | local_name!("area") => {
                let Some(href) = href().filter(|it| !it.is_empty() && !it.starts_with('#')) else {
                    return;
                };
                self.names_index |= href.ends_with("llms.txt");
                if self.links.len() < MOST_LINKS {
                    self.links.push(PageLink { href, line, is_in_content });
                }
            }
            local_name!("link") => {
                self.names_index |= href().is_some_and(|href| href.ends_with("llms.txt"));
                let is_markdown = attribute(tag, local_name!("type"))
                    .is_some_and(|it| it.starts_with("text/markdown"));
                if has_word(tag, local_name!("rel"), "canonical") {
                    self.canonical = self.canonical.take().or_else(href);
                } else if is_markdown && has_word(tag, local_name!("rel"), "alternate") {
                    self.markdown = self.markdown.take().or_else(href);
                }
            }
            local_name!("base") => self.base = self.base.take().or_else(href),
            local_name!("html") => {
                self.language = attribute(tag, local_name!("lang")).map(str::to_ascii_lowercase)
            }
            local_name!("script") => self.script = Some((line, String::new())),
            local_name!("meta") => {
                let content = attribute(tag, local_name!("content")).unwrap_or_default();
                if is(local_name!("name"), "robots") {
                    self.is_noindex |= pattern!(r"(?i)noindex|\bnone\b").is_match(content);
                } else if is(local_name!("http-equiv"), "refresh")
                    && let Some(found) =
                        pattern!(r#"(?i)^[0-9](?:\.[0-9]*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)"#)
                            .captures(content)
                {
                    self.refresh = Some(Refresh {
                        href: found[1].to_owned(),
                        line,
                        is_certain: is_in_content,
                    });
                }
            }
            _ => {}
        }
    }

    pub(super) fn script_text(&mut self, text: &str) {
        self.script.take_if(|(_, script)| script.len() + text.len() > SEARCHED_SCRIPT_BYTES);
        self.script.iter_mut().for_each(|(_, script)| script.push_str(text));
    }

    /// Follows every tag.
    pub(super) fn end_script(&mut self) {
        let script =
            self.script.take().filter(|(_, it)| self.refresh.is_none() && it.contains("location"));
        let Some((line, script)) = script else { return };
        let moves = pattern!(
            r#"(?:(?:window|document|top|self)\.)?\blocation(?:\.href\s*=|\s*=|\.replace\(|\.assign\()\s*(?:["'`]([^"'`]*)|[^=\s])"#
        );
        self.refresh = moves.captures(&script).map(|found| Refresh {
            href: found.get(1).map_or("", |it| it.as_str()).to_owned(),
            line,
            is_certain: script.trim_start().starts_with(&found[0]),
        });
    }
}
