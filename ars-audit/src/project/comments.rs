//! Code without its comments, so that a note such as "TODO: dry run" is no feature.

use super::Language;

/// Strings stay, since flags are declared in them. A Python docstring stays only if it is a usage
/// text, from which docopt makes a parser.
pub(super) fn strip(text: &str, language: Language) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let opened = spans(language).iter().find(|(open, ..)| rest.starts_with(open));
        let length = opened.map_or(first.len_utf8(), |&(open, close, kind)| {
            open.len() + length_up_to(&rest[open.len()..], close, kind)
        });
        let (piece, after) = rest.split_at(length);
        match opened.map(|it| it.2) {
            Some(Kind::Comment) => code.push('\n'),
            Some(Kind::Docstring) if !piece.to_ascii_lowercase().contains("usage:") => {}
            _ => code.push_str(piece),
        }
        rest = after;
    }
    code
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Comment,
    Docstring,
    Literal,
}

/// What opens and closes each kind of span. A longer opening comes before one that starts it.
fn spans(language: Language) -> &'static [(&'static str, &'static str, Kind)] {
    use Kind::{Comment, Docstring, Literal};
    match language {
        Language::Python => &[
            ("#", "\n", Comment),
            ("\"\"\"", "\"\"\"", Docstring),
            ("'''", "'''", Docstring),
            ("\"", "\"", Literal),
            ("'", "'", Literal),
        ],
        // A single quote may be a lifetime, so only the one that holds a double quote is a span.
        Language::Rust => &[
            ("//", "\n", Comment),
            ("/*", "*/", Comment),
            ("'\"", "'", Literal),
            ("\"", "\"", Literal),
        ],
        Language::Go | Language::JavaScript => &[
            ("//", "\n", Comment),
            ("/*", "*/", Comment),
            ("\"", "\"", Literal),
            ("'", "'", Literal),
            ("`", "`", Literal),
        ],
    }
}

/// The length of the text up to and with `close`, or all of it.
fn length_up_to(text: &str, close: &str, kind: Kind) -> usize {
    let is_escaped =
        |at: usize| text[..at].bytes().rev().take_while(|&it| it == b'\\').count() % 2 == 1;
    let mut ends = text.match_indices(close).map(|(at, _)| at);
    ends.find(|&at| kind == Kind::Comment || !is_escaped(at))
        .map_or(text.len(), |at| at + close.len())
}
