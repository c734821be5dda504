//! One HTML file: whether it is a page, what it says of itself, and its content as Markdown.

mod code;
mod dom;
mod markdown;
mod menu;
mod shield;
mod source;
mod table;
mod theme;

use std::collections::HashSet;

use htmd::HtmlToMarkdown;
use htmd::node::{Node, Tree};
use url::Url;

use dom::{attribute, children, descendants, lists, tag};
pub(crate) use menu::MenuGroup;
pub(crate) use source::{HeadEdit, MARK, Source};

use crate::address::Address;
use crate::text::{self, clipped, one_line};

pub(crate) const MAX_BYTES: usize = 10_000_000;
const TOO_LARGE: &str = "Split these pages. They are over 10 MB, nested over 256 elements deep or \
    have over 256 attributes in one tag, so they were left alone.";
const UTF_16: &str = "Save these pages as UTF-8. They are UTF-16, so they were left alone.";
/// A large menu is the same on every page, so only the homepage's is read whole.
const MAX_LINKS: usize = 200;
const TITLE_CHARS: usize = 200;
const DESCRIPTION_CHARS: usize = 400;

pub(crate) enum Reading {
    Page(Box<Page>),
    /// A redirect, or a document that asks not to be indexed.
    NoPage(Source),
    /// A document without text.
    Blank(Source),
    /// A piece of HTML with no head.
    Fragment,
    /// With what to do about it.
    Refused(&'static str),
}

pub(crate) struct Page {
    pub(crate) file: String,
    pub(crate) source: Source,
    /// As the site spells it, if its canonical link says.
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) site_name: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) markdown: String,
    /// The links of its head that are not from ars.
    pub(crate) canonical: Option<Url>,
    pub(crate) twin_link: Option<Url>,
    pub(crate) names_index: bool,
    pub(crate) names_sitemap: bool,
    /// The file of the page that it calls the next one.
    pub(crate) next: Option<String>,
    /// The files that it links to.
    pub(crate) links: Vec<String>,
}

/// `file_at` gives the file that a URL leads to.
pub(crate) fn read<'a>(
    file: &str,
    bytes: &[u8],
    address: &Address,
    file_at: &dyn Fn(&Url) -> Option<&'a str>,
) -> Reading {
    let (source, tree) = match parse(bytes) {
        Ok(parsed) => parsed,
        Err(reading) => return reading,
    };
    let root = tree.root();
    let first = |name: &str| descendants(&root).find(|it| tag(it) == name);
    let (Some(head), Some(body)) = (first("head"), first("body")) else {
        return Reading::NoPage(source);
    };
    let own_url = address.of_page(file);
    let Ok(base) = Url::parse(&own_url) else { return Reading::NoPage(source) };
    let head = Head::new(&head, base);
    if head.is_no_page() {
        return Reading::NoPage(source);
    }
    let content = markdown::convert(&body, &head.base);
    if !content.markdown.contains(char::is_alphanumeric) {
        return Reading::Blank(source);
    }

    let (title, site_name) = head.titles(content.heading.as_deref());
    let title = clipped(title.as_deref().unwrap_or(file), TITLE_CHARS);
    let markdown = match content.heading {
        Some(_) => content.markdown,
        None => format!("# {}\n\n{}", text::markdown(&title), content.markdown),
    };
    let canonical = head.link(|it| lists(it, "rel", &["canonical"]));
    let spelt = canonical.as_ref().filter(|it| file_at(it) == Some(file));
    let file_of = |link: &Node<'_>| file_at(&head.base.join(&link.attr("href")?).ok()?);
    let anchors = || descendants(&body).filter(|it| tag(it) == "a");
    let limit = if file == "index.html" { usize::MAX } else { MAX_LINKS };
    let mut seen = HashSet::new();
    let links = anchors().take(limit).filter_map(|it| file_of(&it)).filter(|it| seen.insert(*it));
    let next = head.elements.iter().cloned().chain(anchors()).find(leads_to_next_page);
    let description = head.meta("description").or_else(|| head.meta("og:description"));
    Reading::Page(Box::new(Page {
        file: file.to_owned(),
        source,
        url: spelt.and_then(|it| address.within(it)).map_or(own_url, |path| address.of(&path)),
        title,
        description: description.map(|it| clipped(&it, DESCRIPTION_CHARS)),
        site_name: head.meta("og:site_name").or(site_name).map(|it| clipped(&it, TITLE_CHARS)),
        language: first("html").and_then(|it| attribute(&it, "lang")),
        markdown,
        canonical,
        twin_link: head
            .link(|it| lists(it, "rel", &["alternate"]) && lists(it, "type", &["text/markdown"])),
        names_index: head
            .link(|it| it.attr("href").is_some_and(|it| it.ends_with("llms.txt")))
            .is_some(),
        names_sitemap: head.link(|it| lists(it, "rel", &["sitemap"])).is_some(),
        next: next.and_then(|it| file_of(&it)).map(str::to_owned),
        links: links.map(str::to_owned).collect(),
    }))
}

