//! Reads the homepage's scripts that are named or marked as WebMCP's. None is run.

use futures_util::future::join_all;

use super::Scan;
use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::links::first_distinct;
use crate::evidence::signs::Script;
use crate::text::pattern;

const MOST_SCRIPTS: usize = 3;

pub(super) async fn scripts(scan: &Scan) -> Vec<Found<Script>> {
    let Ok(page) = &scan.homepage().await.page else { return Vec::new() };
    let sources = page.html().into_iter().flat_map(|outline| &outline.webmcp_scripts);
    let urls = sources.filter_map(|it| scan.site().resolve(&page.base(), it));
    let read = |url| async move {
        let doc = scan.send(Ask::get(url, 3_000).cap(1_000_000)).await.file()?;
        let has_model_context = doc.text().contains("modelContext");
        let registers_tool =
            has_model_context && pattern!(r"registerTool\s*\(").is_match(doc.text());
        Ok(Script { source: doc.source, has_model_context, registers_tool })
    };
    let urls = first_distinct(urls.filter(|url| scan.site().owns(url)), MOST_SCRIPTS);
    join_all(urls.into_iter().map(read)).await
}
