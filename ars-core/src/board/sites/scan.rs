//! What a board keeps of one scorecard.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::SystemTime;

use jiff::Timestamp;

use super::files::Place;
use crate::report::{Report, Tone};
use crate::scorecard::Source;
use crate::{Archetype, Grade, Rubric, Scorecard, Status};

pub(super) struct Scan {
    pub(super) place: Place,
    pub(super) time: Timestamp,
    pub(super) score: u8,
    /// The lowest and the highest score of an incomplete scorecard.
    pub(super) range: Option<(u8, u8)>,
    /// What it would score without the rubric's cap, if that holds it down.
    pub(super) uncapped: Option<u8>,
    pub(super) grade: Grade,
    pub(super) archetype: Archetype,
    pub(super) score_version: Rc<str>,
    pub(super) measured: usize,
    pub(super) registered: usize,
    /// One for each check of the board's rubric.
    pub(super) statuses: Box<[Status]>,
    /// Only a scan that can rank has one.
    pub(super) badge: Option<Rc<str>>,
    /// Why it cannot rank, if it cannot.
    pub(super) bar: Option<&'static str>,
    /// Why its score may not be the site's.
    pub(super) caveat: Option<&'static str>,
}

/// Keeps once each text that many scans share.
#[derive(Default)]
pub(super) struct Texts(HashSet<Rc<str>>);

impl Texts {
    fn share(&mut self, text: &str) -> Rc<str> {
        self.0.get(text).cloned().unwrap_or_else(|| {
            let text = Rc::from(text);
            self.0.insert(Rc::clone(&text));
            text
        })
    }
}

impl Scan {
    pub(super) fn new(
        place: Place,
        time: SystemTime,
        card: &Scorecard,
        rubric: Rubric,
        texts: &mut Texts,
    ) -> Self {
        let first = |reasons: &[(bool, _)]| reasons.iter().find(|it| it.0).map(|it| it.1);
        let bar = first(&[
            (card.score_version != rubric.score_version(), "other rubric"),
            (card.source != Source::Url, "scan of a folder"),
            (card.archetype_overridden, "archetype overridden"),
            (card.incomplete.is_some(), "incomplete"),
        ]);
        let mut statuses = vec![Status::Skip; rubric.checks().len()].into_boxed_slice();
        for result in &card.results {
            if let Some(position) = rubric.position(result.check_id) {
                statuses[position] = result.status;
            }
        }
        Self {
            place,
            time: time.try_into().unwrap_or_default(),
            score: card.score,
            range: card.incomplete.as_ref().map(|it| (it.lowest, it.highest)),
            uncapped: card.uncapped_score.filter(|&uncapped| uncapped > card.score),
            grade: card.grade,
            archetype: card.archetype,
            score_version: texts.share(&card.score_version),
            measured: card.evidence.checks_evaluated,
            registered: card.evidence.checks_registered,
            statuses,
            badge: bar.is_none().then(|| texts.share(&Report::new(card).badge())),
            bar,
            caveat: first(&[
                (!card.homepage.readable, "homepage unreadable"),
                (card.homepage.redirected_to.is_some(), "redirects to another domain"),
            ]),
        }
    }

    /// The score, or the range in which it lies.
    pub(super) fn points(&self) -> String {
        match self.range {
            Some((lowest, highest)) if lowest < highest => format!("{lowest}–{highest}"),
            _ => self.score.to_string(),
        }
    }

    /// What a reader should know of the score.
    pub(super) fn notes(&self) -> Vec<String> {
        let capped = self.uncapped.map(|uncapped| format!("capped, from {uncapped}"));
        capped.into_iter().chain(self.caveat.map(str::to_owned)).collect()
    }

    pub(super) fn date(&self) -> String {
        self.time.strftime("%Y-%m-%d").to_string()
    }

    pub(super) fn tone(&self) -> Tone {
        Tone::of(self.grade)
    }
}
