//! The part of P3 that is about examples.

use std::collections::HashSet;

use ars_registry::anc::Status;

use super::{Judged, commands_that};
use crate::behavior::evidence::{Command, Evidence};
use crate::behavior::json;
use crate::help::{Flag, Page};
use crate::verdict::{fail, listing, not_applicable, pass, skip, warn};
use crate::words::{Words, is_one_of};

pub(super) fn has_examples(evidence: &Evidence) -> Judged {
    let help = evidence.run_with("--help")?;
    if !help.succeeded() {
        return Ok(fail(format!("`--help` {}", help.ending.in_words())));
    } else if help.is_silent() {
        return Ok(fail("`--help` prints nothing"));
    }
    let page = evidence.page()?;
    Ok(match (&page.examples[..], &working_examples(evidence, page)[..]) {
        ([], _) => warn("the help has no example"),
        (_, []) => warn("each example uses a flag that the help does not declare"),
        _ => pass("the help has an example"),
    })
}

/// The examples of a page, each with its line number, but for those with a flag that the help lacks.
fn working_examples<'a>(evidence: &Evidence, page: &'a Page) -> Vec<(usize, &'a str)> {
    let lines = page.text.lines().enumerate();
    let examples = lines.filter(|(at, _)| page.examples.binary_search(at).is_ok());
    examples.filter(|(_, line)| !uses_unknown_flag(evidence, page, line)).collect()
}

/// In doubt it does not: where a page was not read, or the rest may be another program's.
fn uses_unknown_flag(evidence: &Evidence, page: &Page, example: &str) -> bool {
    let words = example.split_whitespace().skip_while(|it| *it != evidence.tool).skip(1);
    let is_own =
        |word: &&str| !is_one_of(word, "| && || ; -- #") && !word.contains(['"', '\'', '(']);
    let mut pages = vec![page];
    pages.extend(&evidence.page);
    let (mut path, mut flags) = (Vec::new(), Vec::new());
    for word in words.take_while(is_own) {
        let deeper = [&path[..], &[word]].concat();
        if let Some(command) = evidence.commands.iter().find(|it| it.args == deeper) {
            match &command.page {
                Some(page) => pages.push(page),
                None if command.is_namespace => {}
                None => return false,
            }
            path = deeper;
        } else if let Some(name) = word.strip_prefix("--").and_then(|it| it.split('=').next()) {
            flags.push(name.trim_end_matches(|c: char| !c.is_alphanumeric()));
        } else if !word.starts_with('-') && pages.last().is_some_and(|it| passes_on(it)) {
            break;
        }
    }
    let known = || pages.iter().flat_map(|page| &page.flags).flat_map(|flag| &flag.names);
    // A parser may take the start of a name, and any name with `no-` before it.
    let is_known = |name: &str| {
        let name = name.trim_start_matches("no-");
        name == "help"
            || known()
                .any(|it| it.trim_start_matches('-').trim_start_matches("no-").starts_with(name))
    };
    known().any(|it| it.starts_with("--")) && !flags.into_iter().all(is_known)
}

/// Whether the usage ends in a command or arguments that are not among the tool's own.
fn passes_on(page: &Page) -> bool {
    page.usage.iter().any(|form| Words::new(form).has("command*|cmd|arg|args|arguments|script"))
}

pub(super) fn commands_have_examples(evidence: &Evidence) -> Judged {
    let is_own = |it: &Command| evidence.is_on_first_page(it) && !it.entry.is_built_in();
    let commands = commands_that(evidence, is_own, "the help lists no subcommands")?;
    let top = evidence.page()?;
    let read: Vec<_> = commands.iter().filter_map(|it| Some((it, it.page.as_ref()?))).collect();
    let (mut with, mut without) = (Vec::new(), Vec::new());
    for (command, page) in read.iter().filter(|(_, page)| takes_something(page, top)) {
        let has_none = working_examples(evidence, page).is_empty();
        if has_none { &mut without } else { &mut with }.push(command.name());
    }
    let verdict = if top.defers_to_manuals(&evidence.tool) {
        skip("the full help of each subcommand is a manual, which the audit does not open")
    } else if !without.is_empty() {
        fail(format!("no example in the help of {}", listing(&without)))
    } else if read.is_empty() || evidence.is_partial {
        skip("the help of the subcommands could not all be read")
    } else if with.is_empty() {
        not_applicable("no subcommand takes an argument of its own")
    } else {
        pass(format!("an example in the help of {}", listing(&with)))
    };
    Ok(verdict.with_commands(Status::Pass, with).with_commands(Status::Fail, without))
}

/// A command that takes nothing of its own has no use for an example.
fn takes_something(page: &Page, top: &Page) -> bool {
    let shared: HashSet<_> = top.flags.iter().map(Flag::name).chain(["--help", "-h"]).collect();
    !page.commands.is_empty()
        || page.flags.iter().any(|flag| !shared.contains(flag.name()))
        || page.usage.is_empty()
        || page.operands().next().is_some()
}

pub(super) fn pairs_examples(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let is_paired = |page: &Page| {
        let is_input = page.flag("--json").is_some_and(json::is_about_input);
        let formats =
            page.flags.iter().filter(|it| json::picks_format(it)).flat_map(|it| &it.names);
        let formats: Vec<_> =
            formats.map(String::as_str).chain(["-o", "--output", "--format"]).collect();
        let asks_for_json = |example: &str| {
            let words: Vec<_> = example.split([' ', '=']).collect();
            let picks =
                |pair: &[&str]| formats.contains(&pair[0]) && pair[1].eq_ignore_ascii_case("json");
            !is_input && words.iter().any(|it| is_one_of(it, "--json --jsonl"))
                || words.windows(2).any(picks)
        };
        working_examples(evidence, page).windows(2).any(|pair| {
            let [(first_at, first), (second_at, second)] = [pair[0], pair[1]];
            second_at - first_at <= 5 && asks_for_json(first) != asks_for_json(second)
        })
    };
    Ok(match evidence.pages().find(|(_, page)| is_paired(page)) {
        Some((place, _)) => pass(format!("{place} has a JSON example beside a plain one")),
        None => warn("no help has a JSON example beside a plain one"),
    })
}

pub(super) fn has_examples_command(evidence: &Evidence) -> Judged {
    let page = evidence.page()?;
    Ok(match page.flag("--examples").is_some() || page.command("examples").is_some() {
        true => pass("the help lists `examples`"),
        false => warn("there is no `examples` command or `--examples` flag"),
    })
}
