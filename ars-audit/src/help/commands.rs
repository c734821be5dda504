//! The subcommands that a page lists.

use std::collections::{BTreeSet, HashSet};

use super::{Line, Names};
use crate::words::{Words, is_one_of};

/// One line of a command list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// Several words for a command under a namespace: `env list`.
    pub name: String,
    pub summary: String,
    /// Whether it is listed as a group of further commands.
    pub is_topic: bool,
}

#[derive(Default)]
pub(super) struct List {
    pub entries: Vec<Entry>,
    pub is_prefixed: bool,
    /// The numbers of the lines that it takes up.
    pub lines: BTreeSet<usize>,
}

pub(super) fn find(lines: &[Line], forms: &[String], names: &Names) -> List {
    let mut list = List::default();
    list.read_subparsers(lines, forms);
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        at = if opens_list(line) { list.read_block(lines, at, names) } else { at + 1 };
    }
    if list.entries.is_empty() {
        list.read_forms(forms);
    }
    if list.entries.is_empty() {
        list.read_choices(lines);
    }
    let mut seen = HashSet::new();
    list.entries.retain(|entry| seen.insert(entry.name.clone()));
    list
}

/// `Commands:`, `CORE COMMANDS` or `These are common commands used in various situations:`.
fn opens_list(line: Line) -> bool {
    if line.indent > 4 || !line.text.starts_with(char::is_alphabetic) {
        return false;
    }
    let words = Words::new(line.text);
    let is_title = line.text.starts_with(char::is_uppercase)
        && !line.text.contains("  ")
        && words.iter().count() <= 3
        && line.text.ends_with(char::is_alphabetic)
        && words.iter().next_back().is_some_and(|it| is_one_of(it, "commands subcommands"));
    let is_label = line.text.ends_with(':') && words.has("commands|subcommands|command is one of");
    (is_title || is_label) && !words.has("example*|options|flags") || line.text == TOPICS
}

/// oclif's heading for groups of commands. The `HELP TOPICS` of others are articles.
const TOPICS: &str = "TOPICS";

/// Whether a heading without a colon is followed by something else than commands.
fn opens_other_section(line: Line, next: Option<&Line>) -> bool {
    let words = Words::new(line.text);
    let is_named = words.iter().count() <= 4 && words.has("arguments|positionals|options|examples");
    is_named || next.is_some_and(|it| it.indent > line.indent && it.text.starts_with('-'))
}

impl List {
    /// Reads the entries under a heading, and returns the number of the line after them.
    fn read_block(&mut self, lines: &[Line], heading: usize, names: &Names) -> usize {
        let is_rule =
            |line: &Line| line.text.len() > 2 && line.text.chars().all(|c| "-=".contains(c));
        let is_underlined = lines.get(heading + 1).is_some_and(is_rule);
        let mut rows: Vec<(usize, &str)> = Vec::new();
        let is_plain_heading = Words::new(lines[heading].text).iter().count() <= 3;
        let mut indent = None;
        let mut at = heading + 1 + usize::from(is_underlined);
        // After a break, only what is plainly a row of the same table carries the list on.
        let mut after_break = false;
        while let Some(&line) = lines.get(at) {
            let is_outside = match indent {
                Some(indent) => line.indent < indent,
                None => line.indent <= lines[heading].indent && !is_underlined,
            };
            let is_title = || {
                line.is_heading()
                    || opens_list(line)
                    || opens_other_section(line, lines.get(at + 1))
            };
            let starts_section = is_outside && is_title() || lines.get(at + 1).is_some_and(is_rule);
            if starts_section {
                break;
            }
            if line.is_blank() || is_outside {
                after_break = indent.is_some() || after_break || !line.is_blank();
            } else if !self.lines.contains(&at) && *indent.get_or_insert(line.indent) == line.indent
            {
                let has_text_below = lines.get(at + 1).is_some_and(|it| it.indent > line.indent);
                if !after_break || line.text.contains("  ") || has_text_below {
                    rows.push((at, line.text));
                }
            }
            at += 1;
        }

        // A sentence among the rows explains the sample call above it.
        let row_count = rows.len();
        rows.retain(|(_, text)| names.after_tool(text).is_some() || !is_sentence(text));
        let is_prefixed = rows.iter().all(|(_, text)| names.after_tool(text).is_some());
        // Whole commands with nothing beside them are examples.
        let is_table = |(_, text): &(usize, &str)| text.contains("  ") || text.contains(['<', '[']);
        if is_prefixed
            && !rows.iter().any(is_table)
            && (!is_plain_heading || rows.len() < row_count)
        {
            return at;
        }

        let column = rows.iter().find_map(|(_, text)| summary_column(text));
        // oclif repeats the path, without the tool's name.
        let path = names.path.iter().map(|name| format!("{name} ")).collect::<String>();
        let repeats_path = |text: &str| {
            text.strip_prefix(&path).is_some_and(|it| it.starts_with(char::is_lowercase))
        };
        let has_paths = !path.is_empty() && rows.iter().all(|(_, text)| repeats_path(text));
        let namespaces: HashSet<_> = lines[heading..at].iter().map(|line| line.text).collect();
        for (number, text) in rows {
            let text = match (is_prefixed, has_paths) {
                (true, _) => names.after_path(text).unwrap_or_default(),
                (false, true) => &text[path.len()..],
                (false, false) => text,
            };
            let first = text.split(' ').next().unwrap_or_default();
            let may_nest =
                is_prefixed || text.contains("  ") && (has_paths || namespaces.contains(first));
            let nested = nested_entry(text).filter(|_| may_nest);
            let mut entries = nested.map_or_else(|| entries(text, column), |it| vec![it]);
            let below = lines.get(number + 1).filter(|it| it.indent > lines[number].indent);
            for entry in &mut entries {
                entry.is_topic = lines[heading].text == TOPICS;
                if let Some(below) = below.filter(|_| entry.summary.is_empty()) {
                    entry.summary = below.text.into();
                }
            }
            if !entries.is_empty() {
                self.is_prefixed |= is_prefixed;
                self.lines.insert(number);
                self.entries.extend(entries);
            }
        }
        at
    }

