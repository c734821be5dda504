//! A page as Markdown: by content negotiation, and as a twin at a `.md` URL.

use url::Url;

use super::reply::Doc;
use super::{Scan, first_in};
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::page::{Format, Markdown};
use crate::parse::html::is_html;
use crate::parse::markdown::has_title;
use crate::site::{folder_of, with_path};

pub(super) async fn of_homepage(scan: &Scan) -> Markdown {
    fetch(scan, &scan.site().url).await
}

pub(super) async fn fetch(scan: &Scan, page: &Url) -> Markdown {
    let read = |doc: Found<Doc>| async move { doc?.page_in(Format::Markdown).await };
    let negotiate = async {
        let ask = Ask::get(page.clone(), 3_500).named("Accept: text/markdown").live();
        let doc = scan.send(ask.accept("text/markdown, text/plain;q=0.9, */*;q=0.8")).await.ok();
        let answer = doc.clone().map(|doc| (doc.source, doc.answer.head.clone()));
        (read(doc.and_then(only_markdown)).await, answer)
    };
    let twin = |url| async move { read(scan.send(Ask::get(url, 3_000)).await.file()).await };
    let twins = twins_of(page, "md").into_iter().map(twin).collect();
    let ((negotiated, answer), twin) = tokio::join!(negotiate, first_in(twins, 1));
    Markdown { negotiated, answer, twin }
}

/// Where a page may be kept in another format.
pub(super) fn twins_of(page: &Url, extension: &str) -> Vec<Url> {
    let stems = match page.path().strip_suffix('/').unwrap_or(page.path()) {
        _ if folder_of(page).is_empty() => vec!["/index", "/index.html"],
        path => vec![path],
    };
    stems.iter().map(|stem| with_path(page, &format!("{stem}.{extension}"))).collect()
}

fn only_markdown(doc: Doc) -> Found<Doc> {
    let looks_so =
        || !is_html(doc.text()) && (doc.text().starts_with("---") || has_title(doc.text()));
    if doc.answer.head.is_typed("text/markdown") || looks_so() {
        return Ok(doc);
    }
    Err(doc.not_html()?.source.malformed("gave text that is not Markdown"))
}
