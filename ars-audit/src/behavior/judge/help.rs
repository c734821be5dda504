//! P3: progressive help.

use super::{Judged, commands_that};
use crate::behavior::evidence::{BAD_FLAG, Evidence};
use crate::help::{Page, as_shown};
use crate::verdict::{fail, pass, skip, warn};
use crate::words::Words;

pub(super) fn prints_version(evidence: &Evidence) -> Judged {
    let outcome = evidence.run_with("--version")?;
    Ok(match evidence.version_text() {
        Some(_) => pass("`--version` prints the version"),
        None if outcome.succeeded() => fail("`--version` prints no version on stdout"),
        None => fail(format!("`--version` {}", outcome.ending.in_words())),
    })
}

pub(super) fn has_short_version(evidence: &Evidence) -> Judged {
    evidence.run_with("--version")?;
    let Some(version) = evidence.version_text() else {
        return Ok(warn("there is no working `--version` to have a short form"));
    };
    let number = version_number(version);
    for flag in evidence.short_version_flags() {
        let outcome = evidence.run_with(flag)?;
        let text = outcome.stdout.trim();
        let is_help = evidence.run_with("--help").is_ok_and(|help| help.stdout.trim() == text);
        let agrees = text == version || number.is_some() && version_number(text) == number;
        if outcome.succeeded() && agrees && !is_help {
            return Ok(pass(format!("`{flag}` prints the version")));
        }
    }
    evidence.page()?;
    Ok(warn("none of `-V`, `-v` and `-version` prints the version"))
}

/// The first thing like `1.2` in a text.
fn version_number(text: &str) -> Option<&str> {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    numbers.map(|it| it.trim_matches('.')).find(|it| it.contains('.'))
}

pub(super) fn has_short_and_long_help(evidence: &Evidence) -> Judged {
    let printed = |flag| {
        let outcome = evidence.run_with(flag)?;
        let text = as_shown(&outcome.stdout).trim().to_owned();
        let is_help = outcome.succeeded() && !text.is_empty();
        is_help.then_some(text).ok_or_else(|| skip(format!("`{flag}` prints no help on stdout")))
    };
    let long = printed("--help")?;
    if evidence.is_taken("-h", "help|usage") {
        return Ok(skip("`-h` means something else than help"));
    }
    let short = printed("-h")?;
    if short == long {
        return Ok(warn("`-h` and `--help` print the same"));
    }
    let is_stock_answer = printed(BAD_FLAG).is_ok_and(|it| it == short);
    let is_help = Page::read(&short, &evidence.tool, &[]).is_help()
        || short.lines().next() == long.lines().next()
        || Words::new(&short).has("help");
    Ok(match is_help && !is_stock_answer {
        true => pass("`-h` and `--help` print different help"),
        false => skip("what `-h` prints is not help"),
    })
}

pub(super) fn lists_bare_names(evidence: &Evidence) -> Judged {
    commands_that(evidence, |_| true, "the help lists no subcommands")?;
    Ok(match evidence.page()?.commands_are_prefixed {
        true => warn("each entry of the command list starts with the tool's name"),
        false => pass("the command list gives bare names"),
    })
}
