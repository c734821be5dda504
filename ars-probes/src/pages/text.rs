//! One page as the text that an agent's fetch tool gets.

use ars_registry::pages::AgentLimit;

use crate::parse::html;

/// One page as the text that an agent's fetch tool gets: Markdown as it is, or HTML turned into it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageText {
    /// All of it, menus included. It may hold control characters.
    pub text: String,
    /// Whether it was HTML.
    pub was_html: bool,
}

impl PageText {
    /// From the source of a page, which is HTML if it opens so.
    pub fn of(source: &str) -> Self {
        Self::new(source, html::is_html(source))
    }

    pub(crate) fn new(source: &str, is_html: bool) -> Self {
        let reading = is_html.then(|| html::read_as_agent(source).ok()).flatten();
        let text = reading.as_ref().map_or(source, |(_, reading)| reading.text.trim_end());
        Self { text: text.to_owned(), was_html: reading.is_some() }
    }

    /// Each agent that gets less than all of it, with the byte at which its part ends.
    pub fn cuts(&self) -> impl Iterator<Item = (&'static AgentLimit, usize)> {
        let cut = |limit: &'static AgentLimit| {
            Some((limit, self.text.char_indices().nth(limit.chars)?.0))
        };
        AgentLimit::ALL.iter().map_while(cut)
    }
}
