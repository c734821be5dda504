//! A page's main content as Markdown.
//!
//! A theme's HTML is first reduced to the few elements that Markdown has, and the converter writes
//! those.

use std::collections::VecDeque;
use std::sync::LazyLock;

use htmd::element_handler::Handlers;
use htmd::node::Node;
use htmd::options::{BulletListMarker, Options};
use htmd::{Element, HtmlToMarkdown};
use url::Url;

use super::dom::{attribute, children, descendants, is_block, is_heading, lists, tag};
use super::theme::{self, Part, text_of};
use super::{code, shield, table};
use crate::text::{markup, one_line};

/// How far down a list of tabs a panel's label is sought.
const TAB_LOOKAHEAD: usize = 64;

static CONVERTER: LazyLock<HtmlToMarkdown> = LazyLock::new(|| {
    let struck = |handlers: &dyn Handlers, element: &Element| {
        let text = handlers.walk_children_content(element.node, element.context);
        Some(text.replace(text.trim(), &format!("~~{}~~", text.trim())).into())
            .filter(|_| !text.trim().is_empty())
    };
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        pad_table_cells: false,
        ..Options::default()
    };
    HtmlToMarkdown::builder().options(options).add_handler(vec!["del"], struck).build()
});

pub(super) struct Content {
    pub(super) markdown: String,
    /// The text of the first `h1`.
    pub(super) heading: Option<String>,
}

pub(super) fn convert(body: &Node<'_>, base: &Url) -> Content {
    let mains = theme::main_content(body);
    let is_whole_body = mains.first() == Some(body);
    let mut plain =
        Plain { base, is_whole_body, html: String::new(), heading: None, tabs: VecDeque::new() };
    for main in &mains {
        plain.wrap("div", main, Within::default());
    }
    // The converter reads from memory, which cannot fail.
    let markdown = shield::lift(&CONVERTER.convert(&plain.html).unwrap_or_default());
    Content { markdown, heading: plain.heading }
}

struct Plain<'a> {
    base: &'a Url,
    is_whole_body: bool,
    html: String,
    heading: Option<String>,
    /// The tabs whose panels are still to come.
    tabs: VecDeque<Tab>,
}

struct Tab {
    id: Option<String>,
    label: String,
}

#[derive(Clone, Copy, Default)]
struct Within<'a> {
    /// In a heading, a link or a cell, where Markdown allows no blocks.
    line: bool,
    heading: bool,
    bold: bool,
    italic: bool,
    language: Option<&'a str>,
}

