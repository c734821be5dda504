//! Weighs one sheet against each condition in turn, and gathers the verdict.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::FailOn;
use crate::change::{Change, Shift, compare};
use crate::sheet::{Item, Kind, Level, Range, Sheet};
use crate::text::counted;
use crate::verdict::{Ground, Mark, Outcome, Remark, Verdict};
use crate::waiver::{Waiver, Waivers};

const TRY_AGAIN: &str = "Run the scan again.";

pub(super) struct Hearing<'a> {
    sheet: &'a Sheet<'a>,
    waivers: &'a [Waiver],
    today: Date,
    verdict: Verdict,
    /// The conditions that were met, in words.
    met: Vec<String>,
    /// The grounds that are about no item, each with the outcome that it calls for.
    general: Vec<(Outcome, String)>,
    /// The id of each item that counts against the target.
    charged: BTreeMap<Charge, Vec<String>>,
    /// What each waiver let through, if a condition was heard that waivers apply to.
    excused: Option<Vec<Vec<Charge>>>,
    had_baseline: bool,
}

/// The ways in which an item can count against the target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Charge {
    Regressed,
    Lost,
    NewFinding,
    Finding,
    Unknown,
}

impl<'a> Hearing<'a> {
    pub(super) fn new(sheet: &'a Sheet<'a>, waivers: &'a Waivers, today: Date) -> Self {
        let verdict = Verdict {
            outcome: Outcome::Passed,
            failures: Vec::new(),
            doubts: Vec::new(),
            waived: Vec::new(),
            notes: Vec::new(),
            grounds: Vec::new(),
            marks: BTreeMap::new(),
        };
        let (met, general, charged) = Default::default();
        let (waivers, excused, had_baseline) = (&waivers.0, None, false);
        Self { sheet, waivers, today, verdict, met, general, charged, excused, had_baseline }
    }

    /// What is not measured costs no points, so a target that hides could score well.
    pub(super) fn unseen(mut self, cause: &str) -> Verdict {
        self.general.push((Outcome::Undecided, "the scan could not see the target".into()));
        self.verdict.doubts.push(Remark::new("The target was not seen").detail(cause));
        let mut verdict = self.verdict();
        verdict.grounds[0].particulars.push(cause.to_owned());
        verdict
    }

    pub(super) fn min_score(&mut self, minimum: u32) {
        let Sheet { score, uncapped, ref range, ref items, .. } = *self.sheet;
        let (lowest, highest) = range.as_ref().map_or((score, score), |it| (it.lowest, it.highest));
        let score = match lowest == highest {
            true => format!("score {lowest}"),
            false => format!("score, from {lowest} to {highest},"),
        };
        if lowest >= minimum {
            self.met.push(format!("the {score} reaches the minimum of {minimum}"));
        } else if highest < minimum {
            let words = format!("{score} is under the minimum of {minimum}");
            let caps: Vec<_> = items.iter().filter(|it| it.caps_score).map(|it| it.id).collect();
            let cap = uncapped.map(|it| format!("It would be {it}, but for {}.", caps.join(", ")));
            let remark = Remark::new(format!("The {words}")).detail(cap.unwrap_or_default());
            self.verdict.failures.push(remark);
            self.general.push((Outcome::Failed, format!("the {words}")));
        } else {
            let words = format!("{score} may or may not reach the minimum of {minimum}");
            let remark = Remark::new(format!("The {words}")).detail(causes(range.as_ref()));
            self.verdict.doubts.push(remark.advice(TRY_AGAIN));
            self.general.push((Outcome::Undecided, format!("the {words}")));
        }
    }

