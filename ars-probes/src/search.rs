//! Web search, which three checks of the extended rubric need.

use std::pin::Pin;

use futures_util::future::BoxFuture;
use url::Url;

use crate::SettingsError;
use crate::parse::json::Json;
use crate::site::policy::whole_url;

/// A search under way.
pub type Searching<'a> =
    Pin<Box<dyn Future<Output = Result<Vec<SearchHit>, Unavailable>> + Send + 'a>>;

/// A web search engine.
pub trait SearchProvider: Send + Sync {
    /// The engine's name, for the evidence.
    fn id(&self) -> &str;

    /// The best hits for a query, in order of rank.
    fn search<'a>(&'a self, search: Search<'a>) -> Searching<'a>;
}

/// One query, and a way to send it as the scan sends everything else.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Search<'a> {
    /// What to search for.
    pub query: &'a str,
    /// The language of the results, such as `en`.
    pub language: &'a str,
    /// How many hits are read. More do no harm.
    pub limit: usize,
    pub(crate) send: &'a (dyn Fn(Url) -> BoxFuture<'a, Result<String, Unavailable>> + Sync),
}

impl Search<'_> {
    /// The body of a GET through the scan's own fetcher, so that it is proxied, limited, recorded
    /// and replayed like any other request. `url` may be private.
    ///
    /// # Errors
    ///
    /// Unless the answer is a whole 2xx that is not HTML.
    pub async fn get(&self, url: &str) -> Result<String, Unavailable> {
        (self.send)(Url::parse(url).map_err(Unavailable::new)?).await
    }
}

impl std::fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search").field("query", &self.query).finish_non_exhaustive()
    }
}

/// One result of a search.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchHit {
    /// The page.
    pub url: String,
    /// Its title.
    pub title: String,
}

impl SearchHit {
    /// A hit on the page at `url`.
    pub fn new(url: impl Into<String>, title: impl Into<String>) -> Self {
        Self { url: url.into(), title: title.into() }
    }
}

/// The engine could not search. The check is skip, and its message gives the reason.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{reason}")]
pub struct Unavailable {
    reason: String,
    /// Set unless asking again would make no difference, as with a recording that lacks the search.
    pub(crate) trouble: Option<&'static str>,
}

impl Unavailable {
    /// Unavailable for this reason.
    pub fn new(reason: impl std::fmt::Display) -> Self {
        Self { reason: reason.to_string(), trouble: Some("the search engine did not answer") }
    }
}

/// A SearXNG instance, with `json` among the `search.formats` of its settings.
///
/// The request and reply follow `docs/dev/search_api.rst` and `searx/webutils.py` in SearXNG's source.
#[derive(Debug, Clone)]
pub struct SearXng(Url);

impl SearXng {
    /// The instance at the base URL `url`, which may be private.
    ///
    /// # Errors
    ///
    /// If `url` is not an http or https URL.
    pub fn new(url: &str) -> Result<Self, SettingsError> {
        let mut url = whole_url("the SearXNG URL", url)?;
        url.set_path(&format!("{}/search", url.path().trim_end_matches('/')));
        Ok(Self(url))
    }
}

impl SearchProvider for SearXng {
    fn id(&self) -> &str {
        "SearXNG"
    }

    fn search<'a>(&'a self, search: Search<'a>) -> Searching<'a> {
        Box::pin(async move {
            let mut url = self.0.clone();
            url.query_pairs_mut().extend_pairs([
                ("q", search.query),
                ("format", "json"),
                ("language", search.language),
                ("pageno", "1"),
            ]);
            let body = search.get(url.as_str()).await.map_err(|why| {
                if why.reason.contains("(403)") {
                    Unavailable::new(format!("{why}; add json to search.formats in its settings"))
                } else {
                    why
                }
            })?;
            let hit = |result: Json<'_>| {
                Some(SearchHit::new(
                    result.get("url").text()?,
                    result.get("title").text().unwrap_or_default(),
                ))
            };
            let results =
                Json::parse(&body).unwrap_or_default().get("results").items().take(search.limit);
            // When all its engines fail it still answers 200, with no results.
            let hits = results.map(hit).collect::<Option<Vec<_>>>().filter(|hits| !hits.is_empty());
            hits.ok_or_else(|| Unavailable::new("it gave no list of results"))
        })
    }
}
