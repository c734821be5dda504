//! The outside services, and the rates at which they may be asked.

use std::time::Duration;

use ars_registry::CheckId;
use url::Url;

use super::Settings;

pub(super) const USUAL_INTERVAL: Duration = Duration::from_nanos(333_333_333);
/// Wikimedia's limits for a User-Agent without and with its operator's contact, as of 2026:
/// <https://www.mediawiki.org/wiki/Wikimedia_APIs/Rate_limits>.
const WIKIMEDIA_A_MINUTE: [usize; 2] = [10, 200];
const WIKIDATA_HOST: &str = "www.wikidata.org";
/// A search, and then one to three of the items that it found.
const WIKIDATA_REQUESTS_PER_BRAND: u32 = 3;

/// An outside service that is asked about the site's brand or domain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Service {
    /// The base URL of Wikidata.
    Wikidata,
    /// The URL of an npm package's manifest, with `{name}` for the package.
    NpmManifest,
    /// The base URL of the MCP Registry.
    McpRegistry,
    /// The base URL of skills.sh.
    Skills,
    /// The URL of a DNS-over-HTTPS JSON API.
    Dns,
}

impl Service {
    pub(crate) fn default_url(self) -> &'static str {
        match self {
            Self::Wikidata => "https://www.wikidata.org",
            Self::NpmManifest => "https://cdn.jsdelivr.net/npm/{name}/package.json",
            Self::McpRegistry => "https://registry.modelcontextprotocol.io",
            Self::Skills => "https://skills.sh",
            Self::Dns => "https://dns.google/resolve",
        }
    }
}

impl Settings {
    /// About how long the slowest outside service makes a long batch wait for each new brand.
    pub fn service_time(&self) -> Duration {
        if !self.outside_services {
            return Duration::ZERO;
        }
        if !self.rubric.measures(CheckId::WIKIPEDIA_PRESENCE) {
            return self.service_interval;
        }
        let wikidata = Url::parse(self.base_of(Service::Wikidata)).ok();
        let limit = wikidata.and_then(|url| self.requests_a_minute(url.host_str()?));
        let spacing = limit.map_or(Duration::ZERO, |most| Duration::from_secs(60) / most as u32);
        spacing.max(self.service_interval).saturating_mul(WIKIDATA_REQUESTS_PER_BRAND)
    }

    /// The limit that a service's own policy sets, unless the caller has chosen to go faster.
    pub(crate) fn requests_a_minute(&self, host: &str) -> Option<usize> {
        (host == WIKIDATA_HOST && self.service_interval >= USUAL_INTERVAL)
            .then(|| WIKIMEDIA_A_MINUTE[usize::from(self.gives_a_contact())])
    }

    /// The service that `url` belongs to.
    pub(crate) fn service_at(&self, url: &Url) -> Option<Service> {
        use Service::{Dns, McpRegistry, NpmManifest, Skills, Wikidata};
        [Dns, Wikidata, NpmManifest, McpRegistry, Skills].into_iter().find(|service| {
            let base = self.base_of(*service);
            url.as_str().starts_with(base.split(['{', '?']).next().unwrap_or(base))
        })
    }

    fn base_of(&self, service: Service) -> &str {
        self.service_urls.get(&service).map_or(service.default_url(), String::as_str)
    }
}
