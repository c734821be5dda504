//! Text for people, in which a stranger's words cannot act on whatever shows them.

use std::borrow::Cow;

/// Makes a text safe to print as part of one line.
///
/// Line breaks and tabs become spaces. Other control characters, those that reorder a line and
/// those that XML forbids are spelt out: an escape character becomes `\u{1b}`.
pub fn plain(text: &str) -> Cow<'_, str> {
    // With no early exit, the compiler tests many bytes at once.
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_printable_ascii || !text.contains(is_active) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' => safe.push(' '),
            _ if is_active(character) => safe.extend(character.escape_unicode()),
            _ => safe.push(character),
        }
    }
    safe.into()
}

fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Goes on from a message about the unknown `word`, if one of the `known` is like it.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let rated = known.into_iter().map(|it| (strsim::normalized_damerau_levenshtein(&word, it), it));
    let nearest = rated.filter(|it| it.0 >= 0.55).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|it| format!("; did you mean `{}`?", it.1)).unwrap_or_default()
}

/// Fills lines of 80 columns. It breaks at spaces only, so that a URL or an id can be copied.
pub(crate) fn wrap(text: &str, first: &str, indent: &str) -> String {
    let options = textwrap::Options::new(80)
        .initial_indent(first)
        .subsequent_indent(indent)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&plain(text), options)
}

/// Such as `1 check` or `2 checks`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
