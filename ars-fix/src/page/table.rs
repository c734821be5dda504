//! A table as a grid of cells, which is all that Markdown's tables can be.

use htmd::node::Node;

use super::code;
use super::dom::{children, descendants, is_heading, lists, tag};

const MAX_COLUMNS: usize = 64;
/// A cell that spans rows is repeated in each, unless it is longer than this.
const MAX_REPEATED: usize = 300;

/// The table as plain HTML, or None if a Markdown table would lose something of it.
pub(super) fn grid(
    table: &Node<'_>,
    mut html_of: impl FnMut(&Node<'_>) -> String,
) -> Option<String> {
    let needs_lines = |it: Node<'_>| match tag(&it) {
        "pre" => code::text(&it).contains('\n'),
        other => other == "table" || is_heading(other),
    };
    let is_layout = lists(table, "role", &["presentation"])
        || lists(table, "class", &["highlighttable", "lntable", "rouge-table"]);
    if is_layout || descendants(table).any(needs_lines) {
        return None;
    }
    let mut html = String::from("<table>");
    // For each column, the cell that hangs into it from above and for how many more rows.
    let mut hanging: Vec<(String, usize)> = Vec::new();
    let rows = descendants(table).filter(|it| tag(it) == "tr");
    for (number, row) in rows.enumerate() {
        let cells: Vec<_> = children(&row).filter(|it| matches!(tag(it), "td" | "th")).collect();
        let in_head = row.parent().is_some_and(|it| tag(&it) == "thead");
        let is_header = number == 0 && (in_head || cells.iter().all(|it| tag(it) == "th"));
        if number == 0 && !is_header {
            html.push_str("<tr><th></th></tr>");
        }
        let mut texts = Vec::new();
        for cell in &cells {
            take_hanging(&mut hanging, &mut texts);
            let (text, rows) = (html_of(cell), span(cell, "rowspan"));
            let repeated =
                if rows > 1 && text.len() <= MAX_REPEATED { &text } else { "" }.to_owned();
            let width = span(cell, "colspan").min(MAX_COLUMNS);
            let columns = texts.len()..texts.len() + width;
            if columns.end > MAX_COLUMNS {
                return None;
            }
            hanging.resize(hanging.len().max(columns.end), Default::default());
            hanging[columns.clone()].fill((String::new(), rows - 1));
            hanging[columns.start].0 = repeated;
            texts.push(text);
            texts.resize(columns.end, String::new());
        }
        while texts.len() < hanging.len() {
            take_hanging(&mut hanging, &mut texts);
            texts.push(String::new());
        }
        let filled = texts.iter().rposition(|it| !it.is_empty()).map_or(1, |last| last + 1);
        let name = if is_header { "th" } else { "td" };
        html.push_str("<tr>");
        html.extend(texts.iter().take(filled).map(|text| format!("<{name}>{text}</{name}>")));
        html.push_str("</tr>");
    }
    Some(html + "</table>")
}

fn take_hanging(hanging: &mut [(String, usize)], texts: &mut Vec<String>) {
    while let Some((text, rows @ 1..)) = hanging.get_mut(texts.len()) {
        *rows -= 1;
        texts.push(text.clone());
    }
}

fn span(cell: &Node<'_>, name: &str) -> usize {
    cell.attr(name).and_then(|it| it.trim().parse().ok()).unwrap_or(1).max(1)
}
