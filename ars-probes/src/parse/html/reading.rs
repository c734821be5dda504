//! A page as an agent's fetch tool gets it: all of its text as Markdown, menus included.

use std::collections::HashMap;

use html5ever::local_name;
use html5ever::tokenizer::Tag;

use super::attribute;
use super::elements::{is_block, is_named};
use super::pointers::Pointers;
use super::regions::{Region, Regions, heading_level};
use crate::parse::folded;

/// A shorter line says too little to be missed.
const LEAST_LINE: usize = 20;
const BULK_ROWS: usize = 20;
const BULK_CHARS: usize = 2_000;
const MOST_TAB_HEADINGS: usize = 5_000;

/// What lies outside the menus, inside `main`, or inside `article`.
#[derive(Debug, Default)]
pub(crate) struct Content {
    /// The characters outside headings.
    pub(crate) body_chars: usize,
    pub(crate) has_heading: bool,
    /// Whether it has code or a picture.
    pub(crate) has_figure: bool,
    /// Where in the text its first heading or sentence starts, in bytes.
    pub(crate) start: Option<usize>,
    /// Its longer lines that are not mostly links, folded.
    pub(crate) lines: Vec<String>,
    /// The first of its short lines, such as "Loading".
    pub(crate) first_words: String,
}

#[derive(Debug, Default)]
pub(crate) struct Tabs {
    pub(crate) chars: usize,
    pub(crate) line: usize,
    panels: usize,
    /// Each heading, with the last panel that had it and the number of panels that did.
    headings: HashMap<String, (usize, usize)>,
}

impl Tabs {
    /// How many headings the panels have, and how many of those are in another panel too.
    pub(crate) fn headings(&self) -> (usize, usize) {
        let counts = || self.headings.values().map(|(_, panels)| *panels);
        (counts().sum(), counts().filter(|panels| *panels > 1).sum())
    }
}

#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) text: String,
    pub(crate) pointers: Pointers,
    pub(crate) tabs: Tabs,
    /// The bytes of long tables, JSON and Base64.
    pub(crate) bulk: usize,
    /// The line of an element that scripts are to fill.
    pub(crate) empty_mount: Option<usize>,
    contents: [Content; 3],
    has_main: bool,
    regions: Regions,
    /// The part of the current line that is content, and how many of its bytes are in links.
    line: (String, usize),
    line_start: usize,
    is_line_blank: bool,
    is_space_due: bool,
    href: Option<String>,
    /// Where each open region began in the text.
    starts: Starts,
}

#[derive(Default)]
struct Starts {
    tab: usize,
    preformatted: usize,
    /// With the rows so far.
    table: (usize, usize),
    /// With the line of the source.
    mount: (usize, usize),
}

