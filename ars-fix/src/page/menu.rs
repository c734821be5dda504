//! A page's menus, as labels with the links that follow them.

use htmd::node::Node;

use super::TITLE_CHARS;
use super::dom::{children, lists, tag};
use super::theme::text_of;
use crate::text::{clipped, one_line};

pub(crate) struct MenuGroup<'a> {
    pub(crate) label: String,
    /// The files that the links up to the next label lead to.
    pub(crate) files: Vec<&'a str>,
}

/// `file_of` gives the file that a link leads to.
pub(super) fn gather<'a>(
    node: &Node<'_>,
    in_menu: bool,
    file_of: &impl Fn(&Node<'_>) -> Option<&'a str>,
    groups: &mut Vec<MenuGroup<'a>>,
) {
    for child in children(node) {
        let label = match tag(&child) {
            "script" | "style" | "svg" | "template" => None,
            "a" if in_menu && child.attr("aria-expanded").is_some() => Some(text_of(&child)),
            "a" => {
                if let Some(group) = groups.last_mut().filter(|_| in_menu) {
                    group.files.extend(file_of(&child));
                }
                None
            }
            _ => {
                gather(&child, in_menu || is_menu(&child), file_of, groups);
                child.text().filter(|_| in_menu).map(|text| one_line(&text))
            }
        };
        let label = label.filter(|it| it.contains(char::is_alphabetic));
        groups.extend(
            label.map(|it| MenuGroup { label: clipped(&it, TITLE_CHARS), files: Vec::new() }),
        );
    }
}

fn is_menu(node: &Node<'_>) -> bool {
    matches!(tag(node), "nav" | "aside")
        || lists(node, "role", &["navigation"])
        || (tag(node) == "ol" && lists(node, "class", &["chapter"]))
}
