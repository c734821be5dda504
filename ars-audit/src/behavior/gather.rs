//! Decides what to run, in waves: each wave's calls follow from what the last one printed.

use std::io;
use std::time::Duration;

use ars_registry::anc::{AuditId, Profile};

use super::evidence::{BAD_FLAG, Evidence};
use super::prober::{Call, Mode, Prober, Runs};
use super::{commands, declared, prompt};
use crate::cancel::Cancel;
use crate::help::{Page, Parser};
use crate::settings::Settings;
use crate::{Outcome, Runner};

/// What the caller decides about an audit of behavior.
pub(crate) struct Plan<'a> {
    pub tool: &'a str,
    pub settings: Settings,
    pub profile: Option<Profile>,
    pub timeout: Duration,
    pub deadline: Duration,
    pub run_declared: bool,
    pub has_bundle_file: bool,
    /// Whether calls may be made that could set the tool to work, such as that with no arguments.
    pub may_risk_harm: bool,
}

/// Fails if the tool cannot be started, or never works.
pub(crate) fn gather(runner: &dyn Runner, cancel: &Cancel, plan: Plan) -> io::Result<Evidence> {
    let is_wanted = |audit| !plan.profile.is_some_and(|it| it.suppresses(audit));
    let fixtures = plan.settings.ars.fixtures.clone();
    let mut prober = Prober::new(runner, cancel, plan.timeout, plan.deadline, fixtures);
    let mut evidence = Evidence {
        tool: plan.tool.into(),
        settings: plan.settings,
        runs: Runs::new(),
        page: None,
        commands: Vec::new(),
        has_bundle_file: plan.has_bundle_file,
        may_risk_harm: plan.may_risk_harm,
        is_partial: false,
        notes: Vec::new(),
    };

    let mut calls = vec![Call::new(["--help"]), Call::new(["--version"])];
    if plan.may_risk_harm {
        calls.push(Call::new([BAD_FLAG]));
        calls.extend(is_wanted(AuditId::P1NonInteractive).then(Call::bare));
    }
    prober.run_all(calls, &mut evidence.runs)?;
    let answers = evidence.runs.values().any(|it| it.ending.is_exit());
    if plan.may_risk_harm && answers && evidence.never_worked().is_some() {
        prober.run_all(vec![Call::new(["-h"])], &mut evidence.runs)?;
    }
    if let Some(cause) = evidence.never_worked() {
        return Err(cause);
    }
    evidence.page = top_page(&evidence);

    let mut calls = follow_ups(&evidence);
    if is_wanted(AuditId::P6Sigpipe) {
        calls.extend(evidence.closed_pipe_calls());
    }
    let declared = declared::calls(&evidence.settings);
    if plan.run_declared {
        calls.extend(declared);
    } else if !declared.is_empty() {
        let note = "The calls that .anc.toml declares, json_probe among them, run only on request.";
        evidence.notes.push(note.into());
    }
    commands::read(&mut evidence, &mut prober, calls)?;

    let mut calls = Vec::from_iter(evidence.second_try_of_bad_flag());
    calls.extend(evidence.json_errors_of_commands().into_iter().map(|(_, call)| call));
    prober.run_all(calls, &mut evidence.runs)?;

    evidence.notes.extend(Vec::from_iter(declared::notes(&evidence)));
    if prober.ran_out {
        evidence.notes.push("The audit reached its deadline, so some calls were not made.".into());
    }
    Ok(evidence)
}

fn top_page(evidence: &Evidence) -> Option<Page> {
    let read = |outcome: &Outcome| Page::read(&outcome.text(), &evidence.tool, &[]);
    // `-h` has been tried by now only if nothing else worked.
    let help = evidence.run_with("-h").or_else(|_| evidence.run_with("--help")).ok()?;
    if !help.ending.is_exit() && help.is_silent() {
        return None;
    }
    let mut page = read(help);
    // Some parsers list the commands only when they are called with nothing.
    let bare = evidence.runs.get(&Call::bare());
    let bare = bare.filter(|it| page.commands.is_empty() && it.ending.is_exit() && *it != help);
    if let Some(bare) = bare.map(read).filter(|it| !it.usage.is_empty()) {
        page.commands = bare.commands;
    }
    Some(page)
}

/// The top-level calls that depend on what the first ones printed.
fn follow_ups(evidence: &Evidence) -> Vec<Call> {
    let mut calls = Vec::new();
    let page = evidence.page.as_ref();
    let may_try =
        |flag: &&str| evidence.may_risk_harm || page.is_some_and(|it| it.flag(flag).is_some());
    let mut letters = Vec::new();
    if evidence.version_text().is_some() {
        letters.extend(evidence.short_version_flags());
    }
    if evidence.run_with("--help").is_ok_and(Outcome::succeeded)
        && !evidence.is_taken("-h", "help|usage")
    {
        letters.push("-h");
    }
    calls.extend(letters.into_iter().filter(may_try).map(|flag| Call::new([flag])));

    // A parser that is known to refuse unknown flags makes these harmless.
    let is_strict = page.and_then(Parser::of_help).is_some_and(|it| it != Parser::Yargs);
    if evidence.may_risk_harm || is_strict {
        calls.push(Call::new([BAD_FLAG]));
        calls.extend(evidence.in_json_mode(BAD_FLAG).into_iter().flatten());
    }
    for flag in ["--help", "--version"] {
        calls.extend(evidence.in_json_mode(flag).map(|[mode_last, _]| mode_last));
    }
    if evidence.run(&Call::bare()).is_ok_and(prompt::is_suspected) {
        calls.push(Call::bare().with(Mode::OpenStdin));
    }
    calls
}
