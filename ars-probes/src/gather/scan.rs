//! What the gatherers of one scan share: the client, and all that has been gathered.

use std::sync::OnceLock;

use ars_registry::Archetype;
use ars_registry::fetching::Fetching;
use futures_util::future::BoxFuture;
use tokio::sync::OnceCell;

use super::mcp::hang_up::OpenSessions;
use super::not_found::{self, CatchAlls};
use super::reply::Reply;
use crate::client::{Ask, Client, Outcome};
use crate::evidence::repository::Repository;
use crate::evidence::{Citation, Evidence, Need, Store};
use crate::fetcher::{Failure, Reach};
use crate::settings::Checked;
use crate::site::Site;

pub(crate) struct Scan {
    pub(crate) client: Client,
    pub(crate) archetype: Archetype,
    pub(crate) store: Store,
    pub(super) repository: Option<Repository>,
    pub(super) catch_alls: CatchAlls,
    pub(super) sessions: OpenSessions,
    /// What the scan's rules need.
    needs: Vec<Need>,
    gathered: [OnceCell<()>; Need::COUNT],
}

impl Scan {
    pub(crate) fn new(
        client: Client,
        archetype: Archetype,
        repository: Option<Repository>,
        needs: Vec<Need>,
    ) -> Self {
        Self {
            client,
            archetype,
            repository,
            needs,
            store: Store::default(),
            catch_alls: CatchAlls::default(),
            sessions: OpenSessions::default(),
            gathered: std::array::from_fn(|_| OnceCell::new()),
        }
    }

    /// The evidence for a rule with these needs, all of which have been gathered.
    pub(crate) fn evidence<'a>(&'a self, needs: &'a [Need]) -> Evidence<'a> {
        let (site, repository) = (self.site(), self.repository.as_ref());
        Evidence { site, archetype: self.archetype, repository, store: &self.store, needs }
    }

    pub(crate) fn site(&self) -> &Site {
        &self.client.site
    }

    pub(crate) fn settings(&self) -> &Checked {
        &self.client.settings
    }

    pub(super) fn fetching(&self) -> &'static Fetching {
        self.settings().rubric.fetching()
    }

    pub(super) fn reach(&self) -> Reach {
        self.client.medium.reach
    }

    pub(super) fn needs(&self, need: Need) -> bool {
        self.needs.contains(&need)
    }

    /// Boxed, or every future would hold a copy of each that it may wait for.
    pub(super) fn once<'a, T: Send + Sync>(
        &'a self,
        need: Need,
        slot: &'a OnceLock<T>,
        gather: fn(&'a Self) -> BoxFuture<'a, T>,
    ) -> BoxFuture<'a, &'a T> {
        let fill = move || async move { drop(slot.set(gather(self).await)) };
        Box::pin(async move {
            self.gathered[need as usize].get_or_init(fill).await;
            slot.get().expect("it was filled above")
        })
    }

    /// A GET of a path on the origin.
    pub(super) fn get(&self, path: &str, timeout_ms: u64) -> BoxFuture<'_, Reply> {
        self.send(Ask::get(self.site().at(path), timeout_ms))
    }

    /// Sends a request, and sees through an answer that only pretends to be what was asked for.
    pub(super) fn send(&self, ask: Ask) -> BoxFuture<'_, Reply> {
        Box::pin(async move { not_found::unmask(self, self.send_plain(ask).await).await })
    }

    /// Sends a request, and takes its answer at face value.
    pub(super) fn send_plain(&self, ask: Ask) -> BoxFuture<'_, Reply> {
        Box::pin(async move {
            if !self.site().on_origin(&ask.url) && !ask.callers_choice && self.is_confined().await {
                return self.reply(&ask, Outcome::unsent(Failure::Elsewhere));
            }
            self.reply(&ask, self.client.send(&ask).await)
        })
    }

    fn reply(&self, ask: &Ask, outcome: Outcome) -> Reply {
        Reply::new(self.cite(ask), ask, outcome, self.client.medium.replayed)
    }

    fn cite(&self, Ask { method, url, name, .. }: &Ask) -> Citation {
        let label = self.site().label(url);
        let asked = match name {
            Some(name) => format!("{method} {label} ({name})"),
            None => format!("{method} {label}"),
        };
        Citation { asked: asked.into(), url: self.site().show(url).into() }
    }

    /// Whether the site is local, so that nothing but its own origin is asked.
    pub(super) async fn is_confined(&self) -> bool {
        if self.reach() != Reach::Network || self.site().is_private {
            return true;
        }
        // Only a connection shows that a public-looking name has a private address.
        self.settings().allow_private
            && self.homepage().await.served.as_ref().is_ok_and(|it| it.head.connection.private_peer)
    }
}
