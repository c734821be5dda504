//! The usage lines of a page.

use std::collections::{BTreeSet, HashMap};

use super::flags::{Flag, split_name};
use super::{Line, Names, stem};

/// The width of `usage: `. A wrapped form is indented at least this far.
const LABEL_WIDTH: usize = 7;

#[derive(Default)]
pub(super) struct Usage<'a> {
    /// The numbers of the lines that it takes up.
    pub lines: BTreeSet<usize>,
    /// Those lines, without their labels.
    parts: Vec<&'a str>,
}

pub(super) fn find<'a>(lines: &[Line<'a>], tool: &str) -> Usage<'a> {
    let mut usage = Usage::default();
    // Inside a usage block: the program's name, once a form has shown it.
    let mut block: Option<Option<&str>> = None;
    for (at, &line) in lines.iter().enumerate() {
        let text = match (after_label(line), block) {
            (Some(text), _) => {
                block = Some(None);
                text
            }
            (None, None) if usage.parts.is_empty() && is_unlabeled_form(line, tool) => {
                block = Some(None);
                line.text
            }
            (None, Some(None)) if !line.text.starts_with('-') && !line.is_heading() => line.text,
            (None, Some(Some(program))) if continues(line, [program, tool]) => {
                line.text.trim_start_matches("or:").trim_start()
            }
            _ => {
                block = None;
                continue;
            }
        };
        usage.lines.insert(at);
        let text = text.trim_start_matches("$ ");
        if !text.is_empty() {
            block = block.map(|program| program.or(text.split(' ').next()));
            usage.parts.push(text);
        }
    }
    usage
}

/// What follows `Usage:`, or nothing if the line is a `USAGE` or `SYNOPSIS` heading.
fn after_label(line: Line<'_>) -> Option<&str> {
    let (label, rest) = line.text.split_once(':').unwrap_or((line.text, ""));
    let is_label = ["usage", "synopsis"].iter().any(|it| it.eq_ignore_ascii_case(label));
    (is_label && line.indent < LABEL_WIDTH).then(|| rest.trim_start())
}

fn is_unlabeled_form(line: Line, tool: &str) -> bool {
    let Some((program, rest)) = line.text.split_once(' ') else { return false };
    // yargs starts a subcommand's page with its form, at the margin.
    let is_form = rest.starts_with('[') || line.indent == 0 && rest.ends_with(['>', ']']);
    line.indent <= 4 && stem(program) == stem(tool) && is_form && !rest.contains("  ")
}

/// The lines outside the usage that show flags as it does: `[--name <name>] [--force]`.
pub(super) fn bracketed_lines(lines: &[Line], usage: &Usage) -> BTreeSet<usize> {
    let is_synopsis =
        |text: &str| text.starts_with("[-") && text.ends_with(']') && !text.contains("  ");
    (0..lines.len())
        .filter(|at| is_synopsis(lines[*at].text) && !usage.lines.contains(at))
        .collect()
}

fn continues(line: Line, programs: [&str; 2]) -> bool {
    let first = line.first_word();
    let is_table_row = line.text.contains("  ");
    programs.contains(&first)
        || first == "or:"
        || !line.is_blank()
            && !is_table_row
            && (line.indent >= LABEL_WIDTH || line.text.starts_with(['[', '{', '(', '|']))
}

impl<'a> Usage<'a> {
    /// What the tool calls itself.
    pub(super) fn program(&self) -> Option<&'a str> {
        let name = self.parts.first()?.split(' ').next()?.rsplit('/').next()?;
        (name.starts_with(char::is_alphanumeric) && !name.ends_with(':')).then_some(name)
    }

    /// Each form on one line, without the command's own name.
    pub(super) fn forms(&self, names: &Names) -> Vec<String> {
        let mut forms: Vec<String> = Vec::new();
        for part in &self.parts {
            match (names.after_path(part).or_else(|| names.after_tool(part)), forms.last_mut()) {
                (None, Some(form)) => form.extend([" ", part]),
                (rest, _) => forms.push(rest.unwrap_or(part).into()),
            }
        }
        forms
    }
}

/// Adds the flags that the forms show and no table does. In `-v | --version` both are one flag.
/// A flag of a table takes its value from a form, if only the form shows one.
pub(super) fn add_flags<'a>(forms: impl Iterator<Item = &'a str>, flags: &mut Vec<Flag>) {
    let mut known = HashMap::<String, usize>::new();
    for (at, flag) in flags.iter().enumerate() {
        known.extend(flag.names.iter().map(|name| (name.clone(), at)));
    }
    for form in forms {
        let spaced = form.replace("[no-]", "");
        let spaced = spaced.replace(['[', '('], " [ ").replace([']', ')'], " ] ");
        let spaced = spaced.replace(" |", " | ").replace("|-", " | -");
        let tokens: Vec<&str> = spaced.split_whitespace().collect();
        for (at, token) in tokens.iter().enumerate() {
            let Some((name, attached)) = split_name(token) else { continue };
            let next = tokens.get(at + 1).filter(|it| !it.starts_with(['-', '[', ']', '|']));
            let value = if attached.is_empty() { next.unwrap_or(&"") } else { attached };
            if let Some(flag) = known.get(name).and_then(|&at| flags.get_mut(at)) {
                let is_bracketed = at > 0 && tokens[at - 1] == "[" && value.starts_with('<');
                if flag.value.is_empty() && is_bracketed {
                    flag.value = value.into();
                }
                continue;
            }
            if name.starts_with('+') {
                continue;
            }
            let letter = at.checked_sub(2).filter(|&it| tokens[it + 1] == "|").map(|it| tokens[it]);
            match flags.last_mut() {
                Some(last) if letter.is_some_and(|it| it.len() == 2 && last.names == [it]) => {
                    last.names.push(name.into());
                    last.value = value.into();
                }
                _ => flags.push(Flag {
                    names: vec![name.into()],
                    value: value.into(),
                    description: String::new(),
                }),
            }
            known.insert(name.into(), flags.len() - 1);
        }
    }
}