/// The labelled groups of links in a document's menus.
pub(crate) fn read_menu<'a>(
    file: &str,
    bytes: &[u8],
    address: &Address,
    file_at: &dyn Fn(&Url) -> Option<&'a str>,
) -> Vec<MenuGroup<'a>> {
    let mut groups = Vec::new();
    if let (Ok((_, tree)), Ok(base)) = (parse(bytes), Url::parse(&address.of_page(file))) {
        let file_of = |link: &Node<'_>| file_at(&base.join(&link.attr("href")?).ok()?);
        menu::gather(&tree.root(), false, &file_of, &mut groups);
    }
    groups
}

/// The error is what the file counts as instead.
fn parse(bytes: &[u8]) -> Result<(Source, Tree), Reading> {
    if bytes.len() > MAX_BYTES {
        return Err(Reading::Refused(TOO_LARGE));
    }
    let survey = source::survey(bytes);
    let (html, encoding, _) = survey.encoding.decode(bytes);
    if encoding.output_encoding() != encoding {
        return Err(Reading::Refused(UTF_16));
    }
    if survey.is_too_complex {
        return Err(Reading::Refused(TOO_LARGE));
    }
    let source = survey.source.ok_or(Reading::Fragment)?;
    let tree = HtmlToMarkdown::new().html_to_tree(&html).or(Err(Reading::Fragment))?;
    if dom::below(&tree.root()).any(|(_, depth)| depth > source::MAX_DEPTH) {
        return Err(Reading::Refused(TOO_LARGE));
    }
    Ok((source, tree))
}

fn leads_to_next_page(link: &Node<'_>) -> bool {
    lists(link, "rel", &["next"]) || lists(link, "class", &["next", "pagination-nav__link--next"])
}

struct Head<'a> {
    /// Without those that ars added.
    elements: Vec<Node<'a>>,
    base: Url,
}

impl<'a> Head<'a> {
    fn new(head: &Node<'a>, url: Url) -> Self {
        let elements: Vec<_> = children(head).filter(|it| it.attr(MARK).is_none()).collect();
        let named = elements.iter().filter(|it| tag(it) == "base").find_map(|it| it.attr("href"));
        let base = named.and_then(|href| url.join(&href).ok()).unwrap_or(url);
        Self { elements, base }
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = &Node<'a>> {
        self.elements.iter().filter(move |it| tag(it) == name)
    }

    fn meta(&self, name: &str) -> Option<String> {
        let named = self
            .all("meta")
            .filter(|it| lists(it, "name", &[name]) || lists(it, "property", &[name]));
        named.filter_map(|it| Some(one_line(&it.attr("content")?))).find(|it| !it.is_empty())
    }

    fn link(&self, wanted: impl Fn(&Node<'_>) -> bool) -> Option<Url> {
        self.all("link")
            .filter(|it| wanted(it))
            .find_map(|it| self.base.join(&it.attr("href")?).ok())
    }

    fn is_no_page(&self) -> bool {
        self.all("meta").any(|it| {
            let names_url = || it.attr("content").is_some_and(|it| it.contains([';', ',']));
            (lists(it, "name", &["robots"]) && lists(it, "content", &["noindex", "none"]))
                || (lists(it, "http-equiv", &["refresh"]) && names_url())
        })
    }

    /// The page's title, and the site's name if `<title>` has it after that.
    fn titles(&self, heading: Option<&str>) -> (Option<String>, Option<String>) {
        let whole = self.all("title").next().map(theme::text_of).filter(|it| !it.is_empty());
        let split = whole.as_deref().filter(|it| Some(*it) != heading).and_then(|whole| {
            let splits = [" | ", " - ", " – ", " — ", " · "].map(|it| whole.rsplit_once(it));
            splits.into_iter().flatten().min_by_key(|(_, site)| site.len())
        });
        let title = heading.or(whole.as_deref());
        (title.map(str::to_owned), split.map(|(_, site)| site.to_owned()))
    }
}
