//! P6: composable structure.

use super::{Judged, Survey, commands_that, declared};
use crate::behavior::evidence::{Command, Evidence};
use crate::behavior::health::is_crash_report;
use crate::behavior::names::STANDARD;
use crate::behavior::prober::Mode;
use crate::help::{Entry, Flag, Page};
use crate::verdict::{Verdict, fail, listing, not_applicable, pass, quote, skip, warn};
use crate::words::{Words, is_one_of};
use crate::{Ending, Outcome};

/// The same on Linux, macOS and the BSDs.
const SIGPIPE: i32 = 13;

pub(super) fn survives_closed_pipe(evidence: &Evidence) -> Judged {
    let mut verdicts = Vec::new();
    for call in evidence.closed_pipe_calls() {
        let name = call.args.first().unwrap_or(&evidence.tool).clone();
        verdicts.push(closed_pipe(
            &name,
            evidence.run(&call)?,
            evidence.run(&call.with(Mode::Usual))?,
        ));
    }
    Verdict::worst(verdicts).ok_or_else(|| skip("no call writes to stdout"))
}

/// Compares a call into a closed pipe with the same call as usual.
pub(in crate::behavior) fn closed_pipe(call: &str, closed: &Outcome, usual: &Outcome) -> Verdict {
    let seen = format!("`{call}` into a closed pipe {}", closed.ending.in_words());

    // What it also says with the pipe open, such as a deprecation notice, is no complaint.
    let mut lines = closed.stderr.lines().filter(|line| !line.trim().is_empty());
    let names_pipe = |line: &&str| Words::new(line).has("pipe|brokenpipe*|epipe|write error");
    let is_new = !closed.stderr.trim().is_empty() && usual.stderr.trim().is_empty();
    let complaint = lines.clone().find(names_pipe).filter(|line| !usual.stderr.contains(line));
    let complaint = complaint.or_else(|| lines.next().filter(|_| is_new)).map(quote);
    match (closed.ending, complaint) {
        (Ending::Exited(0), Some(line)) if !is_crash_report(&closed.stderr) => {
            warn(format!("{seen}, but prints `{line}`"))
        }
        (_, Some(line)) => fail(format!("{seen} and prints `{line}`")),
        (Ending::Exited(_) | Ending::Signaled(SIGPIPE), None) => {
            pass(format!("`{call}` into a closed pipe ends quietly"))
        }
        (_, None) => fail(seen),
    }
}

pub(super) fn obeys_no_color(evidence: &Evidence) -> Judged {
    let forbidden = evidence.runs.iter().filter(|(call, _)| call.mode != Mode::ColorAllowed);
    let colored = forbidden.filter(|(_, it)| has_color(&it.stdout) || has_color(&it.stderr));
    if let Some(args) = colored.map(|(call, _)| &call.args).min_by_key(|args| (args.len(), *args)) {
        let command = format!("{} {}", evidence.tool, args.join(" "));
        return Ok(fail(format!("`{}` prints color codes under NO_COLOR", command.trim_end())));
    }
    let help = evidence.run_with("--help")?;
    Ok(match help.ending.is_exit() && !help.is_silent() {
        true => pass("no call printed a color code under NO_COLOR"),
        false => skip("there is no complete help to look at"),
    })
}

/// Whether the text sets a color or a style. Moving the cursor or resetting the style does not.
pub(in crate::behavior) fn has_color(text: &str) -> bool {
    text.split("\x1b[").skip(1).any(|sequence| {
        let rest = sequence.trim_start_matches(|c: char| c.is_ascii_digit() || ";:".contains(c));
        let parameters = &sequence[..sequence.len() - rest.len()];
        rest.starts_with('m') && !parameters.trim_matches(['0', ';']).is_empty()
    })
}

pub(super) fn can_skip_pager(evidence: &Evidence) -> Judged {
    let page = evidence.page()?;
    let with_value = || page.flags_named("--paging --pager").find(|it| it.says().has("never|off"));
    if let Some(flag) = page.flag("--no-pager --nopager --no-paging").or_else(with_value) {
        return Ok(pass(format!("the help declares `{}`", flag.name())));
    }
    let names_program = ["less", "more"].iter().any(|program| {
        let quoted = [format!("{program}(1)"), format!("`{program}`"), format!("'{program}'")];
        let piped = ["to", "through", "into"].map(|it| format!("{it} {program}")).join("|");
        let is_piped = |line| Words::new(line).has("pipe*|piping") && Words::new(line).has(&piped);
        quoted.iter().any(|it| page.text.contains(it)) || page.text.lines().any(is_piped)
    });
    Ok(match page.words.has("pager") || names_program {
        true => warn("the help mentions a pager but declares no `--no-pager`"),
        false => not_applicable("the help mentions no pager"),
    })
}

pub(super) fn reads_stdin(evidence: &Evidence) -> Judged {
    let top = evidence.page()?;
    if mentions_stdin(top) {
        return Ok(pass("the help mentions stdin"));
    }
    // A filter may read stdin without saying so, and only a real document would tell.
    if evidence.commands.is_empty() && takes_document(top) {
        return Ok(skip("the help does not say whether it reads stdin"));
    }
    let takes_input = |it: &Command| match &it.page {
        Some(page) if it.entry.may_take_input() => takes_document(page) || mentions_stdin(page),
        Some(page) => needs_one_file(page) && !it.entry.is_destructive(),
        None => it.entry.may_take_input() && !it.is_namespace,
    };
    let commands = commands_that(evidence, takes_input, "no command works on a document")?;
    let survey = Survey::of(evidence, commands, mentions_stdin);
    if !survey.without.is_empty() {
        let seen = format!("stdin is not in the help of {}", listing(&survey.without));
        return Ok(survey.record(warn(seen)));
    }
    survey.require_complete()?;
    Ok(survey.record(pass(format!("stdin is in the help of {}", listing(&survey.with)))))
}

