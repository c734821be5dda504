//! Decides each check from evidence. A rule is a pure function, and never asks for its rubric.

mod api;
mod auth;
mod brand;
mod catalogs;
mod content;
mod files;
mod headers;
mod links;
mod llms_txt;
mod markdown;
mod mcp;
mod openapi;
pub(crate) mod pages;
mod payments;
mod repository;
mod robots;
mod sample;
mod search;
mod table;
mod transport;
mod unprobed;
mod verdict;
mod webmcp;

use ars_registry::{CheckId, Rubric, Status};

use self::verdict::{Judgement, Missing};
use crate::evidence::{Evidence, Need};
use crate::finding::Finding;
use crate::probe::Probe;

/// One way to decide one check.
struct Rule {
    check: CheckId,
    /// The name by which a rubric chooses it.
    variant: &'static str,
    needs: &'static [Need],
    judge: fn(&Evidence) -> Judgement,
}

/// The rules of one scan, in the order of its rubric.
pub(crate) struct Plan(Vec<(Probe, &'static Rule)>);

impl Plan {
    pub(crate) fn new(rubric: Rubric, probes: &[Probe]) -> Self {
        let is_chosen =
            |rule: &Rule| rubric.check(rule.check).is_some_and(|it| it.rule == rule.variant);
        let rules =
            table::rules().filter(|(probe, rule)| probes.contains(probe) && is_chosen(rule));
        let mut rules: Vec<_> = rules.collect();
        rules.sort_by_cached_key(|(_, rule)| rubric.position(rule.check));
        Self(rules)
    }

    /// What the rules of some probes need, each once.
    pub(crate) fn needs(&self, probes: &[Probe]) -> Vec<Need> {
        let mut needs = Vec::new();
        let rules = self.0.iter().filter(|(probe, _)| probes.contains(probe));
        for need in rules.flat_map(|(_, rule)| rule.needs) {
            if !needs.contains(need) {
                needs.push(*need);
            }
        }
        needs
    }

    /// One finding for each rule, given the evidence for any needs.
    pub(crate) fn judge<'a>(&self, evidence: impl Fn(&'a [Need]) -> Evidence<'a>) -> Vec<Finding> {
        let decide = |rule: &'static Rule| {
            let (Ok(verdict) | Err(Missing(verdict))) = (rule.judge)(&evidence(rule.needs));
            verdict.of(rule.check)
        };
        let mut findings: Vec<_> = self.0.iter().map(|(_, rule)| decide(rule)).collect();
        let probes = self.0.iter().map(|(probe, _)| *probe);
        let protocols = findings.iter_mut().zip(probes).filter(|(_, it)| *it == Probe::Payments);
        one_is_enough(protocols.map(|(finding, _)| finding).collect());
        findings
    }
}

/// A shop that speaks one payment protocol does not lack the others.
fn one_is_enough(protocols: Vec<&mut Finding>) {
    if protocols.iter().any(|finding| finding.status == Status::Pass) {
        for finding in protocols.into_iter().filter(|finding| finding.status == Status::Warn) {
            finding.status = Status::Na;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_of_each_rubric_has_one_rule() {
        for &rubric in Rubric::ALL {
            let Plan(rules) = Plan::new(rubric, Probe::ALL);
            let decided: Vec<_> = rules.iter().map(|(_, rule)| rule.check).collect();
            let wanted: Vec<_> = rubric.checks().iter().map(|check| check.id).collect();
            assert_eq!(decided, wanted, "{rubric}");
        }
    }

    #[test]
    fn each_rule_is_chosen_by_some_rubric() {
        for (_, rule) in table::rules() {
            let mut rows = Rubric::ALL.iter().filter_map(|rubric| rubric.check(rule.check));
            assert!(rows.any(|row| row.rule == rule.variant), "{} {}", rule.check, rule.variant);
        }
    }
}