    pub(super) fn baseline(&mut self, baseline: &Sheet) {
        self.had_baseline = true;
        self.excused.get_or_insert_with(|| vec![Vec::new(); self.waivers.len()]);
        let blind = baseline.unseen.clone().or_else(|| {
            let range = baseline.range.as_ref()?;
            Some(format!("answers are missing: {}", causes(Some(range))))
        });
        let unknown = baseline.unknown_pages.len();
        let unknown = (unknown > 0).then(|| format!("{} gave no answer", counted(unknown, "page")));
        if let Some(cause) = blind.or(unknown) {
            let remark = Remark::new("The baseline may hide regressions");
            self.verdict.notes.push(remark.detail(format!("in it, {cause}")));
        }
        let mut changes = compare(baseline, self.sheet);
        // A row that regressed through its commands is laid to them, so a waiver can name one.
        let commands = changes.iter().filter(|it| it.item.kind == Kind::Command);
        let regressed = commands.filter(|it| it.shift == Shift::Regressed);
        let rows: BTreeSet<_> = regressed.map(|it| [it.item.id, it.item.audit, "", ""]).collect();
        changes.retain(|it| !rows.contains(&it.item.identity()));
        changes.sort_by_key(|it| it.to != Level::Fail);
        for change in changes {
            self.change(&change, change.old.map(|at| baseline.items[at].status));
        }
        self.unknown_pages();
        self.lost_pages(baseline);
        let other = if self.verdict.marks.is_empty() { "" } else { " else" };
        self.met.push(format!("nothing{other} regressed since the baseline"));
    }

    fn change(&mut self, change: &Change, was: Option<&str>) {
        let Change { shift, item, from, to, .. } = *change;
        let message = if change.new.is_some() { item.message } else { "The scorecard lacks it" };
        let remark = |summary: &str| Remark::about(item, summary).detail(message);
        let (charge, remark) = match (shift, item.kind, from, to) {
            (Shift::Regressed, kind, ..) => {
                let summary = match was {
                    _ if item.caps_score => "now caps the score".to_owned(),
                    Some(was) => format!("went from {was} to {}", item.status),
                    None => format!("is a new {}", item.status),
                };
                let charge =
                    if kind == Kind::Page { Charge::NewFinding } else { Charge::Regressed };
                (charge, remark(&summary).advice(item.advice))
            }
            (Shift::Unmeasured, Kind::Check | Kind::Command, Level::Pass, Level::Skipped) => {
                let advice = "Bring back what it checked, or make the baseline with the same \
                              settings as this run.";
                (Charge::Lost, remark("had passed and can no longer be seen").advice(advice))
            }
            (Shift::Unmeasured, Kind::Check | Kind::Command, Level::Pass, Level::Unknown) => {
                (Charge::Unknown, remark("had passed and is now unknown"))
            }
            (Shift::Unmeasured, Kind::Outside, Level::Pass, _) => {
                let summary = "is no longer measured, which fails no gate";
                return self.verdict.notes.push(remark(summary));
            }
            _ => return,
        };
        self.charge(charge, item, remark);
    }

    pub(super) fn fail_on(&mut self, mildest: FailOn) {
        self.excused.get_or_insert_with(|| vec![Vec::new(); self.waivers.len()]);
        let (levels, words) = match mildest {
            FailOn::Fail => (&[Level::Fail][..], "fails"),
            FailOn::Warn => (&[Level::Fail, Level::Warn][..], "fails or warns"),
        };
        let items = self.sheet.items.iter();
        let findings = items.filter(|it| it.kind == Kind::Page && levels.contains(&it.level));
        let mut other = "";
        let mut findings: Vec<_> = findings.collect();
        findings.sort_by_key(|item| item.level != Level::Fail);
        for item in findings {
            other = " other";
            let remark = Remark::about(item, format!("is a {}", item.status));
            self.charge(Charge::Finding, item, remark.detail(item.message).advice(item.advice));
        }
        if !self.had_baseline {
            self.unknown_pages();
        }
        self.met.push(format!("no{other} page {words}"));
    }

    /// A page that never answered could have any defect.
    fn unknown_pages(&mut self) {
        let pages = &self.sheet.unknown_pages;
        if !pages.is_empty() {
            let words = format!("{} could not be fetched", counted(pages.len(), "page"));
            let remark = Remark::new(&words).detail(first_of(pages.iter().map(|(_, url)| *url)));
            self.verdict.doubts.push(remark.advice(TRY_AGAIN));
            self.general.push((Outcome::Undecided, words));
        }
    }

    /// Removing a page with its links is no defect, but a build can also lose pages by accident.
    fn lost_pages(&mut self, baseline: &Sheet) {
        let Some((old, new)) = baseline.all_pages.as_ref().zip(self.sheet.all_pages.as_ref())
        else {
            return;
        };
        let lost: Vec<_> = old.iter().filter(|(part, _)| !new.contains_key(*part)).collect();
        if !lost.is_empty() {
            let remark =
                Remark::new(format!("{} of the baseline went away", counted(lost.len(), "page")));
            self.verdict.notes.push(remark.detail(first_of(lost.into_iter().map(|(_, url)| *url))));
        }
    }