fn mentions_stdin(page: &Page) -> bool {
    page.words.has("stdin|standard input|read from standard")
        || ["read from `-`", "use `-` to read"].iter().any(|it| page.text.contains(it))
}

/// Whether the first thing that a command must be given is a file, whatever the command's name.
fn needs_one_file(page: &Page) -> bool {
    let words = page.usage.iter().take(1).flat_map(|form| form.split(' '));
    let mut own = words.filter(|it| !is_one_of(&it.to_ascii_lowercase(), "[option* [flag*"));
    own.next().is_some_and(|it| is_one_of(it, "FILE <FILE> <file> INPUT <INPUT> <input>"))
}

fn takes_document(page: &Page) -> bool {
    const DOCUMENTS: &str = "file*|path*|input*|src|source*|doc*|spec*|infile*";
    page.operands().any(|it| Words::new(it).has(DOCUMENTS))
        || page.flag("--file --input --input-file").is_some()
}

pub(super) fn keeps_word_order(evidence: &Evidence) -> Judged {
    let is_own = |it: &Command| it.is_top_level() && !it.entry.is_built_in();
    let commands = commands_that(evidence, is_own, "the help lists no subcommands")?;
    if commands.len() < 2 {
        return Ok(not_applicable("there is only one subcommand"));
    }
    let mixes = |noun: &&&Command| {
        let has = |test: fn(&Entry) -> bool| evidence.children(noun).any(|it| test(&it.entry));
        !noun.entry.is_verb() && has(Entry::is_verb) && has(Entry::is_noun)
    };
    let mixed: Vec<_> = commands.iter().filter(mixes).map(|it| it.name()).collect();
    let is_unread = |it: &&Command| !it.entry.is_verb() && !it.is_namespace && it.page.is_none();
    Ok(match mixed.is_empty() {
        true if commands.iter().any(is_unread) => skip("some groups' help was not read"),
        true => pass("no group mixes verbs with nouns"),
        false => warn(format!("verbs are mixed with nouns under {}", listing(mixed))),
    })
}

pub(super) fn has_no_operation_flags(evidence: &Evidence) -> Judged {
    let page = evidence.page()?;
    if !page.is_help() {
        return Ok(skip("there is no help to read"));
    }
    let operations: Vec<_> =
        page.flags.iter().filter(|it| is_operation(it)).map(Flag::name).collect();
    Ok(match operations.is_empty() {
        true => pass("no top-level flag picks an operation"),
        false => warn(format!("an operation is picked by {}", listing(operations))),
    })
}

/// A flag named like an operation is a setting unless its description opens with doing one.
fn is_operation(flag: &Flag) -> bool {
    const OPERATIONS: &str = "search list delete remove create add update get show find query \
        destroy purge reset drop clean install uninstall upgrade build run exec";
    const SETTINGS: &str = "string term text pattern mode type id name number dir* path";
    let name = flag.name().trim_start_matches('-');
    let description = Words::new(&flag.description);
    let opening: Vec<_> = description.iter().take(2).collect();
    let acts = |word: &&str| word.starts_with(name) || is_one_of(word, OPERATIONS);
    let names_setting = opening.get(1).is_some_and(|word| is_one_of(word, SETTINGS));
    let prints = opening.first().is_some_and(|word| is_one_of(word, "print* display* execute*"));
    (is_one_of(name, OPERATIONS) || name == "set")
        && (opening.is_empty() && flag.name().starts_with("--")
            || prints
            || opening.iter().any(acts) && !names_setting)
}

pub(super) fn has_color_flag(evidence: &Evidence) -> Judged {
    declared(evidence, "--color", |page| page.flags.iter().find(|flag| controls_color(flag)))
}

/// A `--color` may also be that of a label, and `--no-color` alone cannot turn color on.
pub(super) fn controls_color(flag: &Flag) -> bool {
    const NAMES: &str = "--color --colour --colors --colours --color-mode --colorize --force-color --use-color --use-colors";
    const ABOUT_OUTPUT: &str =
        "when|auto|always|never|output|ansi|terminal|scheme|colors|colours|colori*|enable|disable";
    let says = flag.says();
    flag.is_named(NAMES)
        && (!flag.takes_value() || flag.description.is_empty() || says.has(ABOUT_OUTPUT))
        || flag.is_named("--ansi") && says.has("force")
}

pub(super) fn has_standard_names(evidence: &Evidence) -> Judged {
    let commands = commands_that(evidence, Command::is_top_level, "the help lists no subcommands")?;
    let names = commands.iter().map(|it| &it.entry.name);
    let mut others: Vec<_> = names.filter(|name| !is_one_of(name, STANDARD)).collect();
    let is_enough = |others: &[&String]| 10 * others.len() <= 3 * commands.len();
    let share = |others: &[&String]| {
        format!("{} of {} names are standard", commands.len() - others.len(), commands.len())
    };
    if is_enough(&others) {
        return Ok(pass(share(&others)));
    }
    others.retain(|name| !evidence.settings.p6.domain_verbs.contains(name));
    Ok(match is_enough(&others) {
        true => pass(format!("{}, given [p6] domain_verbs in .anc.toml", share(&others))),
        false => warn(format!("{}; not {}", share(&others), listing(&others))),
    })
}
