//! The workflow commands with which a step of GitHub Actions annotates a run and a pull request.

use std::collections::BTreeMap;

use super::{Export, Gravity, describe, lines};
use crate::sheet::Item;
use crate::text::plain;
use crate::verdict::Remark;

/// GitHub shows this many annotations of each kind for a step, and drops the rest unsaid.
const SHOWN: usize = 10;

impl Export<'_> {
    /// A line for each annotation: for what the gate has to say, or else for each problem.
    pub fn annotations(&self) -> String {
        let mut kinds: BTreeMap<Gravity, Vec<(Remark, Option<&Item>)>> = BTreeMap::new();
        if let Some(verdict) = self.verdict {
            let items: BTreeMap<_, _> =
                self.sheet.items.iter().map(|item| (item.identity(), item)).collect();
            for (gravity, remarks) in [
                (Gravity::Error, &verdict.failures),
                (Gravity::Error, &verdict.doubts),
                (Gravity::Warning, &verdict.notes),
                (Gravity::Note, &verdict.waived),
            ] {
                kinds.entry(gravity).or_default().extend(remarks.iter().map(|remark| {
                    let identity = remark.item.as_ref().map(|it| it.each_ref().map(|it| &**it));
                    (remark.clone(), identity.and_then(|it| items.get(&it).copied()))
                }));
            }
        } else {
            for (gravity, item) in self.problems() {
                kinds.entry(gravity).or_default().push((describe(item), Some(item)));
            }
        }
        let mut out = String::new();
        for (gravity, mut remarks) in kinds {
            if remarks.len() > SHOWN {
                let more = format!("{} more are in the report", remarks.len() - (SHOWN - 1));
                remarks.splice(SHOWN - 1.., [(Remark::new(more), None)]);
            }
            out.extend(remarks.iter().map(|(remark, item)| self.command(gravity, remark, *item)));
        }
        out
    }

    fn command(&self, gravity: Gravity, remark: &Remark, item: Option<&Item>) -> String {
        let command = match gravity {
            Gravity::Error => "error",
            Gravity::Warning => "warning",
            Gravity::Note => "notice",
        };
        let title = property(&format!("ars: {}", remark.id.as_deref().unwrap_or("gate")));
        let place = item.map(|item| {
            format!(",file={},line={}", property(&self.path(item)), item.line.unwrap_or(1).max(1))
        });
        let message = lines(remark, item).join("\n").replace('%', "%25").replace('\n', "%0A");
        format!("::{command} title={title}{}::{message}\n", place.unwrap_or_default())
    }
}

fn property(text: &str) -> String {
    plain(text).replace('%', "%25").replace(':', "%3A").replace(',', "%2C")
}
