//! The official MCP Registry.
//!
//! The query follows `internal/api/handlers/v0/servers.go`, and the reply `pkg/api/v0/types.go`,
//! in modelcontextprotocol/registry. The path and paging follow
//! `docs/registry/registry-aggregators.mdx` in modelcontextprotocol/modelcontextprotocol.

use url::Url;

use super::{PAGE_SIZE, ask_directory};
use crate::Service;
use crate::evidence::Found;
use crate::evidence::brand::Listing;
use crate::gather::{Scan, first_in, services};
use crate::parse::json::Json;

const MAX_PAGES: usize = 3;
/// The registry is reported to refuse a shorter search.
const SHORTEST_SEARCH: usize = 3;

struct Entry {
    /// A namespace, whose owner the registry has verified, a slash, and any name.
    name: String,
    is_active: bool,
    remotes: Vec<Url>,
}

pub(crate) async fn look_up(scan: &Scan) -> Found<Listing> {
    let brand = services::brand(scan).await?;
    let by_domain = scan.site().domain().unwrap_or(brand).rsplit('.').collect::<Vec<_>>().join(".");
    let by_github = format!("io.github.{brand}");
    let is_ours = |entry: &Entry| {
        let namespace = entry.name.split('/').next().unwrap_or_default().to_ascii_lowercase();
        format!("{namespace}.").starts_with(&format!("{by_domain}."))
            || namespace == by_github
            || entry.remotes.iter().any(|url| scan.site().owns(url))
    };
    let queries: [&str; 2] =
        [&by_domain, if brand.len() < SHORTEST_SEARCH { &by_github } else { brand }];
    let searches = queries.map(|query| search(scan, query, &is_ours));
    first_in(searches.into(), 1).await
}

async fn search(
    scan: &Scan,
    text: &str,
    is_ours: &(impl Fn(&Entry) -> bool + Sync),
) -> Found<Listing> {
    let (limit, mut cursor, mut pages) = (PAGE_SIZE.to_string(), None, 0);
    loop {
        let mut query = vec![("search", text), ("version", "latest"), ("limit", &limit)];
        query.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let (source, (entries, next)) =
            ask_directory(scan, (Service::McpRegistry, "/v0.1/servers"), &query, read).await?;
        if let Some(entry) = entries.iter().find(|entry| entry.is_active && is_ours(entry)) {
            return Ok(Listing { source, name: entry.name.clone() });
        }
        pages += 1;
        if next.is_none() && entries.len() < PAGE_SIZE {
            return Err(source.absent("lists no active server of this domain or its GitHub owner"));
        }
        if next.is_none() || pages == MAX_PAGES {
            let outcome = "lists no server of this domain, but has more than is read";
            return Err(source.unverified(outcome));
        }
        cursor = next;
    }
}

/// The entries of a page, and the cursor of the next.
fn read(page: Json<'_>) -> Option<(Vec<Entry>, Option<String>)> {
    let [servers, metadata] = page.fields(["servers", "metadata"]);
    let [count, cursor] = metadata.fields(["count", "nextCursor"]);
    // Go writes a list that nothing was added to as null.
    let servers = (servers.is_list() || count.number() == Some(0.0)).then(|| servers.items())?;
    Some((servers.map(read_entry).collect::<Option<_>>()?, cursor.filled_text().map(String::from)))
}

fn read_entry(entry: Json<'_>) -> Option<Entry> {
    let [server, meta] = entry.fields(["server", "_meta"]);
    let status = meta.get("io.modelcontextprotocol.registry/official").get("status").text()?;
    let url = |remote: Json<'_>| Url::parse(&remote.get("url").text()?).ok();
    Some(Entry {
        name: server.get("name").text()?.into_owned(),
        is_active: status == "active",
        remotes: server.get("remotes").items().filter_map(url).collect(),
    })
}
