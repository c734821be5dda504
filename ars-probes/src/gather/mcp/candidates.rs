//! The URLs at which an MCP server may be, in order of preference.

use url::Url;

use crate::client::Ask;
use crate::evidence::links::first_distinct;
use crate::site::{Site, folder_of, with_path};

pub(super) const CARD: &str = "/.well-known/mcp/server-card.json";
const ON_ORIGIN: [&str; 14] = [
    "/mcp",
    "/api/mcp",
    "/docs/mcp",
    "/v1/mcp",
    "/api/v1/mcp",
    "/mcp/v1",
    "/sse",
    "/mcp/sse",
    "/api/sse",
    "/sse/mcp",
    CARD,
    "/.well-known/mcp/manifest.json",
    "/.well-known/mcp.json",
    "/mcp.json",
];
const ON_SIBLING: [&str; 5] = ["/mcp", "/api/mcp", "/docs/mcp", "/sse", CARD];
const ON_MCP_HOST: [&str; 4] = ["/", "/mcp", "/sse", CARD];
const UNDER_PATH: [&str; 7] =
    ["/mcp", "/api/mcp", "/docs/mcp", "/sse", "/v1/mcp", CARD, "/mcp.json"];

pub(super) fn list(site: &Site) -> Vec<Url> {
    let target = &site.url;
    let host = target.host_str().unwrap_or_default();
    let bare = host.strip_prefix("www.").unwrap_or(host);
    let on = |other: &str, paths: &[&str]| -> Vec<Url> {
        let mut base = target.clone();
        // Another host is not likely to listen on the target's unusual port.
        let is_usable =
            other == host || (base.set_host(Some(other)).is_ok() && base.set_port(None).is_ok());
        paths.iter().filter(|_| is_usable).map(|path| with_path(&base, path)).collect()
    };

    let mut guesses = [on(host, &ON_ORIGIN), on(bare, &ON_ORIGIN)].concat();
    if let Some(domain) = site.domain() {
        guesses.extend(on(&format!("docs.{domain}"), &ON_SIBLING));
        guesses.extend(on(&format!("api.{domain}"), &ON_SIBLING));
        let mcp_host = format!("mcp.{domain}");
        if mcp_host != bare {
            guesses.extend(on(&mcp_host, &ON_MCP_HOST));
        }
    }
    guesses.extend(UNDER_PATH.map(|path| site.at(&format!("{}{path}", folder_of(target)))));

    let path = target.path().to_ascii_lowercase();
    let is_mcp_like = path.contains("mcp") || path.contains("sse") || host.starts_with("mcp.");
    let itself = (is_mcp_like && !guesses.contains(target)).then(|| target.clone());
    first_distinct(itself.into_iter().chain(guesses), usize::MAX)
}

/// Tells the client how little reason there is to expect an answer to `ask`.
pub(super) fn as_guess(site: &Site, ask: Ask) -> Ask {
    let is_likely = ask.url == site.url || matches!(ask.url.path(), "/mcp" | CARD);
    let ask = if is_likely { ask } else { ask.guessed_path() };
    // Every search begins at `/mcp`, but where it ends has differed between releases.
    let ask = if ask.url == site.at("/mcp") { ask } else { ask.further() };
    if site.on_origin(&ask.url) { ask } else { ask.guessed_host() }
}

pub(super) fn may_be_card(url: &Url) -> bool {
    ["server-card.json", "manifest.json", "mcp.json"]
        .iter()
        .any(|ending| url.path().ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates(target: &str) -> Vec<String> {
        list(&Site::new(target, None, false, Default::default()).unwrap())
            .into_iter()
            .map(String::from)
            .collect()
    }

    #[test]
    fn each_base_is_searched_once() {
        assert_eq!(candidates("acme.example").len(), 14 + 5 + 5 + 4);
        assert_eq!(candidates("www.acme.example/guide/").len(), 14 + 14 + 5 + 5 + 4 + 7);
        assert_eq!(candidates("docs.acme.example").len(), 14 + 5 + 4);
    }

    #[test]
    fn a_target_that_looks_like_a_server_comes_first() {
        assert_eq!(candidates("mcp.acme.example")[0], "https://mcp.acme.example/");
        assert_eq!(candidates("acme.example/tools/MCP")[0], "https://acme.example/tools/MCP");
        assert_eq!(candidates("acme.example/sse")[0], "https://acme.example/mcp");
    }
}