impl Plain<'_> {
    fn children(&mut self, node: &Node<'_>, within: Within<'_>) {
        for child in children(node) {
            if let Some(text) = child.text() {
                shield::push(&mut self.html, &text);
            } else if !(self.is_whole_body && theme::surrounds_content(&child)) {
                let own = code::language(&child);
                self.element(
                    &child,
                    Within { language: own.as_deref().or(within.language), ..within },
                );
            }
        }
    }

    fn element(&mut self, node: &Node<'_>, within: Within<'_>) {
        match theme::part(node) {
            Part::Furniture => {}
            Part::TabList => {
                let is_tab = |it: &Node<'_>| tag(it) == "label" || lists(it, "role", &["tab"]);
                let tab = |it: Node<'_>| Tab { id: attribute(&it, "id"), label: text_of(&it) };
                self.tabs = descendants(node).filter(is_tab).map(tab).collect();
            }
            Part::TabPanel => self.panel(node, within),
            Part::Label if !within.line && !descendants(node).any(|it| is_more_than_text(&it)) => {
                self.label(&text_of(node));
            }
            Part::Callout if !within.line => self.wrap("blockquote", node, within),
            _ => self.content(node, within),
        }
    }

    fn content(&mut self, node: &Node<'_>, within: Within<'_>) {
        match tag(node) {
            "a" => self.link(node, within),
            "img" => self.image(node),
            "iframe" | "video" | "audio" | "embed" => self.embedded(node),
            "math" => self.formula(node),
            // TeX that a script would typeset, whose backslashes must stay as they are.
            "span" if is_tex(node) => self.text_in("code", &text_of(node)),
            "div" if is_tex(node) && !within.line => {
                self.code_block(node, Within { language: Some("math"), ..within });
            }
            "code" | "kbd" | "samp" | "tt" => self.text_in("code", &text_of(node)),
            "strong" | "b" if !within.bold => self.wrap("b", node, Within { bold: true, ..within }),
            "em" | "i" if !within.italic => self.wrap("i", node, Within { italic: true, ..within }),
            "del" | "s" | "strike" => self.wrap("del", node, within),
            "sup" => {
                // Without it, ten cubed would read as 103.
                self.html.push('^');
                self.children(node, within);
            }
            "input" if lists(node, "type", &["checkbox"]) && node.attr("disabled").is_some() => {
                self.html.push_str(if node.attr("checked").is_some() { "☑ " } else { "☐ " });
            }
            "pre" if within.line => self.text_in("code", &code::text(node)),
            name if within.line && (name == "br" || is_block(name)) => {
                self.html.push(' ');
                self.children(node, within);
                self.html.push(' ');
            }
            "pre" => self.code_block(node, within),
            "table" => self.table(node, within),
            name @ ("br" | "hr") => self.html.push_str(&format!("<{name}>")),
            "ol" => {
                let start = node.attr("start").and_then(|it| it.parse::<u16>().ok()).unwrap_or(1);
                self.html.push_str(&format!("<ol start={start}>"));
                self.children(node, within);
                self.html.push_str("</ol>");
            }
            "li" => self.item(node, within),
            name @ ("ul" | "blockquote") => self.wrap(name, node, within),
            name if is_heading(name) => {
                let text = text_of(node);
                if name == "h1" && !text.is_empty() {
                    self.heading.get_or_insert(text);
                }
                self.wrap(name, node, Within { line: true, heading: true, ..within });
            }
            name if is_block(name) => self.wrap("div", node, within),
            _ => self.children(node, within),
        }
    }

    /// An element that turns out to be empty is left out.
    fn wrap(&mut self, name: &str, node: &Node<'_>, within: Within<'_>) {
        let start = self.html.len();
        self.html.extend(["<", name, ">"]);
        let inside = self.html.len();
        self.children(node, within);
        if self.html[inside..].trim_start().is_empty() {
            self.html.replace_range(start..inside, "");
        } else {
            self.html.extend(["</", name, ">"]);
        }
    }

    fn text_in(&mut self, name: &str, text: &str) {
        self.html.extend(["<", name, ">", &markup(text), "</", name, ">"]);
    }

    fn label(&mut self, text: &str) {
        self.html.extend(["<div><b>", &shield::html(text), "</b></div>"]);
    }

    /// An item that is one paragraph needs no blank lines around it.
    fn item(&mut self, node: &Node<'_>, within: Within<'_>) {
        let mut filled =
            children(node).filter(|it| it.text().is_none_or(|it| !it.trim().is_empty()));
        match (filled.next(), filled.next()) {
            (Some(only), None) if tag(&only) == "p" && theme::part(&only) == Part::Content => {
                self.wrap("li", &only, within);
            }
            _ => self.wrap("li", node, within),
        }
    }

    fn panel(&mut self, node: &Node<'_>, within: Within<'_>) {
        let id = attribute(node, "aria-labelledby");
        let named = self.tabs.iter().take(TAB_LOOKAHEAD).position(|it| id.is_some() && it.id == id);
        if let Some(tab) = self.tabs.remove(named.unwrap_or(0)) {
            self.label(&tab.label);
        }
        let outer = std::mem::take(&mut self.tabs);
        self.content(node, within);
        self.tabs = outer;
    }

    fn code_block(&mut self, pre: &Node<'_>, within: Within<'_>) {
        let inner = children(pre).find(|it| tag(it) == "code").and_then(|it| code::language(&it));
        let language = inner.as_deref().or(within.language).unwrap_or_default();
        let code = markup(&code::text(pre));
        if !code.is_empty() {
            self.html.extend([
                "<pre><code class=\"language-",
                language,
                "\">",
                &code,
                "</code></pre>",
            ]);
        }
    }

    fn table(&mut self, node: &Node<'_>, within: Within<'_>) {
        let html_of = |cell: &Node<'_>| {
            let start = self.html.len();
            self.children(cell, Within { line: true, ..within });
            self.html.split_off(start).trim().to_owned()
        };
        let Some(grid) = table::grid(node, html_of) else { return self.wrap("div", node, within) };
        children(node).filter(|it| tag(it) == "caption").for_each(|it| self.label(&text_of(&it)));
        self.html.push_str(&grid);
    }

    fn link(&mut self, node: &Node<'_>, within: Within<'_>) {
        let is_own_anchor =
            within.heading && node.attr("href").is_some_and(|it| it.starts_with('#'));
        let Some(url) = self.url(node, "href").filter(|_| !is_own_anchor) else {
            return self.children(node, within);
        };
        let start = self.html.len();
        self.children(node, Within { line: true, ..within });
        let text = self.html.split_off(start);
        let before = if text.starts_with(char::is_whitespace) { " " } else { "" };
        let after = if text.ends_with(char::is_whitespace) { " " } else { "" };
        let is_card = !within.line && children(node).any(|it| is_block(tag(&it)));
        let (before, after) = if is_card { ("<div>", "</div>") } else { (before, after) };
        if !text.trim().is_empty() {
            self.html.extend([before, "<a href=\"", &url, "\">", text.trim(), "</a>", after]);
        }
    }

    fn image(&mut self, node: &Node<'_>) {
        let alt = shield::html(&one_line(&attribute(node, "alt").unwrap_or_default()));
        match self.url(node, "src") {
            Some(url) => self.html.extend(["<img alt=\"", &alt, "\" src=\"", &url, "\">"]),
            None => self.html.push_str(&alt),
        }
    }

    fn embedded(&mut self, node: &Node<'_>) {
        let source = || children(node).find_map(|it| self.url(&it, "src"));
        if let Some(url) = self.url(node, "src").or_else(source) {
            let title =
                attribute(node, "title").map_or_else(|| url.clone(), |it| shield::html(&it));
            self.html.extend([" <a href=\"", &url, "\">", &title, "</a> "]);
        }
    }

    fn formula(&mut self, node: &Node<'_>) {
        let annotation =
            descendants(node).find(|it| tag(it) == "annotation").map(|it| text_of(&it));
        let source = annotation.or_else(|| attribute(node, "alttext"));
        self.text_in("code", &source.unwrap_or_else(|| text_of(node)));
    }

    /// An attribute's URL, absolute and escaped, unless it is a script or inline data.
    fn url(&self, node: &Node<'_>, name: &str) -> Option<String> {
        let url = self.base.join(&node.attr(name)?).ok()?;
        let is_place =
            !matches!(url.scheme(), "javascript" | "vbscript" | "data" | "blob" | "about");
        is_place.then(|| shield::html(url.as_str()))
    }
}

/// What a label would lose as one line of bold text.
fn is_more_than_text(node: &Node<'_>) -> bool {
    let leaves_page = || node.attr("href").is_some_and(|it| !it.starts_with('#'));
    is_heading(tag(node)) || (tag(node) == "a" && leaves_page() && !text_of(node).is_empty())
}

fn is_tex(node: &Node<'_>) -> bool {
    lists(node, "class", &["math", "arithmatex"]) && !descendants(node).any(|it| tag(&it) == "math")
}
