//! The connections of one scan: a bounded number, kept for reuse, and one for an HTTP/2 origin.
//!
//! reqwest's pool has no limit, and opens a connection for every request that finds none idle. So
//! each connection here is a *lane*: a client of its own, lent to one HTTP/1.1 request at a time.

use std::collections::HashMap;
use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::BoxFuture;
use hyper_util::client::legacy::connect::Connection;
use tokio::sync::Notify;
use tower_service::Service;

use super::guard::Names;
use crate::fetcher::FetchError;
use crate::lock;

/// How long a lane's connection may take to close, or to be ready again after an answer's end.
const RETURN_TIME: Duration = Duration::from_millis(1);
const CLOSING_PAUSES: usize = 3;

tokio::task_local! {
    /// Set while a request waits. hyper goes on connecting in a task of its own when none does.
    pub(super) static ASKING: ();
}

/// They close when the scan ends, so a batch does not pile up sockets, and no connection outlives
/// the runtime that opened it.
pub(crate) struct Connections {
    most: usize,
    pub(super) names: Arc<Names>,
    routes: Mutex<HashMap<Destination, Arc<Route>>>,
    /// The one that was lent longest ago comes first.
    lanes: Mutex<Vec<Arc<Lane>>>,
}

/// Requests share connections only if they agree in all of this.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Destination {
    pub(super) fetcher: usize,
    pub(super) origin: url::Origin,
    pub(super) allow_private: bool,
    pub(super) http2_only: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Http1,
    Http2,
}

/// What is known of the way to one destination.
#[derive(Default)]
pub(super) struct Route {
    /// That of its latest connection.
    protocol: Mutex<Option<Protocol>>,
    pub(super) opened: Notify,
    /// Held by the request that makes the first connection. Those that waited share its failure.
    pub(super) first: tokio::sync::Mutex<Option<FetchError>>,
    pub(super) failures: AtomicUsize,
}

impl Route {
    pub(super) fn protocol(&self) -> Option<Protocol> {
        *lock(&self.protocol)
    }
}

/// It is in use while anything but the list holds it.
pub(super) struct Lane {
    route: Arc<Route>,
    pub(super) client: reqwest::Client,
}

impl Connections {
    pub(crate) fn new(most: usize) -> Self {
        Self { most, names: Arc::default(), routes: Mutex::default(), lanes: Mutex::default() }
    }

    pub(super) fn route(&self, destination: Destination) -> Arc<Route> {
        Arc::clone(lock(&self.routes).entry(destination).or_default())
    }

    /// A lane that is free, or else a new one, for which the longest unused may have to close.
    pub(super) async fn lane(
        &self,
        route: &Arc<Route>,
        build: impl FnOnce() -> Result<reqwest::Client, FetchError>,
    ) -> Result<Arc<Lane>, FetchError> {
        let (lane, has_closed_one) = self.lend(route, build)?;
        if has_closed_one {
            // A socket is closed by a task of its own, which must run before the next one opens.
            // On a busy runtime, one pause can be over before that task has had its turn.
            for _ in 0..CLOSING_PAUSES {
                tokio::time::sleep(RETURN_TIME).await;
            }
        }
        Ok(lane)
    }

    fn lend(
        &self,
        route: &Arc<Route>,
        build: impl FnOnce() -> Result<reqwest::Client, FetchError>,
    ) -> Result<(Arc<Lane>, bool), FetchError> {
        let is_free = |lane: &Arc<Lane>| Arc::strong_count(lane) == 1;
        let is_shared = route.protocol() == Some(Protocol::Http2);
        let mut lanes = lock(&self.lanes);
        let fits =
            |lane: &Arc<Lane>| Arc::ptr_eq(&lane.route, route) && (is_shared || is_free(lane));
        let lane = match lanes.iter().position(fits) {
            Some(place) => lanes.remove(place),
            None => Arc::new(Lane { route: Arc::clone(route), client: build()? }),
        };
        let unused = lanes.iter().position(is_free).filter(|_| lanes.len() >= self.most);
        if let Some(place) = unused {
            let closed = lanes.remove(place);
            lock(&closed.route.protocol).take_if(|protocol| *protocol == Protocol::Http2);
        }
        lanes.push(Arc::clone(&lane));
        Ok((lane, unused.is_some()))
    }
}

/// Wraps a lane's connector, to tell its route of each connection.
#[derive(Clone)]
pub(super) struct Watched<S> {
    connector: S,
    route: Arc<Route>,
    http2_only: bool,
    calls: Arc<AtomicUsize>,
}

impl Watched<()> {
    pub(super) fn new(route: &Arc<Route>, http2_only: bool) -> Self {
        Self { connector: (), route: Arc::clone(route), http2_only, calls: Arc::default() }
    }
}

impl<S> tower_layer::Layer<S> for Watched<()> {
    type Service = Watched<S>;

    fn layer(&self, connector: S) -> Watched<S> {
        let Self { route, http2_only, calls, .. } = self.clone();
        Watched { connector, route, http2_only, calls }
    }
}

impl<S, To> Service<To> for Watched<S>
where
    S: Service<To, Response: Connection, Error = Box<dyn Error + Send + Sync>>,
    S::Future: Send + 'static,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<S::Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.connector.poll_ready(context)
    }

    fn call(&mut self, to: To) -> Self::Future {
        let connecting = self.connector.call(to);
        let (route, http2_only) = (Arc::clone(&self.route), self.http2_only);
        let is_first = self.calls.fetch_add(1, Ordering::Relaxed) == 0;
        Box::pin(async move {
            if !is_first {
                tokio::time::sleep(RETURN_TIME).await;
                ASKING.try_with(|()| ()).map_err(|_| "the lane's connection came back")?;
            }
            let connection = connecting.await?;
            let is_http2 = http2_only || connection.connected().is_negotiated_h2();
            *lock(&route.protocol) = Some(if is_http2 { Protocol::Http2 } else { Protocol::Http1 });
            route.opened.notify_waiters();
            Ok(connection)
        })
    }
}
