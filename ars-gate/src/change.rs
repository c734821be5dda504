//! What a change from one scorecard to the next means.

use std::collections::{BTreeMap, BTreeSet};

use crate::sheet::{Item, Kind, Level, Sheet};

/// The meaning of a change of [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    /// The target got worse.
    Regressed,
    /// It got better.
    Improved,
    /// The item counted before and no longer does, which says nothing about the target.
    Unmeasured,
    /// It is measured for the first time, or its subject came or went without a pass.
    Other,
}

impl Shift {
    /// What a change of level means, if it is one.
    pub fn between(old: Level, new: Level) -> Option<Self> {
        use Level::{Fail, Moot, Note, Pass, Skipped, Unknown, Warn};
        Some(match (old, new) {
            _ if old == new => return None,
            (Pass | Note, Pass | Note) => return None,
            (Skipped | Unknown | Moot, Skipped | Unknown | Moot) => return None,
            (_, Skipped | Unknown | Moot) => Self::Unmeasured,
            (Skipped | Unknown, _) => Self::Other,
            (Pass | Note, _) | (Moot, Warn | Fail) | (Warn, Fail) => Self::Regressed,
            (_, Pass | Note) | (Fail, Warn) => Self::Improved,
            _ => Self::Other,
        })
    }
}

/// One item that differs between two sheets.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// What the difference means.
    pub shift: Shift,
    /// The item in the later sheet, or in the earlier one if only that has it.
    pub item: &'a Item<'a>,
    /// Its place among the earlier sheet's items, if it is there.
    pub old: Option<usize>,
    /// Its place among the later sheet's items, if it is there.
    pub new: Option<usize>,
    /// How it stood.
    pub from: Level,
    /// How it stands.
    pub to: Level,
}

/// The items that differ, in the later sheet's order, and then those that only the earlier has.
pub fn compare<'a>(old: &'a Sheet<'a>, new: &'a Sheet<'a>) -> Vec<Change<'a>> {
    let sides = [Side::of(old), Side::of(new)];
    let dropped = old.items.iter().filter(|item| !sides[1].places.contains_key(&item.identity()));
    // A page's defect that has spread to the whole site is neither gone nor a second change.
    let dropped = dropped.filter(|item| !sides[1].site_wide.contains_key(item.id));
    let changes = new.items.iter().chain(dropped).filter_map(|item| {
        let [(old, from), (new, to)] = [sides[0].find(item)?, sides[1].find(item)?];
        let capped = [sides[0].is_capped(old), sides[1].is_capped(new)];
        let shift = match (Shift::between(from, to), capped) {
            (_, [false, true]) if from.is_measured() => Shift::Regressed,
            (None, [true, false]) => Shift::Improved,
            (shift, _) => shift?,
        };
        Some(Change { shift, item, old, new, from, to })
    });
    changes.collect()
}

struct Side<'a> {
    sheet: &'a Sheet<'a>,
    places: BTreeMap<[&'a str; 4], usize>,
    unknown_pages: BTreeSet<&'a str>,
    /// The level of each kind of finding that the whole site has.
    site_wide: BTreeMap<&'a str, Level>,
    lists_commands: bool,
}

impl<'a> Side<'a> {
    fn of(sheet: &'a Sheet<'a>) -> Self {
        let site_wide = sheet.items.iter().filter(|item| item.is_site_wide);
        Self {
            sheet,
            site_wide: site_wide.map(|item| (item.id, item.level)).collect(),
            places: sheet.items.iter().map(Item::identity).zip(0..).collect(),
            unknown_pages: sheet.unknown_pages.iter().map(|(part, _)| part.as_str()).collect(),
            lists_commands: sheet.items.iter().any(|item| item.kind == Kind::Command),
        }
    }

    /// The item's place and level here, unless this sheet did not look for such items at all.
    fn find(&self, item: &'a Item<'a>) -> Option<(Option<usize>, Level)> {
        if let Some(&place) = self.places.get(&item.identity()) {
            return Some((Some(place), self.sheet.items[place].level));
        }
        // Mending half of the pages turns one finding into many, and none of them is new.
        if let Some(&level) = self.site_wide.get(item.id) {
            return Some((None, level));
        }
        let level = match item.kind {
            Kind::Check | Kind::Outside => Level::Skipped,
            Kind::Page if self.unknown_pages.contains(item.part.as_str()) => Level::Unknown,
            Kind::Page => self.sheet.read_pages.then_some(Level::Pass)?,
            Kind::Command => {
                let row = self.places.get(&[item.id, item.audit, "", ""]);
                let is_skipped = row.is_some_and(|&at| !self.sheet.items[at].level.is_measured());
                (self.lists_commands && !is_skipped).then_some(Level::Moot)?
            }
        };
        Some((None, level))
    }

    fn is_capped(&self, place: Option<usize>) -> bool {
        place.is_some_and(|place| self.sheet.items[place].caps_score)
    }
}
