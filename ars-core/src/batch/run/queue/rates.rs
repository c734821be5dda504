//! One rate for each outside service, over all workers.

use std::time::Duration;

use ars_probes::SharedRates;
use async_nats::Error;
use async_nats::jetstream::kv::UpdateErrorKind;
use futures_util::future::BoxFuture;

use super::{Queue, layout};

const CLOCK: &str = "clock";
const PAUSE: Duration = Duration::from_secs(1);

/// For each host, the server keeps the time of its next free turn, in microseconds.
pub(super) struct Rates(pub(super) Queue);

impl SharedRates for Rates {
    fn wait_for_turn<'a>(&'a self, host: &'a str, spacing: Duration) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            // Without the server nobody knows the rate, so nobody asks the service.
            loop {
                match self.book(host, spacing).await {
                    Ok(wait) => return tokio::time::sleep(wait).await,
                    Err(_) => tokio::time::sleep(PAUSE).await,
                }
            }
        })
    }
}

impl Rates {
    /// Takes the next free turn by compare-and-set, and says how far off it is.
    async fn book(&self, host: &str, spacing: Duration) -> Result<Duration, Error> {
        self.0.require_connected()?;
        let store = layout::rates(&self.0.jetstream).await?;
        let key = format!("host.{}", host.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
        loop {
            // The server's clock is the one that all workers share.
            store.put(CLOCK, Default::default()).await?;
            let now = store.entry(CLOCK).await?.ok_or("the server has lost the rates")?.created;
            let now = u64::try_from(now.unix_timestamp_nanos() / 1_000)?;
            let entry = store.entry(&key).await?;
            let free = entry.as_ref().and_then(|it| serde_json::from_slice(&it.value).ok());
            let turn = now.max(free.unwrap_or(now));
            let next = turn.saturating_add(spacing.as_micros() as u64).to_string();
            match store.update(&key, next.into(), entry.map_or(0, |it| it.revision)).await {
                Ok(_) => return Ok(Duration::from_micros(turn - now)),
                Err(error) if error.kind() == UpdateErrorKind::WrongLastRevision => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
}
