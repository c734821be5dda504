//! The environment variables that a page names.

use super::{Line, Page};
use crate::words::{Words, is_one_of};

/// Variables that every program reads, so naming one says nothing about this one's settings.
const COMMON: &str = "PATH HOME USER SHELL PWD LANG TERM TMPDIR PAGER LC_* ENVIRONMENT VARIABLES";

const SAYS_VARIABLE: &str = "env|envvar|environment";

impl Page {
    /// A variable that the page says the tool reads. A name in capitals is not enough, since
    /// placeholders look the same.
    pub(crate) fn env_var(&self, tool: &str) -> Option<&str> {
        self.env_var_of_flag(tool).or_else(|| self.env_var_in_text())
    }

    fn env_var_of_flag(&self, tool: &str) -> Option<&str> {
        let own_prefix = format!("{}_", tool.to_ascii_uppercase().replace('-', "_"));
        self.flags.iter().find_map(|flag| {
            let text = flag.description.as_str();
            // A name such as `MISSING_ENV_FILE` does not announce itself.
            let mut prose = text.split(' ').filter(|word| !word.contains('_'));
            let is_announced = prose.any(|word| Words::new(word).has(SAYS_VARIABLE));
            let mut names = capitals(text).filter(|(_, name)| !flag.value.contains(name));
            let found = names.find(|(before, name)| {
                ["$", "${", "env: ", "env var: ", "env="].iter().any(|it| before.ends_with(it))
                    || name.starts_with(&own_prefix)
                    || is_announced && name.contains('_')
            });
            found.map(|(_, name)| name)
        })
    }

    /// A name under an `Environment` heading, or in a sentence about an environment variable.
    fn env_var_in_text(&self) -> Option<&str> {
        let mut section = None;
        let mut previous = Line::new("");
        for line in self.text.lines().map(Line::new).filter(|line| !line.is_blank()) {
            let above = std::mem::replace(&mut previous, line);
            let words = Words::new(line.text);
            let is_title = words.iter().count() <= 4 && !line.text.contains(['_', '-', '=']);
            if is_title && line.text.starts_with(char::is_uppercase) && words.has(SAYS_VARIABLE) {
                section = Some(line.indent);
                continue;
            }
            section = section.filter(|&indent| line.indent > indent);

            let mut names = capitals(line.text);
            if section.is_some()
                && let Some((_, name)) =
                    names.find(|(before, it)| before.len() < 2 || it.contains('_'))
            {
                return Some(name);
            }
            let sentence = Words::new(&format!("{} {}", above.text, line.text));
            if sentence.has("environment variable*|env var*") {
                let mut names = capitals(above.text).chain(capitals(line.text));
                if let Some((_, name)) = names.find(|(_, name)| name.contains('_')) {
                    return Some(name);
                }
            }
        }
        None
    }
}

/// Each word in capitals that could be a variable, with the text before it.
fn capitals(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut end = 0;
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.split_inclusive(move |c| !is_word(c)).filter_map(move |piece| {
        let before = &text[..end];
        end += piece.len();
        let name = piece.trim_end_matches(|c| !is_word(c));
        let is_name = name.len() >= 3
            && name.trim_start_matches('_').starts_with(char::is_uppercase)
            && !name.contains(char::is_lowercase);
        let is_placeholder = before.ends_with(['<', '[']);
        let is_file = before.strip_suffix('/').is_some_and(|it| it.ends_with(char::is_lowercase));
        // `$ARGS.named` belongs to a language of the tool's own.
        let has_member = piece.ends_with('.') && text[end..].starts_with(char::is_lowercase);
        (is_name && !is_placeholder && !is_file && !has_member && !is_one_of(name, COMMON))
            .then_some((before, name))
    })
}
