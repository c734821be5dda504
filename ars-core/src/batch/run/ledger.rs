//! Where each site of the list stands, kept in step with the file.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use ars_probes::Settings;

use super::journal::{Journal, Span};
use super::list::Place;
use super::{Event, List, RunError, Shard, Summary, scoring};
use crate::Target;
use crate::batch::{Line, Outcome};

pub(super) const UNREACHABLE: &str = "TARGET_UNREACHABLE";

/// If this many sites give no answer and none gives one, our own network is the likelier cause.
const TOO_MANY_FOR_CHANCE: usize = 10;

pub(super) struct Ledger<'a> {
    list: &'a List,
    journal: Journal,
    settings: scoring::Scoring,
    book: Book,
    /// Why our own side last failed a site.
    own_trouble: Option<String>,
}

struct Book {
    standings: Vec<Standing>,
    unsettled: BTreeMap<Place, Unsettled>,
    replaced: Vec<Span>,
    summary: Summary,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    OtherShard,
    Missing,
    Unsettled,
    Settled,
}

/// A line that a later one may replace.
struct Unsettled {
    span: Span,
    /// The error's code, or none for an incomplete scorecard.
    error: Option<String>,
    is_from_earlier_run: bool,
    is_worth_another_try: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn open(
        path: &Path,
        list: &'a List,
        shard: Option<Shard>,
        chosen: &Settings,
    ) -> Result<Self, RunError> {
        let is_ours = |input| shard.is_none_or(|shard| shard.holds(input));
        let standing =
            |input| if is_ours(input) { Standing::Missing } else { Standing::OtherShard };
        let standings: Vec<_> = list.sites().map(standing).collect();
        let summary = Summary {
            sites: standings.iter().filter(|&&it| it == Standing::Missing).count(),
            duplicates: list.duplicates,
            bad_lines: list.bad_lines.clone(),
            ..Summary::default()
        };
        let mut book = Book { standings, unsettled: BTreeMap::new(), replaced: vec![], summary };
        let settings = scoring::of(chosen);
        let journal = Journal::open(path, |line, span| {
            scoring::require_alike(line, chosen.rubric, &settings)?;
            if let Some(place) = list.place_of(&line.input) {
                book.enter(place, &line.outcome, span, true);
            }
            Ok(())
        })?;
        Ok(Self { list, journal, settings, book, own_trouble: None })
    }

    pub(super) fn missing(&self) -> Vec<Place> {
        let places = (0..).zip(&self.book.standings);
        places.filter(|it| *it.1 == Standing::Missing).map(|it| it.0).collect()
    }

    pub(super) fn worth_another_try(&self) -> Vec<Place> {
        self.book.unsettled.iter().filter(|it| it.1.is_worth_another_try).map(|it| *it.0).collect()
    }

    pub(super) fn record(&mut self, place: Place, outcome: Outcome) -> Result<(), RunError> {
        // An incomplete scorecard says more than an error does.
        if let (Some(old), Outcome::Error(_)) = (self.book.unsettled.get_mut(&place), &outcome)
            && old.error.is_none()
        {
            old.is_worth_another_try = false;
            return Ok(());
        }
        let is_second_try = self.book.unsettled.contains_key(&place);
        let mut line = Line::new(masked(self.list.input(place)), SystemTime::now(), outcome);
        line.settings = Some(self.settings.clone());
        let span = self.journal.append(&line)?;
        self.book.enter(place, &line.outcome, span, false);
        if let Some(unsettled) = self.book.unsettled.get_mut(&place) {
            unsettled.is_worth_another_try &= !is_second_try;
        }
        Ok(())
    }

    pub(super) fn abandon(&mut self, cause: String) {
        self.own_trouble = Some(cause);
    }

    pub(super) fn progress(&self) -> Event<'static> {
        let summary = &self.book.summary;
        let failed = summary.failed();
        Event::Progress { done: summary.scored + failed, failed, sites: summary.sites }
    }

    /// `stop` is why the run ended early, if it did.
    pub(super) fn close(self, stop: Option<String>) -> Result<Summary, RunError> {
        let untried = self.worth_another_try().len();
        let Book { replaced, mut summary, .. } = self.book;
        self.journal.close(replaced)?;
        summary.unscanned = summary.sites - summary.scored - summary.failed() + untried;
        let unreachable = summary.errors.get(UNREACHABLE).copied().unwrap_or_default();
        let silence = (summary.scored == 0 && unreachable >= TOO_MANY_FOR_CHANCE)
            .then(|| "no site at all answered, so check this machine's network".to_owned());
        summary.run_failure = stop.or(self.own_trouble).or(silence);
        match summary.run_failure.clone() {
            Some(cause) => Err(RunError::Failed { cause, summary: Box::new(summary) }),
            None => Ok(summary),
        }
    }
}

impl Book {
    /// Takes note of a line in the file. A site's first complete scorecard settles it.
    fn enter(&mut self, place: Place, outcome: &Outcome, span: Span, is_from_earlier_run: bool) {
        let standing = &mut self.standings[place as usize];
        if matches!(standing, Standing::OtherShard | Standing::Settled) {
            return;
        }
        if let Some(old) = self.unsettled.remove(&place) {
            self.summary.forget(old.error.as_deref());
            self.summary.resumed -= usize::from(old.is_from_earlier_run);
            self.replaced.push(old.span);
        }
        self.summary.count(outcome);
        self.summary.resumed += usize::from(is_from_earlier_run);
        let error = match outcome {
            Outcome::Scorecard(card) if card.incomplete.is_none() => {
                *standing = Standing::Settled;
                return;
            }
            Outcome::Scorecard(_) => None,
            Outcome::Error(error) => Some(error.code.clone()),
        };
        // A later run may have --allow-private, or be of a release without the bug.
        let is_worth_another_try =
            is_from_earlier_run || error.as_deref().is_none_or(|code| code == UNREACHABLE);
        *standing = Standing::Unsettled;
        self.unsettled
            .insert(place, Unsettled { span, error, is_from_earlier_run, is_worth_another_try });
    }
}

/// The entry as the list has it, unless that would show a secret.
fn masked(input: &str) -> String {
    let target = Target::new(input);
    match (target.url(), target.shown()) {
        (Ok(url), Ok(shown)) if url != shown => shown,
        _ => input.to_owned(),
    }
}
