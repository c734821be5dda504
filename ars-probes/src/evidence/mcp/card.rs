//! Cards, which say where an MCP server is.

use url::Url;

use crate::evidence::Citation;
use crate::evidence::catalogs::has_words;
use crate::parse::json::Json;

const MOST_ENDPOINTS: usize = 4;
const MOST_ENTRIES: usize = 100;

/// What any kind of card or manifest says of its server.
pub(crate) struct Pointer {
    /// Streamable HTTP before SSE.
    pub(crate) endpoints: Vec<String>,
    /// How many tools with a name it lists, if it has a list.
    pub(crate) tools: Option<usize>,
}

impl Pointer {
    /// `None` for an object that is no card.
    pub(crate) fn read(card: Json<'_>) -> Option<Self> {
        let marks @ [.., tools] =
            card.fields(["name", "serverInfo", "capabilities", "mcpServers", "tools"]);
        let lists = card.fields(["remotes", "transports", "servers", "mcpServers"]);
        let entries = lists.into_iter().flat_map(|list| {
            list.items()
                .chain(list.members().into_iter().map(|(_, entry)| entry))
                .take(MOST_ENTRIES)
        });
        let mut named: Vec<_> =
            [card, card.get("transport")].into_iter().chain(entries).flat_map(endpoints).collect();
        named.sort_by_key(|(is_sse, _)| *is_sse);
        let mut endpoints = Vec::new();
        for (_, href) in named {
            if endpoints.len() < MOST_ENDPOINTS && !endpoints.contains(&href) {
                endpoints.push(href);
            }
        }
        let has_name = |tool: &Json<'_>| tool.get("name").filled_text().is_some();
        let tools = tools.is_list().then(|| tools.items().filter(has_name).count());
        (!endpoints.is_empty() || marks.into_iter().any(Json::is_set))
            .then_some(Self { endpoints, tools })
    }
}

/// Each URL of one entry, and whether it is for the legacy SSE transport.
fn endpoints(entry: Json<'_>) -> impl Iterator<Item = (bool, String)> {
    let [kind, transport, urls @ ..] =
        entry.fields(["type", "transport", "url", "endpoint", "serverUrl"]);
    let is_sse = kind.is("sse") || transport.is("sse") || transport.get("type").is("sse");
    urls.into_iter().filter_map(Json::filled_text).map(move |url| (is_sse, url.into_owned()))
}

pub(crate) const CARD_TYPE: &str = "application/mcp-server-card+json";

/// A Server Card, as MCP's own extension defines it.
#[derive(Clone)]
pub(crate) struct ServerCard {
    pub(crate) source: Citation,
    pub(crate) is_valid: bool,
    /// Whether it is at the path that drafts of the extension had.
    pub(crate) is_at_old_path: bool,
    /// The URLs of its remotes, but for those of the legacy transport.
    pub(crate) remotes: Vec<String>,
    /// What those are relative to.
    pub(crate) base: Url,
}

impl ServerCard {
    pub(crate) fn read(source: Citation, base: Url, card: Json<'_>) -> Self {
        let [schema, remotes, texts @ ..] =
            card.fields(["$schema", "remotes", "name", "version", "description"]);
        let names_schema =
            schema.text().is_some_and(|it| it.to_ascii_lowercase().contains("server-card"));
        let remotes = remotes.items().filter(|remote| !remote.get("type").is("sse"));
        let remotes =
            remotes.filter_map(|remote| remote.get("url").filled_text()).take(MOST_ENDPOINTS);
        Self {
            source,
            is_valid: names_schema && texts.into_iter().all(has_words),
            is_at_old_path: false,
            remotes: remotes.map(String::from).collect(),
            base,
        }
    }
}
