//! What a caller can set, and the same once it has been checked.

mod agents;
mod services;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ars_registry::{Archetype, Rubric};
use url::Url;

use self::agents::Agents;
pub use self::services::Service;
use self::services::USUAL_INTERVAL;
use crate::pages::Pages;
use crate::search::SearchProvider;
use crate::site::domain::Suffixes;
use crate::site::policy::{self, whole_url};
use crate::site::secrets::Secrets;
use crate::{Header, Progress, SettingsError};

/// The connections that a scan may have beyond those to one host.
const CONNECTIONS_ELSEWHERE: usize = 12;
/// For look-ups, connections that are closing, and a second try over IPv4 beside a slow one.
const SPARE_DESCRIPTORS: usize = 8;
/// No scan has this many requests to send.
const MOST_REQUESTS_PER_HOST: usize = 1_000_000;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

type ProgressListener = Arc<dyn Fn(&Progress<'_>) + Send + Sync>;

/// How a [`Prober`](crate::Prober) scans. Start from the default and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The checks to decide. The default is ARS 3.2.
    pub rubric: Rubric,
    /// The kind of site, in place of the one that its URL suggests.
    pub archetype: Option<Archetype>,
    /// Whether the target's own host and port may be private. No other may, even then.
    pub allow_private: bool,
    /// The URL under which the target is published, if it is served from somewhere else.
    pub public_url: Option<String>,
    /// The caller's headers, each for one origin.
    pub headers: Vec<Header>,
    /// Replaces the browser's User-Agent that sites get, and the scanner's that services get.
    pub user_agent: Option<String>,
    /// A URL or an email address at which whoever runs the scans can be reached. It goes into the
    /// scanner's own User-Agent, and Wikidata then allows 200 requests a minute in place of 10.
    pub contact: Option<String>,
    /// How long a scan may take: 40 s. What is unanswered then is skip.
    pub deadline: Duration,
    /// Multiplies every request's time-out: 1.
    pub timeout_scale: f64,
    /// The most requests in flight to one host, over all scans: 12.
    pub requests_per_host: usize,
    /// Whether outside services are asked: yes. If not, their checks are skip.
    pub outside_services: bool,
    /// The least time between requests to one service, over all scans, after a burst of ten: 1/3 s.
    /// Wikidata's limit for each minute holds as well, unless this is set shorter than that default.
    pub service_interval: Duration,
    /// Other places to find the outside services. They may be private.
    pub service_urls: BTreeMap<Service, String>,
    /// Whether latency is judged: yes.
    pub latency_check: bool,
    /// Whether one read-only MCP tool that needs no arguments may be called: yes.
    pub tool_call: bool,
    /// Requests that are sent only when asked for, under a rubric that measures their check.
    pub opt_ins: Vec<OptIn>,
    /// Answers the three search checks, which are skip without it.
    pub search: Option<Arc<dyn SearchProvider>>,
    /// Three or more tasks that the product serves, as someone who does not know it would search.
    pub use_case_queries: Vec<String>,
    /// Whether to list the site's surfaces too, unscored: no.
    pub inventory: bool,
    /// The pages to read as an agent does, beside the score: none.
    pub pages: Option<Pages>,
    /// The text of a newer Public Suffix List than the bundled one.
    pub suffix_list: Option<String>,
    /// Called as each scan goes on. It must not block.
    pub on_progress: Option<ProgressListener>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rubric: Rubric::default(),
            archetype: None,
            allow_private: false,
            public_url: None,
            headers: Vec::new(),
            user_agent: None,
            contact: None,
            deadline: Duration::from_secs(40),
            timeout_scale: 1.0,
            requests_per_host: 12,
            outside_services: true,
            service_interval: USUAL_INTERVAL,
            service_urls: BTreeMap::new(),
            latency_check: true,
            tool_call: true,
            opt_ins: Vec::new(),
            search: None,
            use_case_queries: Vec::new(),
            inventory: false,
            pages: None,
            suffix_list: None,
            on_progress: None,
        }
    }
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("rubric", &self.rubric)
            .field("allow_private", &self.allow_private)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}

