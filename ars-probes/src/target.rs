//! What one scan is aimed at.

use ars_registry::Archetype;

use crate::site::secrets::Secrets;
use crate::site::{policy, query};
use crate::{Header, ScanError, SettingsError};

/// A site's URL, with whatever differs for this one scan. Any string converts into it.
#[derive(Clone)]
pub struct Target {
    pub(crate) url: String,
    pub(crate) archetype: Option<Archetype>,
    pub(crate) headers: Vec<Header>,
}

impl Target {
    /// The site at `url`. Without a scheme, it is https.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), archetype: None, headers: Vec::new() }
    }

    /// The URL as it is scanned, which is the same for `EXAMPLE.com` and `https://example.com/`.
    ///
    /// # Errors
    ///
    /// If no setting would let it be scanned. A private host is no error here.
    pub fn url(&self) -> Result<String, ScanError> {
        policy::normalise(&self.url).map(String::from)
    }

    /// The URL as results name it: as [`url`](Self::url), with a fingerprint in place of each
    /// value of its query that may be a secret. A name given as a target keeps its name.
    ///
    /// # Errors
    ///
    /// As [`url`](Self::url).
    pub fn shown(&self) -> Result<String, ScanError> {
        policy::normalise(&self.url).map(|url| query::hidden(&url).into())
    }

    /// Masks the secrets of its query wherever `text` has them, as in a result of an older release.
    pub fn mask(&self, text: &mut String) {
        if let Ok(url) = policy::normalise(&self.url) {
            Secrets::of_target(&url).mask(text);
        }
    }

    /// Scans it as this kind of site, whatever its URL or the settings say.
    #[must_use]
    pub fn archetype(self, archetype: Archetype) -> Self {
        Self { archetype: Some(archetype), ..self }
    }

    /// Sends a header to the target's own origin, and to no other.
    ///
    /// # Errors
    ///
    /// If HTTP does not allow the name or the value.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self, SettingsError> {
        self.headers.push(Header::for_origin(None, name, value)?);
        Ok(self)
    }
}

impl<S: AsRef<str>> From<S> for Target {
    fn from(url: S) -> Self {
        Self::new(url.as_ref())
    }
}

impl std::fmt::Debug for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // The text may hold a password.
        f.debug_struct("Target")
            .field("url", &self.shown().ok())
            .field("archetype", &self.archetype)
            .field("headers", &self.headers)
            .finish()
    }
}
