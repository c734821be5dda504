//! What an element is to a reader, by HTML's own signs and by the classes of common themes.

use htmd::node::Node;

use super::dom::{self, children, descendants, lists, tag};
use crate::text::one_line;

/// How many nodes of a heading may come before an accordion's button.
const MAX_BEFORE_BUTTON: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Menus, buttons, permalinks, line numbers, and what is not shown.
    Furniture,
    /// The labels of the tab panels that follow.
    TabList,
    TabPanel,
    Callout,
    /// The title of a callout, a tab, a code block or a folded section, or a term.
    Label,
    Content,
}

/// Each element that holds main content, or else the body.
pub(super) fn main_content<'a>(body: &Node<'a>) -> Vec<Node<'a>> {
    let is_main = |it: &Node<'_>| tag(it) == "main" || lists(it, "role", &["main"]);
    let mut found = Vec::new();
    outermost(body, &is_main, &mut found);
    if found.iter().all(|main| text_of(main).is_empty()) {
        found = vec![body.clone()];
    }
    found
}

fn outermost<'a>(node: &Node<'a>, wanted: &impl Fn(&Node<'_>) -> bool, found: &mut Vec<Node<'a>>) {
    for child in children(node).filter(|it| it.attr("hidden").is_none()) {
        if wanted(&child) { found.push(child) } else { outermost(&child, wanted, found) }
    }
}

/// Whether an element of a page without `main` is the site's header, footer or sidebar.
pub(super) fn surrounds_content(node: &Node<'_>) -> bool {
    let in_article = || {
        std::iter::successors(node.parent(), Node::parent)
            .any(|it| matches!(tag(&it), "article" | "section"))
    };
    let holds_title = || descendants(node).any(|it| tag(&it) == "h1");
    let names = ["sidebar", "sphinxsidebar", "navbar", "footer", "VPSkipLink", "VPLocalNav"];
    (matches!(tag(node), "header" | "aside") && !in_article() && !holds_title())
        || lists(node, "class", &names)
        || lists(node, "id", &names)
}

pub(super) fn part(node: &Node<'_>) -> Part {
    let by_class = node.attr("class").and_then(|it| it.split_ascii_whitespace().find_map(of_class));
    let parent_has = |classes| node.parent().is_some_and(|it| lists(&it, "class", classes));
    let role = node.attr("role");
    match (tag(node), role.as_deref().unwrap_or_default()) {
        _ if node.attr("data-markdown-ignore").is_some() => Part::Furniture,
        (_, "tablist") => Part::TabList,
        (_, "tabpanel") => Part::TabPanel,
        ("summary" | "dt" | "caption" | "legend", _) => Part::Label,
        ("label", _) if parent_has(&["tabbed-set", "tab-set", "sd-tab-set"]) => Part::Label,
        ("div", _) if is_in_code_group(node, "tabs") => Part::TabList,
        ("div", _) if node.parent().is_some_and(|it| is_in_code_group(&it, "blocks")) => {
            Part::TabPanel
        }
        _ if let Some(part) = by_class => part,
        (
            "nav" | "script" | "style" | "template" | "noscript" | "svg" | "canvas" | "dialog"
            | "select" | "textarea" | "search" | "title",
            _,
        )
        | (_, "navigation" | "search" | "banner" | "contentinfo" | "dialog" | "tooltip") => {
            Part::Furniture
        }
        ("footer", _) if node.parent().is_none_or(|it| tag(&it) != "blockquote") => Part::Furniture,
        ("button", _) if !opens_a_section(node) => Part::Furniture,
        ("span", _) if lists(node, "class", &["lang"]) && is_before_code(node) => Part::Furniture,
        ("a", _) if is_permalink(node) => Part::Furniture,
        _ if is_hidden(node) => Part::Furniture,
        ("div" | "aside", "note") => Part::Callout,
        _ => Part::Content,
    }
}

fn of_class(class: &str) -> Option<Part> {
    Some(match class {
        "headerlink"
        | "hash-link"
        | "header-anchor"
        | "sl-anchor-link"
        | "sr-only"
        | "visually-hidden"
        | "linenos"
        | "lineno"
        | "lnt"
        | "rouge-gutter"
        | "line-numbers-rows"
        | "line-numbers-wrapper"
        | "viewcode-link"
        | "breadcrumb"
        | "breadcrumbs"
        | "md-sidebar"
        | "md-content__button"
        | "md-source-file"
        | "md-feedback"
        | "theme-doc-toc-mobile"
        | "theme-doc-toc-desktop"
        | "table-of-contents"
        | "skip-link"
        | "bd-sidebar-secondary"
        | "prev-next-area" => Part::Furniture,
        "tabbed-labels" => Part::TabList,
        "tabbed-block" => Part::TabPanel,
        "admonition" | "theme-admonition" | "custom-block" | "starlight-aside"
        | "markdown-alert" | "callout" => Part::Callout,
        "admonition-title"
        | "custom-block-title"
        | "starlight-aside__title"
        | "callout-title"
        | "markdown-alert-title"
        | "blockquote-tag-title"
        | "code-block-caption"
        | "filename"
        | "rubric" => Part::Label,
        // Docusaurus ends these in a hash.
        _ if class.starts_with("admonitionHeading") || class.starts_with("codeBlockTitle") => {
            Part::Label
        }
        _ => return None,
    })
}

/// VitePress's tabs have classes that mean something only in its code groups.
fn is_in_code_group(node: &Node<'_>, class: &str) -> bool {
    lists(node, "class", &[class])
        && node.parent().is_some_and(|it| lists(&it, "class", &["vp-code-group"]))
}

fn is_before_code(node: &Node<'_>) -> bool {
    node.next_sibling().is_some_and(|next| tag(&next) == "pre")
}

/// The button of an accordion holds a heading's text, and one that copies it stands after that.
fn opens_a_section(button: &Node<'_>) -> bool {
    let has_text = |it: Node<'_>| it.text().is_some_and(|it| !it.trim().is_empty());
    button.parent().filter(|parent| dom::is_heading(tag(parent))).is_some_and(|heading| {
        let mut before = descendants(&heading).take(MAX_BEFORE_BUTTON);
        before.find(|it| it == button || has_text(it.clone())).as_ref() == Some(button)
    })
}

fn is_permalink(link: &Node<'_>) -> bool {
    let is_sign =
        |it: Node<'_>| it.text().is_none_or(|it| matches!(it.trim(), "" | "#" | "¶" | "§" | "🔗"));
    link.attr("href").is_some_and(|href| href.starts_with('#'))
        && descendants(link).all(|it| tag(&it) != "img" && is_sign(it))
}

/// What a reader can unfold is not hidden.
fn is_hidden(node: &Node<'_>) -> bool {
    let can_unfold = || node.attr("aria-labelledby").is_some();
    (node.attr("hidden").is_some_and(|it| it != "until-found")
        || lists(node, "aria-hidden", &["true"]))
        && !can_unfold()
}

/// What a reader sees of an element, on one line.
pub(super) fn text_of(node: &Node<'_>) -> String {
    fn gather(node: &Node<'_>, text: &mut String) {
        for child in children(node) {
            if let Some(own) = child.text() {
                text.push_str(&own);
            } else if part(&child) != Part::Furniture {
                let gap = (dom::is_block(tag(&child)) || tag(&child) == "br").then_some(' ');
                text.extend(gap);
                gather(&child, text);
                text.extend(gap);
            }
        }
    }
    let mut text = String::new();
    gather(node, &mut text);
    one_line(&text)
}
