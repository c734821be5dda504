//! Keeps the converter from escaping what Markdown reads as text anyway.
//!
//! It would write `max\_size`, `\$5` and `?a=1\&b=2`, and an agent copies such backslashes. So these
//! characters pass through it as noncharacters, which are removed from a site's own text.

use crate::text::is_invisible;

const STAND_INS: [(char, char); 3] = [('&', '\u{fdd0}'), ('_', '\u{fdd1}'), ('$', '\u{fdd2}')];
/// No name of a character reference is longer.
const MAX_NAME: usize = 32;

/// Appends a text as HTML for the converter.
pub(super) fn push(html: &mut String, text: &str) {
    let text: String = text.chars().filter(|it| !is_invisible(*it)).collect();
    for (at, character) in text.char_indices() {
        let after = &text[at + character.len_utf8()..];
        let is_text = match character {
            '&' => !may_start_reference(after),
            '_' => {
                text[..at].ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric)
            }
            other => other == '$',
        };
        match STAND_INS.iter().find(|(own, _)| is_text && *own == character) {
            Some((_, stand_in)) => html.push(*stand_in),
            None => crate::text::push_markup(html, character.encode_utf8(&mut [0; 4])),
        }
    }
}

pub(super) fn html(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    push(&mut html, text);
    html
}

/// Puts the characters back into the converter's Markdown.
pub(super) fn lift(markdown: &str) -> String {
    let own =
        |character| STAND_INS.iter().find(|it| it.1 == character).map_or(character, |it| it.0);
    markdown.chars().map(own).collect()
}

/// A name that runs to the end may go on in the next piece of text.
fn may_start_reference(after: &str) -> bool {
    let mut start = after.bytes().take(MAX_NAME + 1);
    start.find(|it| !it.is_ascii_alphanumeric() && *it != b'#').is_none_or(|it| it == b';')
}
