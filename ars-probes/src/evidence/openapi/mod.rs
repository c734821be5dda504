//! An OpenAPI document, boiled down to what the checks ask of it.

mod facts;
mod lower;
mod references;
mod servers;

use ars_registry::fetching::OpenapiYaml;
use url::Url;

pub(crate) use self::facts::{Facts, PaymentFacts};
use super::{Citation, Found};
use crate::parse::json::Json;
use crate::parse::yaml;
use crate::text::pattern;

pub(crate) struct Spec {
    pub(crate) source: Citation,
    /// Whether it describes at least one path.
    pub(crate) has_path: bool,
    /// What it says, or why it was found but not read.
    pub(crate) facts: Found<Facts>,
    /// Where the redirects led, which its servers are relative to.
    url: Url,
}

impl Spec {
    pub(crate) fn read(source: Citation, url: Url, text: &str, yaml: OpenapiYaml) -> Found<Self> {
        let (has_path, facts) = match Json::parse(text) {
            Some(root) => read_json(root, &source, false)?,
            None => read_yaml(text, &source, yaml)?,
        };
        Ok(Self { source, has_path, facts, url })
    }
}

/// Whether the document has a path, and what it says.
type Reading = Found<(bool, Found<Facts>)>;

fn read_json(root: Json<'_>, source: &Citation, must_be_whole: bool) -> Reading {
    let [openapi, swagger, info, paths, webhooks] =
        root.fields(["openapi", "swagger", "info", "paths", "webhooks"]);
    if !openapi.or(swagger).is_set() {
        return Err(source.malformed("gave a document with no openapi or swagger version"));
    }
    if must_be_whole && !(info.is_set() && paths.or(webhooks).is_set()) {
        return Err(source.malformed("gave YAML that lacks info, or both paths and webhooks"));
    }
    let facts = Facts::read(root)
        .map_err(|limit| source.unverified(format!("gave a document past the limit {limit}")));
    Ok((paths.is_filled(), facts))
}

fn read_yaml(text: &str, source: &Citation, wanted: OpenapiYaml) -> Reading {
    let names_version =
        pattern!(r#"(?mR)^[ \t]*["']?(?:openapi|swagger)["']?[ \t]*:[ \t]*["']?[23]"#)
            .is_match(text);
    // Broken JSON has such a line too, with its key in quotes.
    let is_broken_json = text.trim_start().starts_with('{')
        && (text.contains("\"openapi\"") || text.contains("\"swagger\""));
    if !names_version || is_broken_json {
        return Err(
            source.malformed("gave neither valid JSON nor YAML with an openapi or swagger version")
        );
    }
    let json = if wanted != OpenapiYaml::Unread {
        yaml::to_json(text).map_err(|fault| format!("gave YAML that cannot be read: {fault}"))
    } else {
        Err("gave YAML, which this rubric does not read, but the others do".to_owned())
    };
    match json {
        Ok(json) => read_json(
            Json::parse(&json).unwrap_or_default(),
            source,
            wanted == OpenapiYaml::WholeDocument,
        ),
        Err(why) => {
            Ok((pattern!(r#"(?mR)^[ \t]+["']?/"#).is_match(text), Err(source.unverified(why))))
        }
    }
}
