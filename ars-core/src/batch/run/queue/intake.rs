//! A worker's dealings with the server: taking jobs, holding them, and handing in their reports.

use std::collections::HashMap;
use std::pin::pin;
use std::time::{Duration, UNIX_EPOCH};

use async_nats::Error;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::TryStreamExt;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout};

use super::Queue;
use super::job::{self, Ending, Job, Report};
use super::layout::{self, Lane};

/// How long the server may keep a request for jobs open.
const PULL_TIME: Duration = Duration::from_secs(2);
/// How long a run that has answered is taken to be alive.
const SIGN_OF_LIFE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_secs(1);
/// Reports that leave together share system calls, and wake the server and the run once.
const POST_INTERVAL: Duration = Duration::from_millis(250);
const REPORT_TRIES: u32 = 4;
/// A job that comes more often than this has outlived as many workers.
const MOST_DELIVERIES: i64 = 2;

/// A job that is this worker's for as long as it says so.
pub(super) struct Delivery {
    pub(super) job: Job,
    message: Message,
    /// How long the server waits for a word about it.
    ack_wait: Duration,
}

/// Takes jobs from one lane.
pub(super) struct Intake {
    pub(super) lane: Lane,
    queue: Queue,
    deliveries: mpsc::UnboundedSender<Delivery>,
    consumer: Option<PullConsumer>,
    /// When each run last showed that it is alive.
    runs: HashMap<String, Instant>,
}

impl Intake {
    pub(super) fn new(queue: Queue, lane: Lane, to: mpsc::UnboundedSender<Delivery>) -> Self {
        Self { lane, queue, deliveries: to, consumer: None, runs: HashMap::new() }
    }

    /// Passes on up to `most` jobs, as they come. The error says what is wrong with the server.
    pub(super) async fn pull(mut self, most: usize) -> (Self, Result<(), String>) {
        let pulled = self.try_pull(most).await.map_err(|error| self.queue.trouble(error));
        if pulled.is_err() {
            sleep(PAUSE).await;
        }
        (self, pulled)
    }

    async fn try_pull(&mut self, most: usize) -> Result<(), Error> {
        self.queue.require_connected()?;
        let consumer = match self.consumer.take() {
            Some(consumer) => consumer,
            None => self.lane.consumer(&layout::jobs(&self.queue.jetstream).await?).await?,
        };
        let ack_wait = consumer.cached_info().config.ack_wait;
        let mut batch = consumer.batch().max_messages(most).expires(PULL_TIME).messages().await?;
        let mut has_delivered = false;
        while let Some(message) = batch.try_next().await? {
            has_delivered = true;
            let is_wanted = self.is_alive(layout::run_of(&message.subject)).await?;
            match serde_json::from_slice(&message.payload) {
                Ok(job) if is_wanted => {
                    self.deliveries.send(Delivery { job, message, ack_wait })?
                }
                _ => message.ack().await?,
            }
        }
        // One that the server has lost is as silent as one that has no jobs.
        self.consumer = has_delivered.then_some(consumer);
        Ok(())
    }

    /// Clears away the jobs of a run that has gone. If it comes back, it queues them again.
    async fn is_alive(&mut self, run: &str) -> Result<bool, Error> {
        self.runs.retain(|_, answered| answered.elapsed() < SIGN_OF_LIFE);
        if self.runs.contains_key(run) {
            return Ok(true);
        }
        if self.queue.client.request(layout::results_of(run), Default::default()).await.is_ok() {
            self.runs.insert(run.to_owned(), Instant::now());
            return Ok(true);
        }
        layout::jobs(&self.queue.jetstream).await?.purge().filter(layout::jobs_of(run)).await?;
        Ok(false)
    }
}

impl Delivery {
    pub(super) fn is_orphaned(&self) -> bool {
        self.message.info().is_ok_and(|info| info.delivered > MOST_DELIVERIES)
    }

    /// Holds the job until its run has its ending. If that fails, the server delivers it again.
    pub(super) async fn hold(self, queue: Queue, ending: oneshot::Receiver<Ending>) {
        let mut handing_in = pin!(async { self.hand_in(&queue, ending.await.ok()?).await });
        while timeout(self.ack_wait / 4, &mut handing_in).await.is_err() {
            let _ = self.message.ack_with(AckKind::Progress).await;
        }
    }

    async fn hand_in(&self, queue: &Queue, ending: Ending) -> Option<()> {
        let report = |ending| job::json(&Report { id: self.job.id, ending });
        let mut json = report(ending);
        if json.len() > queue.client.max_payload() {
            let message = "its scorecard is larger than the NATS server's max_payload; raise that";
            json = report(Ending::Scanned(job::failure("RESULT_TOO_LARGE", message)));
        }
        let run = layout::results_of(layout::run_of(&self.message.subject));
        next_post().await;
        for _ in 0..REPORT_TRIES {
            if queue.client.request(run.clone(), json.clone().into()).await.is_ok() {
                return self.message.ack().await.ok();
            }
            sleep(PAUSE).await;
        }
        None
    }
}

async fn next_post() {
    let (now, interval) = (UNIX_EPOCH.elapsed().unwrap_or_default(), POST_INTERVAL.as_micros());
    sleep(Duration::from_micros((interval - now.as_micros() % interval) as u64)).await;
}
