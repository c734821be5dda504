//! The part of P1 that is about secrets: arguments show in `ps` and in a shell's history.

use ars_registry::anc::Status;

use super::Judged;
use crate::behavior::evidence::Evidence;
use crate::help::{Flag, Page};
use crate::verdict::{fail, listing, not_applicable, pass};
use crate::words::{Words, is_one_of};

/// The endings of a flag that takes a secret without putting it in the arguments.
const OTHER_WAYS: [&str; 4] = ["-file", "-stdin", "-fd", "-path"];

/// The words of a flag that is about something else, though a secret's name is in it.
const HARMLESS: &str = "no|ask|prompt|show|print|use|page|next|starting|continuation|pagination|\
    max|stop|eos|bos|pad|idempotency|cursor|after|allow";

const STDIN: &str = "stdin|standard input";

pub(super) fn keeps_secrets(evidence: &Evidence) -> Judged {
    let top = evidence.page()?;
    let own = evidence.commands.iter().filter_map(|it| Some((Some(it.name()), it.page.as_ref()?)));
    let (mut safe, mut leaky) = (Vec::new(), Vec::new());
    let (mut careful, mut careless) = (Vec::new(), Vec::new());
    for (command, page) in [(None, top)].into_iter().chain(own) {
        let shows_values = page.flags.iter().any(Flag::takes_value);
        for flag in &page.flags {
            let name = flag.name();
            let stem = OTHER_WAYS.iter().find_map(|suffix| name.strip_suffix(suffix));
            let is_switch = stem.is_none() && shows_values && !flag.takes_value();
            let is_inherited = command.is_some() && top.flag(name).is_some();
            let is_secret = names_secret(stem.unwrap_or(name)) || is_described_as_secret(flag);
            if !is_secret || is_switch || is_inherited {
                continue;
            }
            let (flags, commands) = match stem.is_some() || has_other_way(flag, page) {
                true => (&mut safe, &mut careful),
                false => (&mut leaky, &mut careless),
            };
            commands.extend(command.clone());
            if !flags.contains(&name) {
                flags.push(name);
            }
        }
    }
    let verdict = match (&safe[..], &leaky[..]) {
        (_, [_, ..]) => fail(format!("no file or stdin is offered for {}", listing(leaky))),
        ([_, ..], []) => pass(format!("a file or stdin is offered for {}", listing(safe))),
        ([], []) => not_applicable("no flag takes a secret"),
    };
    Ok(verdict.with_commands(Status::Pass, careful).with_commands(Status::Fail, careless))
}

/// Stdin counts only where it is offered for this secret, and not for the tool's input.
fn has_other_way(flag: &Flag, page: &Page) -> bool {
    let name = Words::new(flag.name());
    let noun = name.iter().next_back().unwrap_or_default();
    let is_twin = |other: &Flag| {
        let has_ending =
            OTHER_WAYS.iter().any(|it| other.name().strip_suffix(it) == Some(flag.name()));
        has_ending || other.says().has(STDIN) && other.says().has(noun)
    };
    let offers_stdin =
        |sentence: &str| Words::new(sentence).has(STDIN) && Words::new(sentence).has(noun);
    let prose = page.text.split("\n\n").filter(|it| !it.contains(" -"));
    flag.takes_path()
        || flag.says().has("path to|file containing|from a file")
        || flag.says().has(STDIN)
        || ["read from -", "from `-`"].iter().any(|it| flag.description.contains(it))
        || page.flags.iter().any(is_twin)
        || page.words.has(STDIN) && prose.flat_map(|it| it.split('.')).any(offers_stdin)
}

/// `--api-token` does. `--max-tokens`, `--secret-name` and `--page-token` do not.
fn names_secret(flag: &str) -> bool {
    const SECRETS: &str = "token password passwd passphrase secret apikey credential credentials";
    let words = Words::new(flag);
    let is_secret = match words.iter().rev().take(2).collect::<Vec<_>>()[..] {
        ["key", kind] => is_one_of(kind, "api auth private secret"),
        [last, ..] => is_one_of(last, SECRETS),
        [] => false,
    };
    is_secret && !words.has(HARMLESS)
}

/// `--pat <token>` is, by its value, and `--auth TEXT  The credentials to use` by its description.
fn is_described_as_secret(flag: &Flag) -> bool {
    const OPENINGS: [&str; 7] = [
        "password",
        "passphrase",
        "credentials",
        "access token",
        "personal access token",
        "api key",
        "api token",
    ];
    let (name, value, description) =
        (Words::new(flag.name()), Words::new(&flag.value), Words::new(&flag.description));
    let words = description.iter().skip_while(|it| is_one_of(it, "the a an your"));
    let opening = words.take(4).collect::<Vec<_>>().join(" ");
    let goes_on = |rest: &str| {
        rest.split_whitespace().next().is_none_or(|it| is_one_of(it, "to for of used"))
    };
    let is_said = OPENINGS.iter().any(|it| opening.strip_prefix(it).is_some_and(goes_on));
    let is_shown = value.iter().count() == 1 && value.has("token|password|passphrase");
    flag.takes_value() && (is_said || is_shown) && !name.has(HARMLESS)
}
