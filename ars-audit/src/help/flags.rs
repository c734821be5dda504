//! The flag tables of a page.

use std::collections::BTreeSet;

use super::Line;
use crate::words::{Words, is_one_of};

/// The width of `-x, `, by which a flag with no letter is indented further than its neighbors.
const LETTER_WIDTH: usize = 4;

/// One flag, under all its names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flag {
    pub names: Vec<String>,
    /// What stands for its value, such as `<FILE>` or `{json,text}`. Empty if it takes none.
    pub value: String,
    pub description: String,
}

impl Flag {
    /// Its longest name, but of `--color / --no-color` the first.
    pub(crate) fn name(&self) -> &str {
        let is_opposite = |name: &&String| {
            let plain = name.strip_prefix("--no-");
            plain.is_some_and(|it| {
                self.names.iter().any(|other| other.strip_prefix("--") == Some(it))
            })
        };
        let names = self.names.iter().rev().filter(|name| !is_opposite(name));
        names.max_by_key(|name| name.len()).map_or("", String::as_str)
    }

    /// Whether it has one of `names`, a list parted by spaces. `-word` stands for `--word` too.
    pub(crate) fn is_named(&self, names: &str) -> bool {
        let is_word = |name: &str| name.len() > 3 && is_one_of(&format!("-{name}"), names);
        self.names.iter().any(|name| is_one_of(name, names) || is_word(name))
    }

    pub(crate) fn takes_value(&self) -> bool {
        // yargs gives the type after the description.
        const TYPES: [&str; 4] = ["[string]", "[number]", "[array]", "[choices:"];
        !self.value.is_empty() && self.value != "<bool>"
            || TYPES.iter().any(|it| self.description.contains(it))
    }

    /// Whether its value is the name of a file.
    pub(crate) fn takes_path(&self) -> bool {
        Words::new(&self.value).has("file|filename|path|dir|directory|folder")
    }

    /// The words of its value and its description.
    pub(crate) fn says(&self) -> Words {
        Words::new(&format!("{} {}", self.value, self.description))
    }
}

/// A line that starts a flag's entry.
struct Definition {
    flag: Flag,
    indent: usize,
    /// Where its description starts, once there is one.
    column: Option<usize>,
    /// Whether only one space parts the names from the text, as in a sentence.
    runs_on: bool,
}

pub(super) fn find(lines: &[Line], usage: &BTreeSet<usize>) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut open: Option<Definition> = None;
    let mut previous = Line::new("");
    for (at, &line) in lines.iter().enumerate() {
        let above = std::mem::replace(&mut previous, line);
        if line.is_blank() {
            continue;
        }
        let is_excluded = usage.contains(&at) || above.text.ends_with('\\');
        let definition = Definition::parse(line).filter(|_| !is_excluded);
        // At the margin, a description may stand right below its flag with no indent.
        let is_below = |it: &Definition| {
            let is_prose = definition.is_none() && !above.is_blank() && !line.is_heading();
            it.indent == 0 && line.indent == 0 && it.column.unwrap_or(0) == 0 && is_prose
        };
        let is_continued =
            |it: &&mut Definition| it.is_continued_by(line, &definition) || is_below(it);
        if let Some(open) = open.as_mut().filter(is_continued) {
            open.column.get_or_insert(line.indent);
            if !open.flag.description.is_empty() {
                open.flag.description.push(' ');
            }
            open.flag.description.push_str(line.text);
            continue;
        }
        // A sentence that was wrapped just before a flag's name defines nothing.
        let is_in_table = open.is_some() && !above.is_blank()
            || line.indent > 0 && (above.is_blank() || above.indent < line.indent);
        flags.extend(open.take().map(|it| it.flag));
        open = definition.filter(|it| !it.runs_on || is_in_table);
        if let Some(beside) = open.as_mut().and_then(Definition::take_neighbor) {
            flags.push(beside);
        }
    }
    flags.extend(open.map(|it| it.flag));
    flags
}

impl Definition {
    fn is_continued_by(&self, line: Line, as_definition: &Option<Self>) -> bool {
        let Some(deeper @ 1..) = line.indent.checked_sub(self.indent) else { return false };
        let Some(other) = as_definition else { return true };
        let is_table_row = other.column.is_some() && !other.runs_on;
        match self.column {
            Some(column) => line.indent >= column && !(is_table_row && deeper <= LETTER_WIDTH),
            None => other.runs_on || !is_table_row && deeper > LETTER_WIDTH,
        }
    }

    /// Splits off the second flag of a table that has two to a line.
    fn take_neighbor(&mut self) -> Option<Flag> {
        let description = &mut self.flag.description;
        let gap = description.find("  -").filter(|&at| !description[..at].ends_with('.'))?;
        let neighbor = Self::parse(Line::new(&description[gap..]))?;
        neighbor.column?;
        description.truncate(description[..gap].trim_end().len());
        Some(neighbor.flag)
    }

