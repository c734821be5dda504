//! Finds a tool's subcommands and reads their help, level by level.

use std::io;

use super::evidence::{Command, Evidence};
use super::prober::{Call, Prober};
use crate::Outcome;
use crate::help::{Entry, Page, Parser};
use crate::words::is_one_of;

/// The most subcommands whose help is read, and the most that are kept from one page.
const MAX_PAGES: usize = 300;
const MAX_DEPTH: usize = 3;

/// `calls` go along with the first wave.
pub(super) fn read(
    evidence: &mut Evidence,
    prober: &mut Prober,
    mut calls: Vec<Call>,
) -> io::Result<()> {
    let Some(top) = &evidence.page else { return prober.run_all(calls, &mut evidence.runs) };
    let has_manuals = top.defers_to_manuals(&evidence.tool);
    let help_call = |it: &Command| it.call([if has_manuals { "-h" } else { "--help" }]);
    let mut honors_help = Parser::of_help(top).is_some();
    let mut is_cut_short = top.commands.len() > MAX_PAGES;
    evidence.commands = listed_on(top, None);

    let mut waiting: Vec<usize> = (0..evidence.commands.len()).collect();
    let mut budget = MAX_PAGES;
    loop {
        waiting.retain(|&at| is_worth_reading(evidence, &evidence.commands[at], has_manuals));
        let is_safe = |at: &mut usize| {
            honors_help || evidence.may_risk_harm && !evidence.commands[*at].entry.is_risky()
        };
        let mut wave: Vec<usize> = waiting.extract_if(.., is_safe).collect();
        is_cut_short |= wave.len() > budget;
        wave.truncate(budget);
        budget -= wave.len();

        calls.extend(wave.iter().map(|&at| help_call(&evidence.commands[at])));
        if calls.is_empty() {
            break;
        }
        prober.run_all(std::mem::take(&mut calls), &mut evidence.runs)?;

        for at in wave {
            let command = &evidence.commands[at];
            let call = help_call(command);
            let outcome = evidence.runs.get(&call).filter(|it| it.ending.is_exit());
            evidence.is_partial |= !evidence.runs.contains_key(&call);
            let Some(page) = outcome.and_then(|it| page_of(it, &evidence.tool, command)) else {
                continue;
            };
            honors_help |= page.is_help();
            let mut children = listed_on(&page, Some(command));
            children.retain(|child| evidence.commands.iter().all(|it| it.args != child.args));
            evidence.commands[at].page = Some(page);
            waiting.extend((evidence.commands.len()..).take(children.len()));
            evidence.commands.extend(children);
        }
    }

    if !waiting.is_empty() && evidence.may_risk_harm {
        let note = "Destructive commands were not run: no other was seen to obey --help.";
        evidence.notes.push(note.into());
    }
    evidence.is_partial |= is_cut_short || !waiting.is_empty() && !evidence.may_risk_harm;
    if is_cut_short {
        evidence.notes.push(format!("Only the help of the first {MAX_PAGES} commands was read."));
    }
    Ok(())
}

/// An entry such as `env list` gives two commands, of which the first may be a mere namespace.
fn listed_on(page: &Page, parent: Option<&Command>) -> Vec<Command> {
    let (above, leading) = parent.map_or((&[][..], &[][..]), |it| (&it.path[..], &it.args[..]));
    let topic = parent.map(|it| format!("{}:", it.name()));
    let mut commands: Vec<Command> = Vec::new();
    for entry in page.commands.iter().take(MAX_PAGES) {
        // Under the topic `apps`, the command `apps:delete` is called by that one word.
        let in_topic = topic.as_ref().and_then(|it| entry.name.strip_prefix(it));
        let words: Vec<String> =
            in_topic.unwrap_or(&entry.name).split(' ').map(Into::into).collect();
        for depth in 1..=words.len() {
            let is_namespace = depth < words.len();
            let command = Command {
                path: [above, &words[..depth]].concat(),
                args: match in_topic {
                    Some(_) => vec![entry.name.clone()],
                    None => [leading, &words[..depth]].concat(),
                },
                entry: Entry {
                    name: words[depth - 1].clone(),
                    summary: if is_namespace { String::new() } else { entry.summary.clone() },
                    is_topic: is_namespace || entry.is_topic,
                },
                is_namespace,
                page: None,
            };
            match commands.iter_mut().find(|it| it.path == command.path) {
                Some(known) if known.is_namespace => *known = command,
                Some(_) => {}
                None => commands.push(command),
            }
        }
    }
    commands
}

/// The commands of the first page are read for their examples, unless those are in manuals.
/// Otherwise only what an audit looks at, or what may lead to that.
fn is_worth_reading(evidence: &Evidence, command: &Command, has_manuals: bool) -> bool {
    let Command { path, entry, .. } = command;
    let parent = evidence.parent(command).map(|it| &it.entry);
    let to_schema = evidence.settings.p2.schema_command.split_last();
    let is_needed = evidence.is_on_first_page(command) && (!has_manuals || entry.reads())
        || entry.is_audited()
        || entry.may_be_group()
        || entry.name == "login"
        || is_one_of(&path[0], "skill skills") && is_one_of(&entry.name, "install add")
        || to_schema.is_some_and(|(_, it)| it.starts_with(path))
        || parent.is_some_and(Entry::is_audited);
    is_needed && !entry.is_built_in() && !command.is_namespace && path.len() <= MAX_DEPTH
}

fn page_of(outcome: &Outcome, tool: &str, command: &Command) -> Option<Page> {
    let mut page = Page::read(&outcome.text(), tool, &command.args);
    // A tool that answers with the page above lists this command's siblings, not its children.
    let is_itself = |it: &Entry| {
        it.summary == command.entry.summary
            && (it.name == command.entry.name || it.name == command.name())
    };
    if page.commands.iter().any(is_itself) {
        page.commands.clear();
    }
    (outcome.succeeded() && !outcome.is_silent() || page.is_help()).then_some(page)
}
