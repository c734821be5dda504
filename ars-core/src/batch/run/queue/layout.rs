//! What ars keeps on the server. Whoever finds a part missing, as after a restart, creates it.

use std::time::Duration;

use async_nats::Error;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy, StorageType, Stream};
use async_nats::jetstream::{Context, kv};

const JOBS: &str = "ARS_JOBS";
const RATES: &str = "ARS_RATES";
/// How long a worker may be silent before its jobs go to another.
const SILENCE: Duration = Duration::from_secs(20);

/// The way by which a job reaches the workers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Usual,
    /// For jobs whose workers died. One is out at a time, which tells a killer from its bystanders.
    Suspect,
}

impl Lane {
    fn name(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::Suspect => "suspect",
        }
    }

    pub(super) fn subject(self, run: &str) -> String {
        format!("ars.jobs.{}.{run}", self.name())
    }

    pub(super) async fn consumer(self, jobs: &Stream) -> Result<PullConsumer, Error> {
        let config = pull::Config {
            durable_name: Some(self.name().to_owned()),
            filter_subject: self.subject("*"),
            ack_wait: SILENCE,
            // Each run limits its own jobs, and a worker ends a job that has come too often.
            max_ack_pending: if self == Self::Suspect { 1 } else { -1 },
            max_deliver: -1,
            max_waiting: 10_000,
            ..Default::default()
        };
        Ok(jobs.get_or_create_consumer(self.name(), config).await?)
    }
}

/// Matches a run's jobs in either lane.
pub(super) fn jobs_of(run: &str) -> String {
    format!("ars.jobs.*.{run}")
}

pub(super) fn run_of(job_subject: &str) -> &str {
    job_subject.rsplit('.').next().unwrap_or_default()
}

/// Where a run listens for as long as it lives.
pub(super) fn results_of(run: &str) -> String {
    format!("ars.results.{run}")
}

pub(super) async fn jobs(jetstream: &Context) -> Result<Stream, Error> {
    let config = stream::Config {
        name: JOBS.to_owned(),
        subjects: vec![jobs_of("*")],
        retention: RetentionPolicy::WorkQueue,
        storage: StorageType::Memory,
        ..Default::default()
    };
    Ok(jetstream.get_or_create_stream(config).await?)
}

pub(super) async fn rates(jetstream: &Context) -> Result<kv::Store, Error> {
    if let Ok(store) = jetstream.get_key_value(RATES).await {
        return Ok(store);
    }
    // A bucket is such a stream. The client's own `create_key_value` needs a server of 2.10.
    let config = stream::Config {
        name: format!("KV_{RATES}"),
        subjects: vec![format!("$KV.{RATES}.>")],
        max_messages_per_subject: 1,
        storage: StorageType::Memory,
        ..Default::default()
    };
    jetstream.create_stream(config).await?;
    Ok(jetstream.get_key_value(RATES).await?)
}
