//! The list of probes, and how far a scan has come through them.

/// One surface of a site, and the checks that it decides. No two probes share a check.
///
/// A probe that runs alone still fetches whatever its verdicts rest on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Probe {
    /// Whether a made-up path gives a real 404.
    NotFound,
    /// The target page itself: its prose, markup, headers, bot challenges and WebMCP.
    Homepage,
    /// The search for an MCP server, and the live exchange with it.
    Mcp,
    /// The search for an OpenAPI document, and its quality.
    OpenApi,
    /// llms.txt, its links, and llms-full.txt.
    LlmsTxt,
    /// What robots.txt says to AI crawlers.
    Robots,
    /// Markdown by negotiation, and as a `.md` twin.
    Markdown,
    /// The sitemap.
    Sitemap,
    /// Latency, TLS, HTTP/2 and CAA records.
    Transport,
    /// auth.md and OAuth metadata.
    Auth,
    /// ARD and AI catalogs, and the branding in an MCP manifest.
    Catalogs,
    /// The RFC 9727 API catalog.
    ApiCatalog,
    /// The developer portal.
    Portal,
    /// security.txt.
    SecurityTxt,
    /// The brand on Wikidata and npm.
    Brand,
    /// Agent payment protocols.
    Payments,
    /// Agent rules and plugins in a codebase.
    Repository,
    /// Listings in the MCP Registry and on skills.sh.
    Listings,
    /// The brand's rank in web search.
    Search,
    /// Checks over a sample of the site's pages.
    Sample,
    /// SDK docs, GraphQL, gRPC and the quality of API errors.
    ApiExtras,
}

impl Probe {
    /// Every probe. Those with the longest chains of requests come first, and so queue first.
    pub const ALL: &'static [Self] = &[
        Self::NotFound,
        Self::Homepage,
        Self::Mcp,
        Self::OpenApi,
        Self::LlmsTxt,
        Self::Robots,
        Self::Markdown,
        Self::Sitemap,
        Self::Transport,
        Self::Auth,
        Self::Catalogs,
        Self::ApiCatalog,
        Self::Portal,
        Self::SecurityTxt,
        Self::Brand,
        Self::Payments,
        Self::Repository,
        Self::Listings,
        Self::Search,
        Self::Sample,
        Self::ApiExtras,
    ];
}

/// How far one scan has come. One is sent as it starts, and one as each probe finishes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The scan's target.
    pub target: &'a str,
    /// The probe that just finished. At the start there is none.
    pub probe: Option<Probe>,
    /// How many probes have finished.
    pub finished: usize,
    /// How many there are.
    pub total: usize,
    /// While pages are read, after the probes: how many have been, and how many are known so far.
    pub pages: Option<(usize, usize)>,
}
