//! The target page itself.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::page::Page;
use super::{Citation, Found};
pub(crate) use crate::client::Head;
use crate::fetcher::Failure;

pub(crate) struct Homepage {
    /// What the server said, whether or not it was a page.
    pub(crate) served: Found<Served>,
    /// The page, or why it is unreadable.
    pub(crate) page: Found<Arc<Page>>,
    /// Where it ended, if that is elsewhere on the site's own domain.
    pub(crate) landing: Option<Url>,
    /// Where it ended, if that is on another domain.
    pub(crate) redirected_away: Option<String>,
    /// Why there was no answer, and whether that was so at the first hop.
    pub(crate) failure: Option<(Failure, bool)>,
}

pub(crate) struct Served {
    pub(crate) source: Citation,
    pub(crate) head: Head,
    pub(crate) is_secure: bool,
    pub(crate) is_compressed: bool,
    pub(crate) took: Duration,
    /// The mark of a bot challenge.
    pub(crate) challenge: Option<&'static str>,
}

impl Served {
    pub(crate) fn is_blocked(&self) -> bool {
        self.challenge.is_some() || self.head.status == 403
    }
}

impl Homepage {
    /// What the server said of the page. The headers of an error page are not the homepage's.
    pub(crate) fn served_page(&self) -> Found<&Served> {
        Ok(self.page.as_ref().and(self.served.as_ref())?)
    }
}
