//! Code that mends a row, for the parser that the tool uses.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Row, Scorecard};

/// A few lines to adapt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// The language, as a Markdown code fence names it.
    pub language: &'static str,
    /// The code.
    pub code: String,
}

#[derive(Deserialize)]
struct Tables {
    requirements: BTreeMap<String, Need>,
    /// For each parser: its `language`, and a template for each kind of need.
    parsers: BTreeMap<String, BTreeMap<String, String>>,
    /// Templates that hold for every parser of a language.
    languages: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Need {
    kind: String,
    flag: String,
    help: String,
    /// The first is the default.
    values: Vec<String>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    toml::from_str(include_str!("snippets.toml")).expect("the tests read the same table")
});

impl Scorecard {
    /// Code that would mend the row, if it is a miss and the tool's parser was recognized.
    pub fn snippet(&self, row: &Row) -> Option<Snippet> {
        let parser = self.tool.parser.as_ref().filter(|_| row.status.is_miss())?;
        let (parser, need) = (TABLES.parsers.get(parser)?, TABLES.requirements.get(&row.id)?);
        let language = parser.get("language")?;
        let template =
            parser.get(&need.kind).or_else(|| TABLES.languages.get(language)?.get(&need.kind))?;
        let quoted: Vec<_> = need.values.iter().map(|it| format!("\"{it}\"")).collect();
        let code = template
            .trim_end()
            .replace("@flag", &need.flag)
            .replace("@field", &need.flag.replace('-', "_"))
            .replace("@help", &need.help)
            .replace("@default", need.values.first().map_or("", String::as_str))
            .replace("@values", &quoted.join(", "))
            .replace("@listed", &need.values.join(", "));
        Some(Snippet { language, code })
    }
}

#[cfg(test)]
mod tests {
    use ars_registry::anc::Requirement;

    use super::TABLES;

    #[test]
    fn each_need_is_of_a_requirement_and_each_parser_can_declare_flags() {
        for (id, need) in &TABLES.requirements {
            assert_eq!(Requirement::find(id).map(|it| it.id), Some(id.as_str()));
            let mut templates = TABLES.parsers.values().chain(TABLES.languages.values());
            assert!(templates.any(|it| it.contains_key(&need.kind)), "{id}");
        }
        assert_eq!(TABLES.parsers.len(), 9);
        for (name, parser) in &TABLES.parsers {
            for kind in ["language", "switch", "choice", "number", "text", "examples", "env"] {
                assert!(parser.contains_key(kind), "{name} lacks {kind}");
            }
        }
    }
}
