//! Generates the `CheckId` constants and each rubric's table of checks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::rubrics::{self, Cap, Check, Rubric, Trigger};
use crate::{Result, constant};

/// A malformed id, and an unknown key or word under `[fetch]`, are left for the compiler to refuse.
pub(crate) fn generate() -> Result<String> {
    let rubrics = rubrics::read_all()?;
    let checks = rubrics.iter().flat_map(|rubric| &rubric.checks);
    let titles: BTreeMap<_, _> = checks.map(|check| (&check.id, &check.title)).collect();

    let mut code = String::from("impl CheckId {\n");
    for (id, title) in titles {
        writeln!(code, "/// `{id}`: {title}.")?;
        writeln!(code, "pub const {}: Self = Self::known({id:?});", constant(id))?;
    }
    code += "}\nimpl Rubric {\n";
    for (index, Rubric { stem, summary, .. }) in rubrics.iter().enumerate() {
        writeln!(code, "/// {summary}\npub const {}: Self = Self({index});", constant(stem))?;
    }
    let all = list(rubrics.iter().map(|rubric| format!("Self::{}", constant(&rubric.stem))));
    writeln!(code, "/// Every rubric, the default first.\npub const ALL: &[Self] = {all};\n}}")?;

    let names = list(rubrics.iter().map(|rubric| format!("{:?}", rubric.name)));
    writeln!(code, "const NAMES: &[&str] = {names};")?;
    writeln!(code, "static TABLES: &[Table] = {};", list(rubrics.iter().map(table)))?;
    Ok(code)
}

fn table(rubric: &Rubric) -> String {
    let sorted: BTreeSet<_> = rubric.checks.iter().map(|check| &check.id).zip(0..).collect();
    format!(
        "Table {{ score_version: {:?}, checks: {}, positions: {}, cap: {}, fetching: {} }}",
        rubric.score_version,
        list(rubric.checks.iter().map(|check| row(rubric, check))),
        list(sorted.iter().map(|(id, position)| format!("({}, {position})", check_id(id)))),
        optional(rubric.cap.as_ref().map(cap)),
        fetching(&rubric.fetch),
    )
}

fn row(rubric: &Rubric, check: &Check) -> String {
    let Check { id, layer, points, bonus, rule, title, reason, fix, example, .. } = check;
    let [surface, presumes] =
        [&check.surface, &check.presumes].map(|id| optional(id.as_deref().map(check_id)));
    let archetypes = match check.archetypes.as_slice() {
        [] => "crate::Archetype::ALL".to_owned(),
        some => list(some.iter().map(|it| format!("crate::Archetype::{it:?}"))),
    };
    let measurement =
        optional(rubric.measurement(id).map(|it| format!("crate::Measurement::{it:?}")));
    format!(
        "Check {{ id: {}, layer: Layer::{layer:?}, points: {points}, bonus: {bonus}, \
         rule: {rule:?}, surface: {surface}, presumes: {presumes}, archetypes: {archetypes}, \
         measurement: {measurement}, title: {title:?}, reason: {reason:?}, fix: {fix:?}, \
         example: {example:?} }}",
        check_id(id),
    )
}

fn cap(Cap { score, trigger }: &Cap) -> String {
    let triggers = list(trigger.iter().map(|Trigger { check, on_any_fail, reason }| {
        let check = check_id(check);
        format!("Trigger {{ check: {check}, on_any_fail: {on_any_fail}, reason: {reason:?} }}")
    }));
    format!("Cap {{ score: {score}, triggers: {triggers} }}")
}

fn optional(value: Option<String>) -> String {
    value.map_or_else(|| "None".to_owned(), |value| format!("Some({value})"))
}

/// A word is a variant of the enum that is named after its key.
fn fetching(fields: &toml::Table) -> String {
    let field = |(key, value): (&String, &toml::Value)| match value {
        toml::Value::String(word) => {
            format!("{key}: crate::fetching::{}::{}", camel_case(key), camel_case(word))
        }
        toml::Value::Boolean(flag) => format!("{key}: {flag}"),
        other => format!("{key}: {:?}", other.as_integer().unwrap_or(-1)),
    };
    format!("Fetching {{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.split(['-', '_']).map(capitalised).collect()
}

fn check_id(id: &str) -> String {
    format!("CheckId::{}", constant(id))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(",\n"))
}
