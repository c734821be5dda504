//! What a probe concludes about one check, and the pieces that its message is built from.

use ars_registry::{CheckId, Status};
use futures_util::{StreamExt, stream};

use crate::text::{clip, list};

const MESSAGE_CHARS: usize = 600;
const DETAIL_CHARS: usize = 400;

/// The status of one check, with what was asked and what came back.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The check that was decided.
    pub check: CheckId,
    /// The verdict.
    pub status: Status,
    /// One line that says why. Its wording may change between releases.
    pub message: String,
    /// The URL whose answer decided the check, if one did.
    pub url: Option<String>,
    /// The header, line or JSON pointer at [`url`](Self::url) that decided it.
    pub detail: Option<String>,
    /// Whether the verdict rests on a request that timed out.
    pub timed_out: bool,
    /// Set if the check is skip because a request stayed troubled: the cause, short and stable,
    /// such as `the site throttled the scan (429)`.
    pub trouble: Option<String>,
}

impl Finding {
    pub(crate) fn new(check: CheckId, status: Status, message: impl AsRef<str>) -> Self {
        let message = clip(message.as_ref(), MESSAGE_CHARS);
        Self { check, status, message, url: None, detail: None, timed_out: false, trouble: None }
    }

    /// Names the place in the answer that decided the check.
    pub(crate) fn at(mut self, detail: impl AsRef<str>) -> Self {
        self.detail = Some(clip(detail.as_ref(), DETAIL_CHARS));
        self
    }

    /// Weakens a verdict that would stand only if the request behind `doubt` had been answered.
    pub(crate) fn unless(mut self, doubt: Option<&Miss>) -> Self {
        match doubt {
            Some(miss) if self.status != Status::Pass && miss.cause == Cause::Unverified => {
                miss.skip(self.check)
            }
            Some(miss) if self.status != Status::Pass && miss.cause == Cause::TimedOut => {
                self.timed_out = true;
                self
            }
            _ => self,
        }
    }
}

/// A request as messages name it. Every message that it starts goes on with what came back.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    /// Such as `GET /llms.txt`.
    pub(crate) asked: String,
    pub(crate) url: String,
}

impl Source {
    pub(crate) fn finding(
        &self,
        check: CheckId,
        status: Status,
        outcome: impl AsRef<str>,
    ) -> Finding {
        let message = format!("{} {}", self.asked, outcome.as_ref());
        Finding { url: Some(self.url.clone()), ..Finding::new(check, status, message) }
    }

    pub(crate) fn pass(&self, check: CheckId, outcome: impl AsRef<str>) -> Finding {
        self.finding(check, Status::Pass, outcome)
    }

    pub(crate) fn warn(&self, check: CheckId, outcome: impl AsRef<str>) -> Finding {
        self.finding(check, Status::Warn, outcome)
    }

    pub(crate) fn fail(&self, check: CheckId, outcome: impl AsRef<str>) -> Finding {
        self.finding(check, Status::Fail, outcome)
    }

    pub(crate) fn na(&self, check: CheckId, outcome: impl AsRef<str>) -> Finding {
        self.finding(check, Status::Na, outcome)
    }

    pub(crate) fn skip(&self, check: CheckId, outcome: impl AsRef<str>) -> Finding {
        self.finding(check, Status::Skip, outcome)
    }

    /// Pass if the answer `has` the `thing`, else `otherwise`.
    pub(crate) fn wants(
        &self,
        check: CheckId,
        has: bool,
        thing: &str,
        otherwise: Status,
    ) -> Finding {
        if has {
            self.pass(check, format!("has {thing}"))
        } else {
            self.finding(check, otherwise, format!("lacks {thing}"))
        }
    }

    /// Pass or warn, where one sentence says what was seen either way.
    pub(crate) fn measured(
        &self,
        check: CheckId,
        passed: bool,
        outcome: impl AsRef<str>,
    ) -> Finding {
        self.finding(check, if passed { Status::Pass } else { Status::Warn }, outcome)
    }

    pub(crate) fn miss(&self, cause: Cause, outcome: impl Into<String>) -> Miss {
        let note = Note { asked: self.asked.clone(), outcome: outcome.into() };
        Miss { cause, url: Some(self.url.clone()), notes: vec![note] }
    }

    pub(crate) fn malformed(&self, outcome: impl Into<String>) -> Miss {
        self.miss(Cause::Malformed, outcome)
    }

    pub(crate) fn absent(&self, outcome: impl Into<String>) -> Miss {
        self.miss(Cause::Absent, outcome)
    }
}

/// Why something could not be had, from the most certain to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// The site answered, and it is not there.
    Absent,
    /// Something is in its place, but not in its form.
    Malformed,
    /// The site failed to serve it: no answer, a server error, a refusal, a broken body.
    Faulty,
    TimedOut,
    /// The scan could not look, so nothing may be concluded.
    Unverified,
}

/// Something that could not be had, with every request that looked for it.
#[derive(Debug, Clone)]
pub(crate) struct Miss {
    pub(crate) cause: Cause,
    pub(crate) url: Option<String>,
    notes: Vec<Note>,
}

#[derive(Debug, Clone)]
struct Note {
    asked: String,
    outcome: String,
}

impl Miss {
    /// A miss that no request stands behind.
    pub(crate) fn because(cause: Cause, why: impl Into<String>) -> Self {
        Self { cause, url: None, notes: vec![Note { asked: String::new(), outcome: why.into() }] }
    }

