//! Short ways to look at a tree of HTML.

use std::iter::successors;

use htmd::node::Node;

pub(super) fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    successors(node.first_child(), Node::next_sibling)
}

/// Everything below a node, in document order and with its depth below it.
pub(super) fn below<'a>(node: &Node<'a>) -> impl Iterator<Item = (Node<'a>, usize)> + use<'a> {
    successors(node.first_child().map(|first| (first, 1)), |(node, depth)| {
        if let Some(child) = node.first_child() {
            return Some((child, depth + 1));
        }
        let mut upwards = successors(Some(node.clone()), Node::parent).zip((1..=*depth).rev());
        upwards.find_map(|(node, depth)| Some((node.next_sibling()?, depth)))
    })
}

pub(super) fn descendants<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    below(node).map(|(node, _)| node)
}

/// Empty for what is no element.
pub(super) fn tag<'a>(node: &'a Node<'_>) -> &'a str {
    node.tag_name().unwrap_or_default()
}

pub(super) fn attribute(node: &Node<'_>, name: &str) -> Option<String> {
    node.attr(name).map(|value| value.to_string())
}

/// Whether an attribute that holds a list, such as `class` or `rel`, has one of these words.
pub(super) fn lists(node: &Node<'_>, name: &str, words: &[&str]) -> bool {
    node.attr(name).is_some_and(|value| {
        let mut own = value.split([' ', ',', '\t', '\n', '\r']);
        own.any(|own| words.iter().any(|word| word.eq_ignore_ascii_case(own)))
    })
}

pub(super) fn is_heading(tag: &str) -> bool {
    matches!(tag, "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

/// Whether an element stands on lines of its own.
pub(super) fn is_block(tag: &str) -> bool {
    is_heading(tag)
        || matches!(
            tag,
            "address"
                | "article"
                | "aside"
                | "blockquote"
                | "caption"
                | "center"
                | "dd"
                | "details"
                | "div"
                | "dl"
                | "dt"
                | "fieldset"
                | "figcaption"
                | "figure"
                | "footer"
                | "form"
                | "header"
                | "hgroup"
                | "hr"
                | "legend"
                | "li"
                | "main"
                | "ol"
                | "p"
                | "pre"
                | "section"
                | "summary"
                | "table"
                | "td"
                | "th"
                | "tr"
                | "ul"
        )
}
