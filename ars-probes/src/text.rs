//! Makes a site's text fit to show: short, on one line, and unable to steer a terminal.

use std::fmt::Display;

const QUOTE_CHARS: usize = 60;

/// At most `limit` characters of `text`, with anything that is not plain text replaced.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut chars = text.chars();
    let mut shown: String = chars.by_ref().take(limit).map(printable).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}

/// A site's own words, clipped and in quotation marks.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", clip(text, QUOTE_CHARS))
}

/// `1 tool`, `2 tools`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The items, parted by commas.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether `text` is one of `words`, in any case.
pub(crate) fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether `word` is in `text` with no letter, digit or underscore on either side.
pub(crate) fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(joins) && !text[start + word.len()..].starts_with(joins)
    })
}

/// The words of an identifier or a URL, in lower case, split at camelCase and punctuation.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    pattern!(r"[A-Z]*[a-z]+|[A-Z]+").find_iter(text).flat_map(|found| {
        // An acronym runs straight into the next word: `APIBatch`.
        let found = found.as_str();
        let (acronym, word) = found.split_at(
            found
                .rfind(|c: char| c.is_ascii_uppercase())
                .filter(|last| last + 1 < found.len())
                .unwrap_or(0),
        );
        [acronym, word].into_iter().filter(|part| !part.is_empty()).map(str::to_ascii_lowercase)
    })
}

fn printable(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        // Bidirectional controls reorder the text around them.
        '\u{061c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    }
}

/// A regular expression that is compiled once, on first use.
macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($source).expect("a literal pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_survive() {
        assert_eq!(clip("a\u{1b}[2J\u{9b}\nb\u{202e}", 20), "a\u{fffd}[2J\u{fffd} b\u{fffd}");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("荷物を届け", 3), "荷物を…");
        assert_eq!(clip("荷物を", 3), "荷物を");
    }

    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(
            words("/v1/getAPIBatch_JOBS:batchy").collect::<Vec<_>>(),
            ["v", "get", "api", "batch", "jobs", "batchy"]
        );
    }

    #[test]
    fn every_line_ending_ends_a_line() {
        assert_eq!(lines("a\r\nb\rc\nd").collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    }
}
