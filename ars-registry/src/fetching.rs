//! How far a rubric looks for its evidence. It is for `ars-probes`, and may change in any release.

/// The `[fetch]` table of a rubric's file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fetching {
    /// Whether the User-Agent that sites get names the scanner, in place of a browser.
    pub names_itself: bool,
    /// Whether a homepage that gives a challenge or a 403 is unreadable, whatever its body holds.
    pub walls_hide_homepage: bool,
    /// Whether a file is llms.txt only if it has a heading or a link.
    pub llms_txt_needs_markup: bool,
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
    /// Whether the endpoints on the AI catalog's server card are tried before the usual ones.
    pub follows_catalog_card: bool,
    /// How a conversation with an MCP server is opened.
    pub mcp_handshake: McpHandshake,
    /// How many of an MCP server's views are read.
    pub mcp_views: usize,
}

/// What is read of an OpenAPI document in YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenapiYaml {
    /// It is found by its version line, and not judged.
    Unread,
    /// It is judged, and needs only `openapi` or `swagger`.
    VersionKey,
    /// It is judged, and needs `info`, and `paths` or `webhooks`.
    WholeDocument,
}

/// Which links to an OpenAPI document are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenapiLinks {
    /// None.
    Ignored,
    /// Four, from the homepage and the well-known API catalog.
    Declared,
    /// Twelve, from the homepage, any API catalog and llms.txt.
    Anywhere,
}

/// Which files are compared with the answer for a made-up name under `/.well-known/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CatchAllControl {
    /// None.
    None,
    /// The files that ARS 3.4 lists.
    Listed,
    /// Every file under `/.well-known/`.
    WellKnown,
}

/// How a conversation with an MCP server is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum McpHandshake {
    /// `initialize` with 2025-03-26, `server/discover`, then `initialize` with 2026-07-28.
    OldestFirst,
    /// `initialize` with 2025-11-25, then `server/discover`. A 403 with any challenge is a gate.
    NewestFirst,
}
