//! Generates the tables of page checks and of agents' limits.

use std::fmt::Write;

use serde::Deserialize;

use crate::{Result, constant, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    check: Vec<Check>,
    limit: Vec<Limit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    id: String,
    severity: Severity,
    title: String,
    reason: String,
    advice: String,
    example: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Note,
    Warn,
    Fail,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    agent: String,
    chars: usize,
    detail: String,
    source: String,
}

/// A malformed or repeated id is left for the compiler to refuse.
pub(crate) fn generate() -> Result<String> {
    let Tables { check: checks, limit: limits } = read("pages.toml")?;
    if !limits.is_sorted_by_key(|limit| limit.chars) {
        return Err("pages.toml: the limits must go from the least to the greatest".into());
    }
    let mut code = String::from("impl PageCheck {\n");
    for Check { id, severity, title, reason, advice, example } in &checks {
        if [title, reason, advice, example].iter().any(|text| text.trim().is_empty()) {
            return Err(format!("pages.toml: {id} has a blank text").into());
        }
        writeln!(
            code,
            "/// `{id}`: {title}.\npub const {}: Self = Self {{ id: CheckId::known({id:?}), \
             severity: Severity::{severity:?}, title: {title:?}, reason: {reason:?}, \
             advice: {advice:?}, example: {example:?} }};",
            constant(id)
        )?;
    }
    code += "/// Every page check.\npub const ALL: &[Self] = &[";
    for check in &checks {
        writeln!(code, "Self::{},", constant(&check.id))?;
    }
    code += "];\n}\nimpl AgentLimit {\n/// Every known limit, from the least.\n";
    code += "pub const ALL: &[Self] = &[";
    for Limit { agent, chars, detail, source } in &limits {
        writeln!(
            code,
            "Self {{ agent: {agent:?}, chars: {chars}, detail: {detail:?}, source: {source:?} }},"
        )?;
    }
    Ok(code + "];\n}\n")
}
