//! Tells the trace, and a recorder if there is one, of each try.

use super::Client;
use super::answer::Received;
use super::ask::Ask;
use super::hop::{Hop, Try};
use crate::fetcher::har::{Heard, Transcript};
use crate::fetcher::tap::{End, Fate};

impl Client {
    pub(super) fn write_down(&self, hop: &Hop<'_>, tried: &Try, fate: Fate) {
        tracing::debug!(
            method = %hop.method(),
            host = hop.url.host_str(),
            path = self.secrets.masked_url(hop.url.path()),
            status = tried.status(),
            trouble = fate.trouble.map(|trouble| trouble.cause()),
        );
        let Some(journal) = self.session.journal.get() else { return };
        let Ok(request) = self.request(hop, &tried.tap) else { return };
        let outcome = tried.result.as_ref().map_err(Clone::clone).map(|received| Heard {
            status: received.head.status,
            version: received.head.version,
            headers: &received.head.headers,
            connection: received.head.connection,
            body: recorded_body(hop.ask, received),
            end: received.end,
        });
        let &Try { started, timing, .. } = tried;
        journal.write(Transcript { request, started, outcome, timing, fate }, &self.secrets);
    }
}

/// A tool may print anything, its server's secrets included, so its answer has a stand-in.
fn recorded_body(ask: &Ask, received: &Received) -> Vec<u8> {
    let Some(stand_in) = &ask.stand_in else { return received.body.clone() };
    match &received.event {
        Some(event) => format!("data: {}\n\n", stand_in.0(&event.data)),
        None if received.end == End::Whole => stand_in.0(&received.head.decode(&received.body)),
        None => stand_in.0(""),
    }
    .into_bytes()
}
