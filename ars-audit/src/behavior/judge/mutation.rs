//! P5: safe retries and mutation boundaries.

use ars_registry::anc::Status;

use super::{Judged, Survey, commands_that};
use crate::behavior::evidence::{Command, Evidence};
use crate::help::{Entry, Flag, Page};
use crate::verdict::{fail, listing, not_applicable, pass, warn};

fn is_exempt(evidence: &Evidence, command: &Command) -> bool {
    let exempt = &evidence.settings.p5.not_destructive;
    exempt.contains(&command.entry.name) || exempt.contains(&command.name())
}

pub(super) fn needs_confirmation(evidence: &Evidence) -> Judged {
    let named = |it: &Command| it.entry.is_destructive();
    let mut commands = commands_that(evidence, named, "no command deletes anything")?;
    let count = commands.len();
    commands.retain(|it| !is_exempt(evidence, it));
    if commands.is_empty() {
        return Ok(not_applicable("[p5] not_destructive in .anc.toml exempts every such command"));
    }

    let is_global = evidence.page()?.flags.iter().any(confirms);
    let has_usual_flag = |page: &Page| is_global || page.flags.iter().any(confirms);
    let has_declared_flag = |page: &Page| {
        let declared = evidence.settings.p5.confirm_flags.iter();
        declared.map(|it| it.trim_start_matches('-')).any(|wanted| {
            let mut names = page.flags.iter().flat_map(|flag| &flag.names);
            names.any(|name| name.trim_start_matches('-') == wanted)
        })
    };
    let survey =
        Survey::of(evidence, commands.clone(), |it| has_usual_flag(it) || has_declared_flag(it));
    if !survey.without.is_empty() {
        let verdict = fail(format!("no `--force` or `--yes` on {}", listing(&survey.without)));
        return Ok(survey.record(verdict).with_commands(Status::Fail, &survey.without));
    }
    survey.require_complete()?;

    let mut seen = format!("a confirming flag on {}", listing(&survey.with));
    if commands.len() < count {
        seen += ", given [p5] not_destructive in .anc.toml";
    }
    if !Survey::of(evidence, commands, has_usual_flag).without.is_empty() {
        seen += ", given [p5] confirm_flags in .anc.toml";
    }
    Ok(survey.record(pass(seen)))
}

fn confirms(flag: &Flag) -> bool {
    const NAMES: &str =
        "--force --yes --auto-approve --assume-yes --assumeyes --confirm --no-confirm --noconfirm";
    let says = flag.says();
    flag.is_named(NAMES)
        || flag.is_named("-y -f") && says.has("force|yes|confirm")
        || says.has("confirmation|assume yes")
}

/// The requirement is for a tool that does both, which a summary may show where no name does.
pub(super) fn tells_reads_from_writes(evidence: &Evidence) -> Judged {
    let commands =
        commands_that(evidence, |it| !it.entry.is_built_in(), "the help lists no subcommands")?;
    let first =
        |test: fn(&Entry) -> bool| commands.iter().find(|it| test(&it.entry)).map(|it| it.name());
    let reader = first(Entry::examines).ok_or_else(|| first(Entry::is_said_to_read));
    let writer = first(Entry::writes).ok_or_else(|| first(Entry::is_said_to_write));
    Ok(match (reader, writer) {
        (Ok(read), Ok(write)) => pass(format!("`{read}` reads and `{write}` writes")),
        (Err(None), _) | (_, Err(None)) => {
            not_applicable("its commands do not both read and write")
        }
        (Err(Some(read)), _) => warn(format!("`{read}` reads, but no name says that it reads")),
        (_, Err(Some(write))) => warn(format!("`{write}` writes, but no name says that it writes")),
    })
}
