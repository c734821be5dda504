//! How a tool is asked for JSON, and what counts as having got it.

use serde_json::{Map, Value};

use crate::Outcome;
use crate::help::{Flag, Page};
use crate::words::{Words, is_one_of};

const JSON: &str = "json|jsonl|ndjson";
const PRINTS: &str = "output*|print*|emit*|show*|display*|return*|report*|result*";

/// Whether the flag's value picks a format for the output.
pub(super) fn picks_format(flag: &Flag) -> bool {
    const KINDS: &str = "output format fmt formatter reporter";
    const OF_OUTPUT: &str = "output out message report result results print display list dump";
    let name = Words::new(flag.name());
    let is_named = match name.iter().collect::<Vec<_>>()[..] {
        [kind] => is_one_of(kind, KINDS),
        ["output", "type" | "mode" | "style"] => true,
        [of, kind] => is_one_of(of, OF_OUTPUT) && is_one_of(kind, KINDS),
        _ => false,
    };
    let says = flag.says();
    let is_described = says.has("output format") && (flag.name().len() == 2 || says.has(JSON));
    let names_a_file = flag.takes_path() || says.has("output file|to file|to a file");
    // A `--fmt` or `--formatter` with no value is about reformatting files.
    let reformats = !flag.takes_value() && name.has("fmt|formatter") && !says.has("output");
    (is_named || is_described && flag.takes_value() && !name.has("log|logs"))
        && !names_a_file
        && !reformats
}

/// The arguments that turn the page's JSON output on: `--format json`, or else `--json`.
pub(super) fn mode(page: &Page) -> Option<Vec<String>> {
    let by_value = page.flags.iter().filter(|flag| picks_format(flag)).find_map(|flag| {
        let value = as_listed(flag, flag.says().find(JSON)?);
        // A value that is optional has to be attached.
        Some(match flag.value.starts_with("[=") {
            true => vec![format!("{}={value}", flag.name())],
            false => vec![flag.name().into(), value],
        })
    });
    by_value.or_else(|| Some(vec![switch(page)?.name().into()]))
}

/// A value in capitals only if the flag lists it so among other values in capitals. Prose writes
/// "JSON" whatever the value is.
fn as_listed(flag: &Flag, value: &str) -> String {
    let text = format!("{} {}", flag.value, flag.description);
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
    let has_capitals = ["TEXT", "TABLE", "PLAIN", "HUMAN"].iter().any(|it| words.contains(it));
    let is_capitals = has_capitals && flag.value != "TEXT" && !words.contains(&value);
    if is_capitals { value.to_ascii_uppercase() } else { value.into() }
}

/// `--json` or `--jsonl`, unless it is about the input.
pub(super) fn switch(page: &Page) -> Option<&Flag> {
    page.flags_named("--json --jsonl --ndjson").find(|it| !it.takes_value() && !is_about_input(it))
}

pub(super) fn is_about_input(flag: &Flag) -> bool {
    let says = flag.says();
    says.has("input|read|reads|parse|expect|post|send") && !says.has(PRINTS)
}

/// A flag that is no plain mode, but says that it prints JSON: `--to-json`, `--json FIELDS`, `-j`.
pub(super) fn other_flag(page: &Page) -> Option<&Flag> {
    page.flags.iter().find(|flag| {
        let name = Words::new(flag.name());
        let is_named = name.iter().next_back() == Some("json") || name.has("json output");
        let is_negated = name.has("no|from|log|logs|error|errors");
        let prints = flag.says().has(PRINTS) && flag.says().has(JSON);
        !is_negated
            && !flag.takes_path()
            && (is_named && prints || promises_json(&flag.description) && !flag.takes_value())
    })
}

/// Whether a text says something like "prints the results as JSON".
pub(super) fn promises_json(text: &str) -> bool {
    text.split(['.', ';']).map(Words::new).any(|sentence| {
        let words: Vec<_> = sentence.iter().collect();
        let is_promise = |at: usize| match &words[at.saturating_sub(6)..at] {
            [near @ .., "as" | "in"] => Words::new(&near.join(" ")).has(PRINTS),
            [.., verb] => is_one_of(verb, "output outputs print prints emit emits"),
            [] => false,
        };
        (0..words.len()).any(|at| words[at] == "json" && is_promise(at))
            && !sentence.has("not|no|never|log|logs")
    })
}

/// The JSON object or array that is all of `text`.
pub(super) fn whole(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(|it: &Value| it.is_object() || it.is_array())
}

/// The values of a text that is JSON, in one piece or line by line.
pub(super) fn values(text: &str) -> Option<Vec<Value>> {
    let values: Result<Vec<_>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    values.ok().filter(|it| !it.is_empty())
}

pub(super) fn is_stream(text: &str) -> bool {
    values(text).is_some()
}

/// The JSON that a failed run printed, on either stream.
pub(super) fn error_of(outcome: &Outcome) -> Option<Value> {
    whole(&outcome.stderr).or_else(|| whole(&outcome.stdout)).filter(|_| !outcome.succeeded())
}

/// Which of its three roles an error object lacks, at its top and one level down.
pub(super) fn missing_roles(error: &Map<String, Value>) -> Vec<&'static str> {
    let nested = error.values().filter_map(Value::as_object).flatten();
    let fields: Vec<_> = error.iter().chain(nested).collect();
    let texts = || fields.iter().filter_map(|(_, value)| value.as_str());
    let roles = [
        ("a field that marks it as an error", fields.iter().any(|(k, v)| marks_failure(k, v))),
        ("an id for the kind of error", texts().any(is_identifier)),
        ("a message", texts().any(is_message)),
    ];
    roles.into_iter().filter(|(_, is_there)| !is_there).map(|(role, _)| role).collect()
}

fn marks_failure(key: &str, value: &Value) -> bool {
    const KEYS: &str = "error status state outcome result kind type code reason severity level";
    const FINE: &str = "ok success succeeded passed pass complete completed done";
    let key = key.to_ascii_lowercase();
    match value {
        Value::Bool(false) => is_one_of(&key, "ok success"),
        Value::Bool(true) | Value::Object(_) => key == "error",
        Value::Number(_) => is_one_of(&key, KEYS),
        Value::String(text) => {
            let text = text.to_ascii_lowercase();
            is_one_of(&text, "error err failed failure fail")
                || is_one_of(&key, KEYS) && !text.is_empty() && !is_one_of(&text, FINE)
        }
        _ => false,
    }
}

fn is_identifier(text: &str) -> bool {
    text.len() <= 64
        && text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn is_message(text: &str) -> bool {
    text.len() >= 4 && (text.contains(' ') || text.ends_with(['.', '!', '?']))
}
