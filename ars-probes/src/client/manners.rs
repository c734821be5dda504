//! What all scans of one prober share, to be polite together and to stay within one budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;

use super::budget::Budget;
use super::services::{Services, SharedRates};
use super::throttle::Throttle;
use crate::lock;

pub(crate) struct Manners {
    requests_per_host: usize,
    hosts: Mutex<HashMap<String, Arc<Host>>>,
    pub(super) services: Services,
    pub(super) budget: Arc<Budget>,
}

pub(super) struct Host {
    /// Lets a fixed number of requests be in flight, first come first served.
    pub(super) turns: Semaphore,
    pub(super) throttle: Throttle,
}

/// One scan's hold on a host. A host that no scan holds is forgotten, or a long batch would
/// remember them all.
pub(super) struct Visit {
    manners: Arc<Manners>,
    name: String,
    pub(super) host: Arc<Host>,
    is_remembered: bool,
}

impl Manners {
    pub(crate) fn new(requests_per_host: usize) -> Self {
        Self {
            requests_per_host: requests_per_host.min(Semaphore::MAX_PERMITS),
            hosts: Mutex::default(),
            services: Services::default(),
            budget: Arc::default(),
        }
    }

    pub(crate) fn sharing(mut self, rates: Box<dyn SharedRates>) -> Self {
        self.services.shared = Some(rates);
        self
    }

    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.budget.is_spent()
    }

    /// What an outside service has asked for `is_remembered` for later scans too.
    pub(super) fn visit(self: &Arc<Self>, name: &str, is_remembered: bool) -> Visit {
        let turns = Semaphore::new(self.requests_per_host);
        let host = Arc::clone(
            lock(&self.hosts)
                .entry(name.to_owned())
                .or_insert_with(|| Arc::new(Host { turns, throttle: Throttle::default() })),
        );
        Visit { manners: Arc::clone(self), name: name.to_owned(), host, is_remembered }
    }
}

impl Visit {
    pub(super) fn has_company(&self) -> bool {
        Arc::strong_count(&self.host) > 2
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut hosts = lock(&self.manners.hosts);
        if !self.is_remembered && !self.has_company() {
            hosts.remove(&self.name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_forgotten_once_no_scan_holds_it() {
        let manners = Arc::new(Manners::new(2));
        let (first, second) = (manners.visit("a", false), manners.visit("a", false));
        drop(first);
        assert_eq!(lock(&manners.hosts).len(), 1);
        drop(second);
        assert!(lock(&manners.hosts).is_empty());
    }
}
