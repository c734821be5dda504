//! A whole batch: a list in, a file of results out.

mod error;
mod journal;
mod ledger;
mod list;
mod local;
mod outage;
#[cfg(feature = "queue")]
mod queue;
mod scoring;
mod summary;

use std::fmt;
use std::path::Path;
use std::time::Duration;

use tokio::runtime::Handle;

pub use self::error::RunError;
use self::ledger::Ledger;
use self::list::Place;
pub use self::list::{List, ListError, Shard};
use self::local::{Here, Scans};
#[cfg(feature = "queue")]
pub use self::queue::{Queue, QueueError, QueueOptions, Worker};
pub use self::summary::Summary;
use super::Outcome;
use crate::Scanner;

/// Outside services that add less than this to a run are not worth a word.
const NOTICEABLE: Duration = Duration::from_secs(60);

/// Scans a [`List`] into a file that holds one [`Line`](super::Line) for each site.
///
/// Trouble on the scanning side is never stored as a site's result. A run keeps within the
/// process's file descriptors and processor, waits while its network is down, and at its end tries
/// each site once more that was unreachable or whose scorecard is incomplete. Run on a file that
/// has lines already, it scans what is missing or failed there.
///
/// ```no_run
/// use ars_core::batch::{List, Run};
///
/// # async fn run(scanner: ars_core::Scanner) -> Result<(), Box<dyn std::error::Error>> {
/// let file = std::fs::File::open("sites.txt")?;
/// let list = List::read(file, None, |line, problem| eprintln!("line {line}: {problem}"))?;
/// let summary = Run::new(&scanner, &list).write("scans.jsonl").await?;
/// println!("{} of {} sites have a score", summary.scored, summary.sites);
/// # Ok(())
/// # }
/// ```
#[must_use]
pub struct Run<'a> {
    scanner: &'a Scanner,
    list: &'a List,
    shard: Option<Shard>,
    concurrency: Option<usize>,
    runtimes: Vec<Handle>,
    listener: Box<dyn FnMut(Event<'_>) + Send + 'a>,
}

/// What a run has to say as it goes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// How far it has come. One is sent at the start, and one for each result.
    Progress {
        /// The sites that have a line in the file.
        done: usize,
        /// Those of them whose line holds an error.
        failed: usize,
        /// All sites of the run.
        sites: usize,
    },
    /// A sentence for whoever waits, such as how long outside services will make the run.
    Notice(&'a str),
}

/// Where the scans are made.
trait Scanning {
    fn has_room(&self) -> bool;

    fn start(&mut self, place: Place, url: &str);

    /// Waits until something happens. The error says why no more scans can be made.
    async fn step(&mut self) -> Result<Step<Place>, String>;
}

enum Step<Tag> {
    /// There may be room for another scan.
    Room,
    Scanned(Tag, Outcome),
    /// Our own side failed this site again and again, for this cause.
    Abandoned(Tag, String),
    Notice(String),
}

impl<'a> Run<'a> {
    /// A run over all of `list`, with the settings of `scanner`.
    pub fn new(scanner: &'a Scanner, list: &'a List) -> Self {
        Self {
            scanner,
            list,
            shard: None,
            concurrency: None,
            runtimes: Vec::new(),
            listener: Box::new(|_| {}),
        }
    }

    /// Scans only this part of the list.
    pub fn shard(self, shard: impl Into<Option<Shard>>) -> Self {
        Self { shard: shard.into(), ..self }
    }

    /// The most sites to scan at once: 64 by default. A run takes fewer while its processor is busy.
    ///
    /// It raises the process's soft limit of open files to fit, as far as the hard limit allows.
    pub fn concurrency(self, most: impl Into<Option<usize>>) -> Self {
        Self { concurrency: most.into(), ..self }
    }

    /// Spreads the scans over these runtimes, in place of the caller's. Each needs I/O and time
    /// enabled, and must be running until the run ends.
    ///
    /// A scan and its connections wake each other hundreds of times, which costs least on one
    /// thread. So `ars batch` gives each core a runtime with one worker.
    pub fn runtimes(self, runtimes: impl IntoIterator<Item = Handle>) -> Self {
        Self { runtimes: runtimes.into_iter().collect(), ..self }
    }

