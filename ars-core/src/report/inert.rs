//! Keeps a stranger's text from acting on whatever shows it.

pub use ars_gate::plain;
use url::Url;

/// As [`plain`], and cut to `limit` characters.
pub(super) fn clipped(text: &str, limit: usize) -> String {
    let text = plain(text);
    if text.chars().nth(limit).is_none() {
        return text.into_owned();
    }
    text.chars().take(limit - 1).chain(['…']).collect()
}

/// Renders markup. The template escapes it; this pass catches the characters that escaping leaves.
pub(super) fn markup(template: &impl askama::Template) -> String {
    let rendered = template.render().expect("no value in these templates fails to display");
    rendered.lines().map(|line| plain(line) + "\n").collect()
}

/// The URL, if it is one that a link may lead to.
pub(super) fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
