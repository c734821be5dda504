//! JUnit XML, for test dashboards.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use super::{Export, Gravity, describe, lines};
use crate::sheet::{Item, Kind, Level};
use crate::text::plain;
use crate::verdict::{Mark, Remark};

/// GitLab reads no file of 30 MB, and a case takes up to 2 KB.
const MAX_PAGE_CASES: usize = 10_000;

struct Case {
    name: String,
    file: Option<String>,
    result: Ending,
}

enum Ending {
    Passed,
    Skipped(String),
    /// GitLab shows only the body, and others only the message, so both tell the finding.
    Bad {
        element: &'static str,
        kind: String,
        message: String,
        body: Vec<String>,
    },
}

impl Export<'_> {
    /// JUnit XML with a suite for each layer or principle, and a case for each item.
    ///
    /// With a verdict, the failures are those of the gate, and what it could not judge is an error.
    /// Without one, every warn and fail that can be mended is a failure.
    pub fn junit(&self) -> String {
        let mut suites = vec![("gate", self.general_cases())];
        let (mut findings, others): (Vec<_>, Vec<_>) =
            self.sheet.items.iter().partition(|item| item.kind == Kind::Page);
        findings.sort_by_cached_key(|item| !matches!(self.case(item).result, Ending::Bad { .. }));
        if let more @ 1.. = findings.len().saturating_sub(MAX_PAGE_CASES) {
            let result = Ending::Skipped(format!("{more} more findings are in the JSON scorecard"));
            suites[0].1.push(Case { name: "further findings".into(), file: None, result });
        }
        for item in others.into_iter().chain(findings.into_iter().take(MAX_PAGE_CASES)) {
            match suites.iter_mut().find(|(name, _)| *name == item.group) {
                Some((_, cases)) => cases.push(self.case(item)),
                None => suites.push((item.group, vec![self.case(item)])),
            }
        }
        suites.retain(|(_, cases)| !cases.is_empty());
        fmt::from_fn(|out| write_suites(out, self.sheet.target, &suites)).to_string()
    }

    fn case(&self, item: &Item) -> Case {
        let seen = format!("{}: {}", item.status, item.message);
        let result = match self.verdict.map(|verdict| (verdict, verdict.mark(item))) {
            Some((verdict, Some(Mark::Failure(at)))) => {
                bad("failure", &verdict.failures[*at], Some(item))
            }
            Some((verdict, Some(Mark::Doubt(at)))) => {
                bad("error", &verdict.doubts[*at], Some(item))
            }
            Some((_, Some(Mark::Waived(reason)))) => {
                Ending::Skipped(format!("waived ({reason}): {seen}"))
            }
            _ if item.level == Level::Pass => Ending::Passed,
            Some(_) if item.level.is_miss() => {
                Ending::Skipped(format!("does not fail the gate: {seen}"))
            }
            None if item.level.is_miss() && Gravity::of(item).is_some() => {
                bad("failure", &describe(item), Some(item))
            }
            _ => Ending::Skipped(seen),
        };
        let name = item.identity().into_iter().filter(|part| !part.is_empty());
        let file = (item.kind == Kind::Page || item.line.is_some()).then(|| self.path(item));
        Case { name: name.collect::<Vec<_>>().join(" "), file, result }
    }

    /// What the gate holds against the target as a whole, or against an item that is gone.
    fn general_cases(&self) -> Vec<Case> {
        let Some(verdict) = self.verdict else { return Vec::new() };
        let present: BTreeSet<_> = self.sheet.items.iter().map(Item::identity).collect();
        let failures = verdict.failures.iter().map(|remark| ("failure", remark));
        let remarks = failures.chain(verdict.doubts.iter().map(|remark| ("error", remark)));
        let general = remarks.filter(|(_, remark)| {
            remark.item.as_ref().is_none_or(|it| !present.contains(&it.each_ref().map(|it| &**it)))
        });
        let cases = general.map(|(element, remark)| Case {
            name: remark.id.clone().unwrap_or_else(|| "gate".into()),
            file: None,
            result: bad(element, remark, None),
        });
        cases.collect()
    }
}

fn bad(element: &'static str, remark: &Remark, item: Option<&Item>) -> Ending {
    Ending::Bad {
        element,
        kind: item.map_or("gate", |item| item.status).to_owned(),
        message: item.and(remark.detail.clone()).unwrap_or_else(|| remark.heading()),
        body: lines(remark, item),
    }
}

fn write_suites(out: &mut impl Write, target: &str, suites: &[(&str, Vec<Case>)]) -> fmt::Result {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let all = totals(suites.iter().flat_map(|(_, cases)| cases));
    writeln!(out, r#"<testsuites name="ars {}" {all}>"#, xml(target))?;
    for (suite, cases) in suites {
        let suite = xml(suite);
        writeln!(out, r#"  <testsuite name="{suite}" {}>"#, totals(cases.iter()))?;
        let mut seen = BTreeMap::new();
        for Case { name, file, result } in cases {
            // GitLab drops a case whose name it has had.
            let count = *seen.entry(name).and_modify(|count| *count += 1).or_insert(1);
            let number = if count > 1 { format!(" ({count})") } else { String::new() };
            write!(out, r#"    <testcase classname="ars.{suite}" name="{}{number}""#, xml(name))?;
            file.iter().try_for_each(|file| write!(out, r#" file="{}""#, xml(file)))?;
            let inner = match result {
                Ending::Passed => {
                    writeln!(out, "/>")?;
                    continue;
                }
                Ending::Skipped(why) => {
                    format!(r#"<skipped message="{0}">{0}</skipped>"#, xml(why))
                }
                Ending::Bad { element, kind, message, body } => {
                    let body = body.iter().map(|line| xml(line)).collect::<Vec<_>>().join("\n");
                    let (kind, message) = (xml(kind), xml(message));
                    format!(r#"<{element} type="{kind}" message="{message}">{body}</{element}>"#)
                }
            };
            writeln!(out, ">\n      {inner}\n    </testcase>")?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case>) -> String {
    let [mut tests, mut failures, mut errors, mut skipped] = [0; 4];
    for case in cases {
        tests += 1;
        match case.result {
            Ending::Passed => {}
            Ending::Skipped(_) => skipped += 1,
            Ending::Bad { element: "error", .. } => errors += 1,
            Ending::Bad { .. } => failures += 1,
        }
    }
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}""#)
}

fn xml(text: &str) -> String {
    let text = plain(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
