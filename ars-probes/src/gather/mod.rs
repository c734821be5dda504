//! Asks the site for what the rules need, and for each thing once. No other code sees the client.

mod api;
mod ard;
mod brand;
mod catalogs;
mod files;
mod homepage;
mod inventory;
mod link_check;
mod listings;
mod llms_txt;
mod markdown;
mod mcp;
mod not_found;
mod oauth;
mod openapi;
pub(crate) mod pages;
mod payments;
mod places;
mod poppy;
mod public_url;
mod reply;
mod repository;
mod sample;
mod scan;
mod search_ranking;
mod services;
mod sitemap;
mod transport;
mod webmcp;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};

pub(crate) use self::homepage::require_answer;
pub(crate) use self::inventory::take_inventory;
pub(crate) use self::mcp::hang_up::{hang_up, hang_up_when_done};
pub(crate) use self::public_url::infer_public_url;
pub(crate) use self::repository::read_repository;
pub(crate) use self::scan::Scan;
use crate::evidence::{self as seen, Citation, Found, Miss, Need};

/// How long a page of the site may take.
const PAGE_TIMEOUT_MS: u64 = 4_000;
/// How much is read of a file whose start tells enough.
const START_ONLY: usize = 64_000;

/// Gives [`Scan`] a method for each need, which the first caller gathers while the others wait.
macro_rules! gatherers {
    ($($need:ident $name:ident: $type:ty = $gather:path,)+) => {
        impl Scan {
            $(fn $name(&self) -> BoxFuture<'_, &$type> {
                self.once(Need::$need, &self.store.$name, |scan| $gather(scan).boxed())
            })+

            pub(crate) fn gather(&self, need: Need) -> BoxFuture<'_, ()> {
                match need {
                    $(Need::$need => self.$name().map(drop).boxed(),)+
                }
            }
        }
    };
}

gatherers! {
    Canary canary: Found<seen::files::Canary> = not_found::canary,
    Homepage homepage: seen::homepage::Homepage = homepage::fetch,
    Markdown markdown: seen::page::Markdown = markdown::of_homepage,
    LinkedTwin linked_twin: Found<Citation> = markdown::of_linked_page,
    FirstAlternate first_alternate: Found<seen::page::Alternate> = markdown::first_alternate,
    AnyAlternate any_alternate: Found<seen::page::Alternate> = markdown::any_alternate,
    WebMcpScripts webmcp_scripts: Vec<Found<seen::signs::Script>> = webmcp::scripts,
    Robots robots: Found<seen::files::Robots> = files::robots,
    LlmsTxt llms_txt: Found<seen::files::LlmsTxt> = llms_txt::index,
    LlmsLinks llms_links: Vec<seen::links::LinkCheck> = llms_txt::links,
    LlmsFull llms_full: Found<seen::files::LlmsFull> = llms_txt::full,
    Sitemap sitemap: Found<seen::files::Sitemap> = sitemap::search,
    SecurityTxt security_txt: Found<seen::files::SecurityTxt> = files::security_txt,
    Portal portal: Found<seen::files::Portal> = files::portal,

    Ard ard: Found<seen::catalogs::Catalog> = catalogs::ard,
    ArdManifest ard_manifest: Found<seen::catalogs::Manifest> = ard::manifest,
    Poppy poppy: Found<seen::poppy::Poppy> = poppy::fetch,
    AiCatalog ai_catalog: Found<seen::catalogs::Catalog> = catalogs::ai_catalog,
    ApiCatalog api_catalog: Found<seen::catalogs::ApiCatalog> = catalogs::api_catalog,
    Branding branding: Found<Citation> = catalogs::branding,

    Mcp mcp: Result<seen::mcp::Server, seen::mcp::NoServer> = mcp::connect,
    SafeCall safe_call: Found<seen::mcp::Step<seen::mcp::ToolOutcome>> = mcp::calls::safe,
    UnknownCall unknown_call: Found<seen::mcp::Step<seen::mcp::ToolOutcome>> = mcp::calls::unknown,
    IncompleteCall incomplete_call: Option<seen::mcp::Step<seen::mcp::ToolOutcome>> =
        mcp::calls::incomplete,
    Views views: Vec<seen::mcp::Step<seen::mcp::View>> = mcp::views::read,
    Skills skills: Option<seen::mcp::Step<()>> = mcp::skills::list,
    CatalogCard catalog_card: Found<seen::mcp::ServerCard> = mcp::server_card::in_catalog,
    ServerCard server_card: Found<seen::mcp::ServerCard> = mcp::server_card::anywhere,
    AuthGuide auth_guide: Found<seen::auth::Guide> = files::auth_guide,
    OAuth oauth: seen::auth::OAuth = oauth::fetch,

    OpenApi openapi: Found<seen::openapi::Spec> = openapi::search,
    IncompleteGet incomplete_get: Found<seen::api::IncompleteGet> = api::errors::incomplete_get,
    GraphQl graphql: Vec<Found<(Citation, seen::api::GraphQl)>> = api::graphql::search,
    GraphQlPost graphql_post: Found<(Citation, seen::api::GraphQl)> = api::graphql::post,
    Grpc grpc: seen::api::Grpc = api::grpc::search,
    SdkPages sdk_pages: seen::sdk::SdkPages = api::sdk::pages,

    Connection connection: Found<seen::transport::Connection> = transport::connection,
    Latency latency: Found<seen::transport::Latency> = transport::latency,
    LatencySamples latency_samples: Found<seen::transport::LatencySamples> = transport::samples,
    Caa caa: Found<seen::transport::Caa> = transport::caa::look_up,

    Sample sample: seen::sample::Sample = sample::take,
    Pagination pagination: seen::links::Pagination = sample::links::pagination,
    RelativeLinks relative_links: seen::links::RelativeLinks = sample::links::relative,
    PlainText plain_text: Found<Citation> = sample::plain_text::search,

    PaymentSigns payment_signs: Found<seen::payments::Signs> = payments::signs,
    PaymentProofs payment_proofs: Found<seen::payments::Proofs> = payments::proofs,

    Wikidata wikidata: Found<seen::brand::WikidataItem> = brand::wikidata,
    Npm npm: Found<seen::brand::NpmPackage> = brand::npm,
    McpListing mcp_listing: Found<seen::brand::Listing> = listings::mcp_registry::look_up,
    SkillsListing skills_listing: Found<seen::brand::Listing> = listings::skills::look_up,
    BrandSearch brand_search: Found<seen::brand::Searches> = search_ranking::by_brand,
    SurfaceSearch surface_search: Found<seen::brand::Searches> = search_ranking::by_surface,
    UseCaseSearch use_case_search: Found<seen::brand::Searches> = search_ranking::by_use_case,
}

/// As [`Miss::first_of`], making attempts `at_once` at a time and no more than it needs.
async fn first_in<T>(attempts: Vec<impl Future<Output = Found<T>>>, at_once: usize) -> Found<T> {
    let mut attempts = stream::iter(attempts).buffered(at_once);
    let mut made = Vec::new();
    while !made.last().is_some_and(Result::is_ok)
        && let Some(attempt) = attempts.next().await
    {
        made.push(attempt);
    }
    Miss::first_of(made)
}
