//! What one audit concludes, and how verdicts become the rows of a scorecard.

use std::collections::BTreeMap;

use ars_registry::anc::{AuditId, Basis, Confidence, Profile, Status};
use ars_score::anc::propagate;

use crate::Row;
use crate::help::as_shown;

/// A status, and what was seen.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    status: Status,
    evidence: String,
    confidence: Option<Confidence>,
    basis: Option<Basis>,
    commands: BTreeMap<String, Status>,
}

macro_rules! constructors {
    ($($name:ident: $status:ident),+) => {$(
        pub(crate) fn $name(evidence: impl Into<String>) -> Verdict {
            Verdict::new(Status::$status, evidence.into())
        }
    )+};
}

constructors!(pass: Pass, warn: Warn, fail: Fail, opt_out: OptOut, not_applicable: Na, skip: Skip);

impl Verdict {
    fn new(status: Status, evidence: String) -> Self {
        Self { status, evidence, confidence: None, basis: None, commands: BTreeMap::new() }
    }

    /// Marks a verdict of an audit that could have seen the tool act, and has only its word.
    pub(crate) fn unproved(self) -> Self {
        Self { confidence: Some(Confidence::Medium), basis: Some(Basis::Declared), ..self }
    }

    /// Marks a verdict that rests on what the tool did.
    pub(crate) fn observed(self) -> Self {
        Self { basis: Some(Basis::Observed), ..self }
    }

    /// Gives a verdict the usual basis of its audit, unless it has its own.
    pub(crate) fn or_basis(self, basis: Basis) -> Self {
        Self { basis: self.basis.or(Some(basis)), ..self }
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.basis == Some(Basis::Observed) && self.severity().is_some()
    }

    /// Records it as the verdict on one command.
    pub(crate) fn about(self, command: &str) -> Self {
        let status = self.status;
        self.with_commands(status, [command])
    }

    /// Records the status of each of these commands.
    pub(crate) fn with_commands<T: AsRef<str>>(
        mut self,
        status: Status,
        names: impl IntoIterator<Item = T>,
    ) -> Self {
        self.commands.extend(names.into_iter().map(|name| (clip(name.as_ref(), 200), status)));
        self
    }

    /// Higher is worse, and a verdict on something outranks one on nothing.
    pub(crate) fn severity(&self) -> Option<u8> {
        self.status.half_credits().map(|credit| 2 - credit)
    }

    /// The first of the worst, with the commands of all.
    pub(crate) fn worst(mut verdicts: Vec<Self>) -> Option<Self> {
        let commands =
            verdicts.iter_mut().flat_map(|it| std::mem::take(&mut it.commands)).collect();
        let worst = verdicts.into_iter().rev().max_by_key(Self::severity)?;
        Some(Self { commands, ..worst })
    }
}

/// One audit's verdicts, in the order of the requirements that it covers.
pub(crate) type Finding = (AuditId, Vec<Verdict>);

/// Applies the profile and the antecedents, and orders the rows as the registry does.
pub(crate) fn rows(mut findings: Vec<Finding>, profile: Option<Profile>) -> Vec<Row> {
    findings.sort_by_key(|(id, _)| (id.audit().layer, *id));
    for (id, verdicts) in &mut findings {
        if let Some(profile) = profile.filter(|it| it.suppresses(*id)) {
            verdicts.fill(skip(format!("suppressed by audit_profile: {profile}")));
        }
    }
    let status_of = |audit| Some(findings.iter().find(|(id, _)| *id == audit)?.1.first()?.status);

    let mut rows = Vec::new();
    for (id, verdicts) in &findings {
        let audit = id.audit();
        for (requirement, verdict) in audit.covers.iter().zip(verdicts) {
            let antecedent = requirement.antecedent.and_then(|id| Some((id, status_of(id)?)));
            let status = propagate(verdict.status, antecedent.map(|(_, status)| status));
            let evidence = match antecedent {
                Some((id, cause)) if status != verdict.status => format!("{id} is {cause}"),
                _ => clip(&verdict.evidence, 400),
            };
            let is_counted = status.half_credits().is_some();
            rows.push(Row {
                id: requirement.id.into(),
                audit_id: id.to_string(),
                label: requirement.title.into(),
                group: requirement.group,
                layer: audit.layer,
                tier: requirement.tier,
                status,
                evidence: Some(evidence),
                confidence: verdict.confidence.unwrap_or(audit.confidence),
                basis: is_counted.then(|| verdict.basis.unwrap_or(Basis::Declared)),
                commands: if is_counted { verdict.commands.clone() } else { BTreeMap::new() },
            });
        }
    }
    rows
}

/// The first few items in backticks, and how many more there are.
pub(crate) fn listing<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let items: Vec<_> = items.into_iter().map(|item| format!("`{}`", item.as_ref())).collect();
    match items.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

/// A line of the tool's output, made fit for a scorecard: short, plain, and with no absolute path.
pub(crate) fn excerpt(line: &str) -> String {
    let shown = as_shown(line);
    let is_path = |word: &str| {
        let word = word.rsplit(['(', '"', '\'', '`', '=']).find(|it| it.contains('/'));
        word.is_some_and(|it| it.starts_with(['/', '~']) && it.matches('/').count() > 1)
    };
    let words = shown.split_whitespace().map(|word| if is_path(word) { "<path>" } else { word });
    clip(&words.collect::<Vec<_>>().join(" "), 120)
}

/// An [`excerpt`] of a message, without the times and process ids that differ from run to run.
pub(crate) fn quote(line: &str) -> String {
    let varies = |word: &str| word.matches(char::is_numeric).count() > 3;
    let shown = as_shown(line);
    let words = shown.split_whitespace().map(|word| if varies(word) { "<number>" } else { word });
    excerpt(&words.collect::<Vec<_>>().join(" "))
}

fn clip(text: &str, most: usize) -> String {
    let mut plain = text.chars().filter(|c| !c.is_control());
    let kept: String = plain.by_ref().take(most).collect();
    if plain.next().is_some() { kept + "…" } else { kept }
}
