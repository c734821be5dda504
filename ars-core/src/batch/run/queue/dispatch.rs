//! A run's side of the queue: jobs out, reports in.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use async_nats::{Error, Message, Subscriber};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use super::super::list::Place;
use super::super::outage::Outage;
use super::super::{Run, Scanning, Step};
use super::job::{self, Ending, Job, Report};
use super::layout::{self, Lane};
use super::terms::Terms;
use super::{Queue, QueueError};
use crate::batch::List;

/// The most jobs that a run has out, unless its caller says otherwise.
const DEFAULT_WINDOW: usize = 4_096;
/// Jobs that are sent together cost the server less, and the run one round trip.
const BUNDLE: usize = 256;
/// How often the run makes sure that the server still has its jobs.
const ROLL_CALL: Duration = Duration::from_secs(1);
const LONG_SILENCE: Duration = Duration::from_secs(60);

pub(in super::super) struct Dispatch<'a> {
    queue: &'a Queue,
    list: &'a List,
    terms: String,
    /// Names this run on the server, and no other, not even one that resumes it.
    run: String,
    window: usize,
    reports: Subscriber,
    next_id: u64,
    /// The jobs that have no result yet, by id.
    open: BTreeMap<u64, (Place, Lane)>,
    /// Those of them that the server has yet to get.
    unsent: Vec<u64>,
    roll_call: Interval,
    outage: Option<Outage>,
    /// When the last report came, unless the silence since has been mentioned.
    last_heard: Option<Instant>,
    refusals: HashSet<String>,
}

impl<'a> Dispatch<'a> {
    pub(in super::super) async fn new<'list: 'a>(
        queue: &'a Queue,
        run: &Run<'list>,
    ) -> Result<Self, QueueError> {
        let name = layout::run_of(&queue.client.new_inbox()).to_owned();
        let reports = queue.client.subscribe(layout::results_of(&name)).await;
        let mut roll_call = interval(ROLL_CALL);
        roll_call.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            queue,
            list: run.list,
            terms: job::json(&Terms::of(&run.scanner.recipe.settings)),
            run: name,
            window: run.concurrency.unwrap_or(DEFAULT_WINDOW).max(1),
            reports: reports.map_err(|error| QueueError::Unavailable(queue.trouble(error)))?,
            next_id: 0,
            open: BTreeMap::new(),
            unsent: Vec::new(),
            roll_call,
            outage: None,
            last_heard: Some(Instant::now()),
            refusals: HashSet::new(),
        })
    }

    fn add(&mut self, place: Place, lane: Lane) {
        self.open.insert(self.next_id, (place, lane));
        self.unsent.push(self.next_id);
        self.next_id += 1;
    }

    async fn send(&mut self) -> Result<(), Error> {
        self.queue.require_connected()?;
        self.unsent.retain(|id| self.open.contains_key(id));
        for bundle in self.unsent.chunks(BUNDLE) {
            let mut receipts = Vec::new();
            for &id in bundle {
                let (place, lane) = self.open[&id];
                let job = Job { id, url: self.list.input(place).into(), terms: self.terms.clone() };
                let (subject, job) = (lane.subject(&self.run), job::json(&job).into());
                receipts.push(self.queue.jetstream.publish(subject, job).await?);
            }
            stream::iter(receipts).then(IntoFuture::into_future).try_collect::<Vec<_>>().await?;
        }
        self.unsent.clear();
        Ok(())
    }

    /// A job leaves the server only after its report is in. If it has fewer than are open, it has
    /// lost some, and cannot say which.
    async fn call_the_roll(&mut self) -> Result<(), Error> {
        self.queue.require_connected()?;
        let (jobs, ours) = (layout::jobs(&self.queue.jetstream).await?, layout::jobs_of(&self.run));
        let counts: Vec<_> = jobs.info_with_subjects(&ours).await?.try_collect().await?;
        let held: usize = counts.iter().map(|(_, count)| count).sum();
        if self.outage.is_some() || held + self.unsent.len() < self.open.len() {
            jobs.purge().filter(ours).await?;
            self.unsent = self.open.keys().copied().collect();
        }
        self.send().await
    }

    /// Waits out a server that fails, as a run does its own network.
    fn bear(&mut self, outcome: Result<(), Error>) -> Result<Step<Place>, String> {
        match (outcome, &mut self.outage) {
            (Ok(()), outage) => *outage = None,
            (Err(_), Some(outage)) => outage.require_patience()?,
            (Err(error), outage) => {
                let outage = outage.insert(Outage::begin(self.queue.trouble(error), true));
                return Ok(Step::Notice(outage.notice()));
            }
        }
        if self.last_heard.take_if(|heard| heard.elapsed() > LONG_SILENCE).is_none() {
            return Ok(Step::Room);
        }
        let queue = self.queue;
        Ok(Step::Notice(format!(
            "no worker has sent a result for a minute; `ars worker --queue {queue}` starts one"
        )))
    }

    async fn hear(&mut self, message: Message) -> Step<Place> {
        if let Some(worker) = message.reply {
            // A worker that gets no receipt sends its report again.
            let _ = self.queue.client.publish(worker, Default::default()).await;
        }
        // One check of the whole is quicker than the parser's check of each string.
        let json = str::from_utf8(&message.payload).unwrap_or_default();
        // An empty message only asks whether the run is alive.
        let Ok(Report { id, ending }) = serde_json::from_str(json) else {
            return Step::Room;
        };
        let Some((place, lane)) = self.open.remove(&id) else { return Step::Room };
        self.last_heard = Some(Instant::now());
        match (ending, lane) {
            (Ending::Scanned(outcome), _) => return Step::Scanned(place, outcome),
            (Ending::Abandoned(cause), _) => return Step::Abandoned(place, cause),
            (Ending::Orphaned, Lane::Usual) => self.add(place, Lane::Suspect),
            (Ending::Orphaned, Lane::Suspect) => {
                let message = "each worker that took this site died; see what they last said";
                return Step::Scanned(place, job::failure("WORKER_DIED", message));
            }
            (Ending::Refused(reason), _) => {
                self.add(place, lane);
                if self.refusals.insert(reason.clone()) {
                    return Step::Notice(format!("a worker refuses this batch: {reason}"));
                }
            }
        }
        Step::Room
    }
}

impl Scanning for Dispatch<'_> {
    fn has_room(&self) -> bool {
        self.open.len() < self.window
    }

    fn start(&mut self, place: Place, _: &str) {
        self.add(place, Lane::Usual);
    }

    async fn step(&mut self) -> Result<Step<Place>, String> {
        let is_worth_sending = self.unsent.len() >= BUNDLE.min(self.open.len() / 4).max(1);
        if is_worth_sending && self.outage.is_none() {
            let sent = self.send().await;
            return self.bear(sent);
        }
        tokio::select! {
            report = self.reports.next() => match report {
                Some(message) => Ok(self.hear(message).await),
                None => Err(self.queue.trouble("the connection is closed")),
            },
            _ = self.roll_call.tick() => {
                let called = self.call_the_roll().await;
                self.bear(called)
            }
        }
    }
}
