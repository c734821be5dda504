//! Turns flags into the settings of a scanner.

use std::path::PathBuf;
use std::time::Duration;

use ars_core::search::SearXng;
use ars_core::{Archetype, OptIn, Rubric, Scanner, ScannerBuilder, Service};
use clap::builder::BoolishValueParser;
use clap::{ValueEnum, ValueHint};

use super::headers::Headers;
use super::transport::{Recording, Transport};
use crate::failure::Failure;
use crate::input;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten, next_help_heading = "Scoring")]
    pub(crate) scoring: Scoring,
    #[command(flatten, next_help_heading = "Reaching the site")]
    access: Access,
    #[command(flatten)]
    pub(crate) headers: Headers,
    #[command(flatten)]
    pub(crate) transport: Transport,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
    #[command(flatten, next_help_heading = "Extended rubric")]
    extended: Extended,
}

#[derive(clap::Args)]
pub(crate) struct Scoring {
    /// The checks and their points: ars-3.2.0, 3.3, 3.4 or extended
    #[arg(long, env = "ARS_RUBRIC", default_value_t)]
    pub(crate) rubric: Rubric,

    /// The kind of site: api, docs, ecommerce or content [default: by its URL]
    #[arg(long, value_name = "KIND", env = "ARS_ARCHETYPE")]
    archetype: Option<Archetype>,

    /// Also list the site's surfaces, which are not scored
    #[arg(long)]
    inventory: bool,

    /// A newer Public Suffix List than the bundled one
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_SUFFIX_LIST")]
    suffix_list: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Access {
    /// Let the target's own host and port be private, as localhost is
    #[arg(long, env = "ARS_ALLOW_PRIVATE", value_parser = BoolishValueParser::new())]
    allow_private: bool,

    /// The User-Agent [default: by the rubric for sites, and ars's own for services]
    #[arg(long, value_name = "TEXT", env = "ARS_USER_AGENT")]
    user_agent: Option<String>,

    /// Where you can be reached, for ars's own User-Agent; Wikidata then allows 200 requests a
    /// minute in place of 10
    #[arg(long, value_name = "URL|EMAIL", env = "ARS_CONTACT")]
    contact: Option<String>,

    /// Another place for wikidata, npm, mcp-registry, skills or dns. Can be repeated
    // It is parsed later, since the parser's errors quote the value, which may hold a key.
    #[arg(long, value_name = "NAME=URL")]
    service_url: Vec<String>,
}

#[derive(clap::Args)]
struct Limits {
    /// How long one scan may take; what is unanswered then is skip [default: 40]
    #[arg(long, visible_alias = "timeout", value_name = "SECONDS", env = "ARS_DEADLINE")]
    #[arg(value_parser = seconds)]
    deadline: Option<Duration>,

    /// Multiply every request's time-out, which is 5 to 15 s by how slow the site is [default: 1]
    #[arg(long, value_name = "FACTOR", env = "ARS_TIMEOUT_SCALE")]
    timeout_scale: Option<f64>,

    /// The most requests in flight to one host [default: 12]
    #[arg(long, value_name = "N", env = "ARS_REQUESTS_PER_HOST")]
    requests_per_host: Option<usize>,

    /// The least time between requests to one outside service, after a burst of ten [default: 1/3]
    #[arg(long, value_name = "SECONDS", env = "ARS_SERVICE_INTERVAL", value_parser = seconds)]
    service_interval: Option<Duration>,

    /// Do not ask Wikidata, npm and the like; their checks are skip
    #[arg(long, env = "ARS_NO_OUTSIDE_SERVICES", value_parser = BoolishValueParser::new())]
    no_outside_services: bool,

    /// Do not judge latency; its check is skip
    #[arg(long, env = "ARS_NO_LATENCY_CHECK", value_parser = BoolishValueParser::new())]
    no_latency_check: bool,

    /// Do not call the one read-only MCP tool that a scan tries
    #[arg(long, env = "ARS_NO_TOOL_CALL", value_parser = BoolishValueParser::new())]
    no_tool_call: bool,
}

#[derive(clap::Args)]
struct Extended {
    /// Send a request that the site's owner should agree to first. Can be repeated
    #[arg(long, value_name = "NAME", value_enum, value_delimiter = ',', ignore_case = true)]
    opt_in: Vec<Request>,

