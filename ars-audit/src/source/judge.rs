//! The rule of each source audit.

use std::collections::BTreeMap;

use ars_registry::anc::AuditId::{self, *};

use super::Sign::{self, *};
use super::Signs;
use crate::verdict::{Finding, Verdict, fail, listing, not_applicable, pass, warn};

/// A rule: if the condition's sign is there, another sign has to be there too, or must not be.
struct Rule {
    audit: AuditId,
    condition: Option<Sign>,
    test: Test,
    /// The verdict of a miss.
    miss: fn(String) -> Verdict,
}

#[derive(Clone, Copy)]
enum Test {
    Needs(Sign),
    Forbids(Sign),
}

use Test::{Forbids, Needs};

const fn rule(
    audit: AuditId,
    condition: Option<Sign>,
    test: Test,
    miss: fn(String) -> Verdict,
) -> Rule {
    Rule { audit, condition, test, miss }
}

const RUST: &[Rule] = &[
    rule(CodeUnwrap, None, Forbids(Unwrap), fail),
    rule(P4ProcessExit, None, Forbids(ExitOutsideMain), fail),
    rule(P6NoColor, None, Needs(NoColor), fail),
    rule(P6Sigterm, Some(LongRunning), Needs(SigtermHandler), fail),
    rule(P4ExitCodes, None, Forbids(ExitWithNumber), warn),
    rule(P4TryParse, Some(ArgumentParser), Forbids(ParserThatExits), warn),
    rule(P4ErrorTypes, None, Needs(ErrorEnum), warn),
    rule(P4EnumerateValidSet, Some(ArgumentParser), Needs(ClosedValueSet), warn),
    rule(P2OutputModule, None, Needs(OutputCode), warn),
    rule(P7NakedPrintln, None, Forbids(Print), warn),
    rule(P6NoPager, Some(Pager), Needs(NoPager), warn),
    rule(P2StructuredOutput, Some(ArgumentParser), Needs(FormatEnum), warn),
    rule(P1EnvFlagsSource, Some(AgentFlag), Forbids(FlagWithoutEnv), warn),
    rule(P6GlobalFlags, Some(Subcommands), Forbids(FlagNotGlobal), warn),
    rule(P1HeadlessAuth, Some(Login), Needs(HeadlessLogin), warn),
    rule(P1TtyDetectionSource, Some(Color), Needs(TerminalTest), warn),
    rule(P6Timeout, Some(Network), Needs(Timeout), warn),
    rule(P7OutputClamping, Some(ListCommand), Needs(Limit), warn),
];

const PYTHON: &[Rule] = &[
    rule(CodeBareExcept, None, Forbids(BareExcept), fail),
    rule(P4SysExit, None, Forbids(ExitOutsideMain), fail),
    rule(P6NoColor, None, Needs(NoColor), warn),
    rule(P4EnumerateValidSet, Some(ArgumentParser), Needs(ClosedValueSet), warn),
    rule(P6Sigterm, Some(LongRunning), Needs(SigtermHandler), fail),
];

/// Where both languages have an audit, the worse verdict stands.
pub(super) fn judge(rust: Option<&Signs>, python: Option<&Signs>) -> Vec<Finding> {
    let mut verdicts = BTreeMap::<AuditId, Vec<Verdict>>::new();
    for (signs, rules) in [(rust, RUST), (python, PYTHON)] {
        for (signs, rule) in signs.into_iter().cycle().zip(rules) {
            verdicts.entry(rule.audit).or_default().push(rule.apply(signs));
        }
    }
    verdicts.into_iter().map(|(audit, all)| (audit, Vec::from_iter(Verdict::worst(all)))).collect()
}

impl Rule {
    fn apply(&self, signs: &Signs) -> Verdict {
        let at = |sign: Sign| format!("{} at {}", sign.in_words(), listing(signs.places(sign)));
        let none = |sign: Sign| format!("no {}", sign.in_words());
        match (self.condition, self.test) {
            (Some(sign), _) if !signs.has(sign) => not_applicable(none(sign)),
            (_, Needs(sign)) if signs.has(sign) => pass(at(sign)),
            (Some(cause), Needs(sign)) => (self.miss)(format!("{}, but {}", at(cause), none(sign))),
            (None, Needs(sign)) => (self.miss)(none(sign)),
            (_, Forbids(sign)) if signs.has(sign) => (self.miss)(at(sign)),
            (_, Forbids(sign)) => pass(none(sign)),
        }
    }
}

impl Sign {
    /// A phrase that reads well after "no" and before "at".
    fn in_words(self) -> &'static str {
        match self {
            Unwrap => "`unwrap()` outside tests",
            BareExcept => "bare `except:`",
            ExitOutsideMain => "exit outside the entry point",
            ExitWithNumber => "exit with an unnamed number",
            Print => "`println!` outside an output module",
            OutputCode => "module that formats output",
            ErrorEnum => "enum of errors",
            FormatEnum => "enum of output formats",
            ArgumentParser => "use of clap, argparse or click",
            ParserThatExits => "parser call that exits on an error",
            ClosedValueSet => "declared set of values",
            Subcommands => "subcommands",
            AgentFlag => "flag for output, verbosity or time-outs",
            FlagWithoutEnv => "agent flag without `env`",
            FlagNotGlobal => "shared flag without `global = true`",
            Color => "color or progress output",
            NoColor => "reading of `NO_COLOR`",
            TerminalTest => "test for a terminal",
            Pager => "pager",
            NoPager => "`--no-pager`",
            Login => "login",
            HeadlessLogin => "`--no-browser` or `--headless`",
            Network => "HTTP client",
            Timeout => "time-out",
            ListCommand => "listing or search",
            Limit => "limit",
            LongRunning => "long-running code",
            SigtermHandler => "SIGTERM handler",
        }
    }
}
