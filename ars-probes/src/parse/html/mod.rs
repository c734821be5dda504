//! Reads HTML in one pass of a tokenizer, as a reader without JavaScript would. No tree is built,
//! since that takes time quadratic in a page's depth.

mod budget;
mod elements;
mod marks;
mod opening;
mod outline;
mod pointers;
mod reading;
mod regions;
mod summary;

use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::{LocalName, local_name};

use self::budget::AttributeBudget;
use self::elements::OpenElements;
pub(crate) use self::opening::is_html;
pub(crate) use self::outline::{CodeBlocks, Link, Load, MAX_LINKS, Outline};
pub(crate) use self::pointers::{PageLink, Refresh};
pub(crate) use self::reading::Reading;
pub(crate) use self::summary::Summary;

const CHUNK_BYTES: usize = 4_096;

/// A page that would take too long to read.
#[derive(Debug)]
pub(crate) struct TooManyAttributes;

impl std::fmt::Display for TooManyAttributes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("gave a page past the limit on attributes (about 7,000 in one tag)")
    }
}

/// Summarises a page and, if wanted, outlines its links, images and code too.
pub(crate) fn read(
    source: &str,
    with_outline: bool,
) -> Result<(Summary, Outline), TooManyAttributes> {
    let reader = Reader { outline: with_outline.then(Outline::default), ..Reader::default() };
    let reader = run(source, reader, |_| false)?;
    Ok((reader.summary, reader.outline.unwrap_or_default()))
}

/// Summarises a page, and reads it as an agent's fetch tool does.
pub(crate) fn read_as_agent(source: &str) -> Result<(Summary, Reading), TooManyAttributes> {
    let reader = Reader { reading: Some(Reading::default()), ..Reader::default() };
    let reader = run(source, reader, |_| false)?;
    let mut reading = reader.reading.unwrap_or_default();
    reading.finish();
    Ok((reader.summary, reading))
}

/// Summarises a page, and stops soon after the summary `is_enough`.
pub(crate) fn read_until(
    source: &str,
    is_enough: fn(&Summary) -> bool,
) -> Result<Summary, TooManyAttributes> {
    Ok(run(source, Reader::default(), is_enough)?.summary)
}

fn run(
    source: &str,
    reader: Reader,
    is_enough: fn(&Summary) -> bool,
) -> Result<Reader, TooManyAttributes> {
    let tokenizer = Tokenizer::new(Sink(RefCell::new(reader)), TokenizerOpts::default());
    let queue = BufferQueue::default();
    let mut rest = source;
    while !rest.is_empty() && !is_enough(&tokenizer.sink.0.borrow().summary) {
        let chunk;
        (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        queue.push_back(StrTendril::from_slice(chunk));
        let _ = tokenizer.feed(&queue);
        tokenizer.sink.0.borrow_mut().budget.check(source, source.len() - rest.len())?;
    }
    tokenizer.end();
    Ok(tokenizer.sink.0.take())
}

#[derive(Default)]
struct Reader {
    summary: Summary,
    outline: Option<Outline>,
    reading: Option<Reading>,
    budget: AttributeBudget,
    elements: OpenElements,
    /// Inside `script` or `style`, which the next tag ends.
    in_code: bool,
}

struct Sink(RefCell<Reader>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<()> {
        let reader = &mut *self.0.borrow_mut();
        match token {
            Token::TagToken(tag) => return reader.tag(&tag, line as usize),
            Token::CharacterTokens(text) => reader.text(&text),
            Token::ParseError(_) => {}
            _ => reader.budget.token(0),
        }
        TokenSinkResult::Continue
    }
}

impl Reader {
    fn text(&mut self, text: &str) {
        self.budget.token(0);
        self.summary.marks.text(text);
        if self.in_code {
            self.outline.iter_mut().for_each(|outline| outline.script_text(text));
            self.reading.iter_mut().for_each(|reading| reading.pointers.script_text(text));
        } else if !self.elements.in_svg() {
            self.summary.text(text);
            self.outline.iter_mut().for_each(|outline| outline.text(text));
            self.reading.iter_mut().for_each(|reading| reading.text(text));
        }
    }

    fn tag(&mut self, tag: &Tag, line: usize) -> TokenSinkResult<()> {
        self.budget.token(tag.attrs.len());
        self.in_code = false;
        let opens = tag.kind == TagKind::StartTag;
        if opens {
            self.elements.make_room_for(tag);
            let around = self.elements.depth();
            self.summary.closed_to(around);
            self.elements.open(tag);
            self.summary.open(tag, &self.elements);
            if let Some(reading) = self.reading.as_mut().filter(|_| !self.elements.in_svg()) {
                reading.closed_to(tag, around);
                reading.open(tag, Some(self.elements.depth()).filter(|it| *it > around), line);
            }
        } else {
            self.elements.close(&tag.name);
            self.summary.closed_to(self.elements.depth());
            self.summary.marks.close(tag);
            self.reading.iter_mut().for_each(|it| it.closed_to(tag, self.elements.depth()));
        }
        self.outline.iter_mut().for_each(|outline| outline.tag(tag));
        // Inside SVG these names are ordinary elements, which may close themselves.
        if !opens || self.elements.in_svg() {
            return TokenSinkResult::Continue;
        }
        self.in_code = matches!(tag.name, local_name!("script") | local_name!("style"));
        match tag.name {
            local_name!("script") => TokenSinkResult::RawData(RawKind::ScriptData),
            local_name!("title") | local_name!("textarea") => {
                TokenSinkResult::RawData(RawKind::Rcdata)
            }
            local_name!("style")
            | local_name!("xmp")
            | local_name!("iframe")
            | local_name!("noembed")
            | local_name!("noframes") => TokenSinkResult::RawData(RawKind::Rawtext),
            local_name!("plaintext") => TokenSinkResult::Plaintext,
            _ => TokenSinkResult::Continue,
        }
    }
}

fn attribute(tag: &Tag, name: LocalName) -> Option<&str> {
    tag.attrs
        .iter()
        .find(|attribute| attribute.name.local == name)
        .map(|attribute| attribute.value.trim())
}

/// Whether an attribute has this word among its own, in any case.
fn has_word(tag: &Tag, name: LocalName, word: &str) -> bool {
    attribute(tag, name).is_some_and(|value| {
        value.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(word))
    })
}

