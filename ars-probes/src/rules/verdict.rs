//! What a rule concludes, and the one place that tells what is absent from what is unknown.

use std::borrow::Borrow;

use ars_registry::{CheckId, Status};

use crate::evidence::{Cause, Citation, Found, Miss};
use crate::finding::{Finding, Location};
use crate::text::clip;

const MESSAGE_CHARS: usize = 600;
const DETAIL_CHARS: usize = 400;

/// What a rule gives. With `?` it passes on a thing that is missing.
pub(crate) type Judgement = Result<Verdict, Missing>;

#[derive(Debug, Clone)]
pub(crate) struct Verdict {
    pub(super) status: Status,
    message: String,
    locations: Vec<Location>,
    timed_out: bool,
    pub(super) trips_cap: bool,
    trouble: Option<&'static str>,
}

/// The verdict on something that could not be had.
pub(crate) struct Missing(pub(super) Verdict);

impl Verdict {
    /// A verdict that no one answer stands behind.
    pub(super) fn new(status: Status, message: impl AsRef<str>) -> Self {
        let message = clip(message.as_ref(), MESSAGE_CHARS);
        Self {
            status,
            message,
            locations: Vec::new(),
            timed_out: false,
            trips_cap: false,
            trouble: None,
        }
    }

    /// Names the header, line or JSON pointer in the last location's answer.
    pub(super) fn at(mut self, detail: impl AsRef<str>) -> Self {
        if let Some(location) = self.locations.last_mut() {
            location.detail = Some(clip(detail.as_ref(), DETAIL_CHARS));
        }
        self
    }

    /// Adds further places that decided it.
    pub(super) fn also_at(mut self, urls: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let urls = urls.into_iter().map(|url| url.as_ref().to_owned());
        self.locations.extend(urls.map(|url| Location { url, detail: None }));
        self
    }

    /// Weakens a verdict that would stand only if the request behind `doubt` had been answered.
    pub(super) fn unless(self, doubt: Option<&Miss>) -> Self {
        match doubt.filter(|_| self.status != Status::Pass) {
            Some(miss) if miss.is_unverified() => miss.verdict(Status::Skip),
            Some(miss) if miss.cause == Cause::TimedOut => Self { timed_out: true, ..self },
            _ => self,
        }
    }

    /// Puts a skip down to the trouble behind one of `misses`, if there was any.
    pub(super) fn through<'a>(self, misses: impl IntoIterator<Item = &'a Miss>) -> Self {
        let trouble = misses.into_iter().find_map(|miss| miss.trouble);
        Self { trouble: trouble.filter(|_| self.status == Status::Skip), ..self }
    }

    pub(super) fn is_troubled(&self) -> bool {
        self.trouble.is_some()
    }

    pub(super) fn of(self, check: CheckId) -> Finding {
        let Self { status, message, locations, timed_out, trips_cap, trouble } = self;
        Finding {
            check,
            status,
            message,
            locations,
            timed_out,
            trips_cap,
            trouble: trouble.map(str::to_owned),
        }
    }
}

impl Miss {
    /// `if_absent`, or skip if nobody could look.
    pub(super) fn verdict(&self, if_absent: Status) -> Verdict {
        let status = if self.is_unverified() { Status::Skip } else { if_absent };
        let verdict = Verdict::new(status, self.explain()).also_at(self.urls());
        Verdict { timed_out: self.cause == Cause::TimedOut, trouble: self.trouble, ..verdict }
    }
}

/// Says what the absence of a thing means for a check. An unknown thing is skip, whatever is said.
pub(super) trait Sought<T>: Sized {
    fn or_else_is(self, if_absent: Status) -> Result<T, Missing>;

    fn or_warn(self) -> Result<T, Missing> {
        self.or_else_is(Status::Warn)
    }

    fn or_na(self) -> Result<T, Missing> {
        self.or_else_is(Status::Na)
    }

    fn or_skip(self) -> Result<T, Missing> {
        self.or_else_is(Status::Skip)
    }
}

impl<T, M: Borrow<Miss>> Sought<T> for Result<T, M> {
    fn or_else_is(self, if_absent: Status) -> Result<T, Missing> {
        self.map_err(|miss| Missing(miss.borrow().verdict(if_absent)))
    }
}

impl<'a, T> Sought<&'a T> for &'a Found<T> {
    fn or_else_is(self, if_absent: Status) -> Result<&'a T, Missing> {
        self.as_ref().or_else_is(if_absent)
    }
}

impl Missing {
    /// A whole surface is not there, so there is nothing to judge. The check that finds the
    /// surface has the details.
    pub(super) fn surface(summary: &str, miss: &Miss) -> Self {
        Self(Verdict::new(Status::Na, summary).unless(Some(miss)))
    }
}

/// Verdicts whose message names the request, and goes on with its `outcome`.
impl Citation {
    pub(super) fn verdict(&self, status: Status, outcome: impl AsRef<str>) -> Verdict {
        Verdict::new(status, format!("{} {}", self.asked, outcome.as_ref())).also_at([&self.url])
    }

    pub(super) fn pass(&self, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(Status::Pass, outcome)
    }

    pub(super) fn warn(&self, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(Status::Warn, outcome)
    }

    pub(super) fn fail(&self, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(Status::Fail, outcome)
    }

    pub(super) fn na(&self, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(Status::Na, outcome)
    }

    pub(super) fn skip(&self, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(Status::Skip, outcome)
    }

    /// Pass if the answer `has` the `thing`, else `otherwise`.
    pub(super) fn wants(&self, has: bool, thing: &str, otherwise: Status) -> Verdict {
        if has {
            self.pass(format!("has {thing}"))
        } else {
            self.verdict(otherwise, format!("lacks {thing}"))
        }
    }

    /// Pass or warn, where one sentence says what was seen either way.
    pub(super) fn measured(&self, passed: bool, outcome: impl AsRef<str>) -> Verdict {
        self.verdict(if passed { Status::Pass } else { Status::Warn }, outcome)
    }
}