impl Reading {
    /// The narrowest part of the page that is marked as its content.
    pub(crate) fn content(&self) -> &Content {
        let [outside_menus, main, article] = &self.contents;
        // A list of cards is several articles, and less than the content.
        if article.body_chars * 2
            > main.body_chars.max(if self.has_main { 0 } else { outside_menus.body_chars })
        {
            article
        } else if self.has_main {
            main
        } else {
            outside_menus
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        if self.regions.has(Region::Unseen) {
            return;
        }
        if self.regions.has(Region::Preformatted) {
            for (place, piece) in text.split('\n').enumerate() {
                if place > 0 {
                    self.end_line();
                    self.text.push('\n');
                }
                self.push(piece);
            }
            return;
        }
        for (place, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            self.is_space_due |= place > 0;
            if !word.is_empty() {
                self.space();
                self.bulk += if word.len() >= BULK_CHARS { word.len() } else { 0 };
                self.push(word);
            }
        }
    }

    fn space(&mut self) {
        if std::mem::take(&mut self.is_space_due) && !self.is_line_blank && !self.text.is_empty() {
            self.push(" ");
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.is_line_blank &= text.is_empty();
        if self.is_in_content() {
            self.line.0.push_str(text);
            self.line.1 += if self.regions.has(Region::Link) { text.len() } else { 0 };
        }
    }

    fn is_in_content(&self) -> bool {
        !self.regions.has(Region::Frame) && !self.regions.has(Region::Furniture)
    }

    /// The contents that the reader is in.
    fn open_contents(&mut self) -> impl Iterator<Item = &mut Content> {
        let open = [true, self.regions.has(Region::Main), self.regions.has(Region::Article)];
        self.contents
            .iter_mut()
            .zip(open)
            .filter_map(|(content, is_open)| is_open.then_some(content))
    }

    fn end_line(&mut self) {
        let (mut line, in_links) = std::mem::take(&mut self.line);
        let (words, start) =
            (line.trim(), std::mem::replace(&mut self.line_start, self.text.len()));
        if !words.is_empty() {
            let (is_heading, chars) = (self.regions.has(Region::Heading), words.chars().count());
            let is_own = is_heading || in_links * 2 <= words.len();
            let is_sentence = chars >= 80
                || (chars >= 40 && words.ends_with(['.', '!', '?', ':', '。', '！', '？']));
            let key = if is_own && (chars >= LEAST_LINE || is_heading) {
                folded(words)
            } else {
                String::new()
            };
            if is_heading
                && self.regions.has(Region::Tab)
                && self.tabs.headings.len() < MOST_TAB_HEADINGS
            {
                let (last, panels) = self.tabs.headings.entry(key.clone()).or_default();
                *panels +=
                    usize::from(std::mem::replace(last, self.tabs.panels) != self.tabs.panels);
            }
            for content in self.open_contents() {
                content.has_heading |= is_heading;
                content.body_chars += if is_heading { 0 } else { chars };
                content.start =
                    content.start.or((is_heading || (is_own && is_sentence)).then_some(start));
                if chars >= LEAST_LINE && key.len() * 2 >= LEAST_LINE {
                    content.lines.push(key.clone());
                }
                if content.first_words.is_empty() && !is_heading {
                    content.first_words = words.chars().take(80).collect();
                }
            }
        }
        line.clear();
        self.line.0 = line;
    }

    /// Begins a new line, with an empty one before it if it `is_apart`.
    fn break_line(&mut self, is_apart: bool) {
        self.end_line();
        if self.is_line_blank && self.text.ends_with("- ") || self.text.is_empty() {
            return;
        }
        let wanted =
            if is_apart && !self.regions.has(Region::Preformatted) { "\n\n" } else { "\n" };
        while !self.text.ends_with(wanted) {
            self.text.push('\n');
        }
        (self.is_line_blank, self.line_start) = (true, self.text.len());
    }

    /// Follows every tag, with the number of elements that it leaves open.
    pub(super) fn closed_to(&mut self, tag: &Tag, depth: usize) {
        self.pointers.end_script();
        let is_line = is_block(&tag.name) || tag.name == local_name!("br");
        if is_line || is_named!(&tag.name, "td" | "th") {
            self.end_line();
        }
        while let Some(region) = self.regions.ended(depth) {
            self.leave(region);
        }
        if is_line {
            self.break_line(
                heading_level(tag).is_some() || is_named!(&tag.name, "p" | "pre" | "table"),
            );
        }
    }

    fn leave(&mut self, region: Region) {
        let end = self.text.len();
        match region {
            Region::Link => self.text.extend(self.href.take().map(|href| format!("]({href})"))),
            Region::Code if !self.regions.has(Region::Preformatted) => self.text.push('`'),
            Region::Preformatted => {
                let block = &self.text[self.starts.preformatted..];
                let is_data =
                    block.len() >= BULK_CHARS && block.trim_start().starts_with(['{', '[']);
                self.bulk += if is_data { block.len() } else { 0 };
                self.break_line(false);
                self.text.push_str("```");
                self.is_line_blank = false;
            }
            Region::Table if self.starts.table.1 >= BULK_ROWS => {
                self.bulk += end - self.starts.table.0
            }
            Region::Tab => self.tabs.chars += self.text[self.starts.tab..].chars().count(),
            Region::Mount if self.text[self.starts.mount.0..].trim().len() < LEAST_LINE => {
                self.empty_mount = Some(self.starts.mount.1);
            }
            Region::Heading | Region::Main | Region::Article => self.end_line(),
            _ => {}
        }
        self.regions.leave(region);
    }

    /// `depth` is the element's own, unless it cannot hold anything.
    pub(super) fn open(&mut self, tag: &Tag, depth: Option<usize>, line: usize) {
        if let Some(depth) = depth {
            for region in self.regions.begun_by(tag) {
                // Themes name a wrapper after the sidebar that it makes room for.
                if matches!(region, Region::Main | Region::Article) {
                    self.regions.leave(Region::Furniture);
                }
                if region == Region::Mount {
                    self.regions.leave(region);
                }
                if self.regions.enter(region, depth) {
                    self.enter(region, tag, line);
                }
            }
        }
        self.pointers.open(tag, line, self.is_in_content());
        match tag.name {
            local_name!("li") => {
                self.text.push_str(if self.text.ends_with("- ") { "" } else { "- " })
            }
            local_name!("tr") => self.starts.table.1 += 1,
            local_name!("td") | local_name!("th") => {
                self.text.push_str(if self.is_line_blank { "| " } else { " | " })
            }
            local_name!("img") | local_name!("video") if self.is_in_content() => {
                self.open_contents().for_each(|content| content.has_figure = true);
            }
            _ => {}
        }
    }

    fn enter(&mut self, region: Region, tag: &Tag, line: usize) {
        let start = self.text.len();
        match region {
            Region::Main => self.has_main = true,
            Region::Heading => {
                self.text.extend(["#".repeat(heading_level(tag).unwrap_or(1)), " ".into()])
            }
            Region::Link => {
                let href =
                    attribute(tag, local_name!("href")).filter(|it| !it.starts_with("data:"));
                self.href =
                    href.filter(|_| !self.regions.has(Region::Preformatted)).map(str::to_owned);
                if self.href.is_some() {
                    self.space();
                    self.text.push('[');
                }
            }
            Region::Code if !self.regions.has(Region::Preformatted) => {
                self.space();
                self.text.push('`');
            }
            Region::Preformatted => {
                self.text.push_str("```\n");
                self.starts.preformatted = self.text.len();
                self.open_contents().for_each(|content| content.has_figure = true);
            }
            Region::Table => self.starts.table = (start, 0),
            Region::Mount => self.starts.mount = (start, line),
            Region::Tab => {
                self.tabs.line = if self.tabs.panels == 0 { line } else { self.tabs.line };
                (self.starts.tab, self.tabs.panels) = (start, self.tabs.panels + 1);
            }
            _ => {}
        }
    }

    pub(super) fn finish(&mut self) {
        self.end_line();
        while let Some(region) = self.regions.ended(0) {
            self.leave(region);
        }
        self.pointers.names_index |= self.text.contains("llms.txt");
    }
}

#[cfg(test)]
mod tests {
    use crate::parse::html::read_as_agent;

    #[test]
    fn a_page_becomes_markdown_and_its_content_is_told_from_its_menus() {
        let page = "<title>T</title><nav><ul><li><a href=/a>A</a></ul></nav><main><h1>Start</h1>\
            <p>Send an <code>invoice</code> with <a href=b>one call</a> to the API.\
            <pre><code>a\n  b</code></pre><p class=edit-link>Edit this page on the forge</main>";
        let (_, reading) = read_as_agent(page).unwrap();
        assert_eq!(
            reading.text.trim_end(),
            "- [A](/a)\n\n# Start\n\nSend an `invoice` with [one call](b) to the API.\n\n\
             ```\na\n  b\n```\n\nEdit this page on the forge"
        );
        assert_eq!(reading.content().lines, ["sendaninvoicewithonecalltotheapi"]);
        let links = reading.pointers.links.iter().map(|it| (&*it.href, it.is_in_content));
        assert_eq!(links.collect::<Vec<_>>(), [("/a", false), ("b", true)]);
    }
}
