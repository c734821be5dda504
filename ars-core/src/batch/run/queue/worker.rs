//! Scans the sites that runs put into a queue.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::super::Step;
use super::super::local::Scans;
use super::intake::{Delivery, Intake};
use super::job::Ending;
use super::layout::Lane;
use super::rates::Rates;
use super::terms::Terms;
use super::{Queue, QueueError};
use crate::Scanner;

/// Asking for fewer jobs at a time would cost more than holding a few that wait.
const FEWEST_PULLED: usize = 8;
/// A quick worker asks for the jobs that it gets through in this time.
const STOCK_TIME: Duration = Duration::from_millis(250);
/// Lets other workers have the jobs that this one refuses.
const REST_AFTER_REFUSAL: Duration = Duration::from_secs(1);
const MOST_TERMS: usize = 32;

type Reply = oneshot::Sender<Ending>;

/// Takes sites from a [`Queue`], scans them, and hands each result to the run that asked.
///
/// How a site is scored is the run's choice. How it is reached is the choice of the worker's own
/// scanner: its fetcher, its headers, its limits, and whether a site may be private.
///
/// ```no_run
/// use ars_core::batch::{Queue, QueueOptions, Worker};
///
/// # async fn run(scanner: ars_core::Scanner) -> Result<(), ars_core::batch::QueueError> {
/// let queue = Queue::connect("nats://127.0.0.1:4222", &QueueOptions::default()).await?;
/// Err(Worker::new(&scanner, &queue).run().await)
/// # }
/// ```
#[must_use]
pub struct Worker<'a> {
    queue: &'a Queue,
    own: Scanner,
    concurrency: Option<usize>,
    runtimes: Vec<Handle>,
    listener: Box<dyn FnMut(&str) + Send + 'a>,
    /// For the terms of recent jobs, a scanner or why they are refused.
    scanners: HashMap<String, Result<Scanner, String>>,
}

impl<'a> Worker<'a> {
    /// A worker that reaches sites as `scanner` does.
    pub fn new(scanner: &Scanner, queue: &'a Queue) -> Self {
        let prober = scanner.prober.sharing_rates(Rates(queue.clone()));
        let own = Scanner { prober, recipe: Arc::clone(&scanner.recipe) };
        Self {
            queue,
            own,
            concurrency: None,
            runtimes: Vec::new(),
            listener: Box::new(|_| {}),
            scanners: HashMap::new(),
        }
    }

    /// The most sites to scan at once, as for [`Run::concurrency`](crate::batch::Run::concurrency).
    pub fn concurrency(self, most: impl Into<Option<usize>>) -> Self {
        Self { concurrency: most.into(), ..self }
    }

    /// The runtimes to scan on, as for [`Run::runtimes`](crate::batch::Run::runtimes).
    pub fn runtimes(self, runtimes: impl IntoIterator<Item = Handle>) -> Self {
        Self { runtimes: runtimes.into_iter().collect(), ..self }
    }

    /// Calls `listener` with a sentence when the worker refuses a batch or waits out trouble.
    pub fn on_notice(self, listener: impl FnMut(&str) + Send + 'a) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// Works until the future is dropped, which loses nothing: its jobs go to other workers.
    ///
    /// It ends by itself only if its own network stays down, and then says so.
    pub async fn run(mut self) -> QueueError {
        let Err(cause) = self.work().await;
        QueueError::WorkerFailed(cause)
    }

    async fn work(&mut self) -> Result<Infallible, String> {
        let mut scans = Scans::<Reply>::new(self.concurrency, &self.runtimes, &self.own);
        let (sender, mut deliveries) = mpsc::unbounded_channel();
        let intake = |lane| Intake::new(self.queue.clone(), lane, sender.clone());
        let mut idle = Vec::from([Lane::Usual, Lane::Suspect].map(intake));
        let (mut pulls, mut held, mut waiting) = (JoinSet::new(), JoinSet::new(), VecDeque::new());
        let (mut rested_at, mut is_server_down) = (Instant::now(), false);
        let mut recent_starts = VecDeque::<Instant>::new();
        loop {
            while recent_starts.pop_front_if(|start| start.elapsed() > STOCK_TIME).is_some() {}
            while scans.room() > 0
                && let Some((reply, scanner, url)) = waiting.pop_front()
            {
                scans.start(reply, scanner, url);
                recent_starts.push_back(Instant::now());
            }
            let room = scans.room();
            if room > 0 && deliveries.is_empty() && rested_at <= Instant::now() {
                let wanted = room.max(recent_starts.len()).max(FEWEST_PULLED);
                for intake in idle.drain(..) {
                    let most = if intake.lane == Lane::Usual { wanted } else { 1 };
                    pulls.spawn(intake.pull(most));
                }
            }
            tokio::select! {
                Some(delivery) = deliveries.recv() => {
                    let (reply, ending) = oneshot::channel();
                    match self.scanner_for(&delivery) {
                        Ok(scanner) => waiting.push_back((reply, scanner, delivery.job.url.clone())),
                        Err(ending) => {
                            rested_at = Instant::now() + REST_AFTER_REFUSAL;
                            let _ = reply.send(ending);
                        }
                    }
                    held.spawn(delivery.hold(self.queue.clone(), ending));
                }
                step = scans.step() => match step? {
                    Step::Room => {}
                    Step::Notice(notice) => (self.listener)(&notice),
                    Step::Scanned(reply, outcome) => _ = reply.send(Ending::Scanned(outcome)),
                    Step::Abandoned(reply, cause) => _ = reply.send(Ending::Abandoned(cause)),
                },
                Some(joined) = pulls.join_next() => {
                    let (intake, pulled) = joined.map_err(|panic| panic.to_string())?;
                    if let (Err(trouble), false) = (&pulled, is_server_down) {
                        (self.listener)(&format!("{trouble}; waiting for that to pass"));
                    }
                    is_server_down = pulled.is_err();
                    idle.push(intake);
                }
                Some(_) = held.join_next() => {}
            }
        }
    }

    /// The error is how a job ends that is not to be scanned.
    fn scanner_for(&mut self, delivery: &Delivery) -> Result<Scanner, Ending> {
        if delivery.is_orphaned() {
            return Err(Ending::Orphaned);
        }
        if self.scanners.len() > MOST_TERMS {
            self.scanners.clear();
        }
        let scanner = self.scanners.entry(delivery.job.terms.clone()).or_insert_with_key(|terms| {
            Terms::apply(terms, &self.own.recipe.settings)
                .and_then(|settings| self.own.with(settings).map_err(|error| error.to_string()))
                .inspect_err(|why| (self.listener)(&format!("this worker refuses a batch: {why}")))
        });
        scanner.clone().map_err(Ending::Refused)
    }
}

impl fmt::Debug for Worker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").field("queue", self.queue).finish_non_exhaustive()
    }
}
