//! What a scan saw, as plain data. `gather` fills it, and `rules` read it.

pub(crate) mod api;
pub(crate) mod auth;
pub(crate) mod brand;
pub(crate) mod catalogs;
pub(crate) mod files;
pub(crate) mod homepage;
pub(crate) mod links;
pub(crate) mod mcp;
mod miss;
pub(crate) mod openapi;
pub(crate) mod page;
pub(crate) mod pages;
pub(crate) mod payments;
pub(crate) mod policies;
pub(crate) mod poppy;
pub(crate) mod repository;
pub(crate) mod sample;
pub(crate) mod sdk;
pub(crate) mod signs;
pub(crate) mod transport;

use std::sync::OnceLock;

use ars_registry::Archetype;

pub(crate) use self::miss::{Cause, Citation, Found, Miss};
use self::repository::Repository;
use crate::site::Site;

/// What one rule may read: the site's name and kind, and the things that the rule needs.
#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub(crate) site: &'a Site,
    pub(crate) archetype: Archetype,
    /// What a folder holds beside its site.
    pub(crate) repository: Option<&'a Repository>,
    pub(crate) store: &'a Store,
    pub(crate) needs: &'a [Need],
}

/// Declares each [`Need`], its place in the [`Store`], and the method of [`Evidence`] that reads it.
macro_rules! needs {
    ($($(#[$doc:meta])* $need:ident $name:ident: $type:ty,)+) => {
        /// One thing that can be gathered.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Need {
            $($(#[$doc])* $need,)+
        }

        impl Need {
            pub(crate) const COUNT: usize = [$(Self::$need),+].len();
        }

        /// All that has been gathered so far.
        #[derive(Default)]
        pub(crate) struct Store {
            $(pub(crate) $name: OnceLock<$type>,)+
        }

        impl<'a> Evidence<'a> {
            // Some things are gathered only for other gatherers.
            $(#[allow(dead_code)]
            pub(crate) fn $name(&self) -> &'a $type {
                let found = self.store.$name.get().filter(|_| self.needs.contains(&Need::$need));
                found.expect(concat!("the rule's line in the table names ", stringify!($need)))
            })+
        }
    };
}

needs! {
    /// The answer for a made-up path.
    Canary canary: Found<files::Canary>,
    Homepage homepage: homepage::Homepage,
    /// The homepage's Markdown forms.
    Markdown markdown: page::Markdown,
    /// The twin of a page that the site links to, if the homepage has none.
    LinkedTwin linked_twin: Found<Citation>,
    /// Where the homepage's first link to its Markdown leads.
    FirstAlternate first_alternate: Found<page::Alternate>,
    /// The same for its first few such links, those of its header too.
    AnyAlternate any_alternate: Found<page::Alternate>,
    WebMcpScripts webmcp_scripts: Vec<Found<signs::Script>>,
    Robots robots: Found<files::Robots>,
    LlmsTxt llms_txt: Found<files::LlmsTxt>,
    /// What became of the first links of llms.txt.
    LlmsLinks llms_links: Vec<links::LinkCheck>,
    LlmsFull llms_full: Found<files::LlmsFull>,
    Sitemap sitemap: Found<files::Sitemap>,
    SecurityTxt security_txt: Found<files::SecurityTxt>,
    Portal portal: Found<files::Portal>,

    Ard ard: Found<catalogs::Catalog>,
    ArdManifest ard_manifest: Found<catalogs::Manifest>,
    Poppy poppy: Found<poppy::Poppy>,
    AiCatalog ai_catalog: Found<catalogs::Catalog>,
    ApiCatalog api_catalog: Found<catalogs::ApiCatalog>,
    /// An MCP manifest with a name, a description and an icon.
    Branding branding: Found<Citation>,

    /// The server, its handshake and its list of tools.
    Mcp mcp: Result<mcp::Server, mcp::NoServer>,
    /// The call of the first safe tool.
    SafeCall safe_call: Found<mcp::Step<mcp::ToolOutcome>>,
    /// The call of a tool that does not exist.
    UnknownCall unknown_call: Found<mcp::Step<mcp::ToolOutcome>>,
    /// The call that leaves out a tool's required arguments, if one was made.
    IncompleteCall incomplete_call: Option<mcp::Step<mcp::ToolOutcome>>,
    Views views: Vec<mcp::Step<mcp::View>>,
    /// The answer to `skills/list`, if the server declares skills.
    Skills skills: Option<mcp::Step<()>>,
    /// The Server Card that the AI catalog lists.
    CatalogCard catalog_card: Found<mcp::ServerCard>,
    ServerCard server_card: Found<mcp::ServerCard>,
    AuthGuide auth_guide: Found<auth::Guide>,
    OAuth oauth: auth::OAuth,

    OpenApi openapi: Found<openapi::Spec>,
    /// The answer to a GET that leaves out a required parameter.
    IncompleteGet incomplete_get: Found<api::IncompleteGet>,
    /// What each place for a GraphQL schema gave.
    GraphQl graphql: Vec<Found<(Citation, api::GraphQl)>>,
    GraphQlPost graphql_post: Found<(Citation, api::GraphQl)>,
    Grpc grpc: api::Grpc,
    SdkPages sdk_pages: sdk::SdkPages,

    Connection connection: Found<transport::Connection>,
    Latency latency: Found<transport::Latency>,
    LatencySamples latency_samples: Found<transport::LatencySamples>,
    Caa caa: Found<transport::Caa>,

    Sample sample: sample::Sample,
    Pagination pagination: links::Pagination,
    RelativeLinks relative_links: links::RelativeLinks,
    /// A page of the sample as plain text.
    PlainText plain_text: Found<Citation>,

    PaymentSigns payment_signs: Found<payments::Signs>,
    PaymentProofs payment_proofs: Found<payments::Proofs>,

    Wikidata wikidata: Found<brand::WikidataItem>,
    Npm npm: Found<brand::NpmPackage>,
    McpListing mcp_listing: Found<brand::Listing>,
    SkillsListing skills_listing: Found<brand::Listing>,
    BrandSearch brand_search: Found<brand::Searches>,
    SurfaceSearch surface_search: Found<brand::Searches>,
    UseCaseSearch use_case_search: Found<brand::Searches>,
}
