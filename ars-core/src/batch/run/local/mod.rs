//! Scans in this process, of which only those results come out that are the site's own doing.
//!
//! A scan that our side failed is made again once the network works. "Unreachable" is believed
//! once another site has answered after it, if need be a witness: a site that answered before.

mod level;
mod runtimes;

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use ars_probes::Prober;
use tokio::runtime::Handle;
use tokio::task::{Id, JoinSet};
use tokio::time::Instant;

use self::level::Level;
use self::runtimes::Runtimes;
use super::list::Place;
use super::outage::Outage;
use super::{Scanning, Step};
use crate::batch::Outcome;
use crate::{CheckId, Probe, ScanError, Scanner, Scorecard};

/// How often a site's scan may be spoilt by our own side, while other sites' scans are not.
const MOST_SPOILT: u8 = 3;
/// How long "unreachable" waits for another site's answer, before a witness is asked.
const LONGEST_DOUBT: Duration = Duration::from_secs(10);
/// Fewer witnesses could all be down by chance.
const FEWEST_WITNESSES: usize = 3;
const MOST_WITNESSES: usize = 16;

pub(super) struct Scans<Tag> {
    level: Level,
    /// It shares its memory budget with every scan's own.
    prober: Prober,
    tasks: JoinSet<Result<Scorecard, ScanError>>,
    running: HashMap<Id, Job<Tag>>,
    runtimes: Runtimes,
    /// To be scanned again, before any new site.
    spoilt: VecDeque<Job<Tag>>,
    /// Unreachable, with the time at which each scan ended, the earliest first.
    doubted: VecDeque<(Instant, Job<Tag>, Outcome)>,
    witnesses: VecDeque<(Scanner, String)>,
    /// Gives the time at which it began, if the witness answered.
    hearing: JoinSet<Option<Instant>>,
    outage: Option<Outage>,
    ready: VecDeque<Step<Tag>>,
}

struct Job<Tag> {
    tag: Tag,
    scanner: Scanner,
    url: String,
    started: Instant,
    times_spoilt: u8,
}

impl<Tag> Scans<Tag> {
    pub(super) fn new(concurrency: Option<usize>, runtimes: &[Handle], scanner: &Scanner) -> Self {
        let runtimes = Runtimes::new(runtimes);
        let (level, notice) =
            Level::new(concurrency, scanner.descriptors_per_scan(), runtimes.descriptors());
        Self {
            level,
            prober: scanner.prober.clone(),
            tasks: JoinSet::new(),
            running: HashMap::new(),
            runtimes,
            spoilt: VecDeque::new(),
            doubted: VecDeque::new(),
            witnesses: VecDeque::new(),
            hearing: JoinSet::new(),
            outage: None,
            ready: notice.into_iter().map(Step::Notice).collect(),
        }
    }

    /// How many new scans may start now.
    pub(super) fn room(&self) -> usize {
        let taken = self.running.len() + self.spoilt.len() + self.hearing.len();
        if self.outage.is_some() { 0 } else { self.level.now.saturating_sub(taken) }
    }

    pub(super) fn start(&mut self, tag: Tag, scanner: Scanner, url: String) {
        self.level.keep_pace(scanner.service_time());
        self.spawn(Job { tag, scanner, url, started: Instant::now(), times_spoilt: 0 });
    }

    /// Waits until something happens. Cancelling it loses nothing.
    pub(super) async fn step(&mut self) -> Result<Step<Tag>, String> {
        if let Some(step) = self.ready.pop_front() {
            return Ok(step);
        }
        self.start_what_is_due()?;
        // The beat comes first, so that a stall is known before the results that it spoilt.
        tokio::select! {
            biased;
            beat = self.runtimes.beat() => {
                let (beat, of_all) = beat.ok_or("a runtime that it scans on has shut down")?;
                self.level.note_lag(beat.lag);
                if let Some(beat) = of_all {
                    self.level.adjust(beat, self.prober.is_short_of_memory(), self.running.len());
                }
            }
            Some(heard) = self.hearing.join_next() => match heard.ok().flatten() {
                Some(time) => self.network_worked_at(time),
                None => self.begin_outage("sites that answered before no longer do".to_owned()),
            },
            Some(joined) = self.tasks.join_next_with_id() => {
                let (id, result) = joined.unwrap_or_else(|stop| {
                    (stop.id(), Err(ScanError::probes_failed(stop.to_string())))
                });
                if let Some(job) = self.running.remove(&id) {
                    self.judge(job, result);
                }
            }
        }
        Ok(self.ready.pop_front().unwrap_or(Step::Room))
    }

