//! The outside services, each answering in the form that its probe's comment cites.

use serde_json::{Value, json};

use crate::web::{Answer, Web, json};

pub(crate) const DNS: &str = "https://dns.google/resolve";
pub(crate) const REGISTRY: &str = "https://registry.modelcontextprotocol.io/v0.1/servers";
pub(crate) const SEARXNG: &str = "https://search.example/search";
pub(crate) const SKILLS: &str = "https://skills.sh/api/search";

pub(crate) fn caa(records: &[&str]) -> Answer {
    let records = records.iter().map(|data| json!({"type": 257, "TTL": 60, "data": data}));
    json(&json!({"Status": 0, "Answer": records.collect::<Vec<_>>()}))
}

pub(crate) fn server(name: &str) -> Value {
    let official = json!({"status": "active", "isLatest": true});
    json!({"server": {"name": name}, "_meta": {"io.modelcontextprotocol.registry/official": official}})
}

pub(crate) fn servers(servers: &[Value], next: Option<&str>) -> Answer {
    json(&json!({"servers": servers, "metadata": {"count": servers.len(), "nextCursor": next}}))
}

pub(crate) fn skills(sources: &[&str]) -> Answer {
    let skill = |source| json!({"id": format!("{source}/ship"), "name": "ship", "source": source});
    json(&json!({"skills": sources.iter().map(skill).collect::<Vec<_>>()}))
}

pub(crate) fn hits(urls: &[&str]) -> Answer {
    let results: Vec<_> = urls.iter().map(|url| json!({"url": url, "title": "A page"})).collect();
    json(&json!({"results": results, "unresponsive_engines": []}))
}

pub(super) fn add(web: Web) -> Web {
    let claim = json!({"mainsnak": {"datavalue": {"value": "https://acme.example/"}}});
    let item = json!({"entities": {"Q1": {"claims": {"P856": [claim]}}}});
    let package = json!({"name": "acme", "homepage": "https://acme.example/"});
    web.with(DNS, caa(&["0 issue \"ca.example\""]))
        .with(REGISTRY, servers(&[server("example.acme/parcels")], None))
        .with(SEARXNG, hits(&["https://other.example/", "https://acme.example/guide"]))
        .with(SKILLS, skills(&["acme/skills"]))
        .with("https://www.wikidata.org/w/api.php", json(&json!({"search": [{"id": "Q1"}]})))
        .with("https://www.wikidata.org/wiki/Special:EntityData/Q1.json", json(&item))
        .with("https://cdn.jsdelivr.net/npm/acme/package.json", json(&package))
}
