//! The built-in fetcher: reqwest over rustls, with the address check at connect time.

mod connections;
mod diagnosis;
mod guard;
mod pinned;
mod tls;

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use http::Version;
use http_body_util::BodyExt;
use rustls::ClientConfig;
use tokio::time::Instant;
use url::Host;

pub(super) use self::connections::Connections;
use self::connections::{ASKING, Destination, Route, Watched};
use self::guard::{Guard, Resolver};
use self::tls::Trust;
use super::tap::Tap;
use super::{
    AllowPrivate, Body, Connection, FetchError, Fetcher, Fetching, Preparation, Request, Response,
    is_public_address,
};
use crate::SettingsError;

/// A little over the 1,000 lines that browsers and curl are sure to read.
const MOST_HEADER_LINES: usize = 1_024;
/// What hyper allows over HTTP/1.1. Its default for HTTP/2 is 16 KB.
const MOST_HEADER_BYTES: u32 = 400_000;
/// What an HTTP/2 server may send of a body that waits for memory. hyper's default is 2 MB.
const STREAM_WINDOW: u32 = 256_000;
/// So wide that bodies which wait never hold up the others on their connection.
const CONNECTION_WINDOW: u32 = 1 << 30;

/// Fetches over HTTP/1.1 and HTTP/2. It is what a scanner uses unless it is given another fetcher.
///
/// It resolves each name itself, refuses the host if any of its addresses is private, and connects
/// to the addresses that it checked. Proxies named in the environment are ignored.
#[derive(Clone)]
pub struct HttpFetcher {
    proxy: Option<reqwest::Proxy>,
    trust: Arc<Trust>,
    resolver: Arc<Resolver>,
    /// Tells this fetcher's connections from another's within one scan.
    identity: Arc<()>,
}

impl HttpFetcher {
    /// A fetcher that connects directly and trusts the system's certificate authorities.
    pub fn new() -> Self {
        Self {
            proxy: None,
            trust: Trust::system(),
            resolver: Resolver::new(guard::system_lookup),
            identity: Arc::new(()),
        }
    }

    /// Sends every request through an HTTP proxy. The proxy then resolves names, so it must be the
    /// one to refuse a public name with a private address.
    ///
    /// # Errors
    ///
    /// If `url` is not an http or https URL.
    pub fn proxy(self, url: &str) -> Result<Self, SettingsError> {
        let is_http =
            url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        let proxy = reqwest::Proxy::all(url).ok().filter(|_| is_http);
        let proxy = proxy.ok_or_else(|| {
            SettingsError::new("the proxy", "must be a URL such as http://127.0.0.1:8080")
        })?;
        Ok(Self { proxy: Some(proxy), identity: Arc::new(()), ..self })
    }

    /// Trusts the certificates in a PEM file as well as the system's: authorities, or a server's
    /// own self-signed certificate.
    ///
    /// # Errors
    ///
    /// If `pem` holds no valid certificate.
    pub fn trust(self, pem: &[u8]) -> Result<Self, SettingsError> {
        Ok(Self { trust: self.trust.with(pem)?, identity: Arc::new(()), ..self })
    }

    async fn send(&self, mut request: Request) -> Result<Response, FetchError> {
        let allow_private = request.extensions().get::<AllowPrivate>().is_some();
        let tap = request.extensions_mut().remove::<Arc<Tap>>();
        let mut request = reqwest::Request::try_from(request)
            .map_err(|error| FetchError::no_answer(error.without_url()))?;
        // The resolver, and so the guard, is never asked about an address.
        let is_private = match request.url().host() {
            Some(Host::Ipv4(ip)) => !is_public_address(ip.into()),
            Some(Host::Ipv6(ip)) => !is_public_address(ip.into()),
            _ => false,
        };
        if is_private && !allow_private {
            return Err(FetchError::refused());
        }
        if request.body().and_then(reqwest::Body::as_bytes).is_some_and(<[u8]>::is_empty) {
            *request.body_mut() = None;
        }
        match &tap {
            Some(tap) => {
                let connected = || tap.connected.store(true, Relaxed);
                self.exchange(request, allow_private, &tap.session.connections, connected).await
            }
            None => self.exchange(request, allow_private, &Connections::new(1), || ()).await,
        }
    }