    fn charge(&mut self, charge: Charge, item: &Item, remark: Remark) {
        let identity = item.identity().map(String::from);
        if self.verdict.marks.contains_key(&identity) {
            return;
        }
        let waiver = self.waivers.iter().position(|it| it.holds_on(self.today) && it.covers(item));
        let mark = if let Some((at, excused)) = waiver.zip(self.excused.as_mut()) {
            excused[at].push(charge);
            Mark::Waived(self.waivers[at].reason.clone())
        } else {
            self.charged.entry(charge).or_default().push(item.id.to_owned());
            if charge == Charge::Unknown {
                self.verdict.doubts.push(remark);
                Mark::Doubt(self.verdict.doubts.len() - 1)
            } else {
                self.verdict.failures.push(remark);
                Mark::Failure(self.verdict.failures.len() - 1)
            }
        };
        self.verdict.marks.insert(identity, mark);
    }

    pub(super) fn verdict(mut self) -> Verdict {
        for (waiver, excused) in self.waivers.iter().zip(self.excused.take().unwrap_or_default()) {
            self.account_for(waiver, &excused);
        }
        let outcome = match (&self.verdict.failures[..], &self.verdict.doubts[..]) {
            ([], []) => Outcome::Passed,
            ([], _) => Outcome::Undecided,
            _ => Outcome::Failed,
        };
        let mut words: Vec<_> = match outcome {
            Outcome::Passed if self.met.is_empty() => vec!["the target was seen".into()],
            Outcome::Passed => self.met,
            _ => self.general.into_iter().filter(|it| it.0 == outcome).map(|it| it.1).collect(),
        };
        let general = words.drain(..).map(|words| Ground { words, particulars: Vec::new() });
        let charged = self.charged.into_iter().filter(|(charge, _)| charge.outcome() == outcome);
        let grounds = general.chain(charged.map(|(charge, ids)| Ground {
            words: charge.ground(ids.len()),
            particulars: BTreeSet::from_iter(ids).into_iter().collect(),
        }));
        Verdict { outcome, grounds: grounds.collect(), ..self.verdict }
    }

    /// Says what a waiver let through, or why it let nothing through.
    fn account_for(&mut self, waiver: &Waiver, excused: &[Charge]) {
        let until = waiver.until.map(|day| format!(" until {day}")).unwrap_or_default();
        let summary = match (excused, waiver.until) {
            ([], Some(day)) if day < self.today => format!("has a waiver that expired on {day}"),
            ([], _) if !waiver.is_idle(self.sheet, self.had_baseline) => return,
            ([], _) => "has a waiver that no longer applies, so it can be removed".to_owned(),
            ([Charge::NewFinding | Charge::Finding, ..], _) => {
                format!("has {}, waived{until}", counted(excused.len(), "finding"))
            }
            ([Charge::Regressed, ..], _) => format!("regressed, but is waived{until}"),
            ([Charge::Lost | Charge::Unknown, ..], _) => {
                format!("can no longer be seen, but is waived{until}")
            }
        };
        let (id, subject) = (Some(waiver.id.clone()), waiver.pattern.clone());
        let remark = Remark { id, subject, ..Remark::new(summary).detail(&waiver.reason) };
        match excused {
            [] => self.verdict.notes.push(remark),
            _ => self.verdict.waived.push(remark),
        }
    }
}

impl Charge {
    fn outcome(self) -> Outcome {
        if self == Self::Unknown { Outcome::Undecided } else { Outcome::Failed }
    }

    fn ground(self, count: usize) -> String {
        let checks = counted(count, "check");
        match self {
            Self::Regressed => format!("{checks} regressed since the baseline"),
            Self::Lost => format!("{checks} that had passed can no longer be seen"),
            Self::NewFinding => counted(count, "new page finding"),
            Self::Finding => counted(count, "page finding"),
            Self::Unknown => format!("{checks} that had passed got no answer"),
        }
    }
}

fn first_of<'a>(mut urls: impl Iterator<Item = &'a str>) -> String {
    let first: Vec<_> = urls.by_ref().take(3).collect();
    first.join(", ") + if urls.next().is_some() { " and others" } else { "" }
}

fn causes(range: Option<&Range>) -> String {
    range.map(|range| range.causes.join("; ")).unwrap_or_default()
}