    /// Calls `listener` with the run's progress and notices.
    pub fn on_event(self, listener: impl FnMut(Event<'_>) + Send + 'a) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// Makes the scans and adds their lines to the file `out`. Dropping the future loses no line.
    ///
    /// It needs a tokio runtime with I/O and time enabled. It blocks its thread while it reads the
    /// file at its start, and while it takes replaced lines out at its end.
    ///
    /// # Errors
    ///
    /// If the file cannot be used, or the run itself failed. A site that fails is no error.
    pub async fn write(self, out: impl AsRef<Path>) -> Result<Summary, RunError> {
        let ledger = self.open(out.as_ref())?;
        let scans = Scans::new(self.concurrency, &self.runtimes, self.scanner);
        let here = Here { scans, scanner: self.scanner };
        self.work_off(ledger, here).await
    }

    /// As [`write`](Self::write), but the scans are made by the [`Worker`]s of `queue`.
    ///
    /// They score as this run's scanner would, and reach the sites as their own do. The run waits
    /// while there is no worker. Its concurrency is the most sites that are queued or under way, and
    /// 4,096 by default.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write). A server that is gone for ten minutes fails the run.
    #[cfg(feature = "queue")]
    pub async fn write_through(
        self,
        queue: &Queue,
        out: impl AsRef<Path>,
    ) -> Result<Summary, RunError> {
        let ledger = self.open(out.as_ref())?;
        match queue::Dispatch::new(queue, &self).await {
            Ok(dispatch) => self.work_off(ledger, dispatch).await,
            Err(error) => ledger.close(Some(error.to_string())),
        }
    }

    fn open(&self, out: &Path) -> Result<Ledger<'a>, RunError> {
        Ledger::open(out, self.list, self.shard, &self.scanner.recipe.settings)
    }

    async fn work_off(
        mut self,
        mut ledger: Ledger<'_>,
        mut scanning: impl Scanning,
    ) -> Result<Summary, RunError> {
        (self.listener)(ledger.progress());
        let missing = ledger.missing();
        self.foretell(missing.len() + ledger.worth_another_try().len());
        let mut stop = self.pass(missing, &mut ledger, &mut scanning).await?;
        let again = ledger.worth_another_try();
        if stop.is_none() && !again.is_empty() {
            let notice =
                format!("trying again what failed or is incomplete: {}", sites(again.len()));
            (self.listener)(Event::Notice(&notice));
            stop = self.pass(again, &mut ledger, &mut scanning).await?;
        }
        ledger.close(stop)
    }

    /// Scans these sites, and gives the cause if it had to stop before their end.
    async fn pass(
        &mut self,
        places: Vec<Place>,
        ledger: &mut Ledger<'_>,
        scanning: &mut impl Scanning,
    ) -> Result<Option<String>, RunError> {
        let (mut left, mut waiting) = (places.len(), places.into_iter());
        while left > 0 {
            while scanning.has_room()
                && let Some(place) = waiting.next()
            {
                scanning.start(place, self.list.input(place));
            }
            match scanning.step().await {
                Ok(Step::Room) => {}
                Ok(Step::Notice(notice)) => (self.listener)(Event::Notice(&notice)),
                Ok(Step::Scanned(place, outcome)) => {
                    left -= 1;
                    ledger.record(place, outcome)?;
                    (self.listener)(ledger.progress());
                }
                Ok(Step::Abandoned(_, cause)) => {
                    left -= 1;
                    ledger.abandon(cause);
                }
                Err(cause) => return Ok(Some(cause)),
            }
        }
        Ok(None)
    }

    fn foretell(&mut self, count: usize) {
        let time = self.scanner.service_time().saturating_mul(count as u32);
        if time >= NOTICEABLE {
            let notice = format!(
                "at the rates that outside services allow, {} take about {}; \
                 --no-outside-services lifts that limit",
                sites(count),
                roughly(time),
            );
            (self.listener)(Event::Notice(&notice));
        }
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("list", self.list).finish_non_exhaustive()
    }
}

fn sites(count: usize) -> String {
    format!("{count} site{}", if count == 1 { "" } else { "s" })
}

/// In the largest unit of which there are at least two.
fn roughly(time: Duration) -> String {
    let units = [(86_400.0, "days"), (3_600.0, "hours"), (60.0, "minutes")];
    let fitting = units.into_iter().find(|(length, _)| time.as_secs_f64() >= 2.0 * length);
    let (length, unit) = fitting.unwrap_or((1.0, "seconds"));
    format!("{:.0} {unit}", time.as_secs_f64() / length)
}
