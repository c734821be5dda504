//! P2: structured output.

use serde_json::Value;

use super::{Judged, declared};
use crate::behavior::evidence::{BAD_FLAG, Evidence};
use crate::behavior::json;
use crate::behavior::prober::Call;
use crate::help::{Flag, Page};
use crate::verdict::{Verdict, fail, listing, not_applicable, opt_out, pass, quote, skip, warn};
use crate::words::{Words, is_one_of};

pub(super) fn prints_json(evidence: &Evidence) -> Judged {
    let help = evidence.run_with("--help")?;
    if !help.ending.is_exit() {
        return Ok(skip(format!("`--help` {}", help.ending.in_words())));
    }
    let Some(claim) = claim_of_json(evidence) else {
        return Ok(match evidence.is_partial {
            true => skip("no JSON output is offered in the part of the help that was read"),
            false => opt_out("the help offers no JSON output").unproved(),
        });
    };
    let seen = seen_in_json_mode(evidence).or_else(|| declared_probe(evidence));
    Ok(seen.or_else(|| refusal(evidence)).unwrap_or_else(|| pass(claim).unproved()))
}

/// Where the help says that the tool prints JSON.
fn claim_of_json(evidence: &Evidence) -> Option<String> {
    let by_flag = evidence.pages().find_map(|(place, page)| {
        let other = || Some(json::other_flag(page)?.name().into());
        let flag = json::mode(page).map(|mode| mode.join(" ")).or_else(other)?;
        Some(format!("{place} declares `{flag}`"))
    });
    by_flag.or_else(|| {
        let paragraphs = evidence.page.as_ref()?.text.split("\n\n");
        let is_prose = |it: &&str| !it.lines().any(|line| line.trim_start().starts_with('-'));
        let says_so = paragraphs.filter(is_prose).any(json::promises_json);
        says_so.then(|| "the help says that results are printed as JSON".into())
    })
}

fn seen_in_json_mode(evidence: &Evidence) -> Option<Verdict> {
    ["--help", "--version"].into_iter().find_map(|flag| {
        let [call, _] = evidence.in_json_mode(flag)?;
        let outcome = evidence.run(&call).ok().filter(|it| it.succeeded())?;
        json::whole(&outcome.stdout).or_else(|| json::whole(&outcome.stderr))?;
        Some(pass(format!("`{}` prints JSON", call.args.join(" "))))
    })
}

fn declared_probe(evidence: &Evidence) -> Option<Verdict> {
    let args = Some(&evidence.settings.p2.json_probe).filter(|args| !args.is_empty())?;
    let outcome = evidence.run(&Call::declared(args)).ok()?;
    let probe = format!("`{}` ([p2] json_probe in .anc.toml)", args.join(" "));
    Some(match (outcome.succeeded(), json::is_stream(&outcome.stdout)) {
        (true, true) => pass(format!("{probe} prints JSON")),
        (true, false) => fail(format!("{probe} prints no JSON on stdout")),
        (false, _) => fail(format!("{probe} {}", outcome.ending.in_words())),
    })
}

/// A tool that stops at its own JSON flag, before it gets to the bad one, does not have it.
fn refusal(evidence: &Evidence) -> Option<Verdict> {
    let [_, mode_first] = evidence.in_json_mode(BAD_FLAG)?;
    let outcome = evidence.run(&mode_first).ok().filter(|it| !it.succeeded())?;
    let line = outcome.stderr.lines().next()?;
    let words = Words::new(line);
    let refuses = words.has("unknown|unrecognized|unexpected|invalid|unsupported")
        && (words.has("json") || line.contains(&mode_first.args[0]))
        && !outcome.stderr.contains(BAD_FLAG.trim_start_matches('-'))
        && json::error_of(outcome).is_none();
    refuses.then(|| fail(format!("it refuses the JSON flag that it declares: {}", quote(line))))
}

pub(super) fn prints_schema(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let declared = &evidence.settings.p2.schema_command;
    let path: Vec<_> = declared.iter().flat_map(|it| it.split_whitespace()).collect();
    if let Some(command) = evidence.command(&path) {
        return Ok(pass(format!("`{}` ([p2] schema_command in .anc.toml)", command.name())));
    }
    let found = evidence.pages().find_map(|(place, page)| {
        let mut flags = page.flags_named("--schema --json-schema --output-schema --print-schema");
        let flag = flags.find(|it| !it.takes_path() && is_output_schema(&it.description));
        let command = page.command("schema").filter(|it| is_output_schema(&it.summary));
        let name = flag.map(Flag::name).or(command.map(|it| it.name.as_str()))?;
        Some(pass(format!("{place} lists `{name}`")))
    });
    Ok(found.unwrap_or_else(|| fail("no command or flag prints the schema of the output")))
}

