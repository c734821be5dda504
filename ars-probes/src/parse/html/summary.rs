//! What every scan reads of a page: its prose, its headings and its metadata.

use html5ever::local_name;
use html5ever::tokenizer::Tag;

use super::elements::{OpenElements, is_named};
use super::marks::Marks;
use super::{attribute, has_word, is_json_ld};
use crate::text::pattern;

/// So much is kept of the prose, of the title and of the first `h1`.
const KEPT_BYTES: usize = 1_200;

#[derive(Debug, Default)]
pub(crate) struct Summary {
    /// The text outside scripts, styles and SVG, with each run of tags and white space as one space.
    pub(crate) prose_chars: usize,
    /// The part of it outside links, menus, headers and footers.
    pub(crate) own_prose_chars: usize,
    /// The headings below `h1` in that part.
    pub(crate) own_subheadings: usize,
    pub(crate) prose_start: String,
    pub(crate) title: String,
    /// The text of the first `h1` that has any.
    pub(crate) h1: String,
    pub(crate) marks: Marks,
    pub(crate) has_h1: bool,
    pub(crate) has_headings: bool,
    /// The first heading that is more than one level deeper than the one before it, and that one.
    pub(crate) heading_jump: Option<(u8, u8)>,
    /// The length of the longest meta description, if there is one.
    pub(crate) description_chars: Option<usize>,
    pub(crate) has_json_ld: bool,
    pub(crate) has_canonical: bool,
    pub(crate) declares_utf8: bool,
    pub(crate) has_code: bool,
    /// Whether some of that is a block, and not words inside a sentence.
    pub(crate) has_code_block: bool,
    pub(crate) has_main: bool,
    last_heading: Option<u8>,
    space_pending: bool,
    /// The depth of the open `title`, of the open `h1`, and of the outermost link or menu.
    title_at: Option<usize>,
    h1_at: Option<usize>,
    frame_at: Option<usize>,
}

impl Summary {
    /// Whether scripts are what would fill the page, by ARS 3.3. It says nothing of how full it is.
    pub(crate) fn needs_scripts(&self) -> bool {
        let Marks { script_chars, has_mount, asks_for_scripts, .. } = self.marks;
        script_chars > 0
            && (has_mount || asks_for_scripts || script_chars >= 20 * self.prose_chars.max(50))
    }

    pub(super) fn text(&mut self, text: &str) {
        if self.prose_start.len() < KEPT_BYTES || self.title_at.or(self.h1_at).is_some() {
            self.keep(text);
        }
        self.count(text);
    }

    fn count(&mut self, text: &str) {
        let (text, mut space_pending) = if self.prose_chars == 0 {
            (text.trim_start(), false)
        } else {
            (text, self.space_pending)
        };
        let mut chars = 0;
        for is_space in text.chars().map(char::is_whitespace) {
            chars += if is_space { 0 } else { 1 + usize::from(space_pending) };
            space_pending = is_space;
        }
        self.space_pending = space_pending;
        self.prose_chars += chars;
        self.own_prose_chars += if self.frame_at.is_none() { chars } else { 0 };
    }

    fn keep(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if word.is_empty() {
                continue;
            }
            let is_spaced = index > 0 || self.space_pending;
            let keep = |kept: &mut String| {
                if kept.len() < KEPT_BYTES {
                    kept.extend((is_spaced && !kept.is_empty()).then_some(' '));
                    kept.push_str(&word[..word.floor_char_boundary(KEPT_BYTES)]);
                }
            };
            keep(&mut self.prose_start);
            self.title_at.inspect(|_| keep(&mut self.title));
            self.h1_at.inspect(|_| keep(&mut self.h1));
        }
    }

    /// Follows every tag, with the number of elements that it leaves open.
    pub(super) fn closed_to(&mut self, depth: usize) {
        self.space_pending = true;
        for at in [&mut self.title_at, &mut self.h1_at, &mut self.frame_at] {
            *at = at.filter(|at| *at <= depth);
        }
    }

    pub(super) fn open(&mut self, tag: &Tag, elements: &OpenElements) {
        self.marks.open(tag);
        // An SVG's `title` or `a` may close itself, and is none of the page's.
        let here = Some(elements.depth()).filter(|_| !elements.in_svg());
        match tag.name {
            local_name!("title") if self.title.is_empty() => self.title_at = here,
            local_name!("h1") if self.h1.is_empty() => self.h1_at = here,
            _ if is_named!(&tag.name, "a" | "nav" | "header" | "footer" | "aside") => {
                self.frame_at = self.frame_at.or(here)
            }
            _ => {}
        }
        self.has_main |= has_word(tag, local_name!("role"), "main");
        match tag.name {
            local_name!("h1") => self.heading(1),
            local_name!("h2") => self.heading(2),
            local_name!("h3") => self.heading(3),
            local_name!("h4") => self.heading(4),
            local_name!("h5") => self.heading(5),
            local_name!("h6") => self.heading(6),
            local_name!("meta") => self.meta(tag),
            local_name!("link") => {
                self.has_canonical |= has_word(tag, local_name!("rel"), "canonical")
            }
            local_name!("script") => self.has_json_ld |= is_json_ld(tag),
            local_name!("pre") => (self.has_code, self.has_code_block) = (true, true),
            local_name!("code") => self.has_code = true,
            local_name!("main") | local_name!("article") => self.has_main = true,
            _ => {}
        }
    }

    fn heading(&mut self, level: u8) {
        self.has_headings = true;
        self.has_h1 |= level == 1;
        self.own_subheadings += usize::from(level > 1 && self.frame_at.is_none());
        if let Some(before) = self.last_heading.replace(level).filter(|before| level > before + 1) {
            self.heading_jump.get_or_insert((before, level));
        }
    }

    fn meta(&mut self, tag: &Tag) {
        let is = |name, value: &str| {
            attribute(tag, name).is_some_and(|own| own.eq_ignore_ascii_case(value))
        };
        let content = attribute(tag, local_name!("content")).unwrap_or_default();
        if is(local_name!("name"), "description") {
            self.description_chars = self.description_chars.max(Some(content.chars().count()));
        }
        self.declares_utf8 |= is(local_name!("charset"), "utf-8")
            || (is(local_name!("http-equiv"), "content-type")
                && pattern!(r#"(?i-u)charset\s*=\s*["']?utf-8"#).is_match(content));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_counted_alike_before_and_after_the_part_that_is_kept() {
        let pieces = ["one  t", "wo\u{a0}", "", "\n thrée", " ", "四"];
        for start in [1, KEPT_BYTES] {
            let mut summary = Summary::default();
            summary.text(&"a".repeat(start));
            summary.closed_to(0);
            pieces.iter().for_each(|piece| summary.text(piece));
            assert_eq!(summary.prose_chars, start + " one two thrée 四".chars().count());
            assert_eq!(summary.own_prose_chars, summary.prose_chars);
        }
    }
}