    async fn exchange(
        &self,
        request: reqwest::Request,
        allow_private: bool,
        connections: &Connections,
        connected: impl FnOnce(),
    ) -> Result<Response, FetchError> {
        let started = Instant::now();
        let (url, http2_only) = (request.url(), request.version() == Version::HTTP_2);
        let host = url.host_str().unwrap_or_default().to_owned();
        // Plain HTTP must work on a machine that has no certificate authorities.
        let needs_trust = url.scheme() == "https" || self.proxy.is_some();
        let tls = if needs_trust { self.trust.config().await } else { Trust::nobody() };
        let tls = tls.map_err(|error| {
            FetchError::local(format!("the certificate authorities cannot be read ({error})"))
        })?;
        let fetcher = Arc::as_ptr(&self.identity).addr();
        let route = connections.route(Destination {
            fetcher,
            origin: url.origin(),
            allow_private,
            http2_only,
        });

        // Until one connection shows whether the host is there and speaks HTTP/2, no other is made.
        let mut first = None;
        if route.protocol().is_none() {
            let failures = route.failures.load(Relaxed);
            let failure = route.first.lock().await;
            match &*failure {
                _ if route.protocol().is_some() => {}
                Some(error) if route.failures.load(Relaxed) > failures => return Err(error.clone()),
                _ => first = Some(failure),
            }
        }
        let lane = connections
            .lane(&route, || {
                let guard = Guard {
                    resolver: Arc::clone(&self.resolver),
                    names: Arc::clone(&connections.names),
                    // Behind a proxy, the only name that is resolved here is the proxy's own.
                    allow_private: allow_private || self.proxy.is_some(),
                };
                self.client(tls, guard, &route, http2_only)
            })
            .await?;
        let preparation = Preparation(started.elapsed());

        let is_direct = self.proxy.is_none();
        let opened = route.opened.notified();
        let mut sending = pin!(ASKING.scope((), lane.client.execute(request)));
        let mut sent = None;
        if first.is_some() {
            tokio::select! {
                biased;
                result = &mut sending => sent = Some(result),
                () = opened => first = None,
            }
        }
        if route.protocol().is_some() {
            connected();
        }
        let sent = match sent {
            Some(result) => result,
            None => sending.await,
        };
        let response = sent.map_err(|error| {
            let error = diagnosis::explain(error, is_direct, &connections.names.known(&host));
            if let Some(failure) = &mut first {
                **failure = Some(error.clone());
                route.failures.fetch_add(1, Relaxed);
            }
            error
        })?;

        let connection = Connection {
            // A proxy that needs a certificate authority of its own ends TLS itself.
            offered_http2: Some(is_direct || !self.trust.has_extra_roots()),
            private_peer: is_direct
                && response.remote_addr().is_some_and(|peer| !is_public_address(peer.ip())),
        };
        let mut response = http::Response::from(response).map(|body| {
            Body::new(body.map_err(move |error| {
                let _in_use_as_long_as_the_body = &lane;
                error
            }))
        });
        response.extensions_mut().insert(connection);
        response.extensions_mut().insert(preparation);
        Ok(response)
    }

    fn client(
        &self,
        tls: &ClientConfig,
        guard: Guard,
        route: &Arc<Route>,
        http2_only: bool,
    ) -> Result<reqwest::Client, FetchError> {
        let builder = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            .redirect(reqwest::redirect::Policy::none())
            // Another crate in the user's build may have switched on reqwest's own decoding.
            .no_gzip()
            .no_brotli()
            .no_zstd()
            .no_deflate()
            .no_proxy()
            .http1_max_headers(MOST_HEADER_LINES)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http2_max_header_list_size(MOST_HEADER_BYTES)
            .http2_initial_stream_window_size(STREAM_WINDOW)
            .http2_initial_connection_window_size(CONNECTION_WINDOW)
            // A scan is over before either would act, and each costs a task or system calls.
            .pool_idle_timeout(None)
            .tcp_keepalive(None)
            .pool_max_idle_per_host(1)
            .connector_layer(Watched::new(route, http2_only))
            .dns_resolver(guard);
        let builder = self.proxy.iter().cloned().fold(builder, reqwest::ClientBuilder::proxy);
        let builder = if http2_only { builder.http2_prior_knowledge() } else { builder };
        builder.build().map_err(FetchError::local)
    }
}

impl Default for HttpFetcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Fetcher for HttpFetcher {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        Box::pin(self.send(request))
    }
}

impl std::fmt::Debug for HttpFetcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HttpFetcher")
            .field("proxied", &self.proxy.is_some())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