/// A database has a schema too, and so has a file that a tool validates.
fn is_output_schema(description: &str) -> bool {
    let words = Words::new(description);
    let is_other = words.has("database*|table*|sql|graphql|validat*|config*|input");
    let is_shown = words.has("json schema*|print*|show*|emit*|dump*|display*|describe*|export*");
    description.is_empty() || words.has("output*|response*") || is_shown && !is_other
}

pub(super) fn has_one_envelope(evidence: &Evidence) -> Judged {
    evidence.page()?;
    if evidence.pages().all(|(_, page)| json::mode(page).is_none()) {
        return Ok(not_applicable("the help declares no JSON mode"));
    }
    let help = evidence.in_json_mode("--help").map(|[help, _]| evidence.run(&help)).transpose()?;
    let success = help.filter(|it| it.succeeded()).and_then(|it| json::whole(&it.stdout));
    compare_envelopes(success, super::errors::top_level_error(evidence)?)
}

pub(in crate::behavior) fn compare_envelopes(
    success: Option<Value>,
    error: Option<Value>,
) -> Judged {
    let (Some(Value::Object(success)), Some(Value::Object(error))) = (success, error) else {
        return Ok(skip("JSON mode did not give both a success and an error to compare"));
    };
    let is_shared = |key: &&String| {
        is_one_of(key, "data results items count total") || error.contains_key(*key)
    };
    let missing: Vec<_> = success.keys().filter(|key| !is_shared(key)).collect();
    Ok(match missing.is_empty() {
        true => pass("a success and an error have the same keys"),
        false => warn(format!("an error lacks {}, which a success has", listing(missing))),
    })
}

pub(super) fn has_json_alias(evidence: &Evidence) -> Judged {
    declared(evidence, "--json", |page| {
        let with_value = || page.flag("--json").filter(|&it| json::other_flag(page) == Some(it));
        json::switch(page).or_else(with_value)
    })
}

pub(super) fn has_more_formats(evidence: &Evidence) -> Judged {
    evidence.page()?;
    let found = evidence.pages().find_map(|(place, page)| Some((place, other_format(page)?)));
    let mut flags = evidence.pages().flat_map(|(_, page)| &page.flags);
    Ok(match (found, flags.find(|flag| json::picks_format(flag))) {
        (Some((place, flag)), _) => pass(format!("{place} offers more through `{}`", flag.name())),
        (None, Some(flag)) => warn(format!("`{}` lists no further output format", flag.name())),
        (None, None) => not_applicable("no flag picks a format"),
    })
}

/// A flag that selects an output format other than text and JSON.
fn other_format(page: &Page) -> Option<&Flag> {
    const FORMATS: &str = "csv|tsv|yaml|yml|toml|xml|ndjson|markdown|html|sarif|junit|checkstyle";
    page.flags.iter().find(|flag| {
        let says = flag.says();
        let choices = flag.value.split([',', '|']).count();
        let is_switch = !flag.takes_value() && Words::new(flag.name()).iter().count() == 1;
        json::picks_format(flag)
            && (says.has(FORMATS) || says.has("output") && choices > 3 || lists_own_format(flag))
            || is_switch && Words::new(flag.name()).has(FORMATS) && says.has("output*|print*")
    })
}

/// Whether the description lists a format of the tool's own beside JSON: `(json, shell, colon)`.
fn lists_own_format(flag: &Flag) -> bool {
    const USUAL: &str =
        "json* text plain human* pretty table tree default auto none short long full";
    flag.description.split(['(', ')']).skip(1).step_by(2).any(|list| {
        let items = || list.split([',', '|']).map(|it| it.trim_matches([' ', '"', '\'']));
        items().all(|it| !it.contains(' '))
            && items().any(|it| it == "json")
            && items().any(|it| !it.is_empty() && !is_one_of(it, USUAL))
    })
}

pub(super) fn has_raw_flag(evidence: &Evidence) -> Judged {
    declared(evidence, "--raw", |page| {
        page.flag_meaning("--raw --raw-output", "-r", "output raw|raw output")
    })
}
