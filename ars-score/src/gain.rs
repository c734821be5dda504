//! What each fix is worth.

use alloc::vec::Vec;
use core::cmp::Reverse;

use ars_registry::{Check, CheckId};

use crate::sheet::{Mark, Sheet};

/// What fixing one check is worth.
///
/// Gains do not add up. Each is rounded, and the first payment protocol earns all of its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gain {
    /// A check that is warn or fail.
    pub check: CheckId,
    /// How far the score would rise if it alone passed. That includes the lifting of a cap.
    pub rise: u8,
    /// The change if the fix adds a surface, such as an MCP server, that misses all of its own
    /// checks. It can be negative. For any other fix it is `rise`.
    pub lowest: i8,
    /// The change if that surface passes them all.
    pub highest: i8,
}

/// The largest rise first. Under a cap most rises are 0, so the rise without it comes next.
pub(crate) fn gains(sheet: &Sheet) -> Vec<Gain> {
    let before = sheet.score();
    let missed = sheet.rows().filter(|&(_, mark)| mark == Mark::Missed);
    let mut gains: Vec<_> = missed
        .map(|(check, _)| {
            let fixed = sheet.clone().with([(check.id, Mark::Earned)]);
            let uncapped = fixed.layers().score();
            let rise = fixed.capped(uncapped) - before;
            let opened: Vec<_> = opened_by(check, sheet).collect();
            let [lowest, highest] = [Mark::Missed, Mark::Earned].map(|mark| {
                if opened.is_empty() {
                    return rise as i8;
                }
                fixed.clone().with(opened.iter().map(|&id| (id, mark))).score() as i8 - before as i8
            });
            let gain = Gain { check: check.id, rise, lowest, highest };
            (Reverse((rise, uncapped, check.points)), gain)
        })
        .collect();
    gains.sort_by_key(|&(rank, _)| rank);
    gains.into_iter().map(|(_, gain)| gain).collect()
}

/// The checks that are left out only because the subject of `surface` is missing.
fn opened_by(surface: &Check, sheet: &Sheet) -> impl Iterator<Item = CheckId> {
    let rows = sheet.rows().filter(|&(check, mark)| {
        mark == Mark::LeftOut && check.surface == Some(surface.id) && sheet.can_pass(check)
    });
    rows.map(|(check, _)| check.id)
}
