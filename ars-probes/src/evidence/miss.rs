//! Why something could not be had, and the request that a verdict rests on.

use std::collections::HashSet;
use std::sync::Arc;

use crate::text::list;

/// A thing that was looked for.
pub(crate) type Found<T> = Result<T, Miss>;

/// A request as messages name it. Every message that it starts goes on with what came back.
#[derive(Debug, Clone)]
pub(crate) struct Citation {
    /// Such as `GET /llms.txt`.
    pub(crate) asked: Arc<str>,
    pub(crate) url: Arc<str>,
}

impl Citation {
    pub(crate) fn miss(&self, cause: Cause, outcome: impl Into<String>) -> Miss {
        let note =
            Note { asked: self.asked.clone(), url: self.url.clone(), outcome: outcome.into() };
        Miss { cause, trouble: None, url: Some(self.url.clone()), notes: vec![note] }
    }

    pub(crate) fn absent(&self, outcome: impl Into<String>) -> Miss {
        self.miss(Cause::Absent, outcome)
    }

    pub(crate) fn malformed(&self, outcome: impl Into<String>) -> Miss {
        self.miss(Cause::Malformed, outcome)
    }

    pub(crate) fn unverified(&self, outcome: impl Into<String>) -> Miss {
        self.miss(Cause::Unverified, outcome)
    }
}

/// Why something could not be had, from the most certain to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// The site answered, and it is not there.
    Absent,
    /// Something is in its place, but not in its form.
    Malformed,
    /// The site steadily fails to serve it: a server error, a refusal, a dead host.
    Faulty,
    /// Silence that counts as an answer, as from a dead host.
    TimedOut,
    /// The scan could not look, so nothing may be concluded.
    Unverified,
}

/// Something that could not be had, with every request that looked for it.
#[derive(Debug, Clone)]
pub(crate) struct Miss {
    pub(crate) cause: Cause,
    /// Why a request that might have found it stayed troubled. The cause is then `Unverified`.
    pub(crate) trouble: Option<&'static str>,
    pub(crate) url: Option<Arc<str>>,
    notes: Vec<Note>,
}

#[derive(Debug, Clone)]
struct Note {
    asked: Arc<str>,
    url: Arc<str>,
    outcome: String,
}

/// Lets `?` pass on the miss of something that was gathered before.
impl From<&Miss> for Miss {
    fn from(miss: &Miss) -> Self {
        miss.clone()
    }
}

impl Miss {
    /// A miss that no request stands behind.
    pub(crate) fn because(cause: Cause, why: impl Into<String>) -> Self {
        Self {
            cause,
            trouble: None,
            url: None,
            notes: vec![Note { asked: Arc::default(), url: Arc::default(), outcome: why.into() }],
        }
    }

    /// The scan did not look, for this reason.
    pub(crate) fn unasked(why: impl Into<String>) -> Self {
        Self::because(Cause::Unverified, why)
    }

    /// Both misses as one, which is as uncertain as the less certain, and names that one first.
    pub(crate) fn and(self, other: Self) -> Self {
        let doubt = |miss: &Self| (miss.cause, miss.trouble.is_some());
        let (mut first, second) =
            if doubt(&other) > doubt(&self) { (other, self) } else { (self, other) };
        first.notes.extend(second.notes);
        first
    }

    pub(crate) fn all(misses: impl IntoIterator<Item = Self>) -> Option<Self> {
        misses.into_iter().reduce(Self::and)
    }

    /// The first success, or else all the misses as one.
    pub(crate) fn first_of<T, E: Into<Self>>(
        attempts: impl IntoIterator<Item = Result<T, E>>,
    ) -> Found<T> {
        let mut misses = Vec::new();
        for attempt in attempts {
            match attempt {
                Ok(found) => return Ok(found),
                Err(miss) => misses.push(miss.into()),
            }
        }
        Err(Self::all(misses)
            .unwrap_or_else(|| Self::because(Cause::Absent, "there was nowhere to look")))
    }

    /// The same miss, put down to trouble if there was any.
    pub(crate) fn through(self, trouble: Option<&'static str>) -> Self {
        if trouble.is_some() { Self { trouble, ..self.undecided() } } else { self }
    }

    /// The miss, if another scan might not have it.
    pub(crate) fn if_troubled(&self) -> Option<&Self> {
        self.trouble.map(|_| self)
    }

    pub(crate) fn is_unverified(&self) -> bool {
        self.cause == Cause::Unverified
    }

    /// Whether the request may yet have found the thing.
    pub(crate) fn is_unanswered(&self) -> bool {
        self.cause >= Cause::TimedOut
    }

    /// The same miss, where a failure to serve is all that was to be expected.
    pub(crate) fn absent_if_faulty(mut self) -> Self {
        if matches!(self.cause, Cause::Faulty | Cause::TimedOut) {
            self.cause = Cause::Absent;
        }
        self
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

    /// What came back for the least certain of its requests.
    pub(crate) fn outcome(&self) -> &str {
        self.notes.first().map_or("", |note| &note.outcome)
    }

    /// Every URL that was asked, each once, beginning with the least certain.
    pub(crate) fn urls(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::from([""]);
        let urls = self.url.iter().chain(self.notes.iter().map(|note| &note.url));
        urls.map(|url| &**url).filter(move |url| seen.insert(*url))
    }

    /// The requests, grouped by what came back.
    pub(crate) fn explain(&self) -> String {
        const NAMED: usize = 3;
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for note in &self.notes {
            match groups.iter_mut().find(|(outcome, _)| *outcome == note.outcome) {
                Some((_, asked)) if asked.contains(&&*note.asked) => {}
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
        Citation { asked: format!("GET {path}").into(), url: path.into() }.miss(cause, outcome)
    }

    #[test]
    fn the_least_certain_miss_leads_and_like_outcomes_are_grouped() {
        let absent = ["/a", "/b", "/c", "/d"].map(|path| miss(path, Cause::Absent, "gave 404"));
        let all = Miss::all(absent).unwrap().and(miss("/e", Cause::TimedOut, "timed out"));
        assert_eq!(all.explain(), "GET /e timed out; GET /a, GET /b and 2 more gave 404");
        assert_eq!(all.cause, Cause::TimedOut);
        assert_eq!(all.urls().collect::<Vec<_>>(), ["/e", "/a", "/b", "/c", "/d"]);
    }
}
