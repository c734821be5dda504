//! The settings of a scanner.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use ars_probes::{Header, Prober, Settings};

use super::Scanner;
use crate::fetcher::Fetcher;
use crate::pages::Pages;
use crate::search::SearchProvider;
use crate::{Archetype, OptIn, Progress, Rubric, Service, SettingsError};

/// Sets up a [`Scanner`]. A setting that cannot be used is an error of [`build`](Self::build).
///
/// ```no_run
/// # async fn run(token: &str) -> Result<(), Box<dyn std::error::Error>> {
/// let scanner = ars_core::Scanner::builder()
///     .allow_private(true)
///     .public_url("https://docs.example.com")
///     .header("http://127.0.0.1:3000", "Authorization", token)
///     .build()?;
/// let card = scanner.scan("http://127.0.0.1:3000").await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ScannerBuilder {
    pub(crate) settings: Settings,
    fetcher: Option<Arc<dyn Fetcher>>,
    first_mistake: Option<SettingsError>,
}

impl ScannerBuilder {
    /// How requests reach the site. The default is `HttpFetcher`, of the `reqwest` feature.
    pub fn fetcher(mut self, fetcher: impl Fetcher + 'static) -> Self {
        self.fetcher = Some(Arc::new(fetcher));
        self
    }

    /// The checks to decide and their points. The default is ARS 3.2.
    pub fn rubric(mut self, rubric: Rubric) -> Self {
        self.settings.rubric = rubric;
        self
    }

    /// The kind of site, in place of the one that its URL suggests.
    pub fn archetype(mut self, archetype: Archetype) -> Self {
        self.settings.archetype = Some(archetype);
        self
    }

    /// Lets the target's own host and port be private, as localhost is. No other may be, even then.
    pub fn allow_private(mut self, allow: bool) -> Self {
        self.settings.allow_private = allow;
        self
    }

    /// Names and classifies the site as `url`, and reads its links to that origin from the target.
    pub fn public_url(mut self, url: impl Into<String>) -> Self {
        self.settings.public_url = Some(url.into());
        self
    }

    /// Sends a header to `origin` and nowhere else. Its value is in no result or recording.
    pub fn header(mut self, origin: &str, name: &str, value: &str) -> Self {
        match Header::new(origin, name, value) {
            Ok(header) => self.settings.headers.push(header),
            Err(mistake) => self.first_mistake = self.first_mistake.or(Some(mistake)),
        }
        self
    }

    /// Replaces the browser's User-Agent that sites get, and the scanner's that services get.
    pub fn user_agent(mut self, user_agent: impl Into<String>) -> Self {
        self.settings.user_agent = Some(user_agent.into());
        self
    }

    /// A URL or an email address at which you can be reached, for the scanner's own User-Agent.
    ///
    /// Wikidata allows 10 requests a minute without one, and 200 with one.
    pub fn contact(mut self, contact: impl Into<String>) -> Self {
        self.settings.contact = Some(contact.into());
        self
    }

    /// How long one scan may take: 40 s by default. What is unanswered then is skip.
    ///
    /// The time that a scan waits behind other scans of this scanner does not count.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.settings.deadline = deadline;
        self
    }

    /// Multiplies every request's time-out, which already grows with a slow site. At most 1000.
    pub fn timeout_scale(mut self, scale: f64) -> Self {
        self.settings.timeout_scale = scale;
        self
    }

    /// The most requests in flight to one host, over all scans: 12 by default.
    pub fn requests_per_host(mut self, limit: usize) -> Self {
        self.settings.requests_per_host = limit;
        self
    }

    /// Whether Wikidata, npm and the like are asked, as by default. If not, their checks are skip.
    pub fn outside_services(mut self, ask: bool) -> Self {
        self.settings.outside_services = ask;
        self
    }

    /// The least time between requests to one service, after a burst of ten: 1/3 s by default.
    ///
    /// Wikidata's limit for each minute holds as well, unless you set a shorter time than that.
    pub fn service_interval(mut self, interval: Duration) -> Self {
        self.settings.service_interval = interval;
        self
    }

    /// Another place to find an outside service, such as a mirror. It may be private.
    pub fn service_url(mut self, service: Service, url: impl Into<String>) -> Self {
        self.settings.service_urls.insert(service, url.into());
        self
    }

    /// Whether latency is judged, as by default. If not, its check is skip.
    pub fn latency_check(mut self, judge: bool) -> Self {
        self.settings.latency_check = judge;
        self
    }

    /// Whether one read-only MCP tool that needs no arguments may be called, as by default.
    pub fn tool_call(mut self, call: bool) -> Self {
        self.settings.tool_call = call;
        self
    }

    /// Allows one more kind of request, under a rubric that measures its check.
    pub fn opt_in(mut self, opt_in: OptIn) -> Self {
        self.settings.opt_ins.push(opt_in);
        self
    }

    /// The engine for the extended rubric's search checks, which are skip without one.
    pub fn search(mut self, provider: impl SearchProvider + 'static) -> Self {
        self.settings.search = Some(Arc::new(provider));
        self
    }

    /// Three or more tasks that the product serves, as someone who does not know it would search.
    pub fn use_case_queries(mut self, queries: impl IntoIterator<Item: Into<String>>) -> Self {
        self.settings.use_case_queries = queries.into_iter().map(Into::into).collect();
        self
    }

    /// Also lists the site's surfaces, which does not change the score.
    pub fn inventory(mut self, list: bool) -> Self {
        self.settings.inventory = list;
        self
    }

    /// Also reads the site's pages as an agent does, which does not change the score.
    pub fn pages(mut self, pages: Pages) -> Self {
        self.settings.pages = Some(pages);
        self
    }

    /// The text of a newer Public Suffix List than the bundled one.
    pub fn suffix_list(mut self, text: impl Into<String>) -> Self {
        self.settings.suffix_list = Some(text.into());
        self
    }

    /// Calls `listener` as each scan starts and as each of its probes finishes, and for each page
    /// that it reads. It must not block.
    pub fn on_progress(mut self, listener: impl Fn(&Progress<'_>) + Send + Sync + 'static) -> Self {
        self.settings.on_progress = Some(Arc::new(listener));
        self
    }

    /// Checks the settings. It sends no request and needs no runtime.
    ///
    /// # Errors
    ///
    /// If a setting cannot be used, or there is neither a fetcher nor the `reqwest` feature.
    pub fn build(self) -> Result<Scanner, SettingsError> {
        if let Some(mistake) = self.first_mistake {
            return Err(mistake);
        }
        let recipe = Arc::new(self.clone());
        let fetcher = self.fetcher.map_or_else(default_fetcher, Ok)?;
        Ok(Scanner { recipe, prober: Prober::new(fetcher, self.settings)? })
    }
}

fn default_fetcher() -> Result<Arc<dyn Fetcher>, SettingsError> {
    #[cfg(feature = "reqwest")]
    return Ok(Arc::new(crate::fetcher::HttpFetcher::new()));
    #[cfg(not(feature = "reqwest"))]
    return Err(SettingsError::new("a fetcher", "is needed, since the `reqwest` feature is off"));
}

impl fmt::Debug for ScannerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScannerBuilder").field("settings", &self.settings).finish_non_exhaustive()
    }
}
