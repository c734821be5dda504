//! The API catalog of RFC 9727, for a site that publishes an OpenAPI document.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::address::has_extension;
use crate::draft::Draft;
use crate::site::Site;
use crate::{Error, Kind, seal};

pub(super) const NAME: &str = ".well-known/api-catalog";
const MAX_BYTES: usize = 50_000_000;

/// The files of the site's OpenAPI documents.
pub(crate) fn plan<'a>(site: &Site<'a>, draft: &mut Draft) -> Result<Vec<&'a str>, Error> {
    let mut documents = Vec::new();
    for file in site.listing.files.iter().filter(|it| has_extension(it, &["json", "yaml", "yml"])) {
        if site.publishes(file) && is_openapi(site, file)? {
            documents.push(file.as_str());
        }
    }
    if documents.is_empty() {
        return Ok(documents);
    }
    if !site.address.is_root() {
        let message = "List these OpenAPI documents in /.well-known/api-catalog, which is outside \
            this folder.";
        documents.iter().for_each(|it| draft.leave("catalog-elsewhere", message, Some(it)));
        return Ok(documents);
    }
    let mut links: Vec<_> =
        documents.iter().map(|it| json!({"href": site.address.of(it)})).collect();
    // JSON has no comments, and a linkset allows further members only on a link.
    links[0]["generator"] = json!([seal::BLANK]);
    let catalog =
        json!({"linkset": [{"anchor": site.address.url().as_str(), "service-desc": links}]});
    draft.put(Kind::ApiCatalog, NAME, format!("{catalog:#}\n"))?;
    Ok(documents)
}

fn is_openapi(site: &Site<'_>, file: &str) -> Result<bool, Error> {
    #[derive(Deserialize)]
    struct Document {
        #[serde(alias = "swagger")]
        openapi: String,
        #[serde(rename = "info")]
        _info: IgnoredAny,
    }

    let is_version = |text: &str| text.trim_start_matches([' ', '"', '\'']).starts_with(['2', '3']);
    let bytes = site.folder.read(file, MAX_BYTES)?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        return Ok(serde_json::from_str::<Document>(text).is_ok_and(|it| is_version(&it.openapi)));
    }
    let value_of = |key| text.lines().find_map(|line| line.strip_prefix(key));
    Ok(value_of("openapi:").or(value_of("swagger:")).is_some_and(is_version)
        && value_of("info:").is_some())
}