    fn start_what_is_due(&mut self) -> Result<(), String> {
        if let Some(outage) = &mut self.outage {
            if outage.is_try_due()? {
                if self.has_witnesses() {
                    self.hear_a_witness();
                } else if self.running.len() < self.level.now
                    && let Some(job) = self.spoilt.pop_front()
                {
                    self.spawn(job);
                }
            }
            return Ok(());
        }
        while self.running.len() < self.level.now
            && let Some(job) = self.spoilt.pop_front()
        {
            self.spawn(job);
        }
        let is_overdue =
            |since: &Instant| self.running.is_empty() || since.elapsed() > LONGEST_DOUBT;
        if self.doubted.front().is_some_and(|(since, ..)| is_overdue(since)) {
            self.hear_a_witness();
        }
        Ok(())
    }

    fn spawn(&mut self, job: Job<Tag>) {
        let (scanner, url) = (job.scanner.clone(), job.url.clone());
        let id = self.runtimes.spawn(&mut self.tasks, async move { scanner.scan(url).await });
        self.running.insert(id, Job { started: Instant::now(), ..job });
    }

    fn judge(&mut self, mut job: Job<Tag>, result: Result<Scorecard, ScanError>) {
        if let Err(ScanError::LocalFailure { cause, .. }) = result {
            // What fails during an outage says nothing of this site.
            job.times_spoilt += u8::from(self.outage.is_none());
            if job.times_spoilt > MOST_SPOILT {
                self.ready.push_back(Step::Abandoned(job.tag, cause));
            } else {
                self.spoilt.push_back(job);
                self.begin_outage(cause);
            }
            return;
        }
        let is_unreachable = matches!(result, Err(ScanError::TargetUnreachable { .. }));
        if result.is_ok() {
            self.network_worked_at(job.started);
            self.witnesses.retain(|(_, url)| *url != job.url);
            self.witnesses.truncate(MOST_WITNESSES - 1);
            self.witnesses.push_front((job.scanner.clone(), job.url.clone()));
        } else if !self.has_witnesses() {
            // Our side did not fail it, and no better evidence can be had.
            self.network_worked_at(job.started);
        }
        let looks_slow = result.as_ref().map_or(is_unreachable, looks_slow);
        if looks_slow && self.level.has_stalled_since(job.started) && job.times_spoilt < MOST_SPOILT
        {
            job.times_spoilt += 1;
            self.spoilt.push_back(job);
        } else if is_unreachable && self.outage.is_some() {
            self.spoilt.push_back(job);
        } else if is_unreachable && self.has_witnesses() {
            self.doubted.push_back((Instant::now(), job, result.into()));
        } else {
            self.ready.push_back(Step::Scanned(job.tag, result.into()));
        }
    }

    fn has_witnesses(&self) -> bool {
        self.witnesses.len() >= FEWEST_WITNESSES
    }

    /// Asks for one homepage, of each witness in turn.
    fn hear_a_witness(&mut self) {
        if !self.hearing.is_empty() {
            return;
        }
        self.witnesses.rotate_left(1);
        let ((scanner, url), began) = (self.witnesses[0].clone(), Instant::now());
        self.hearing.spawn(async move {
            scanner.prober.run(url, &[Probe::Homepage]).await.is_ok().then_some(began)
        });
    }

    fn network_worked_at(&mut self, time: Instant) {
        self.outage.take_if(|outage| outage.since <= time);
        while let Some((_, job, outcome)) = self.doubted.pop_front_if(|(ended, ..)| *ended <= time)
        {
            self.ready.push_back(Step::Scanned(job.tag, outcome));
        }
    }

    fn begin_outage(&mut self, cause: String) {
        if self.outage.is_none() {
            let outage = Outage::begin(cause, !self.witnesses.is_empty());
            self.ready.push_back(Step::Notice(outage.notice()));
            self.outage = Some(outage);
            self.level.start_over();
            self.spoilt.extend(self.doubted.drain(..).map(|(_, job, _)| job));
        }
    }
}

/// Whether the scorecard would be better had the answers come sooner.
fn looks_slow(card: &Scorecard) -> bool {
    let latency = card.result(CheckId::RESPONSE_LATENCY_P95);
    latency.is_some_and(|it| it.status.is_problem()) || card.results.iter().any(|it| it.timed_out)
}

/// The scans of a run that needs no queue.
pub(super) struct Here<'a> {
    pub(super) scans: Scans<Place>,
    pub(super) scanner: &'a Scanner,
}

impl Scanning for Here<'_> {
    fn has_room(&self) -> bool {
        self.scans.room() > 0
    }

    fn start(&mut self, place: Place, url: &str) {
        self.scans.start(place, self.scanner.clone(), url.to_owned());
    }

    async fn step(&mut self) -> Result<Step<Place>, String> {
        self.scans.step().await
    }
}
