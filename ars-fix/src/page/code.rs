//! Highlighted code as plain text, and its language.

use htmd::node::Node;

use super::dom::{children, tag};
use super::theme::{Part, part};

/// The language that an element gives the code in it.
pub(super) fn language(node: &Node<'_>) -> Option<String> {
    let of_class = |class: &str| {
        let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
        prefixes.iter().find_map(|prefix| class.strip_prefix(prefix)).and_then(known)
    };
    let named = node.attr("data-language").or_else(|| node.attr("data-lang"));
    named
        .and_then(|it| known(&it))
        .or_else(|| node.attr("class")?.split_ascii_whitespace().find_map(of_class))
}

fn known(name: &str) -> Option<String> {
    // mdBook adds flags, as in `rust,ignore`.
    let name = name.split(',').next().unwrap_or_default();
    let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || "+#._-".contains(it));
    (is_word && name.len() < 40 && !matches!(name, "" | "default" | "none" | "rouge"))
        .then(|| name.to_owned())
}

/// Highlighters end a line with a line feed, a `br`, the end of a `div`, or several of these.
pub(super) fn text(pre: &Node<'_>) -> String {
    fn gather(node: &Node<'_>, code: &mut String) {
        for child in children(node) {
            if let Some(text) = child.text() {
                code.push_str(&text);
            } else if tag(&child) == "br" {
                code.push('\n');
            } else if part(&child) != Part::Furniture {
                let start = code.len();
                gather(&child, code);
                if tag(&child) == "div" && !code[start..].ends_with('\n') {
                    code.push('\n');
                }
            }
        }
    }
    let mut code = String::new();
    gather(pre, &mut code);
    code.trim_end().trim_start_matches('\n').to_owned()
}
