//! SARIF 2.1.0, with all that GitHub's code scanning requires and within its limits.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Export, Gravity};
use crate::sheet::Item;
use crate::text::plain;
use crate::verdict::Mark;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub keeps this many results of a run, and rejects a run with five times as many.
const MAX_RESULTS: usize = 5_000;
/// GitHub's limit for a rule's description. Applied to every text, it also bounds the file.
const MAX_CHARS: usize = 1_000;

const PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Export<'_> {
    /// A SARIF log with a result for each problem, the gravest first.
    pub fn sarif(&self) -> String {
        let mut problems = self.problems();
        let omitted = problems.len().saturating_sub(MAX_RESULTS);
        problems.truncate(MAX_RESULTS);
        let (mut rules, mut places, mut seen) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        let results = problems.into_iter().map(|(gravity, item)| {
            let mut result = self.result(gravity, item);
            result["ruleIndex"] = json!(*places.entry(item.id).or_insert_with(|| {
                rules.push(rule(item));
                rules.len() - 1
            }));
            let hash = fingerprint(item);
            let count = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            result["partialFingerprints"] =
                json!({"primaryLocationLineHash": format!("{hash:016x}:{count}")});
            result
        });
        let results: Value = results.collect();
        let mut properties = json!({
            "target": plain(self.sheet.target),
            "scoreVersion": plain(self.sheet.rubric),
            "score": self.sheet.score,
            "omittedResults": omitted,
        });
        if let Some(range) = &self.sheet.range {
            properties["incomplete"] = json!({"lowest": range.lowest, "highest": range.highest});
        }
        if let Some(verdict) = self.verdict {
            properties["gate"] = verdict.headline().into();
        }
        let driver =
            json!({"name": "ars", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules});
        let mut log = json!({
            "$schema": SCHEMA,
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results, "properties": properties}],
        });
        // Another crate in the build can turn on serde_json's `preserve_order`.
        log.sort_all_objects();
        format!("{log:#}\n")
    }

    fn result(&self, gravity: Gravity, item: &Item) -> Value {
        let seen = first_text([item.message, item.title, item.id]);
        let text = match item.subject().or(item.url.filter(|url| url.contains("://"))) {
            Some(place) => format!("{seen} ({place})"),
            None => seen.to_owned(),
        };
        let line = item.line.unwrap_or(1).max(1);
        let mut result = json!({
            "ruleId": plain(item.id),
            "level": match gravity {
                Gravity::Error => "error",
                Gravity::Warning => "warning",
                Gravity::Note => "note",
            },
            "message": message(&text),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&self.path(item), PATH).to_string()},
                "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1},
            }}],
        });
        if let Some(Mark::Waived(reason)) = self.verdict.and_then(|verdict| verdict.mark(item)) {
            result["suppressions"] = json!([{"kind": "external", "justification": plain(reason)}]);
        }
        result
    }
}

fn rule(item: &Item) -> Value {
    let title = first_text([item.title, item.id]);
    json!({
        "id": plain(item.id),
        "shortDescription": message(title),
        "fullDescription": message(first_text([item.reason, title])),
        "help": message(first_text([item.advice.unwrap_or_default(), title])),
        "properties": {"tags": [plain(item.group)]},
    })
}

/// GitHub takes no empty text where it requires one.
fn first_text<const N: usize>(texts: [&str; N]) -> &str {
    texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or("(no text)")
}

/// In a message, braces mark a placeholder (section 3.11.5) and brackets a link (3.11.6).
fn message(text: &str) -> Value {
    let (mut escaped, mut length) = (String::new(), 0);
    for character in plain(text).chars() {
        let escape = match character {
            '{' | '}' => Some(character),
            '[' | ']' | '\\' => Some('\\'),
            _ => None,
        };
        length += 1 + usize::from(escape.is_some());
        if length >= MAX_CHARS {
            escaped.push('…');
            break;
        }
        escaped.extend(escape.into_iter().chain([character]));
    }
    json!({"text": escaped})
}

/// FNV-1a of the item's identity. If this changed, every open alert would close and open anew.
fn fingerprint(item: &Item) -> u64 {
    let bytes = item.identity().into_iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
