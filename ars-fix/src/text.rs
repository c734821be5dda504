//! Keeps a site's text from acting on the file that it is written into.

/// The text on one line, with single spaces and nothing invisible.
pub(crate) fn one_line(text: &str) -> String {
    let visible: String = text.chars().filter(|it| !is_invisible(*it)).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Controls other than white space, noncharacters, and what reorders a line.
pub(crate) fn is_invisible(character: char) -> bool {
    (character.is_control() && !character.is_whitespace())
        || matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{fdd0}'..='\u{fdef}' | '\u{feff}')
}

/// One line of text, as Markdown that shows just that text.
pub(crate) fn markdown(line: &str) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let next = line[at + character.len_utf8()..].chars().next();
        let ends_word = next.is_none_or(|it| it == ' ');
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' => true,
            '_' => {
                !(line[..at].ends_with(char::is_alphanumeric)
                    && next.is_some_and(char::is_alphanumeric))
            }
            '&' => !ends_word,
            ':' => line[..=at].ends_with(crate::seal::PREFIX),
            '#' => at == 0 || line[..at].ends_with(' '),
            '>' | '-' | '+' => at == 0,
            '.' | ')' => at == digits && digits > 0 && ends_word,
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([character]));
    }
    escaped
}

/// Appends a text as the content of an HTML or XML element, or of an attribute in double quotes.
pub(crate) fn push_markup(out: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            _ if is_invisible(character) => {}
            _ => out.push(character),
        }
    }
}

pub(crate) fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    push_markup(&mut escaped, text);
    escaped
}
