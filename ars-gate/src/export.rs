//! The formats that CI systems read: SARIF, JUnit XML and GitHub's annotations.

mod annotations;
mod junit;
mod sarif;

use crate::sheet::{Item, Level, Sheet};
use crate::text::plain;
use crate::verdict::{Remark, Verdict};

/// Writes one sheet, and the gate's verdict on it if there is one, for a CI system.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    sheet: &'a Sheet<'a>,
    verdict: Option<&'a Verdict>,
}

impl<'a> Export<'a> {
    /// An export of this sheet.
    pub fn new(sheet: &'a Sheet<'a>, verdict: Option<&'a Verdict>) -> Self {
        Self { sheet, verdict }
    }

    /// What the target's owner can mend, the gravest first.
    fn problems(&self) -> Vec<(Gravity, &'a Item<'a>)> {
        let items = self.sheet.items.iter();
        let mut problems: Vec<_> = items.filter_map(|it| Some((Gravity::of(it)?, it))).collect();
        problems.sort_by_key(|(gravity, _)| *gravity);
        problems
    }

    /// The item's file as a relative path with forward slashes, which cannot climb.
    fn path(&self, item: &Item) -> String {
        let file = item.file.as_ref().map_or(self.sheet.target.into(), |it| it.to_string_lossy());
        let segments = file.split(['/', '\\']).filter(|it| !matches!(*it, "" | "." | ".."));
        let path = segments.collect::<Vec<_>>().join("/");
        if path.is_empty() { "unnamed".into() } else { path }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gravity {
    Error,
    Warning,
    Note,
}

impl Gravity {
    /// An alert that nothing can close would only teach people to ignore the others.
    fn of(item: &Item) -> Option<Self> {
        item.advice?;
        match item.level {
            Level::Fail => Some(Self::Error),
            Level::Warn if !item.is_bonus => Some(Self::Warning),
            Level::Warn | Level::Note => Some(Self::Note),
            _ => None,
        }
    }
}

/// The remark on an item where no gate has made one.
fn describe(item: &Item) -> Remark {
    Remark::about(item, format!("is a {}", item.status)).detail(item.message).advice(item.advice)
}

/// All that a remark says, as lines that are safe to show.
fn lines(remark: &Remark, item: Option<&Item>) -> Vec<String> {
    let url = item.and_then(|item| item.url).filter(|url| Some(*url) != remark.subject.as_deref());
    let all = [
        Some(remark.heading()),
        remark.detail.clone(),
        url.map(|url| format!("At: {url}")),
        remark.advice.as_ref().map(|advice| format!("Fix: {advice}")),
    ];
    all.into_iter().flatten().map(|line| plain(&line).into_owned()).collect()
}