    /// Ask the gRPC server at this URL to list its services
    #[arg(long, value_name = "URL")]
    grpc_reflection: Option<String>,

    /// The SearXNG instance that answers the search checks, which are skip without one
    #[arg(long, value_name = "URL", env = "ARS_SEARXNG", hide_env_values = true)]
    searxng: Option<String>,

    /// A task that the product serves, as a stranger would search for it. Give three or more
    #[arg(long, value_name = "QUERY")]
    use_case: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Request {
    /// POST the GraphQL introspection query
    GraphqlPost,
    /// Call one read-only MCP tool without its arguments, to read its error
    ToolErrorCall,
    /// Time 20 requests in place of 5
    LatencyP95,
    /// With --pages, also ask for each page under the User-Agents of agents
    AgentUserAgents,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.001..=86_400.0).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds above 0, and at most 86400")
}

fn service_url(text: &str) -> Result<(Service, &str), Failure> {
    let (name, url) = text.split_once('=').unwrap_or_default();
    let service = match name.to_lowercase().as_str() {
        "wikidata" => Service::Wikidata,
        "npm" => Service::NpmManifest,
        "mcp-registry" => Service::McpRegistry,
        "skills" => Service::Skills,
        "dns" => Service::Dns,
        _ => {
            return Err(Failure::usage(
                "--service-url takes wikidata, npm, mcp-registry, skills or dns, then = and a URL",
            ));
        }
    };
    Ok((service, url))
}

/// A flag that was not given leaves the library's default.
trait SetIfGiven: Sized {
    fn given<T>(self, values: impl IntoIterator<Item = T>, set: fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl SetIfGiven for ScannerBuilder {}

impl Options {
    /// For a batch or a worker, whose scanner meets many sites.
    pub(crate) fn scanner_of_many(&self) -> Result<Scanner, Failure> {
        if self.headers.follow_the_target() {
            return Err(Failure::usage(
                "--header would go to every site of the list; name its site with --header-origin",
            ));
        }
        if self.transport.records() {
            return Err(Failure::usage("a batch cannot be recorded; use `ars scan URL --record`"));
        }
        Ok(self.builder()?.0.build()?)
    }

    pub(crate) fn builder(&self) -> Result<(ScannerBuilder, Recording<'_>), Failure> {
        let Self { scoring, access, headers, transport, limits, extended } = self;
        let suffix_list = scoring.suffix_list.as_ref().map(|path| input::read(path, 16));
        let service_urls: Result<Vec<_>, _> =
            access.service_url.iter().map(|it| service_url(it)).collect();
        let engine = extended.searxng.as_deref().map(SearXng::new);
        let opt_ins = extended.opt_in.iter().map(|request| match request {
            Request::GraphqlPost => OptIn::GraphQlPost,
            Request::ToolErrorCall => OptIn::ToolErrorCall,
            Request::LatencyP95 => OptIn::LatencyP95,
            Request::AgentUserAgents => OptIn::AgentUserAgents,
        });
        let reflection = extended.grpc_reflection.clone().map(OptIn::GrpcReflection);
        let builder = ScannerBuilder::default()
            .rubric(scoring.rubric)
            .given(scoring.archetype, ScannerBuilder::archetype)
            .inventory(scoring.inventory)
            .given(suffix_list.transpose()?, ScannerBuilder::suffix_list)
            .allow_private(access.allow_private)
            .given(&access.user_agent, ScannerBuilder::user_agent)
            .given(&access.contact, ScannerBuilder::contact)
            .given(service_urls?, |builder, (service, url)| builder.service_url(service, url))
            .given(limits.deadline, ScannerBuilder::deadline)
            .given(limits.timeout_scale, ScannerBuilder::timeout_scale)
            .given(limits.requests_per_host, ScannerBuilder::requests_per_host)
            .given(limits.service_interval, ScannerBuilder::service_interval)
            .outside_services(!limits.no_outside_services)
            .latency_check(!limits.no_latency_check)
            .tool_call(!limits.no_tool_call)
            .given(opt_ins.chain(reflection), ScannerBuilder::opt_in)
            .given(engine.transpose()?, ScannerBuilder::search)
            .use_case_queries(&extended.use_case);
        transport.add_to_scanner(headers.add_to_scanner(builder)?)
    }
}
