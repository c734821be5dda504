//! Files that describe a product to agents: ARD and AI catalogs, and the API catalog of RFC 9727.

use url::Url;

use super::Citation;
use crate::parse::json::Json;
use crate::text::clip;

const KEPT_LINKS: usize = 200;

/// An ARD file or an AI catalog.
pub(crate) struct Catalog {
    pub(crate) source: Citation,
    /// The JSON pointer of the first thing that is wrong with its entries.
    pub(crate) entry_fault: Option<String>,
    pub(crate) has_trust: bool,
}

impl Catalog {
    pub(crate) fn read(source: Citation, json: Json<'_>) -> Self {
        Self { source, entry_fault: entry_fault(json), has_trust: has_trust(json) }
    }
}

fn has_trust(catalog: Json<'_>) -> bool {
    catalog.fields(["trustManifest", "signature", "attestation"]).into_iter().any(Json::is_set)
        || catalog.get("entries").items().any(|entry| entry.get("trustManifest").is_set())
}

fn entry_fault(catalog: Json<'_>) -> Option<String> {
    let [entries, endpoints] = catalog.fields(["entries", "endpoints"]);
    if !entries.is_filled_list() {
        return (!endpoints.is_filled()).then(|| "/entries".to_owned());
    }
    let is_whole = |entry: Json<'_>| {
        let [name, media_type, kind, url, data] =
            entry.fields(["displayName", "mediaType", "type", "url", "data"]).map(Json::is_set);
        name && (media_type || kind) && (url || data)
    };
    entries.items().position(|entry| !is_whole(entry)).map(|index| format!("/entries/{index}"))
}

/// An ARD manifest, held to ARD's own schema.
pub(crate) struct Manifest {
    pub(crate) source: Citation,
    /// The JSON pointer of the first thing that is not valid.
    pub(crate) fault: Option<String>,
    pub(crate) has_entries: bool,
    pub(crate) has_trust: bool,
}

impl Manifest {
    pub(crate) fn read(source: Citation, json: Json<'_>) -> Self {
        let entries = json.get("entries");
        let is_valid = |entry: Json<'_>| {
            let [url, data, texts @ ..] =
                entry.fields(["url", "data", "identifier", "displayName", "type"]);
            let is_given = |value: Json<'_>| value.exists() && value.raw() != "null";
            texts.into_iter().all(has_words) && is_given(url) != is_given(data)
        };
        let invalid = entries.items().position(|entry| !is_valid(entry));
        let fault = match entries.is_list() {
            true => invalid.map(|place| format!("/entries/{place}")),
            false => Some("/entries".to_owned()),
        };
        Self { source, fault, has_entries: entries.is_filled_list(), has_trust: has_trust(json) }
    }
}

pub(crate) fn has_words(value: Json<'_>) -> bool {
    value.text().is_some_and(|text| !text.trim().is_empty())
}

/// A linkset (RFC 9264).
pub(crate) struct ApiCatalog {
    pub(crate) source: Citation,
    /// Each link's relation and target.
    pub(crate) links: Vec<(String, Url)>,
}

impl ApiCatalog {
    /// Each link's relation and `href`, if the document is a linkset.
    pub(crate) fn read_links(catalog: Json<'_>) -> Option<Vec<(String, String)>> {
        let linkset = Some(catalog.get("linkset")).filter(|linkset| linkset.is_list())?;
        let links = linkset.items().flat_map(Json::members).flat_map(|(relation, targets)| {
            // A lone target is sometimes written as a string.
            let hrefs = targets.items().map(|target| target.get("href")).chain([targets]);
            hrefs.filter_map(Json::text).map(move |href| (clip(&relation, 40), href.into_owned()))
        });
        Some(links.take(KEPT_LINKS).collect())
    }

    pub(crate) fn related(&self, relation: &str) -> Vec<Url> {
        self.links.iter().filter(|(own, _)| own == relation).map(|(_, url)| url.clone()).collect()
    }
}