/// A request that sees more, but that a site's owner should agree to first.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptIn {
    /// POST the GraphQL introspection query, for servers that take no GET.
    GraphQlPost,
    /// Call one read-only MCP tool without its required arguments, to read its error.
    ToolErrorCall,
    /// Ask the gRPC server at this URL to list its services.
    GrpcReflection(String),
    /// Time 20 requests in place of 5, which a true 95th percentile needs.
    LatencyP95,
    /// Ask for each page that is read under the User-Agents of agents too, to see if it is refused.
    AgentUserAgents,
}

/// Settings that are known to be usable.
pub(crate) struct Checked {
    settings: Settings,
    pub(crate) public: Option<Url>,
    pub(crate) suffixes: Suffixes,
    pub(crate) grpc_endpoint: Option<Url>,
    pub(crate) agents: Agents,
}

impl std::ops::Deref for Checked {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Checked {
    pub(crate) fn new(mut settings: Settings) -> Result<Self, SettingsError> {
        let require = |holds: bool, setting: &str, problem: &str| {
            if holds { Ok(()) } else { Err(SettingsError::new(setting, problem)) }
        };
        let scale = settings.timeout_scale;
        require(
            scale > 0.0 && scale <= 1_000.0,
            "the time-out scale",
            "must be above 0 and at most 1000",
        )?;
        require(!settings.deadline.is_zero(), "the deadline", "must be longer than zero")?;
        require(
            settings.service_interval <= LONGEST_WAIT,
            "the service interval",
            "must be a day at most",
        )?;
        require(
            settings.requests_per_host > 0,
            "the requests for each host",
            "must be at least 1",
        )?;
        require(
            !matches!(settings.use_case_queries.len(), 1 | 2),
            "the use-case queries",
            "must be three or more",
        )?;
        settings.deadline = settings.deadline.min(LONGEST_WAIT);
        settings.requests_per_host = settings.requests_per_host.min(MOST_REQUESTS_PER_HOST);

        for (service, url) in &settings.service_urls {
            let setting = format!("the URL of {service:?}");
            whole_url(&setting, &url.replace("{name}", "name"))?;
            require(
                *service != Service::NpmManifest || url.contains("{name}"),
                &setting,
                "must have {name} where the package goes",
            )?;
        }
        let grpc_endpoint = settings.opt_ins.iter().find_map(|opt_in| match opt_in {
            OptIn::GrpcReflection(url) => Some(whole_url("the gRPC endpoint", url)),
            _ => None,
        });
        let public = settings.public_url.as_deref().map(policy::normalise);
        Ok(Self {
            public: public.transpose().map_err(|error| {
                SettingsError::new("the public URL", format!("is wrong: {error}"))
            })?,
            suffixes: settings
                .suffix_list
                .take()
                .map_or_else(|| Ok(Suffixes::default()), |list| Suffixes::parse(&list))?,
            grpc_endpoint: grpc_endpoint.transpose()?,
            agents: Agents::new(&settings)?,
            settings,
        })
    }

    /// What a scan of `target` with these `headers` must not show.
    pub(crate) fn secrets(&self, target: &Url, headers: &[Header]) -> Secrets {
        let mut secrets = Secrets::of_target(target);
        self.public.iter().for_each(|url| secrets.add_query(url));
        for url in self.service_urls.values().filter_map(|url| Url::parse(url).ok()) {
            secrets.add_service(&url);
        }
        for Header { name, value, .. } in headers {
            secrets.add_header(name.as_str(), &String::from_utf8_lossy(value.as_bytes()));
        }
        secrets
    }
}

impl Settings {
    /// The most file descriptors that one scan holds: its connections and its name look-ups.
    pub fn descriptors_per_scan(&self) -> usize {
        self.connections_per_scan().saturating_add(SPARE_DESCRIPTORS)
    }

    pub(crate) fn connections_per_scan(&self) -> usize {
        self.requests_per_host.saturating_add(CONNECTIONS_ELSEWHERE)
    }
}
