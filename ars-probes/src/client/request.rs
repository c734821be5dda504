//! Turns one hop into the request that a fetcher gets.

use std::sync::Arc;

use http::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, HeaderValue, USER_AGENT};
use url::Url;

use super::Client;
use super::ask::Audience;
use super::hop::Hop;
use crate::fetcher::tap::Tap;
use crate::fetcher::{AllowPrivate, Failure, Request};
use crate::site::policy::same_origin;

impl Client {
    pub(super) fn request(&self, hop: &Hop<'_>, tap: &Arc<Tap>) -> Result<Request, Failure> {
        let mut request = Request::new(hop.ask.body.clone());
        *request.method_mut() = hop.method().clone();
        *request.uri_mut() = uri_of(hop.url)?;
        *request.headers_mut() = hop.ask.headers.clone();
        if hop.ask.is_grpc {
            *request.version_mut() = http::Version::HTTP_2;
        }
        if hop.is_see_other {
            request.body_mut().clear();
            request.headers_mut().remove(CONTENT_TYPE);
        }

        let headers = request.headers_mut();
        headers.entry(ACCEPT).or_insert(HeaderValue::from_static("*/*"));
        headers.entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip, deflate, br"));
        let agents = &self.settings.agents;
        let agent =
            if hop.ask.audience == Audience::Site { &agents.for_sites } else { &agents.own };
        headers.entry(USER_AGENT).or_insert_with(|| agent.clone());
        let is_bound_here = |origin: &Option<Url>| {
            same_origin(hop.url, origin.as_ref().unwrap_or(&self.site.served))
        };
        let mut callers = http::HeaderMap::new();
        for header in self
            .headers
            .iter()
            .filter(|header| hop.with_callers_headers && is_bound_here(&header.origin))
        {
            // What a probe itself sends is part of the question that it asks.
            if !hop.ask.headers.contains_key(&header.name) && header.name != ACCEPT {
                callers.append(&header.name, header.value.clone());
            }
        }
        headers.extend(callers);

        request.extensions_mut().insert(Arc::clone(tap));
        if hop.allow_private {
            request.extensions_mut().insert(AllowPrivate);
        }
        Ok(request)
    }
}

/// A browser leaves a few characters in a URL that `http::Uri` wants escaped.
fn uri_of(url: &Url) -> Result<http::Uri, Failure> {
    let escaped = || url.as_str().replace('`', "%60").replace('^', "%5E").parse();
    let uri = if url.as_str().contains(['`', '^']) { escaped() } else { url.as_str().parse() };
    uri.map_err(|_| Failure::Policy("it cannot be put in an HTTP request".to_owned()))
}
