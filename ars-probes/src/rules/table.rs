//! Every rule: its check, the name by which a rubric chooses it, what it needs, and its function.

use ars_registry::CheckId as Id;

use super::{
    Judgement, Rule, api, auth, brand, catalogs, content, files, headers, llms_txt, markdown, mcp,
    openapi, payments, repository, robots, sample, search, transport, unprobed, webmcp,
};
use crate::evidence::Need::*;
use crate::evidence::auth::Stage;
use crate::evidence::mcp::Capability;
use crate::evidence::{Evidence, Need};
use crate::probe::Probe;

pub(super) fn rules() -> impl Iterator<Item = (Probe, &'static Rule)> {
    TABLE.iter().flat_map(|(probe, rules)| rules.iter().map(|rule| (*probe, rule)))
}

type Judge = fn(&Evidence) -> Judgement;

/// The rule that a check has unless its rubric names another.
const fn rule(check: Id, needs: &'static [Need], judge: Judge) -> Rule {
    variant("usual", check, needs, judge)
}

const fn variant(variant: &'static str, check: Id, needs: &'static [Need], judge: Judge) -> Rule {
    Rule { check, variant, needs, judge }
}

/// For a rubric that lists a check, and leaves it to another rubric to measure.
const fn left_out(check: Id) -> Rule {
    variant("unprobed", check, &[], unprobed::left_out)
}

