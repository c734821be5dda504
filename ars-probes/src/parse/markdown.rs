//! Markdown, as CommonMark reads it.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::html::{CodeBlocks, Link, MAX_LINKS, is_html};
use crate::text::{lines, pattern};

/// The destination of each inline link and image, in order.
pub(crate) fn inline_links(text: &str) -> impl Iterator<Item = String> {
    Parser::new(text).filter_map(|event| match event {
        Event::Start(
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
        ) => Some(dest_url.into_string()),
        _ => None,
    })
}

/// Whether a line begins with `#` and a space.
pub(crate) fn has_title(text: &str) -> bool {
    lines(text).any(|line| line.starts_with("# "))
}

/// Whether the first line with any text is a title.
pub(crate) fn opens_with_title(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
        .strip_prefix('#')
        .is_some_and(|rest| rest.starts_with([' ', '\t']))
}

/// The YAML front matter, which may be empty, and what follows it.
pub(crate) fn split_front_matter(text: &str) -> (&str, &str) {
    let found = pattern!(r"(?s)^\s*---[ \t]*\r?\n([\w#].*?)\n---[ \t]*(?:\r?\n|$)").find(text);
    text.split_at(found.map_or(0, |found| found.end()))
}

/// The source of the first heading outside quotes, if it is near the start.
pub(crate) fn first_heading(text: &str) -> Option<&str> {
    let start = &text[..text.floor_char_boundary(4_000)];
    let mut events = Parser::new(start).into_offset_iter();
    let mut quoted_until = 0;
    events.find_map(|(event, range)| match event {
        Event::Start(Tag::BlockQuote(_)) => {
            quoted_until = quoted_until.max(range.end);
            None
        }
        Event::Start(Tag::Heading { .. }) if range.start >= quoted_until => {
            lines(&start[range]).next().map(|line| line.trim_matches(['#', ' ', '\t']))
        }
        _ => None,
    })
}

/// The line of a code fence that is never closed. What an HTML page shows as text is no fence.
pub(crate) fn unclosed_fence(text: &str) -> Option<usize> {
    let has_fences = (text.contains("```") || text.contains("~~~")) && !is_html(text);
    has_fences.then(|| MarkdownOutline::read(text).unclosed_fence).flatten()
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    Some(&line[..line.len() - line.trim_start_matches(mark).len()]).filter(|fence| fence.len() >= 3)
}

fn closes(opening: &str, fence: &str) -> bool {
    fence.starts_with(opening)
}

/// What the checks over a sample of pages need of a Markdown page.
#[derive(Debug, Default)]
pub(crate) struct MarkdownOutline {
    pub(crate) links: Vec<Link>,
    pub(crate) code: CodeBlocks,
    pub(crate) fences: usize,
    /// The line of the first fence that is left open.
    pub(crate) unclosed_fence: Option<usize>,
    pub(crate) tables: usize,
    /// The line of the first table row with another number of cells than its header.
    pub(crate) ragged_row: Option<usize>,
}

impl MarkdownOutline {
    pub(crate) fn read(text: &str) -> Self {
        // To CommonMark, an MDX tag hides the start of a fence below it, but not always its end.
        let text = &*pattern!(r"(?mR)^[ \t]*</?[A-Z][^<\r\n]*>[ \t]*$").replace_all(text, "");
        let mut outline = Self::default();
        let line_at = |offset: usize| {
            text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() + 1
        };
        let mut code_ranges = Vec::new();
        let (mut in_link, mut in_code) = (false, false);
        for (event, range) in Parser::new_ext(text, Options::empty()).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if outline.links.len() < MAX_LINKS =>
                {
                    outline.links.push(Link::to(&dest_url));
                    in_link = true;
                }
                Event::End(TagEnd::Link | TagEnd::Image) => in_link = false,
                Event::Start(Tag::CodeBlock(kind)) => {
                    in_code = true;
                    outline.code.begin();
                    if matches!(kind, CodeBlockKind::Fenced(_)) {
                        outline.fences += 1;
                        if outline.unclosed_fence.is_none() && !is_closed(&text[range.clone()]) {
                            outline.unclosed_fence = Some(line_at(range.start));
                        }
                    }
                    code_ranges.push(range);
                }
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Text(words) if in_code => outline.code.push(&words),
                Event::Text(words) | Event::Code(words) if in_link => {
                    outline.links.last_mut().into_iter().for_each(|link| link.label_with(&words))
                }
                _ => {}
            }
        }
        outline.read_tables(text, &code_ranges);
        outline
    }

    /// The parser pads and cuts ragged rows without a word, so tables are read from the source.
    fn read_tables(&mut self, text: &str, code_ranges: &[std::ops::Range<usize>]) {
        let mut code_ranges = code_ranges.iter().peekable();
        let (mut end, mut above, mut columns) = (0, "", None);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let start = end;
            end += line.len();
            while code_ranges.next_if(|range| range.end <= start).is_some() {}
            let is_code = code_ranges.peek().is_some_and(|range| range.start < end);
            // Under a header of one cell, the delimiter row needs no pipe.
            let is_bare_delimiter = columns.is_none()
                && !above.is_empty()
                && cells(above) == 1
                && pattern!(r"^\s*:?-+:?\s*$").is_match(line);
            let row = if is_code || !(line.contains('|') || is_bare_delimiter) {
                ""
            } else {
                line.trim().trim_start_matches(['>', ' '])
            };
            if row.is_empty() {
                columns = None;
            } else if columns.is_none()
                && !above.is_empty()
                && pattern!(r"^\|? *:?-+:? *(?:\| *:?-+:? *)*\|?$").is_match(row)
            {
                self.tables += 1;
                columns = Some(cells(above));
            }
            if columns.is_some_and(|columns| columns != cells(row)) {
                self.ragged_row.get_or_insert(number);
            }
            above = row;
        }
    }
}