    /// Both misses as one, which is as uncertain as the less certain, and names that one first.
    pub(crate) fn and(self, other: Self) -> Self {
        let (mut first, second) =
            if other.cause > self.cause { (other, self) } else { (self, other) };
        first.notes.extend(second.notes);
        first
    }

    pub(crate) fn is_unverified(&self) -> bool {
        self.cause == Cause::Unverified
    }

    /// The same miss, where a failure to serve is all that was to be expected.
    pub(crate) fn absent_if_faulty(mut self) -> Self {
        if self.cause == Cause::Faulty {
            self.cause = Cause::Absent;
        }
        self
    }

    /// The first success, or else all the misses as one.
    pub(crate) fn first_of<T>(
        attempts: impl IntoIterator<Item = Result<T, Self>>,
    ) -> Result<T, Self> {
        let mut misses = Vec::new();
        for attempt in attempts {
            match attempt {
                Ok(found) => return Ok(found),
                Err(miss) => misses.push(miss),
            }
        }
        Err(Self::all(misses)
            .unwrap_or_else(|| Self::because(Cause::Absent, "there was nowhere to look")))
    }

    pub(crate) fn all(misses: impl IntoIterator<Item = Self>) -> Option<Self> {
        misses.into_iter().reduce(Self::and)
    }

    /// The same miss, for checks that a failure to serve leaves undecided.
    pub(crate) fn undecided_if_faulty(self) -> Self {
        if self.cause > Cause::Malformed { self.undecided() } else { self }
    }

    /// The same miss, from which nothing may be concluded.
    pub(crate) fn undecided(self) -> Self {
        Self { cause: Cause::Unverified, ..self }
    }

    /// The miss as a doubt, unless the site's answer settled the matter.
    pub(crate) fn doubt(self) -> Option<Self> {
        Some(self.undecided_if_faulty()).filter(Self::is_unverified)
    }

    /// As [`first_of`](Self::first_of), making attempts `at_once` at a time and no more than it needs.
    pub(crate) async fn first_in<T>(
        attempts: Vec<impl Future<Output = Result<T, Self>>>,
        at_once: usize,
    ) -> Result<T, Self> {
        let mut attempts = stream::iter(attempts).buffered(at_once);
        let mut made = Vec::new();
        while !made.last().is_some_and(Result::is_ok)
            && let Some(attempt) = attempts.next().await
        {
            made.push(attempt);
        }
        Self::first_of(made)
    }

    /// The finding of a check whose subject is missing: `otherwise`, or skip if nobody could look.
    pub(crate) fn finding(&self, check: CheckId, otherwise: Status) -> Finding {
        let status = if self.cause == Cause::Unverified { Status::Skip } else { otherwise };
        let timed_out = self.cause == Cause::TimedOut;
        Finding { url: self.url.clone(), timed_out, ..Finding::new(check, status, self.explain()) }
    }

    pub(crate) fn warn(&self, check: CheckId) -> Finding {
        self.finding(check, Status::Warn)
    }

    pub(crate) fn na(&self, check: CheckId) -> Finding {
        self.finding(check, Status::Na)
    }

    pub(crate) fn skip(&self, check: CheckId) -> Finding {
        self.finding(check, Status::Skip)
    }

    /// One finding for each of `checks`, as [`finding`](Self::finding) gives it.
    pub(crate) fn each(&self, checks: &[CheckId], otherwise: Status) -> Vec<Finding> {
        let Some(first) = checks.first().map(|check| self.finding(*check, otherwise)) else {
            return Vec::new();
        };
        checks.iter().map(|&check| Finding { check, ..first.clone() }).collect()
    }

    /// The requests, grouped by what came back.
    pub(crate) fn explain(&self) -> String {
        const NAMED: usize = 3;
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for note in &self.notes {
            match groups.iter_mut().find(|(outcome, _)| *outcome == note.outcome) {
                Some((_, asked)) if asked.contains(&note.asked.as_str()) => {}
                Some((_, asked)) => asked.push(&note.asked),
                None => groups.push((&note.outcome, vec![&note.asked])),
            }
        }
        let sentences = groups.iter().map(|(outcome, asked)| match asked.len() {
            ..=NAMED => format!("{} {outcome}", list(asked)).trim_start().to_owned(),
            all => {
                format!("{} and {} more {outcome}", list(&asked[..NAMED - 1]), all - (NAMED - 1))
            }
        });
        sentences.collect::<Vec<_>>().join("; ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn miss(path: &str, cause: Cause, outcome: &str) -> Miss {
        Source { asked: format!("GET {path}"), url: path.to_owned() }.miss(cause, outcome)
    }

    #[test]
    fn the_least_certain_miss_leads_and_like_outcomes_are_grouped() {
        let absent = ["/a", "/b", "/c", "/d"].map(|path| miss(path, Cause::Absent, "gave 404"));
        let all = Miss::all(absent).unwrap().and(miss("/e", Cause::TimedOut, "timed out"));
        let finding = all.warn(CheckId::OPENAPI_SPEC);
        assert_eq!(finding.message, "GET /e timed out; GET /a, GET /b and 2 more gave 404");
        assert_eq!((finding.status, finding.timed_out), (Status::Warn, true));
    }

    #[test]
    fn what_nobody_could_look_at_is_skip() {
        assert_eq!(
            miss("/a", Cause::Unverified, "gave 429").warn(CheckId::OPENAPI_SPEC).status,
            Status::Skip
        );
    }
}
