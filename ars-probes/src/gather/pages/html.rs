//! Boils an HTML page down to what is judged of it, and tells a page from what stands in for one.

use url::Url;

use super::links::own_links;
use super::map::Holder;
use crate::client::Answer;
use crate::evidence::pages::{HtmlFacts, THIN};
use crate::parse::html::{self, Reading, Summary};
use crate::parse::{self, bot_wall, link_header, sign_in};
use crate::site::Site;
use crate::text::pattern;

/// What is read from an HTML body.
pub(super) struct Read {
    pub(super) kind: Kind,
    pub(super) facts: HtmlFacts,
    pub(super) lines: Vec<String>,
    pub(super) links: Vec<(Url, usize, Holder)>,
    pub(super) advertised: Option<Url>,
    pub(super) language: Option<String>,
}

pub(super) enum Kind {
    Page,
    NotFound,
    Wall(String),
    /// What a host shows for an error, asked for by its own name.
    ErrorPage,
    /// It asks not to be indexed, or is a search form, an index of words or a piece of a page.
    NoPage,
}

pub(super) fn read_html(site: &Site, asked: &Url, answer: &Answer) -> Option<Read> {
    let (summary, mut reading) = html::read_as_agent(&answer.text).ok()?;
    let header = link_header::parse(&answer.head.header("link").unwrap_or_default());
    let (content, text) = (reading.content(), &reading.text);
    let refresh = reading.pointers.refresh.clone();
    let refresh =
        refresh.filter(|it| it.is_certain || (content.body_chars < THIN && !content.has_heading));
    let facts = HtmlFacts {
        chars: text.trim_end().chars().count(),
        content_start: text[..content.start.unwrap_or(0)].chars().count(),
        body_chars: content.body_chars,
        shell: (refresh.is_none() && is_shell(&summary, &reading)).then_some(reading.empty_mount),
        refresh,
        tab_chars: reading.tabs.chars,
        tab_line: reading.tabs.line,
        tab_headings: reading.tabs.headings(),
        bulk_chars: reading.bulk,
        advertises_markdown: reading.pointers.markdown.is_some()
            || header.iter().any(|it| it.is_markdown_alternate()),
        names_index: reading.pointers.names_index
            || header.iter().any(|it| it.href.ends_with("llms.txt")),
    };
    let (kind, lines) = (kind(asked, answer, &summary, &reading, &facts), content.lines.clone());
    let pointers = std::mem::take(&mut reading.pointers);
    let base = pointers
        .base
        .and_then(|base| answer.url.join(&base).ok())
        .unwrap_or_else(|| answer.url.clone());
    let moves_to = facts.refresh.iter().filter(|it| !it.href.is_empty());
    let moves_to = moves_to.map(|it| html::PageLink {
        href: it.href.clone(),
        line: it.line,
        is_in_content: false,
    });
    // An error page's menu of languages links to error pages.
    let links = pointers.links.into_iter().chain(moves_to);
    let links = links.filter(|_| !matches!(kind, Kind::ErrorPage)).collect();
    let holder =
        |link: &html::PageLink| if link.is_in_content { Holder::Content } else { Holder::Menu };
    let in_header =
        header.into_iter().find(|link| link.is_markdown_alternate()).map(|link| link.href);
    let advertised = pointers.markdown.or(in_header).and_then(|href| site.resolve(&base, &href));
    Some(Read {
        kind,
        facts,
        lines,
        links: own_links(site, &base, links, holder),
        advertised,
        language: pointers.language,
    })
}

fn kind(
    asked: &Url,
    answer: &Answer,
    summary: &Summary,
    reading: &Reading,
    facts: &HtmlFacts,
) -> Kind {
    let is_thin = facts.body_chars < THIN;
    let name = crate::site::page_path(answer.url.path()).rsplit('/').next().unwrap_or_default();
    let is_noindex = reading.pointers.is_noindex || answer.head.lists("x-robots-tag", "noindex");
    let is_piece = !html::is_html(&answer.text)
        && summary.title.is_empty()
        && facts.shell.is_none()
        && facts.refresh.is_none();
    let is_sign_in = if answer.redirected {
        sign_in::is_destination(&answer.url, summary)
    } else {
        sign_in::is_page(summary)
    };
    if let Some(mark) = bot_wall::in_page(answer.status(), summary)
        .filter(|_| !summary.marks.has_form || !reading.content().has_heading)
    {
        Kind::Wall(format!("a bot challenge ({mark})"))
    } else if is_sign_in {
        if sign_in::is_url(asked) { Kind::NoPage } else { Kind::Wall("a sign-in form".to_owned()) }
    } else if (name == "404" || (matches!(name, "500" | "50x") && is_thin)) && !answer.redirected {
        Kind::ErrorPage
    } else if parse::not_found::is_note(summary) {
        Kind::NotFound
    } else if (is_noindex && facts.refresh.is_none())
        || (name == "search" && is_thin)
        || matches!(name, "genindex" | "py-modindex")
        || is_piece
    {
        Kind::NoPage
    } else {
        Kind::Page
    }
}

/// A short page that a framework rendered on the server is no shell, though it has the same scripts.
fn is_shell(summary: &Summary, reading: &Reading) -> bool {
    let content = reading.content();
    let waits = pattern!(r"(?i)^loading\b|(?:enable|requires?|needs?) javascript")
        .is_match(&content.first_words);
    let is_empty = !content.has_heading && content.body_chars < THIN / 4 && !content.has_figure;
    summary.marks.script_chars > 0
        && content.body_chars < THIN
        && (is_empty || waits || reading.empty_mount.is_some())
}
