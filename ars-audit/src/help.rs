//! Reads a help page by its layout, whatever parser printed it. Only English is understood.

mod commands;
mod env_vars;
mod examples;
mod flags;
mod parser;
mod screen;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use commands::Entry;
pub(crate) use flags::Flag;
pub(crate) use parser::Parser;
pub(crate) use screen::as_shown;

use crate::words::{Words, is_one_of};

/// More than any real page has. It bounds the rules that compare flags with each other.
const MAX_FLAGS: usize = 2000;

/// More than any real page has. What prints without end gives half a million.
const MAX_LINES: usize = 20_000;

/// What one help page says.
#[derive(Debug, Default)]
pub(crate) struct Page {
    /// The page as a terminal shows it.
    pub text: String,
    pub words: Words,
    /// Each form of the command, without the names that lead to it.
    pub usage: Vec<String>,
    /// The flags of its tables, then those that only a usage line shows.
    pub flags: Vec<Flag>,
    pub commands: Vec<Entry>,
    /// Whether the command list repeats the tool's name on every line.
    pub commands_are_prefixed: bool,
    /// The numbers of the lines that its examples start on.
    pub examples: Vec<usize>,
}

/// One line of a page.
#[derive(Clone, Copy, Debug)]
struct Line<'a> {
    indent: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let text = line.trim_start_matches(' ');
        Self { indent: line.len() - text.len(), text: text.trim_end() }
    }

    fn is_blank(self) -> bool {
        self.text.is_empty()
    }

    /// `Options:` or `FLAGS`.
    fn is_heading(self) -> bool {
        self.text.starts_with(char::is_alphabetic)
            && (self.text.ends_with(':') || !self.text.contains(char::is_lowercase))
    }

    fn first_word(self) -> &'a str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

/// How the command that a page is about may be written.
struct Names<'a> {
    /// The tool's file name, and its name for itself if that differs.
    tool: Vec<&'a str>,
    /// The subcommands that lead to the page.
    path: &'a [String],
}

impl Names<'_> {
    /// What follows the tool's name, if the text starts with it.
    fn after_tool<'t>(&self, text: &'t str) -> Option<&'t str> {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let first = stem(first.rsplit('/').next()?);
        self.tool.iter().any(|name| stem(name) == first).then_some(rest)
    }

    /// What follows the tool's name and the path, if the text starts with them.
    fn after_path<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.path.iter().try_fold(self.after_tool(text)?, |rest, name| {
            let (first, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            (first == name).then_some(rest)
        })
    }
}

/// A tool may call itself `notes` although its file is `notes.js` or `notes-cli`.
fn stem(name: &str) -> &str {
    let mut stems = [".js", ".cjs", ".mjs", ".py", "-cli"].iter().map(|it| name.strip_suffix(it));
    stems.find_map(|it| it).unwrap_or(name)
}

impl Page {
    /// Reads what `tool`, followed by the subcommands of `path`, printed as its help.
    pub(crate) fn read(printed: &str, tool: &str, path: &[String]) -> Self {
        let end = printed.match_indices('\n').nth(MAX_LINES).map_or(printed.len(), |(at, _)| at);
        let text = as_shown(&printed[..end]);
        let lines: Vec<Line> = text.lines().map(Line::new).collect();

        let usage = usage::find(&lines, tool);
        let names = Names { tool: [tool].into_iter().chain(usage.program()).collect(), path };
        let forms = usage.forms(&names);
        let list = commands::find(&lines, &forms, &names);
        let synopses = usage::bracketed_lines(&lines, &usage);
        let mut flags = flags::find(&lines, &(&usage.lines | &synopses));
        usage::add_flags(forms.iter().map(String::as_str), &mut flags);
        usage::add_flags(synopses.iter().map(|&at| lines[at].text), &mut flags);
        flags.truncate(MAX_FLAGS);
        let examples = examples::find(&lines, &names, |at| {
            usage.lines.contains(&at) || list.lines.contains(&at)
        });

        Self {
            words: Words::new(&text),
            usage: forms,
            flags,
            commands: list.entries,
            commands_are_prefixed: list.is_prefixed,
            examples,
            text,
        }
    }

    /// The flags that answer to one of `names`, a list parted by spaces.
    pub(crate) fn flags_named<'a>(&'a self, names: &str) -> impl Iterator<Item = &'a Flag> {
        // Where no flag has two dashes, `-word` stands for `--word`.
        let single_dash = !self.flags.iter().any(|flag| flag.name().starts_with("--"));
        self.flags.iter().filter(move |flag| {
            flag.names.iter().any(|name| {
                is_one_of(name, names)
                    || single_dash && name.len() > 2 && is_one_of(&format!("-{name}"), names)
            })
        })
    }

    pub(crate) fn flag(&self, names: &str) -> Option<&Flag> {
        self.flags_named(names).next()
    }

    /// A flag that has one of `names`, or else one of `letters` and a word of `meaning` in its
    /// description. A letter alone proves nothing: `-q` may be `--query`.
    pub(crate) fn flag_meaning(&self, names: &str, letters: &str, meaning: &str) -> Option<&Flag> {
        let by_letter = || self.flags_named(letters).find(|flag| flag.says().has(meaning));
        self.flag(names).or_else(by_letter)
    }

    /// What its usage lines show besides flags and their values.
    pub(crate) fn operands(&self) -> impl Iterator<Item = &str> {
        let words = self.usage.iter().flat_map(|form| form.split([' ', '|']));
        words.map(|it| it.trim_matches(['[', ']', '<', '>', '.', '(', ')'])).filter(|word| {
            let is_flag_value = || self.flags.iter().any(|flag| flag.value.contains(word));
            let is_generic = is_one_of(&word.to_ascii_lowercase(), "option* flag* global");
            !word.is_empty() && !word.starts_with('-') && !is_generic && !is_flag_value()
        })
    }

    pub(crate) fn command(&self, name: &str) -> Option<&Entry> {
        self.commands.iter().find(|entry| entry.name == name)
    }

    /// Whether it has no table of flags, knows `-h`, and sends its readers to `tool help <command>`.
    /// Such a tool opens a manual for a subcommand's `--help`, if one is installed, and slowly.
    pub(crate) fn defers_to_manuals(&self, tool: &str) -> bool {
        self.flag("--help").is_some_and(|flag| flag.names.contains(&"-h".into()))
            && self.flags.iter().all(|flag| flag.description.is_empty())
            && self.text.contains(&format!("{tool} help <"))
    }

    /// Whether this is a help page, and not an error or the result of some work.
    pub(crate) fn is_help(&self) -> bool {
        self.words.has("usage|synopsis") || !self.flags.is_empty() || !self.commands.is_empty()
    }
}
