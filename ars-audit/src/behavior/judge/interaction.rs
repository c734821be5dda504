//! P1: non-interactive by default.

use super::Judged;
use crate::behavior::evidence::Evidence;
use crate::behavior::prober::{Call, Mode};
use crate::behavior::prompt;
use crate::help::{Flag, Page};
use crate::verdict::{Verdict, fail, not_applicable, pass, warn};
use crate::words::Words;
use crate::{Ending, Outcome};

/// The run with no arguments, and the question that it hangs at. An empty stdin cuts a question
/// short, so a tool that asked one is judged by its run with an open stdin.
fn bare_run(evidence: &Evidence) -> Result<(&Outcome, Option<String>), Verdict> {
    let hung_at = |it: &Outcome| {
        prompt::left_open(it).filter(|_| matches!(it.ending, Ending::TimedOut | Ending::Flooded))
    };
    let open = evidence.run(&Call::bare().with(Mode::OpenStdin)).ok();
    let bare = match open.filter(|it| hung_at(it).is_some()) {
        Some(open) => open,
        None => evidence.run(&Call::bare())?,
    };
    Ok((bare, hung_at(bare)))
}

pub(super) fn never_waits(evidence: &Evidence) -> Judged {
    let (bare, prompt) = bare_run(evidence)?;
    let seen = format!("with no arguments and no terminal it {}", bare.ending.in_words());
    if bare.ending.is_exit() {
        return Ok(pass(seen));
    }
    Ok(match (prompt, evidence.page.as_ref().and_then(gate_flag)) {
        (Some(prompt), _) => fail(format!("with no terminal it hangs at the prompt `{prompt}`")),
        (None, Some(flag)) => pass(format!("{seen}, but it declares `{}`", flag.name())).unproved(),
        (None, None) => warn(seen),
    })
}

pub(super) fn has_gate_flag(evidence: &Evidence) -> Judged {
    let (bare, prompt) = bare_run(evidence)?;
    if bare.ending.is_exit() {
        return Ok(not_applicable("it does not wait, so it needs no flag to stop it waiting"));
    }
    let missing = "no flag such as `--no-interactive` is declared";
    Ok(match (gate_flag(evidence.page()?), prompt) {
        (Some(flag), _) => pass(format!("the help declares `{}`", flag.name())),
        (None, Some(_)) => fail(format!("it hangs at a prompt, and {missing}")),
        (None, None) => warn(format!("it does not exit by itself, and {missing}")),
    })
}

fn gate_flag(page: &Page) -> Option<&Flag> {
    page.flag_meaning(
        "--no-interactive --non-interactive --no-interaction --batch --headless --yes \
         --assume-yes --no-input --no-prompt --no-browser --device-code",
        "--print -y -p",
        "yes|confirmation|non interactive|noninteractive|headless",
    )
}

pub(super) fn names_env_vars(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let found =
        evidence.pages().find_map(|(place, page)| Some((place, page.env_var(&evidence.tool)?)));
    Ok(match found {
        Some((place, name)) => pass(format!("{place} names the variable `{name}`")),
        None if evidence.pages().all(|(_, page)| page.flags.is_empty()) => {
            not_applicable("the help declares no flags")
        }
        None => warn("the help names no environment variable"),
    })
}

pub(super) fn shows_defaults(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let states_default = |flag: &&Flag| {
        let text = flag.description.to_ascii_lowercase();
        let is_quoted = ["default \"", "default '"].iter().any(|it| flag.description.contains(it));
        is_quoted
            || ["(default", "[default", "(by default", "default=", "default)"]
                .iter()
                .any(|form| text.contains(form))
            || Words::new(&text).has("defaults to|default is|default value is")
    };
    let found =
        evidence.pages().find_map(|(place, page)| match page.flags.iter().find(states_default) {
            Some(flag) => Some(format!("{place} gives the default of `{}`", flag.name())),
            None => [" default:", "(default:", "[default:"]
                .iter()
                .any(|it| page.text.to_ascii_lowercase().contains(it))
                .then(|| format!("{place} gives a default")),
        });
    Ok(found.map_or_else(|| warn("the help gives no flag's default"), pass))
}

pub(super) fn has_rich_interface(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let found =
        evidence.pages().find_map(|(place, page)| Some(format!("{place} {}", rich_feature(page)?)));
    Ok(found
        .map_or_else(|| warn("the help mentions no progress display or interactive mode"), pass))
}

fn rich_feature(page: &Page) -> Option<String> {
    // A `--ui` that takes a value may pick anything, such as a style of tests.
    let is_rich = |flag: &&Flag| {
        flag.is_named("--tui --interactive --progress --no-progress")
            || flag.is_named("--ui") && (!flag.takes_value() || flag.says().has("terminal|tui"))
    };
    const SIGNS: &str = "spinner*|progress bar*|progress report*|progress output|progress indicator*|\
        progress meter*|show progress|tui|ncurses|indicatif";
    if let Some(flag) = page.flags.iter().find(is_rich) {
        return Some(format!("declares `{}`", flag.name()));
    }
    if let Some(phrase) = page.words.find(SIGNS) {
        return Some(format!("mentions \"{phrase}\""));
    }
    // "Interactive" counts when it is said of a flag or a command, and is not denied.
    let offers_it = |text: &str| {
        let words = Words::new(text);
        // A flag that turns the interface off shows that there is one.
        words.has("start interactive|disable interactive|disable the interactive")
            || words.has("interactive|interactively")
                && !words.has("non interactive*|no interactive|never|not|interactive terminal")
    };
    let is_described = page.flags.iter().any(|flag| flag.description.split(". ").any(offers_it))
        || page.commands.iter().any(|entry| offers_it(&entry.summary));
    is_described.then(|| "describes an interactive mode".into())
}
