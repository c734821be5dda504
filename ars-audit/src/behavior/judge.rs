//! The rule of each behavioral audit, one module for each principle.

mod bounded;
mod bundle;
mod composable;
mod errors;
mod examples;
mod help;
mod interaction;
mod mutation;
mod output;
mod secrets;

use ars_registry::anc::AuditId::{self, *};
use ars_registry::anc::Basis::{self, Declared, Observed};
use ars_registry::anc::Status;

pub(super) use composable::{closed_pipe, has_color};
pub(super) use errors::{complete_error, json_error};
pub(super) use output::compare_envelopes;

use super::evidence::{Command, Evidence};
use crate::help::{Flag, Page};
use crate::verdict::{Finding, Verdict, listing, not_applicable, pass, skip, warn};

/// Both sides are a verdict. `Err` lets a rule leave early with `?` when it has nothing to judge.
pub(super) type Judged = Result<Verdict, Verdict>;

type Rule = fn(&Evidence) -> Judged;

/// Each audit, what its verdicts usually rest on, and one rule for each requirement that it covers.
/// What a requirement asks of the help itself, such as an example, is observed by reading it.
const RULES: &[(AuditId, Basis, &[Rule])] = &[
    (P1NonInteractive, Observed, &[interaction::never_waits]),
    (P1FlagExistence, Declared, &[interaction::has_gate_flag]),
    (P1EnvHints, Declared, &[interaction::names_env_vars]),
    (P1SecretNonLeakyPath, Declared, &[secrets::keeps_secrets]),
    (P1DefaultsInHelp, Observed, &[interaction::shows_defaults]),
    (P1RichTui, Declared, &[interaction::has_rich_interface]),
    (P2JsonOutput, Observed, &[output::prints_json]),
    (P2SchemaPrint, Declared, &[output::prints_schema]),
    (P2StructuredExitCodes, Observed, &[errors::exits_with_usage_code]),
    (P2JsonErrors, Observed, &[errors::json_error_is_complete]),
    (P2ConsistentEnvelope, Observed, &[output::has_one_envelope]),
    (P2JsonAliases, Declared, &[output::has_json_alias]),
    (P2MoreFormats, Declared, &[output::has_more_formats]),
    (P2RawFlag, Declared, &[output::has_raw_flag]),
    (P3Help, Observed, &[examples::has_examples]),
    (P3Version, Observed, &[help::prints_version, help::has_short_version]),
    (P3SubcommandExamples, Observed, &[examples::commands_have_examples]),
    (P3PairedExamples, Observed, &[examples::pairs_examples]),
    (P3AboutLongAbout, Observed, &[help::has_short_and_long_help]),
    (P3UnprefixedCommandList, Observed, &[help::lists_bare_names]),
    (P3ExamplesSubcommand, Declared, &[examples::has_examples_command]),
    (P4BadArgs, Observed, &[errors::refuses_bad_flag]),
    (P4ActionableErrors, Observed, &[errors::says_what_to_do]),
    (P4JsonErrorOutput, Observed, &[errors::error_follows_format]),
    (P5ForceYes, Declared, &[mutation::needs_confirmation]),
    (P5ReadWriteDistinction, Observed, &[mutation::tells_reads_from_writes]),
    (P6Sigpipe, Observed, &[composable::survives_closed_pipe]),
    (P6NoColorBehavioral, Observed, &[composable::obeys_no_color]),
    (P6NoPagerBehavioral, Declared, &[composable::can_skip_pager]),
    (P6StdinInput, Declared, &[composable::reads_stdin]),
    (P6ConsistentNaming, Observed, &[composable::keeps_word_order]),
    (P6SubcommandOperations, Observed, &[composable::has_no_operation_flags]),
    (P6ColorFlag, Declared, &[composable::has_color_flag]),
    (P6StandardNames, Observed, &[composable::has_standard_names]),
    (P7Quiet, Declared, &[bounded::has_quiet_flag]),
    (P7Verbose, Declared, &[bounded::has_verbose_flag]),
    (P7Limit, Declared, &[bounded::lists_have_limits]),
    (P7CursorPagination, Declared, &[bounded::lists_have_cursors]),
    (P7TimeoutBehavioral, Declared, &[bounded::has_timeouts]),
    (P7AutoVerbosity, Declared, &[bounded::adapts_to_pipes]),
    (P8BundleInstall, Declared, &[bundle::installs]),
    (P8InstallAll, Declared, &[bundle::installs_everywhere]),
    (P8BundleUpdate, Declared, &[bundle::updates]),
];

pub(crate) fn judge(evidence: &Evidence) -> Vec<Finding> {
    let apply = |&(id, basis, rules): &(AuditId, Basis, &[Rule])| {
        let verdicts = rules.iter().map(|rule| rule(evidence).unwrap_or_else(|early| early));
        (id, verdicts.map(|it| it.or_basis(basis)).collect())
    };
    let mut findings = RULES.iter().map(apply).collect();
    super::declared::amend(&mut findings, evidence);
    findings
}

/// The verdict of an audit that only asks for a flag, which the subcommands may declare too.
fn declared(evidence: &Evidence, wanted: &str, find: fn(&Page) -> Option<&Flag>) -> Judged {
    if let Some(flag) = find(evidence.page()?) {
        return Ok(pass(format!("the help declares `{}`", flag.name())));
    }
    let found =
        evidence.commands.iter().filter_map(|it| Some((it.name(), find(it.page.as_ref()?)?)));
    let (commands, flags): (Vec<_>, Vec<_>) = found.unzip();
    Ok(match flags.first() {
        Some(flag) => pass(format!("`{}` or the like on {}", flag.name(), listing(commands))),
        None if evidence.is_partial => {
            skip(format!("no `{wanted}` in the part of the help that was read"))
        }
        None => warn(format!("the help declares no `{wanted}`")),
    })
}

/// The names of some commands, by whether their help passes a test.
#[derive(Default)]
struct Survey {
    with: Vec<String>,
    without: Vec<String>,
    unread: Vec<String>,
}

impl Survey {
    fn of<'a>(
        evidence: &Evidence,
        commands: impl IntoIterator<Item = &'a Command>,
        test: impl Fn(&Page) -> bool,
    ) -> Self {
        let mut survey = Self::default();
        for command in commands {
            match evidence.offers(command, &test) {
                Some(true) => survey.with.push(command.name()),
                Some(false) => survey.without.push(command.name()),
                None => survey.unread.push(command.name()),
            }
        }
        survey
    }

    /// Adds each command's own status to a verdict on them all. One that misses gets `warn`.
    fn record(&self, verdict: Verdict) -> Verdict {
        verdict.with_commands(Status::Pass, &self.with).with_commands(Status::Warn, &self.without)
    }

    /// Leaves with a `skip` if some help is missing, for a verdict that would need all of it.
    fn require_complete(&self) -> Result<(), Verdict> {
        if self.unread.is_empty() {
            return Ok(());
        }
        let names = listing(&self.unread);
        Err(skip(format!("no help was read for {names}")))
    }
}

/// The commands, at any depth, that an audit is about. Leaves with `n_a` if there are none.
fn commands_that<'a>(
    evidence: &'a Evidence,
    matter: impl Fn(&Command) -> bool,
    otherwise: &str,
) -> Result<Vec<&'a Command>, Verdict> {
    evidence.page()?;
    let commands: Vec<_> = evidence.commands.iter().filter(|it| matter(it)).collect();
    if commands.is_empty() { Err(not_applicable(otherwise)) } else { Ok(commands) }
}
