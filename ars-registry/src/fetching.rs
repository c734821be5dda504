//! How far a rubric looks for its evidence. It is for `ars-probes`, and may change in any release.

/// The `[fetch]` table of a rubric's file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fetching {
    /// Whether the User-Agent that sites get names the scanner, in place of a browser.
    pub names_itself: bool,
    /// How long Wikidata and npm may take over a request.
    pub brand_service_ms: u64,
    /// How long the API catalog may take.
    pub api_catalog_ms: u64,
    /// What is read of an OpenAPI document in YAML.
    pub openapi_yaml: OpenapiYaml,
    /// Which links to an OpenAPI document are followed before the usual paths.
    pub openapi_links: OpenapiLinks,
    /// Which files are compared with the answer for a made-up name under `/.well-known/`.
    pub catch_all_control: CatchAllControl,
    /// Whether every MCP candidate is tried and the best is used, rather than the first.
    pub ranks_mcp_endpoints: bool,
    /// How many of an MCP server's views are read.
    pub mcp_views: usize,
}

/// What is read of an OpenAPI document in YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenapiYaml {
    /// It is found by its version line, and not judged.
    Unread,
    /// It is judged, and needs `info`, and `paths` or `webhooks`.
    WholeDocument,
}

/// Which links to an OpenAPI document are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenapiLinks {
    /// None.
    Ignored,
    /// Twelve, from the homepage, any API catalog and llms.txt.
    Anywhere,
}

/// Which files are compared with the answer for a made-up name under `/.well-known/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CatchAllControl {
    /// None.
    None,
    /// Every file under `/.well-known/`.
    WellKnown,
}
