//! The resolver that keeps connections away from private addresses.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::sync::OnceCell;

use super::diagnosis::lacks_descriptors;
use crate::fetcher::is_public_address;
use crate::lock;

/// Turns a host name into its addresses.
pub(super) type Lookup = fn(String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;

pub(super) fn system_lookup(host: String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
    Box::pin(async move {
        Ok(tokio::net::lookup_host((host, 0)).await?.map(|address| address.ip()).collect())
    })
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unresolved {
    #[error("the name resolves to a private address")]
    Private,
    #[error("its name has no address")]
    Unknown,
    #[error("the look-up of its name failed")]
    Failed,
    #[error("the resolver is down")]
    ResolverDown,
    #[error("no file descriptor is left")]
    NoDescriptor,
}

/// Looks names up for all scans of one fetcher.
pub(super) struct Resolver {
    lookup: Lookup,
    last_resolved: Mutex<Option<String>>,
}

impl Resolver {
    pub(super) fn new(lookup: Lookup) -> Arc<Self> {
        Arc::new(Self { lookup, last_resolved: Mutex::default() })
    }

    async fn addresses_of(&self, host: String) -> Result<Vec<IpAddr>, Unresolved> {
        let error = match (self.lookup)(host.clone()).await {
            Ok(addresses) => {
                *lock(&self.last_resolved) = Some(host);
                return Ok(addresses);
            }
            Err(error) => error,
        };
        // A resolver that cannot open its socket may say that the name does not exist.
        let spare = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).err();
        if spare.iter().chain([&error]).any(lacks_descriptors) {
            return Err(Unresolved::NoDescriptor);
        }
        if !is_temporary(&error) {
            return Err(Unresolved::Unknown);
        }
        // One name's broken server looks the same as a dead resolver, until another name is tried.
        let control = lock(&self.last_resolved).clone().filter(|known| *known != host);
        match control {
            Some(known) if (self.lookup)(known.clone()).await.is_err() => {
                Err(Unresolved::ResolverDown)
            }
            _ => Err(Unresolved::Failed),
        }
    }
}

/// `EAI_AGAIN`, which the standard library passes on only as the words of glibc, musl or Windows.
fn is_temporary(error: &io::Error) -> bool {
    let words = error.to_string().to_ascii_lowercase();
    words.contains("temporary") || words.contains("try again")
}

/// The addresses that one scan has looked up, each once.
#[derive(Default)]
pub(super) struct Names(Mutex<HashMap<String, Arc<OnceCell<Vec<IpAddr>>>>>);

impl Names {
    pub(super) fn known(&self, host: &str) -> Vec<IpAddr> {
        lock(&self.0).get(host).and_then(|known| known.get().cloned()).unwrap_or_default()
    }
}

/// reqwest connects to exactly the addresses returned here, so a second answer from the name's
/// server has nothing to change.
pub(super) struct Guard {
    pub(super) resolver: Arc<Resolver>,
    pub(super) names: Arc<Names>,
    pub(super) allow_private: bool,
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let (resolver, allow_private, host) =
            (Arc::clone(&self.resolver), self.allow_private, name.as_str().to_owned());
        let known = Arc::clone(lock(&self.names.0).entry(host.clone()).or_default());
        Box::pin(async move {
            let addresses = known.get_or_try_init(|| resolver.addresses_of(host)).await?.clone();
            if !allow_private && !addresses.iter().copied().all(is_public_address) {
                return Err(Unresolved::Private.into());
            }
            Ok(Box::new(addresses.into_iter().map(|ip| SocketAddr::new(ip, 0))) as Addrs)
        })
    }
}