    fn parse(line: Line) -> Option<Self> {
        let mut flag = Flag::default();
        let mut rest = take_header(line.text, &mut flag);
        if flag.names.is_empty() {
            return None;
        }

        // One or two plain words before a gap, or one at the end, stand for the value.
        let gap = ["  ", " : "].iter().filter_map(|it| rest.find(it)).min();
        let (cell, after) = rest.split_at(gap.unwrap_or(rest.len()));
        let most = if after.is_empty() { 1 } else { 2 };
        let is_word = cell.starts_with(' ') && (most == 2 || !cell.contains(char::is_uppercase));
        if is_word && cell.split_whitespace().count() <= most && !cell.ends_with(':') {
            flag.value.push_str(cell);
            rest = &rest[cell.len()..];
        }

        // Further columns of names, or of a value when a description follows.
        while rest.starts_with("  ") {
            let mut wider = flag.clone();
            let after = take_header(rest.trim_start(), &mut wider);
            let has_names = wider.names.len() > flag.names.len();
            let is_column = after.starts_with("  ") || after.is_empty() && has_names;
            if !is_column || wider.names.len() + wider.value.len() > 200 {
                break;
            }
            (flag, rest) = (wider, after);
        }

        let marked =
            [":", " : ", " # ", " = ", " -- ", " - "].iter().find_map(|it| rest.strip_prefix(it));
        let description = marked.unwrap_or(rest).trim_start().trim_start_matches(": ");
        let before = &line.text[..line.text.len() - description.len()];
        flag.value = flag.value.trim().into();
        flag.description = description.into();
        Some(Self {
            flag,
            indent: line.indent,
            column: (!description.is_empty()).then(|| line.indent + before.chars().count()),
            runs_on: !description.is_empty() && marked.is_none() && !rest.starts_with("  "),
        })
    }
}

/// Takes names and placeholders, up to a gap or a plain word, and returns what is left.
fn take_header<'a>(mut text: &'a str, flag: &mut Flag) -> &'a str {
    while !text.is_empty() && !text.starts_with("  ") {
        let start = text.trim_start_matches([' ', ',', '|']);
        let (token, after) = start.split_at(token_length(start));
        let unbracketed = token.strip_prefix(['[', '(']).and_then(|it| it.strip_suffix([']', ')']));
        let unbracketed = unbracketed.filter(|_| token.starts_with('[') || !flag.names.is_empty());
        let name_token = unbracketed.filter(|it| it.starts_with('-')).unwrap_or(token);

        if let Some(name) = name_token.strip_prefix("--[no-]") {
            let (name, value) = name.split_once(['=', '[']).unwrap_or((name, ""));
            flag.names.extend([format!("--{name}"), format!("--no-{name}")]);
            flag.value.push_str(value);
        } else if let Some((name, value)) = split_name(name_token) {
            flag.names.push(name.into());
            if let Some(alias) = value.strip_prefix('/').and_then(split_name) {
                flag.names.push(alias.0.into());
            } else if value == ":" {
                return &start[name.len()..];
            } else if value.contains(char::is_alphanumeric) {
                flag.value.extend([" ", value]);
            }
        } else if flag.names.is_empty() {
            break;
        } else if is_placeholder(token)
            || after.starts_with(", -")
            || text.starts_with(',') && !text.starts_with(", ")
        {
            flag.value.extend([" ", token]);
        } else if !(is_one_of(token, "/ or") && after.starts_with(" -")
            || token.chars().all(|c| c == '.'))
        {
            break;
        }
        text = after;
    }
    text
}

/// A token ends at a space, or at a comma or bar before the next name, outside brackets.
fn token_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        let next = &text[at + c.len_utf8()..];
        match c {
            '<' | '[' | '{' | '(' => depth += 1,
            '>' | ']' | '}' | ')' => depth = depth.saturating_sub(1),
            ' ' if depth == 0 || next.starts_with(' ') => return at,
            ',' | '|' if depth == 0 && next.starts_with([' ', '-']) => return at,
            _ => {}
        }
    }
    text.len()
}

/// Parts `--color[=WHEN]` into the flag's name and what is attached to it.
pub(super) fn split_name(token: &str) -> Option<(&str, &str)> {
    let word = token.strip_prefix("--").or_else(|| token.strip_prefix(['-', '+']))?;
    let length = match word.chars().next()? {
        '?' | '.' | '#' | '@' if token.len() == word.len() + 1 => 1,
        first if first.is_ascii_alphanumeric() => {
            let end = word.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
            word[..end.unwrap_or(word.len())].trim_end_matches(['.', '-']).len()
        }
        _ => return None,
    };
    Some(token.split_at(token.len() - word.len() + length))
}

fn is_placeholder(token: &str) -> bool {
    const GO_TYPES: &str = "string strings stringArray stringToString int ints int32 int64 uint \
        uint32 uint64 float float32 float64 duration";
    let is_capitals = token.contains(char::is_uppercase) && !token.contains(char::is_lowercase);
    token.starts_with(['<', '[', '{', '"', '\''])
        || token.starts_with('=') && token.len() > 1
        || token.contains('|')
        || is_capitals
        || is_one_of(token, GO_TYPES)
}
