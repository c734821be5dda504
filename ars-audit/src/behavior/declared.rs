//! The calls that a maintainer has declared harmless. They show what a help can only promise.

use std::collections::BTreeMap;

use ars_registry::anc::AuditId::{self, *};
use serde_json::Value;

use super::evidence::Evidence;
use super::judge::{Judged, closed_pipe, compare_envelopes, complete_error, has_color, json_error};
use super::prober::{Call, Mode};
use super::{json, prompt, schema};
use crate::settings::{DeclaredCall, Expect, Settings};
use crate::verdict::{Finding, Verdict, fail, listing, pass, quote, skip, warn};
use crate::{Ending, Outcome};

/// Every run that the declared calls need.
pub(super) fn calls(settings: &Settings) -> Vec<Call> {
    let probe = Some(&settings.p2.json_probe).filter(|args| !args.is_empty());
    let mut calls = Vec::from_iter(probe.map(Call::declared));
    for declared in &settings.ars.calls {
        let modes: &[Mode] = match declared.expect {
            Expect::Text | Expect::Json => {
                &[Mode::Usual, Mode::Again, Mode::ClosedPipe, Mode::OpenStdin, Mode::ColorAllowed]
            }
            Expect::JsonError => &[Mode::Usual],
            Expect::NoChange => &[Mode::WatchedFiles, Mode::OpenStdin],
        };
        calls.extend(modes.iter().map(|&mode| Call::declared(&declared.args).with(mode)));
        calls.extend(schema_call(declared, settings));
    }
    calls
}

fn schema_call(declared: &DeclaredCall, settings: &Settings) -> Option<Call> {
    let shared = settings.p2.schema_command.iter().flat_map(|it| it.split_whitespace());
    let call = declared.schema.as_ref().map_or_else(|| Call::declared(shared), Call::declared);
    (declared.expect == Expect::Json && !call.args.is_empty()).then_some(call)
}

type Rule = fn(&Trial) -> Judged;

/// What each kind of call is evidence for.
fn rules(expect: Expect) -> &'static [(AuditId, Rule)] {
    match expect {
        Expect::Text => &[
            (P1NonInteractive, never_waits),
            (P5SameOutput, repeats),
            (P6Sigpipe, survives_closed_pipe),
            (P6NoColorBehavioral, is_plain_in_a_pipe),
        ],
        Expect::Json => &[
            (P1NonInteractive, never_waits),
            (P2JsonOutput, prints_json),
            (P2SchemaPrint, agrees_with_schema),
            (P2ConsistentEnvelope, shares_envelope),
            (P5SameOutput, repeats),
            (P6Sigpipe, survives_closed_pipe),
            (P6NoColorBehavioral, is_plain_in_a_pipe),
        ],
        Expect::JsonError => {
            &[(P2JsonErrors, error_is_complete), (P4JsonErrorOutput, error_is_json)]
        }
        Expect::NoChange => {
            &[(P1NonInteractive, never_waits), (P5DryRunBehavioral, changes_nothing)]
        }
    }
}

/// What was seen replaces what was only declared. Of two things that were seen, the worse stands.
pub(super) fn amend(findings: &mut Vec<Finding>, evidence: &Evidence) {
    let mut seen = BTreeMap::<AuditId, Vec<Verdict>>::new();
    for declared in &evidence.settings.ars.calls {
        let trial = Trial { evidence, declared, name: declared.args.join(" ") };
        for (audit, rule) in rules(declared.expect) {
            let verdict = rule(&trial).unwrap_or_else(|early| early).observed();
            if verdict.severity().is_some() {
                seen.entry(*audit).or_default().push(verdict.about(&trial.name));
            }
        }
    }
    for (audit, mut verdicts) in seen {
        let earlier = findings.extract_if(.., |(id, _)| *id == audit).flat_map(|(_, it)| it);
        verdicts.extend(earlier.filter(Verdict::is_observed));
        findings.extend(Verdict::worst(verdicts).map(|it| (audit, vec![it])));
    }
}

/// A note for each call that ran and did not end as it was declared to.
pub(super) fn notes(evidence: &Evidence) -> impl Iterator<Item = String> {
    evidence.settings.ars.calls.iter().filter_map(|declared| {
        let outcome = evidence.run(&Call::declared(&declared.args)).ok()?;
        (outcome.succeeded() == (declared.expect == Expect::JsonError)).then(|| {
            let name = quote(&declared.args.join(" "));
            format!("The declared call `{name}` {}, so it shows little.", ending_of(outcome))
        })
    })
}

/// How a run ended, with the first line of its complaint.
fn ending_of(outcome: &Outcome) -> String {
    match outcome.stderr.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => format!("{} (`{}`)", outcome.ending.in_words(), quote(line)),
        None => outcome.ending.in_words(),
    }
}

/// One declared call, in all the ways that it was run.
struct Trial<'a> {
    evidence: &'a Evidence,
    declared: &'a DeclaredCall,
    name: String,
}

