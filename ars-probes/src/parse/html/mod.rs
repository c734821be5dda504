//! Reads HTML in one pass of a tokenizer, as a reader without JavaScript would. No tree is built,
//! since that takes time quadratic in a page's depth.

mod budget;
mod outline;
mod summary;

use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::{LocalName, local_name};

use self::budget::AttributeBudget;
pub(crate) use self::outline::{CodeBlocks, Link, Load, MAX_LINKS, Outline};
pub(crate) use self::summary::Summary;
use crate::text::pattern;

const CHUNK_BYTES: usize = 4_096;

/// A page that would take too long to read.
#[derive(Debug)]
pub(crate) struct TooManyAttributes;

impl std::fmt::Display for TooManyAttributes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("gave a page past the limit on attributes (about 7,000 in one tag)")
    }
}

/// Whether a body is an HTML page, whatever its content type says.
pub(crate) fn is_html(body: &str) -> bool {
    let start = &body[..body.char_indices().nth(4_000).map_or(body.len(), |(offset, _)| offset)];
    body.trim_start().starts_with('<')
        && pattern!(r"(?i-u)<(?:!doctype\s+html|html|head|body)(?:[\s/>]|$)").is_match(start)
}

/// Whether a short HTML page only says that there is no such page.
pub(crate) fn is_soft_404(body: &str) -> bool {
    const LONGEST: usize = 8_000;
    body.chars().nth(LONGEST - 1).is_none()
        && is_html(body)
        && read(body, false).is_ok_and(|(page, _)| page.says_not_found())
}

/// Summarises a page and, if wanted, outlines its links, images and code too.
pub(crate) fn read(
    source: &str,
    with_outline: bool,
) -> Result<(Summary, Outline), TooManyAttributes> {
    let reader = Reader { outline: with_outline.then(Outline::default), ..Reader::default() };
    let tokenizer = Tokenizer::new(Sink(RefCell::new(reader)), TokenizerOpts::default());
    let queue = BufferQueue::default();
    let mut rest = source;
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        queue.push_back(StrTendril::from_slice(chunk));
        let _ = tokenizer.feed(&queue);
        tokenizer.sink.0.borrow_mut().budget.check(source, source.len() - rest.len())?;
    }
    tokenizer.end();
    let reader = tokenizer.sink.0.take();
    Ok((reader.summary, reader.outline.unwrap_or_default()))
}

#[derive(Default)]
struct Reader {
    summary: Summary,
    outline: Option<Outline>,
    budget: AttributeBudget,
    svg_depth: usize,
    /// Inside `script` or `style`, which the next tag ends.
    in_code: bool,
}

struct Sink(RefCell<Reader>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let reader = &mut *self.0.borrow_mut();
        match token {
            Token::TagToken(tag) => return reader.tag(&tag),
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
        if self.in_code {
            self.outline.iter_mut().for_each(|outline| outline.script_text(text));
        } else if self.svg_depth == 0 {
            self.summary.text(text);
            self.outline.iter_mut().for_each(|outline| outline.text(text));
        }
    }

    fn tag(&mut self, tag: &Tag) -> TokenSinkResult<()> {
        self.budget.token(tag.attrs.len());
        self.in_code = false;
        let opens = tag.kind == TagKind::StartTag;
        if tag.name == local_name!("svg") && !tag.self_closing {
            self.svg_depth =
                if opens { self.svg_depth + 1 } else { self.svg_depth.saturating_sub(1) };
        }
        self.summary.tag(tag);
        self.outline.iter_mut().for_each(|outline| outline.tag(tag));
        // Inside SVG these names are ordinary elements, which may close themselves.
        if !opens || self.svg_depth > 0 {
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
    fn html_is_told_by_its_start() {
        assert!(is_html("\n<!DOCTYPE HTML><p>") && is_html("<!-- x --><BODY class=a>"));
        assert!(!is_html("# Use <html>") && !is_html("<header>") && !is_html("<?xml?><urlset>"));
    }

    #[test]
    fn a_soft_404_says_so_in_a_title_or_in_few_words() {
        let long = "Parcels. ".repeat(40);
        assert!(is_soft_404(&format!("<html><h1>Page <b>Not</b>\nFound</h1>{long}")));
        assert!(is_soft_404("<html><p>Nothing here"));
        assert!(!is_soft_404(&format!("<html><h1>Errors</h1><p>page not found {long}")));
        assert!(!is_soft_404("page not found"));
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
