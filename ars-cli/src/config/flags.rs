//! Turns the keys of `ars.toml` into arguments.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;

use ars_gate::suggestion;
use clap::builder::Resettable;
use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use toml::{Table, Value};

use super::{COMMANDS, File, trust};
use crate::failure::Failure;

/// `json` is left out because it would win over a `--format` on the command line.
const COMMAND_LINE_ONLY: [&str; 5] = ["config", "no-config", "help", "json", "out"];

/// Checks the keys for all `commands`, and gives the arguments for the one that is `running`.
///
/// A key at the top serves each command that has the flag, and one in a command's table wins.
pub(super) fn arguments(
    file: &File,
    mut top: Table,
    commands: &[&Command],
    running: &str,
    given: &ArgMatches,
) -> Result<Vec<OsString>, Failure> {
    let tables = commands.iter().map(|command| file.take_table(&mut top, command.get_name()));
    let tables = tables.collect::<Result<Vec<_>, _>>()?;
    reject_unknown(file, &top, "", commands)?;
    let mut chosen = BTreeMap::new();
    for (command, own) in commands.iter().zip(&tables) {
        let prefix = format!("{}.", command.get_name());
        reject_unknown(file, own, &prefix, &[command])?;
        for (prefix, table) in [("", &top), (&prefix, own)] {
            for (key, value) in table {
                let Some(flag) = find(command, key) else { continue };
                let refuse = |problem| file.error(format_args!("`{prefix}{key}` {problem}"));
                let arguments = spell(file, flag, value).map_err(refuse)?;
                try_out(flag, &arguments).map_err(refuse)?;
                if command.get_name() == running && !is_set(given, flag.get_id().as_str()) {
                    if !(file.named || arguments.is_empty()) {
                        trust::require_harmless(flag, value, given).map_err(refuse)?;
                    }
                    chosen.insert(flag.get_id(), arguments);
                }
            }
        }
    }
    Ok(chosen.into_values().flatten().collect())
}

fn names(flag: &Arg) -> Vec<&str> {
    flag.get_long_and_visible_aliases().unwrap_or_default()
}

fn find<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|flag| names(flag).contains(&key))
}

pub(super) fn is_set(given: &ArgMatches, id: &str) -> bool {
    given.try_contains_id(id).unwrap_or(false)
        && given.value_source(id) != Some(ValueSource::DefaultValue)
}

fn reject_unknown(
    file: &File,
    table: &Table,
    prefix: &str,
    commands: &[&Command],
) -> Result<(), Failure> {
    let flags = commands.iter().flat_map(|command| command.get_arguments());
    let known: Vec<_> = flags.flat_map(names).collect();
    let Some(key) = table.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(()) };
    let advice = match key.as_str() {
        "waivers" => "; waivers go under [waivers]".to_owned(),
        _ if table[key].is_table() => suggestion(key, COMMANDS.into_iter().chain(["waivers"])),
        _ => suggestion(key, known),
    };
    Err(file.error(format_args!("unknown key `{prefix}{key}`{advice}")))
}

/// The arguments that give `flag` this value. The error goes on from the key's name.
fn spell(file: &File, flag: &Arg, value: &Value) -> Result<Vec<OsString>, String> {
    let long = flag.get_long().unwrap_or_default();
    if COMMAND_LINE_ONLY.contains(&long) {
        return Err("can be given only on the command line".into());
    }
    let values = match (flag.get_action(), value) {
        (ArgAction::SetTrue, Value::Boolean(on)) => {
            return Ok(on.then(|| format!("--{long}").into()).into_iter().collect());
        }
        (ArgAction::SetTrue, _) => return Err("must be true or false, without quotes".into()),
        (ArgAction::Append, Value::Array(values)) => values.as_slice(),
        (_, value) => std::slice::from_ref(value),
    };
    let spell_one = |value: &Value| {
        let mut argument = OsString::from(format!("--{long}="));
        match value {
            Value::String(path) if flag.get_value_hint() == ValueHint::FilePath => {
                argument.push(file.path.with_file_name("").join(path));
            }
            Value::String(text) => argument.push(text),
            Value::Integer(number) => argument.push(number.to_string()),
            Value::Float(number) => argument.push(number.to_string()),
            other => {
                return Err(format!("takes a text or a number, not this {}", other.type_str()));
            }
        }
        Ok(argument)
    };
    values.iter().map(spell_one).collect()
}

/// Parses one key's arguments alone, so that an error can name the key.
fn try_out(flag: &Arg, arguments: &[OsString]) -> Result<(), String> {
    let alone = flag.clone().env(None).conflicts_with(Resettable::Reset);
    let parser = Command::new("ars").no_binary_name(true).arg(alone);
    parser.try_get_matches_from(arguments).map(drop).map_err(|error| {
        match (error.source(), error.get(ContextKind::ValidValue)) {
            (Some(cause), _) => format!("has a wrong value: {cause}"),
            (None, Some(ContextValue::Strings(choices))) if !choices.is_empty() => {
                format!("must be one of: {}", choices.join(", "))
            }
            _ => format!("has a wrong value: {}", error.kind()),
        }
    })
}