#[rustfmt::skip]
const TABLE: &[(Probe, &[Rule])] = &[
    (Probe::NotFound, &[
        rule(Id::ANTI_SPA_404, &[Canary], files::real_404),
    ]),
    (Probe::Homepage, &[
        rule(Id::CONTENT_NO_JS, &[Homepage], content::without_scripts),
        variant("strict", Id::CONTENT_NO_JS, &[Homepage], content::without_scripts_strictly),
        rule(Id::CLEAN_SEMANTIC_HTML, &[Homepage], content::semantics),
        variant("strict", Id::CLEAN_SEMANTIC_HTML, &[Homepage], content::landmark),
        rule(Id::HEADING_HIERARCHY, &[Homepage], content::headings),
        variant("strict", Id::HEADING_HIERARCHY, &[Homepage], content::headings_if_any),
        rule(Id::META_DESCRIPTION_QUALITY, &[Homepage], content::description),
        variant("strict", Id::META_DESCRIPTION_QUALITY, &[Homepage], content::long_description),
        rule(Id::JSON_LD_STRUCTURED_DATA, &[Homepage], content::json_ld),
        variant("strict", Id::JSON_LD_STRUCTURED_DATA, &[Homepage], content::valid_json_ld),
        rule(Id::TEXT_DENSITY_RATIO, &[Homepage], content::density),
        rule(Id::PAGE_TOKEN_BUDGET, &[Homepage], content::length),
        rule(Id::NOJS_FACT_INTEGRITY, &[Homepage], content::api_fact),
        rule(Id::CANONICAL_URL_PRESENT, &[Homepage], content::canonical),
        rule(Id::CHARSET_UTF8_DECLARED, &[Homepage], content::utf8),
        rule(Id::CODE_FENCE_VALIDITY, &[Homepage], content::fences),
        rule(Id::CROSSPAGE_POLICY_CONSISTENCY, &[Homepage], content::policies),
        variant("homepage", Id::IMAGE_ALT_PROSE, &[Homepage], content::images),
        rule(Id::STATUS_CODE_ACCURACY, &[Homepage], headers::status),
        variant("unless-blocked", Id::STATUS_CODE_ACCURACY, &[Homepage], headers::status_unless_blocked),
        rule(Id::ANTI_CRAWLER_CHALLENGE_FREE, &[Homepage], headers::challenge),
        variant("strict", Id::ANTI_CRAWLER_CHALLENGE_FREE, &[Homepage], headers::challenge_or_refusal),
        rule(Id::CORS_HEADERS, &[Homepage], |seen| headers::any(seen, "Access-Control-Allow-Origin")),
        rule(Id::ETAG_CACHING, &[Homepage], |seen| headers::any(seen, "ETag")),
        rule(Id::CACHE_CONTROL_HEADERS, &[Homepage], |seen| headers::any(seen, "Cache-Control")),
        rule(Id::CONTENT_TYPE_CHARSET, &[Homepage], headers::charset),
        rule(Id::COMPRESSION_GZIP_BR, &[Homepage], headers::compression),
        rule(Id::SECURITY_HEADERS_CSP, &[Homepage], headers::security),
        rule(Id::LINK_HEADER_CANONICAL, &[Homepage], headers::link),
        rule(Id::WEBMCP, &[Homepage], webmcp::any_sign),
        variant("with-scripts", Id::WEBMCP, &[Homepage, WebMcpScripts], webmcp::any_sign_or_script),
        rule(Id::WEBMCP_MODEL_CONTEXT, &[Homepage], webmcp::model_context),
        variant("with-scripts", Id::WEBMCP_MODEL_CONTEXT, &[Homepage, WebMcpScripts], webmcp::model_context_or_script),
        rule(Id::WEBMCP_FORM_ATTRIBUTES, &[Homepage], webmcp::tool_form),
        rule(Id::WEBMCP_JS_REGISTRATION, &[Homepage], webmcp::registration),
        variant("with-scripts", Id::WEBMCP_JS_REGISTRATION, &[Homepage, WebMcpScripts], webmcp::registration_or_script),
    ]),
    (Probe::Mcp, &[
        rule(Id::MCP_SERVER_MANIFEST, &[Mcp], mcp::server::existence),
        rule(Id::MCP_AUTH_REQUIREMENT, &[Mcp], mcp::server::access),
        rule(Id::MCP_TRANSPORT_STREAMABLE, &[Mcp], mcp::server::streamable),
        rule(Id::MCP_TRANSPORT_SSE, &[Mcp], mcp::server::legacy_sse),
        rule(Id::MCP_PROMPTS_LISTING, &[Mcp], |seen| mcp::handshake::declares(seen, Capability::Prompts)),
        rule(Id::MCP_RESOURCES_LISTING, &[Mcp], |seen| mcp::handshake::declares(seen, Capability::Resources)),
        rule(Id::MCP_LOGGING_NOTIFICATIONS, &[Mcp], |seen| mcp::handshake::declares(seen, Capability::Logging)),
        rule(Id::MCP_PROTOCOL_VERSION, &[Mcp], mcp::handshake::version),
        rule(Id::MCP_WIRE_COMPATIBILITY, &[Mcp], mcp::handshake::both_eras),
        variant("by-discovery", Id::MCP_WIRE_COMPATIBILITY, &[Mcp], mcp::handshake::both_eras_by_discovery),
        rule(Id::MCP_PROTOCOL_MODERN, &[Mcp], mcp::handshake::modern),
        rule(Id::MCP_SKILLS_EXTENSION, &[Mcp, Skills], mcp::handshake::skills),
        rule(Id::MCP_SERVER_CARD, &[ServerCard], mcp::server::card),
        rule(Id::MCP_TOOLS_LISTING, &[Mcp], mcp::tools::listing),
        rule(Id::MCP_TOOLS_FOCUS, &[Mcp], mcp::tools::focus),
        rule(Id::MCP_TOOLS_BREADTH, &[Mcp], mcp::tools::breadth),
        rule(Id::MCP_TOOLS_SCHEMA_STRICT, &[Mcp], mcp::tools::strict_schemas),
        rule(Id::MCP_TOOLS_READONLY_HINT, &[Mcp], mcp::tools::read_only_hint),
        rule(Id::MCP_TOOLS_DESTRUCTIVE_HINT, &[Mcp], mcp::tools::destructive_hint),
        rule(Id::MCP_TOOLS_MENU_SIZE, &[Mcp], mcp::tools::menu_size),
        rule(Id::MCP_TOOLS_SCHEMA_DIALECT, &[Mcp], mcp::tools::dialect),
        rule(Id::MCP_ERROR_REPORTING, &[Mcp, UnknownCall], mcp::calls::error_reporting),
        rule(Id::MCP_HONEST_SCHEMAS, &[Mcp, SafeCall], mcp::calls::honest_schemas),
        rule(Id::MCP_APP_REGISTRY, &[Mcp], mcp::apps::has_view),
        variant("loose", Id::MCP_APP_REGISTRY, &[Mcp], mcp::apps::live_tool_has_view),
        left_out(Id::MCP_APP_REGISTRY),
        rule(Id::MCP_APPS_UI_QUALITY, &[Mcp, Views], mcp::apps::documents),
        variant("loose", Id::MCP_APPS_UI_QUALITY, &[Mcp, Views], mcp::apps::any_document),
        left_out(Id::MCP_APPS_UI_QUALITY),
        rule(Id::MCP_VIEW_CSP, &[Mcp, Views], mcp::apps::covering_csp),
        variant("loose", Id::MCP_VIEW_CSP, &[Mcp, Views], mcp::apps::any_csp),
        left_out(Id::MCP_VIEW_CSP),
        variant("unprobed", Id::MCP_SAMPLING_SUPPORT, &[], unprobed::client_capability),
        variant("unprobed", Id::MCP_ROOTS_SUPPORT, &[], unprobed::client_capability),
        variant("unprobed", Id::MCP_SSRF_GUARD, &[Mcp], unprobed::ssrf_guard),
    ]),
    (Probe::OpenApi, &[
        rule(Id::OPENAPI_SPEC, &[OpenApi], openapi::existence),
        rule(Id::API_OPERATION_IDS, &[OpenApi], openapi::operation_ids),
        rule(Id::API_JSON_SCHEMAS, &[OpenApi], openapi::body_schemas),
        rule(Id::API_ERROR_SCHEMAS, &[OpenApi], openapi::error_schemas),
        rule(Id::API_IDEMPOTENCY_KEYS, &[OpenApi], openapi::idempotency),
        rule(Id::API_RATE_LIMIT_HEADERS, &[OpenApi], openapi::rate_limits),
        rule(Id::API_CURL_EXAMPLES, &[OpenApi], openapi::curl_example),
        rule(Id::API_CODE_SAMPLES, &[OpenApi], openapi::code_samples),
        rule(Id::API_VERSIONING_IN_URI, &[OpenApi], openapi::versioning),
        rule(Id::API_SEARCH_ENDPOINT, &[OpenApi], openapi::search),
        rule(Id::API_RFC7807_PROBLEM_DETAILS, &[OpenApi], openapi::problem_details),
        rule(Id::API_PAGINATION_CURSOR, &[OpenApi], openapi::cursor),
        rule(Id::API_WEBHOOK_DECLARATIONS, &[OpenApi], openapi::webhooks),
        rule(Id::API_OPENAPI_3_1_STRICT, &[OpenApi], openapi::version),
        rule(Id::API_BULK_BATCH_OPERATIONS, &[OpenApi], openapi::bulk),
        variant("loose", Id::API_BULK_BATCH_OPERATIONS, &[OpenApi], openapi::bulk_by_any_sign),
        left_out(Id::API_BULK_BATCH_OPERATIONS),
        rule(Id::API_SANDBOX_ENVIRONMENT, &[OpenApi], openapi::sandbox),
        variant("loose", Id::API_SANDBOX_ENVIRONMENT, &[OpenApi], openapi::sandbox_by_name),
        left_out(Id::API_SANDBOX_ENVIRONMENT),
    ]),
    (Probe::LlmsTxt, &[
        rule(Id::LLMS_TXT_EXISTS, &[LlmsTxt], llms_txt::existence),
        variant("optional", Id::LLMS_TXT_EXISTS, &[LlmsTxt], llms_txt::optional),
        rule(Id::LLMS_TXT_FORMATTING, &[LlmsTxt], llms_txt::format),
        rule(Id::LLMS_TXT_LINKS_RESOLVE, &[LlmsTxt, LlmsLinks], llms_txt::links),
        rule(Id::LLMS_TXT_GRAPH_REACHABILITY, &[LlmsTxt, Homepage], llms_txt::mentioned),
        variant("linked", Id::LLMS_TXT_GRAPH_REACHABILITY, &[LlmsTxt, Homepage], llms_txt::linked),
        rule(Id::LLMS_FULL_TXT_PRESENT, &[LlmsFull], llms_txt::full_text),
    ]),
    (Probe::Robots, &[
        rule(Id::ROBOTS_AI_POLICY_QUALITY, &[Robots], robots::policy),
        rule(Id::ROBOTS_OAI_SEARCHBOT, &[Robots], robots::search_bot),
        rule(Id::ROBOTS_EDGE_CONSISTENCY, &[Robots, Homepage], robots::agrees_with_edge),
        rule(Id::CONTENT_SIGNAL_CONSISTENCY, &[Robots, Homepage, Markdown], robots::signals_agree),
    ]),
    (Probe::Markdown, &[
        rule(Id::MARKDOWN_NEGOTIATION, &[Markdown], markdown::negotiation),
        rule(Id::MARKDOWN_NEGOTIATION_VARY, &[Markdown], markdown::vary),
        rule(Id::MARKDOWN_URL_FALLBACK, &[LinkedTwin], markdown::twin),
        rule(Id::MARKDOWN_HTML_PARITY, &[Markdown, Homepage], markdown::parity),
        rule(Id::MARKDOWN_ALTERNATE_LINK, &[Homepage, FirstAlternate], |seen| markdown::alternate(seen, seen.first_alternate())),
        variant("also-in-header", Id::MARKDOWN_ALTERNATE_LINK, &[Homepage, AnyAlternate], |seen| markdown::alternate(seen, seen.any_alternate())),
        variant("homepage", Id::MARKDOWN_TABLE_SYNTAX, &[Markdown], markdown::tables),
    ]),
    (Probe::Sitemap, &[
        rule(Id::SITEMAP_XML_PRESENT, &[Sitemap], files::sitemap),
    ]),
    (Probe::Transport, &[
        rule(Id::SSL_TLS_ENFORCED, &[Connection], transport::tls),
        rule(Id::RESPONSE_LATENCY_P95, &[Latency], transport::latency),
        variant("sampled", Id::RESPONSE_LATENCY_P95, &[LatencySamples], transport::sampled_latency),
        rule(Id::HTTP2_SUPPORT, &[Connection], transport::http2),
        left_out(Id::HTTP2_SUPPORT),
        rule(Id::DNS_CAA_RECORD, &[Caa], transport::caa),
        left_out(Id::DNS_CAA_RECORD),
    ]),
    (Probe::Auth, &[
        rule(Id::AUTH_MD_STRUCTURE, &[AuthGuide], auth::structure),
        rule(Id::AUTH_MD_STAGE_DISCOVER, &[AuthGuide], |seen| auth::stage(seen, Stage::Discover)),
        rule(Id::AUTH_MD_STAGE_METHODS, &[AuthGuide], |seen| auth::stage(seen, Stage::Methods)),
        rule(Id::AUTH_MD_STAGE_REGISTER, &[AuthGuide], |seen| auth::stage(seen, Stage::Register)),
        rule(Id::AUTH_MD_STAGE_CLAIM, &[AuthGuide], |seen| auth::stage(seen, Stage::Claim)),
        rule(Id::AUTH_MD_STAGE_EXCHANGE, &[AuthGuide], |seen| auth::stage(seen, Stage::Exchange)),
        rule(Id::AUTH_MD_STAGE_USE, &[AuthGuide], |seen| auth::stage(seen, Stage::Use)),
        rule(Id::AUTH_MD_STAGE_ERRORS, &[AuthGuide], |seen| auth::stage(seen, Stage::Errors)),
        rule(Id::AUTH_MD_STAGE_REVOCATION, &[AuthGuide], |seen| auth::stage(seen, Stage::Revocation)),
        rule(Id::AUTH_MD_WALKTHROUGH_SIMULATION, &[OAuth], auth::both_documents),
        rule(Id::OAUTH_RFC9728_PRM, &[OAuth], auth::resource_metadata),
        rule(Id::OAUTH_RFC8414_METADATA, &[OAuth], auth::server_metadata),
        rule(Id::AGENT_AUTH_WWW_AUTHENTICATE, &[Mcp], auth::challenge_names_metadata),
        rule(Id::MCP_AUTH_SCOPE_CHALLENGE, &[Mcp], auth::challenge_names_scope),
        rule(Id::AUTH_BEARER_TOKEN_SUPPORT, &[AuthGuide, OAuth, Mcp], auth::bearer),
        rule(Id::AUTH_SCOPED_PERMISSIONS, &[AuthGuide, OAuth, Mcp], auth::scopes),
    ]),
    (Probe::Catalogs, &[
        rule(Id::REGISTRY_BRANDING, &[Branding], catalogs::branding),
        rule(Id::ARD_CATALOG, &[Ard, AiCatalog], catalogs::either),
        variant("by-manifest", Id::ARD_CATALOG, &[ArdManifest, AiCatalog], catalogs::manifest_or_catalog),
        rule(Id::AI_CATALOG_PUBLISHED, &[AiCatalog], catalogs::ai_catalog),
        rule(Id::ARD_ENTRIES_VALID, &[Ard], catalogs::entries),
        variant("by-manifest", Id::ARD_ENTRIES_VALID, &[ArdManifest], catalogs::manifest_entries),
        rule(Id::ARD_TRUST_MANIFEST, &[Ard], catalogs::trust),
        variant("by-manifest", Id::ARD_TRUST_MANIFEST, &[ArdManifest], catalogs::manifest_trust),
        rule(Id::POPPY_DISCOVERY, &[Poppy], catalogs::poppy),
    ]),
    (Probe::ApiCatalog, &[
        rule(Id::API_CATALOG_RFC9727, &[ApiCatalog], catalogs::linkset),
        variant("strict", Id::API_CATALOG_RFC9727, &[ApiCatalog], catalogs::linkset_or_nothing),
    ]),
    (Probe::Portal, &[
        rule(Id::DEVELOPER_PORTAL, &[Portal, Homepage], files::portal),
    ]),
    (Probe::SecurityTxt, &[
        rule(Id::SECURITY_TXT_RFC9116, &[SecurityTxt], files::security_txt),
    ]),
    (Probe::Brand, &[
        rule(Id::WIKIPEDIA_PRESENCE, &[Wikidata], brand::wikidata),
        rule(Id::NPM_SDK_PACKAGE, &[Npm], brand::npm_package),
    ]),
    (Probe::Payments, &[
        rule(Id::ACP_SUPPORT, &[PaymentSigns], payments::signs::checkout),
        variant("proven", Id::ACP_SUPPORT, &[PaymentProofs], payments::proofs::checkout),
        rule(Id::ACP_DELEGATE_PAYMENT, &[PaymentSigns], payments::signs::delegation),
        variant("proven", Id::ACP_DELEGATE_PAYMENT, &[PaymentProofs], payments::proofs::delegation),
        rule(Id::UCP_SUPPORT, &[PaymentSigns], payments::signs::ucp),
        variant("proven", Id::UCP_SUPPORT, &[PaymentProofs], payments::proofs::ucp),
        rule(Id::AP2_SUPPORT, &[PaymentSigns], payments::signs::ap2),
        variant("proven", Id::AP2_SUPPORT, &[PaymentProofs], payments::proofs::ap2),
        rule(Id::X402_SUPPORT, &[PaymentSigns], payments::signs::x402),
        variant("not-mpp", Id::X402_SUPPORT, &[PaymentSigns], payments::signs::x402_unless_mpp),
        variant("proven", Id::X402_SUPPORT, &[PaymentProofs], payments::proofs::x402),
        variant("unprobed", Id::MPP_SUPPORT, &[PaymentSigns], unprobed::mpp),
        variant("loose", Id::MPP_SUPPORT, &[PaymentSigns, OpenApi], payments::signs::mpp),
        variant("proven", Id::MPP_SUPPORT, &[PaymentProofs], payments::proofs::mpp),
    ]),
    (Probe::Repository, &[
        rule(Id::AGENT_RULES_REPO, &[], repository::agent_rules),
        rule(Id::AGENT_PLUGINS_REPO, &[], repository::plugin),
    ]),
    (Probe::Listings, &[
        rule(Id::MCP_REGISTRY_LISTED, &[McpListing], brand::mcp_registry),
        left_out(Id::MCP_REGISTRY_LISTED),
        rule(Id::SKILLS_SH_LISTED, &[SkillsListing], brand::skills),
        left_out(Id::SKILLS_SH_LISTED),
        variant("unprobed", Id::CHATGPT_APP_LISTED, &[], unprobed::chatgpt_app),
        variant("unverified", Id::CHATGPT_APP_LISTED, &[], unprobed::chatgpt_app_unverified),
    ]),
    (Probe::Search, &[
        rule(Id::BRAND_SEARCH_ACCURACY, &[BrandSearch], search::by_brand),
        variant("unverified", Id::BRAND_SEARCH_ACCURACY, &[], unprobed::unverified),
        left_out(Id::BRAND_SEARCH_ACCURACY),
        rule(Id::AGENTIC_SEARCH_SPECIFIC, &[SurfaceSearch], search::by_surface),
        variant("unverified", Id::AGENTIC_SEARCH_SPECIFIC, &[], unprobed::unverified),
        left_out(Id::AGENTIC_SEARCH_SPECIFIC),
        rule(Id::AGENTIC_SEARCH_USECASE, &[UseCaseSearch], search::by_use_case),
        left_out(Id::AGENTIC_SEARCH_USECASE),
    ]),
    (Probe::Sample, &[
        variant("sampled", Id::CODE_FENCE_VALIDITY, &[Sample], sample::fences),
        variant("sampled", Id::CROSSPAGE_POLICY_CONSISTENCY, &[Sample], sample::policies),
        rule(Id::MARKDOWN_TABLE_SYNTAX, &[Sample], sample::tables),
        left_out(Id::MARKDOWN_TABLE_SYNTAX),
        rule(Id::IMAGE_ALT_PROSE, &[Sample], sample::images),
        left_out(Id::IMAGE_ALT_PROSE),
        rule(Id::PAGINATION_REL_LINKS, &[Sample, Pagination], sample::pagination),
        left_out(Id::PAGINATION_REL_LINKS),
        rule(Id::RELATIVE_LINK_RESOLUTION, &[Sample, RelativeLinks], sample::relative_links),
        left_out(Id::RELATIVE_LINK_RESOLUTION),
        rule(Id::PLAIN_TEXT_ACCESSIBLE, &[Sample, PlainText], sample::plain_text),
        left_out(Id::PLAIN_TEXT_ACCESSIBLE),
    ]),
    (Probe::ApiExtras, &[
        rule(Id::API_SDK_DOCUMENTATION, &[Sample, SdkPages, Portal, OpenApi], api::sdk),
        variant("unprobed", Id::API_SDK_DOCUMENTATION, &[OpenApi], unprobed::sdk),
        rule(Id::API_GRAPHQL_SCHEMA, &[GraphQl], api::graphql),
        variant("posted", Id::API_GRAPHQL_SCHEMA, &[GraphQlPost], api::graphql_by_post),
        left_out(Id::API_GRAPHQL_SCHEMA),
        rule(Id::API_GRPC_REFLECTION, &[Sample, Grpc], api::grpc),
        left_out(Id::API_GRPC_REFLECTION),
        rule(Id::API_ERROR_ACTIONABILITY, &[OpenApi, Mcp, IncompleteGet, IncompleteCall], api::errors),
        variant("unprobed", Id::API_ERROR_ACTIONABILITY, &[OpenApi, Mcp], unprobed::api_errors),
    ]),
];