    /// argparse ends its usage with `{a,b} ...` or `COMMAND ...`, and lists entries under that.
    fn read_subparsers(&mut self, lines: &[Line], forms: &[String]) {
        let Some(form) = forms.first().and_then(|it| it.strip_suffix(" ...")) else { return };
        let operand = form.rsplit(' ').next().unwrap_or_default();
        let listed = lines.iter().rposition(|it| it.indent == 2 && it.first_word() == operand);
        if let Some(start) = listed {
            let below = lines.iter().enumerate().skip(start + 1);
            for (at, line) in below.take_while(|(_, line)| line.indent > 2) {
                self.lines.insert(at);
                if line.indent == 4 {
                    // A long name, or one with aliases, has its summary on the next line.
                    let next =
                        lines.get(at + 1).filter(|it| it.indent > 4 && !line.text.contains("  "));
                    let row = next.map(|it| format!("{}  {}", line.first_word(), it.text));
                    self.entries.extend(entries(row.as_deref().unwrap_or(line.text), None));
                }
            }
            self.lines.insert(start);
        }
        // The choices repeat the list, with aliases, so they only stand in for a missing one.
        let choices = operand.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        if let Some(choices) = choices.filter(|_| self.entries.is_empty()) {
            self.entries.extend(choices.split(',').filter_map(|name| entry(name, "")));
        }
    }

    /// An operand whose choices are verbs, as in `{get,set,del}`, picks a command too.
    fn read_choices(&mut self, lines: &[Line]) {
        const VERBS: &str = "add create del delete get list remove set show start stop update";
        let operands = lines.iter().filter(|line| line.indent == 2);
        let mut lists =
            operands.filter_map(|it| it.first_word().strip_prefix('{')?.strip_suffix('}'));
        let verbs =
            lists.find(|list| list.split(',').filter(|it| is_one_of(it, VERBS)).count() > 1);
        self.entries
            .extend(verbs.unwrap_or_default().split(',').filter_map(|name| entry(name, "")));
    }

    /// docopt names commands only in its usage lines. One word alone is more likely an operand.
    fn read_forms(&mut self, forms: &[String]) {
        const OPERANDS: &str = "file* path* dir* source* src target* name* command* option* \
            pattern* expression* string* input* url* host*";
        let first_words = forms.iter().filter_map(|form| form.split(' ').next());
        let literal = first_words.filter(|it| !it.contains('_') && !is_one_of(it, OPERANDS));
        let entries: Vec<_> = literal.filter_map(|name| entry(name, "")).collect();
        if entries.iter().any(|it| it.name != entries[0].name) {
            self.entries = entries;
        }
    }
}

fn is_sentence(row: &str) -> bool {
    row.starts_with(char::is_uppercase) && !row.contains("  ")
}

/// The command on a row that starts with several names: `env list  Lists them.`
fn nested_entry(row: &str) -> Option<Entry> {
    let (cell, summary) = row.split_once("  ").unwrap_or((row, ""));
    let words: Vec<_> = cell.split(' ').take_while(|word| is_name(word)).collect();
    let summary = summary.trim_start_matches([' ', '#']).into();
    (2..=3).contains(&words.len()).then(|| Entry {
        name: words.join(" "),
        summary,
        is_topic: false,
    })
}

fn summary_column(row: &str) -> Option<usize> {
    row.split_once("  ").map(|(_, summary)| row.len() - summary.trim_start().len())
}

/// The command on one row, or the several on a row of `a, b, c,`. A sentence has none.
fn entries(row: &str, summary_column: Option<usize>) -> Vec<Entry> {
    let parts = || row.split(',').map(str::trim).filter(|it| !it.is_empty());
    if parts().all(|it| !it.contains(' ')) && (row.ends_with(',') || parts().count() > 2) {
        return parts().filter_map(|name| entry(name, "")).collect();
    }

    let (first, rest) = row.split_once(' ').unwrap_or((row, ""));
    let is_aligned = summary_column == Some(first.len() + 1);
    let summary = match row.split_once("  ").or_else(|| row.split_once(" - ")) {
        Some((_, summary)) => summary,
        None if is_aligned || first.ends_with([':', ',']) => rest,
        None if !rest.starts_with(char::is_lowercase) => rest,
        None => return Vec::new(),
    };
    let name = first.split(['|', ',']).next().unwrap_or_default().trim_end_matches([':', '*']);
    entry(name, summary.trim_start_matches([' ', '#', '-', ':'])).into_iter().collect()
}

fn entry(name: &str, summary: &str) -> Option<Entry> {
    is_name(name).then(|| Entry { name: name.into(), summary: summary.into(), is_topic: false })
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit())
        && word.len() <= 64
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
}