fn is_json_ld(tag: &Tag) -> bool {
    attribute(tag, local_name!("type"))
        .is_some_and(|kind| kind.eq_ignore_ascii_case("application/ld+json"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(source: &str) -> usize {
        read(source, false).unwrap().0.prose_chars
    }

    #[test]
    fn prose_is_what_a_reader_without_scripts_sees() {
        let source = "<title>A</title><style>p{}</style><script>'<p>x'</script><svg><title/><text>y</text></svg>\
            <noscript><b>B</b></noscript> \n C&amp;<!-- z -->D&nbsp;";
        assert_eq!(prose(source), "A B C&D".len());
    }

    #[test]
    fn an_unclosed_svg_ends_where_html_parsing_ends_it() {
        assert_eq!(prose("<a><svg><path/><text>no</text></a>yes"), 3);
        assert_eq!(prose("<svg><g><text>no<p>yes"), 3);
        assert_eq!(prose("<svg><a>no</a>no</path>no</svg>yes"), 3);
        assert_eq!(prose("<svg><foreignObject><p>no</p><svg></svg>no</foreignObject></svg>yes"), 3);
    }

    #[test]
    fn a_page_needs_scripts_by_a_mount_a_plea_or_their_bulk() {
        let needs = |source: &str| read(source, false).unwrap().0.needs_scripts();
        let code = "a();".repeat(250);
        assert!(needs("<div id=APP></div><script src=a.js></script>"));
        assert!(needs("<noscript><b>Enable JavaScript</b></noscript><script></script>"));
        assert!(needs(&format!("<p>Wait<script>{code}</script>")));
        assert!(!needs("<div id=app></div>") && !needs("<p>Hi<script src=a.js></script>"));
        assert!(!needs(&format!("<div id=app><script type=application/ld+json>{code}</script>")));
    }

    #[test]
    fn the_outline_has_types_scripts_and_alt_attributes() {
        let source = "<link rel='x Alternate' type='Text/Markdown; charset=utf-8' href=a.md>\
            <script src=a.js></script><script src=WebMCP.js></script><script src=b.js data-packs></script>\
            <img alt><img width=0 height=1><img data-alt=x><img alt=a.png><img aria-hidden=true>";
        let outline = read(source, true).unwrap().1;
        assert!(outline.links[0].is_markdown_alternate());
        assert_eq!(outline.webmcp_scripts, ["WebMCP.js", "b.js"]);
        assert_eq!((outline.images, outline.images_with_alt, outline.described_images), (2, 1, 0));
    }

    #[test]
    fn many_attributes_are_refused_but_long_ones_are_not() {
        let attributes =
            |count: usize| (0..count).map(|n| format!(" a{n}='<b x>'")).collect::<String>();
        assert!(read(&format!("<p{}>", attributes(200_000)), false).is_err());
        assert!(read(&format!("<p{}>", attributes(3_000)).repeat(10), false).is_err());
        assert_eq!(prose(&format!("<p{}>ok", attributes(3_000))), 2);
        assert_eq!(prose(&format!("<path d=\"{}\"/>ok", "M 1 2 ".repeat(50_000))), 2);
        assert_eq!(prose(&format!("<!-- {} -->ok", "word ".repeat(50_000))), 2);
    }
}