/// The parser closes an open fence without a word, so the block's own source must tell.
fn is_closed(block: &str) -> bool {
    let mut fences = lines(block.trim_end()).map(|line| line.trim_matches([' ', '\t', '>']));
    let opening = fences.next().and_then(fence_of);
    opening
        .zip(fences.last())
        .is_some_and(|(opening, last)| fence_of(last) == Some(last) && closes(opening, last))
}

fn cells(row: &str) -> usize {
    let row = row.replace("\\\\", "x").replace("\\|", "x");
    let inner = row.strip_prefix('|').unwrap_or(&row);
    inner.strip_suffix('|').unwrap_or(inner).split('|').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_inline_links_and_images_count() {
        let text = "[a](/a_(1) \"t\") ![b](</b c>) `[c](/c)` <https://d.example> [e][r]\n\n[r]: /e";
        assert_eq!(inline_links(text).collect::<Vec<_>>(), ["/a_(1)", "/b c"]);
    }

    #[test]
    fn a_fence_is_closed_only_by_its_like() {
        assert_eq!(unclosed_fence("````md\n```\n~~~\n`````\n"), None);
        assert_eq!(unclosed_fence("text\n````\n```\n"), Some(2));
    }

    #[test]
    fn what_html_shows_as_text_is_no_fence() {
        assert_eq!(unclosed_fence("<!doctype html><pre>```sh\nls\n```\n</pre>"), None);
        assert_eq!(unclosed_fence("```inline``` is no fence\n"), None);
    }

    #[test]
    fn white_space_may_come_before_a_title() {
        assert!(opens_with_title("\u{feff}\r\n  # Acme") && opens_with_title("#\tAcme"));
        assert!(!opens_with_title("## Acme") && !opens_with_title("Hi\n# Acme"));
    }

    #[test]
    fn the_outline_sees_an_open_fence_inside_a_list() {
        assert_eq!(MarkdownOutline::read("- a\n\n  ```sh\n  ls\n  ```\n").unclosed_fence, None);
        assert_eq!(MarkdownOutline::read("> ```\r\n> ls\r\n> ```\r\n").unclosed_fence, None);
        assert_eq!(MarkdownOutline::read("- a\n\n  ```sh\n  ls\n\ntext").unclosed_fence, Some(3));
    }

    #[test]
    fn a_fence_inside_an_mdx_tag_is_a_fence() {
        let page = "<Tab title=\"Node\">\n  ```js\n  import 'a';\n\n  go();\n  ```\n</Tab>\n";
        let outline = MarkdownOutline::read(page);
        assert_eq!((outline.fences, outline.unclosed_fence), (1, None));
        assert_eq!(MarkdownOutline::read("<Tab>\n```js\ngo();\n</Tab>").unclosed_fence, Some(2));
    }

    #[test]
    fn tables_are_read_outside_fences_with_escaped_pipes_as_text() {
        let good = MarkdownOutline::read(
            "| a | b |\n|---|:-:|\n| x \\| y | z |\n\n```\n|a|\n|-|\n|1|2|\n```\n",
        );
        assert_eq!((good.tables, good.ragged_row), (1, None));
        assert_eq!(MarkdownOutline::read("| a |\n---\n| 1 | 2 |\n").ragged_row, Some(3));
        assert_eq!(MarkdownOutline::read("a | b\n---\n").tables, 0);
        assert_eq!(MarkdownOutline::read("a | b\n--|--\n1 | 2\n1 | 2 | 3\n").ragged_row, Some(4));
    }
}
