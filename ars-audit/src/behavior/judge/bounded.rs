//! P7: bounded responses.

use super::composable::controls_color;
use super::{Judged, Survey, commands_that, declared};
use crate::behavior::evidence::{Command, Evidence};
use crate::help::{Flag, Page};
use crate::verdict::{Verdict, listing, pass, warn};
use crate::words::Words;

pub(super) fn has_quiet_flag(evidence: &Evidence) -> Judged {
    declared(evidence, "--quiet", |page| {
        let silences = |flag: &&Flag| {
            let says = flag.says();
            sets_log_level(flag) && says.has("silent|quiet|off|none")
                || says
                    .has("suppress all output|suppress output|only print errors|only show errors")
        };
        let named = page.flag_meaning("--quiet --silent", "-q", "quiet|suppress|silent");
        named.or_else(|| page.flags.iter().find(silences))
    })
}

pub(super) fn has_verbose_flag(evidence: &Evidence) -> Judged {
    declared(evidence, "--verbose", |page| {
        // `--debug` may start a debugger instead.
        let says_more = |flag: &&Flag| flag.says().has("verbos*|log|logs|logging|output|messages");
        page.flag_meaning("--verbose --verbosity -vv", "-v", "verbos*|logging|debug")
            .or_else(|| page.flags_named("--debug").find(says_more))
            .or_else(|| page.flags.iter().find(|flag| sets_log_level(flag)))
    })
}

fn sets_log_level(flag: &Flag) -> bool {
    flag.is_named("--log-level --loglevel --logLevel --verbosity")
}

fn list_commands(evidence: &Evidence) -> Result<Vec<&Command>, Verdict> {
    commands_that(evidence, |it| it.entry.lists(), "no command lists or searches")
}

fn sets_limit(flag: &Flag) -> bool {
    const OTHER_THINGS: &str = "rate|memory|size|bytes|depth|time|seconds|thread*|job*|retr*|cpu*|\
        width|length|burst|concurren*|parallel|workers";
    let (name, says) = (Words::new(flag.name()), flag.says());
    let is_named = flag.name().ends_with("limit")
        || flag.is_named(
            "--max-results --max --top --max-count --max-items --per-page --page-size --pagesize",
        )
        || flag.is_named("-n") && name.has("lines|number|num|count|last");
    let is_described = says.has("number of results|number of items|number of entries")
        || flag.is_named("-n") && says.has("max|maximum|limit|lines|number of");
    flag.is_named("--limit --page-size")
        || (is_named || is_described) && !name.has(OTHER_THINGS) && !says.has(OTHER_THINGS)
}

/// Each top-level list needs a limit, and half of those further down, where many are short by
/// nature, such as a list of settings.
pub(super) fn lists_have_limits(evidence: &Evidence) -> Judged {
    let has_limit = |page: &Page| page.flags.iter().any(sets_limit);
    let commands = list_commands(evidence)?;
    if has_limit(evidence.page()?) {
        return Ok(pass("a top-level flag sets a limit"));
    }
    let all = Survey::of(evidence, commands, has_limit);
    let (top_level, nested): (Vec<_>, Vec<_>) =
        all.without.iter().partition(|it| !it.contains(' '));
    let others = all.with.iter().chain(&all.unread).filter(|name| name.contains(' ')).count();
    if !top_level.is_empty() || nested.len() > others {
        return Ok(all.record(warn(format!("no `--limit` on {}", listing(&all.without)))));
    }
    all.require_complete()?;
    let but =
        if nested.is_empty() { String::new() } else { format!("; not on {}", listing(nested)) };
    Ok(all.record(pass(format!("a limit on {}{but}", listing(&all.with)))))
}

pub(super) fn lists_have_cursors(evidence: &Evidence) -> Judged {
    const NAMES: &str = "--cursor --page --offset --page-token --next-token --starting-token \
        --start-after --starting-after";
    const OTHER_MEANINGS: &str = "date|time|timestamp|duration|line|lines|context";
    let turns_page = |flag: &Flag| {
        flag.is_named(NAMES)
            || flag.takes_value() && flag.says().has("start after|page number|next page|pagination")
            || flag.is_named("--after --before") && !flag.says().has(OTHER_MEANINGS)
    };
    any_declares(evidence, list_commands(evidence)?, turns_page, "--cursor")
}

pub(super) fn has_timeouts(evidence: &Evidence) -> Judged {
    let commands = commands_that(evidence, |it| it.entry.runs_long(), "no command runs for long")?;
    let bounds_time = |flag: &Flag| {
        flag.is_named("--timeout --deadline --max-time --time-limit --timeout-* --max-duration")
    };
    any_declares(evidence, commands, bounds_time, "--timeout")
}

/// Passes if one of the commands, or the top level, declares such a flag.
fn any_declares(
    evidence: &Evidence,
    commands: Vec<&Command>,
    test: impl Fn(&Flag) -> bool,
    wanted: &str,
) -> Judged {
    if let Some(flag) = evidence.page()?.flags.iter().find(|flag| test(flag)) {
        return Ok(pass(format!("the help declares `{}`", flag.name())));
    }
    let survey = Survey::of(evidence, commands, |page| page.flags.iter().any(&test));
    if !survey.with.is_empty() {
        let seen = format!("`{wanted}` or the like on {}", listing(&survey.with));
        return Ok(survey.record(pass(seen)));
    }
    if survey.without.is_empty() || evidence.is_partial {
        survey.require_complete()?;
    }
    Ok(survey.record(warn(format!("no `{wanted}` on {}", listing(&survey.without)))))
}

pub(super) fn adapts_to_pipes(evidence: &Evidence) -> Judged {
    const SIGNS: &str = "when tty|if tty|non tty|isatty|is a tty|not a tty|to a tty|\
        is a terminal|not a terminal|to a terminal|\
        when piped|if piped|is piped|to a pipe|is a pipe|when redirected|is redirected|\
        automatic verbosity";
    const ABOUT_INPUT: &str = "stdin is|input is|prompt*";
    evidence.page()?;
    let found = evidence.pages().find_map(|(place, page)| {
        let is_automatic = |flag: &Flag| controls_color(flag) && flag.says().has("auto");
        if page.text.contains("color=auto") || page.flags.iter().any(is_automatic) {
            return Some(format!("{place} says that color can follow the terminal"));
        }
        page.words.find(SIGNS)?;
        let lines: Vec<_> = page.text.lines().collect();
        // Two lines at a time, since a phrase may be wrapped.
        let passages = lines.windows(2).map(|pair| Words::new(&pair.join(" ")));
        let phrase = passages.filter(|it| !it.has(ABOUT_INPUT)).find_map(|it| it.find(SIGNS))?;
        Some(format!("{place} says \"{phrase}\""))
    });
    Ok(found.map_or_else(|| warn("the help does not say that output adapts to a pipe"), pass))
}