impl Trial<'_> {
    fn run(&self, mode: Mode) -> Result<&Outcome, Verdict> {
        self.evidence.run(&Call::declared(&self.declared.args).with(mode))
    }

    /// The run that the others are compared with. They show nothing if it failed.
    fn success(&self) -> Result<&Outcome, Verdict> {
        let usual = self.run(Mode::Usual).or_else(|_| self.run(Mode::WatchedFiles))?;
        if usual.succeeded() { Ok(usual) } else { Err(skip("the call failed")) }
    }

    fn error(&self) -> Result<Option<Value>, Verdict> {
        let usual = self.run(Mode::Usual)?;
        if usual.succeeded() { Err(skip("the call succeeded")) } else { Ok(json::error_of(usual)) }
    }
}

fn never_waits(trial: &Trial) -> Judged {
    let Trial { name, .. } = trial;
    let open = trial.run(Mode::OpenStdin)?;
    if open.ending != Ending::TimedOut {
        return trial.success().map(|_| pass(format!("`{name}` does not wait on an open stdin")));
    }
    Ok(match prompt::left_open(open) {
        Some(prompt) => fail(format!("with no terminal, `{name}` hangs at the prompt `{prompt}`")),
        None => trial.success().map(|_| fail(format!("`{name}` waits while stdin is open")))?,
    })
}

fn prints_json(trial: &Trial) -> Judged {
    let (name, outcome) = (&trial.name, trial.run(Mode::Usual)?);
    Ok(match (outcome.succeeded(), json::is_stream(&outcome.stdout)) {
        (true, true) => pass(format!("`{name}` prints valid JSON")),
        (true, false) => fail(format!("what `{name}` prints on stdout is not JSON")),
        (false, _) => fail(format!("`{name}` {}", ending_of(outcome))),
    })
}

fn agrees_with_schema(trial: &Trial) -> Judged {
    let call = schema_call(trial.declared, &trial.evidence.settings)
        .ok_or_else(|| skip("no schema is named"))?;
    let (name, source) = (&trial.name, call.args.join(" "));
    let (printed, output) = (trial.evidence.run(&call)?, &trial.success()?.stdout);
    if !printed.succeeded() {
        return Ok(fail(format!("`{source}` {}", ending_of(printed))));
    }
    let values = json::values(output).ok_or_else(|| skip("the call printed no JSON"))?;
    Ok(match schema::first_breach(&printed.stdout, &values) {
        Err(cause) => fail(format!("`{source}` prints no JSON Schema: {}", quote(&cause))),
        Ok(Some(breach)) => fail(format!("`{name}` breaks the schema of `{source}`: {breach}")),
        Ok(None) => pass(format!("`{name}` agrees with the schema that `{source}` prints")),
    })
}

fn shares_envelope(trial: &Trial) -> Judged {
    let calls = trial.evidence.settings.ars.calls.iter();
    let failing = calls.filter(|it| it.expect == Expect::JsonError);
    let mut runs = failing.filter_map(|it| trial.evidence.run(&Call::declared(&it.args)).ok());
    compare_envelopes(json::whole(&trial.success()?.stdout), runs.find_map(json::error_of))
}

fn error_is_complete(trial: &Trial) -> Judged {
    Ok(complete_error(trial.error()?.as_ref(), &trial.name))
}

fn error_is_json(trial: &Trial) -> Judged {
    Ok(json_error(trial.error()?.as_ref(), &trial.name))
}

fn repeats(trial: &Trial) -> Judged {
    let (name, first, second) = (&trial.name, trial.success()?, trial.run(Mode::Again)?);
    Ok(match second.succeeded() && first.stdout == second.stdout {
        true => pass(format!("`{name}` prints the same twice")),
        false => warn(format!("`{name}` prints something else the second time")),
    })
}

fn survives_closed_pipe(trial: &Trial) -> Judged {
    let usual = trial.success()?;
    if usual.stdout.is_empty() {
        return Ok(skip("the call prints nothing"));
    }
    Ok(closed_pipe(&trial.name, trial.run(Mode::ClosedPipe)?, usual))
}

fn is_plain_in_a_pipe(trial: &Trial) -> Judged {
    trial.success()?;
    Ok(match has_color(&trial.run(Mode::ColorAllowed)?.stdout) {
        true => fail(format!("`{}` prints color codes into a pipe", trial.name)),
        false => pass(format!("`{}` prints no color into a pipe", trial.name)),
    })
}

fn changes_nothing(trial: &Trial) -> Judged {
    let (name, outcome) = (&trial.name, trial.run(Mode::WatchedFiles)?);
    let changed = outcome.changed_files.as_ref().ok_or_else(|| skip("files were not watched"))?;
    Ok(match (&changed[..], outcome.succeeded()) {
        ([], true) => pass(format!("`{name}` changes no file")),
        ([], false) => fail(format!("`{name}` {}", ending_of(outcome))),
        _ => fail(format!("`{name}` changes {}", listing(changed.iter().map(|it| quote(it))))),
    })
}
