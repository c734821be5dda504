//! What must hold of each parser, for any text.
//!
//! The parsers are private to ars-probes, so their source is compiled here a second time.

#![allow(dead_code, unused_imports, reason = "the probes that use the rest are not included")]

#[path = "../../src/evidence/openapi/lower.rs"]
mod lower;
#[path = "../../src/parse/mod.rs"]
mod parse;
#[path = "../../src/evidence/openapi/references.rs"]
mod references;
#[path = "../../src/text.rs"]
mod text;

use std::collections::HashSet;

use serde_json::Value;

use self::parse::json::Json;
use self::parse::robots::Access;

/// A crawler is blocked only by a Disallow line, and the kind of line ending changes nothing.
pub fn robots(text: &str) {
    let access = |text: &str| {
        let file = parse::robots::RobotsTxt::parse(text);
        [("GPTBot", "/"), ("A", "/docs/a%20b.md?c")].map(|(agent, path)| file.access(agent, path))
    };
    let lines: Vec<_> = text::lines(text).collect();
    for access in access(text) {
        if let Access::Blocked { line } = access {
            assert!(lines[line - 1].to_ascii_lowercase().contains("disallow"));
        }
    }
    for ending in ["\n", "\r", "\r\n"] {
        assert_eq!(access(&lines.join(ending)), access(text));
    }
}

/// No more locations are kept than were asked for, and none is blank.
pub fn sitemap(text: &str) {
    let locations = parse::sitemap::parse(text.as_bytes(), 3).unwrap_or_default().locations;
    assert!(locations.len() <= 3 && locations.iter().all(|it| !it.href.trim().is_empty()));
}

/// Links that are written out read back the same, whatever is quoted beside them.
pub fn link(text: &str) {
    let read = |header: &str| -> Vec<_> {
        parse::link_header::parse(header).into_iter().map(|it| (it.href, it.relations)).collect()
    };
    let (links, title) = (read(text), quoted(text));
    let written = links.iter().take(8).map(|(href, relations)| {
        format!("<{href}>; title={title}; rel={}", quoted(&relations.join(" ")))
    });
    assert_eq!(read(&written.collect::<Vec<_>>().join(", ")), links[..links.len().min(8)]);
}

/// A quoted value is read back whole, and starts no challenge of its own.
pub fn challenge(text: &str) {
    parse::challenge::parse(text);
    let challenges = parse::challenge::parse(&format!("Bearer realm={}, Basic", quoted(text)));
    assert!(challenges.iter().map(|challenge| &challenge.scheme).eq(["bearer", "basic"]));
    assert!(challenges[0].values("realm").eq([text]));
}

/// The borrowed view sees what serde_json's tree holds.
pub fn json(text: &str) {
    let view = Json::parse(text);
    view.unwrap_or_default().texts().for_each(drop);
    if let Ok(tree) = serde_json::from_str(text) {
        assert_same(view.expect("valid JSON has a view"), &tree);
    }
}

/// YAML is refused, or becomes valid JSON.
pub fn yaml(text: &str) {
    if let Ok(json) = parse::yaml::to_json(text) {
        assert!(Json::parse(&json).is_some(), "{json}");
    }
}

/// No operation is handed over twice.
pub fn openapi(text: &str) {
    let (root, mut seen) = (Json::parse(text).unwrap_or_default(), HashSet::new());
    let _past_a_limit = lower::each_operation(root, root.get("paths"), false, |lowered| {
        assert!(seen.insert((lowered.path.to_owned(), lowered.method.to_owned())));
    });
}

/// Reading ends, with no panic.
pub fn html(text: &str) {
    parse::not_found::says_so(text);
    parse::likeness::is_same_answer(text, "", ["/a", "/a/b"]);
    let _past_a_limit = parse::html::read(text, true);
}

/// Reading ends, with no panic.
pub fn markdown(text: &str) {
    parse::markdown::inline_links(text).for_each(drop);
    parse::markdown::unclosed_fence(text);
    parse::markdown::MarkdownOutline::read(text);
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn assert_same(view: Json<'_>, tree: &Value) {
    assert_eq!(view.text().as_deref(), tree.as_str());
    assert_eq!(view.boolean(), tree.as_bool());
    assert_eq!(view.number().is_some(), tree.is_number());
    assert_eq!((view.is_list(), view.is_object()), (tree.is_array(), tree.is_object()));
    match tree {
        Value::Array(items) => {
            assert_eq!((view.items().len(), view.is_filled()), (items.len(), !items.is_empty()));
            view.items().zip(items).for_each(|(view, item)| assert_same(view, item));
        }
        Value::Object(members) => {
            assert_eq!(view.is_filled(), !members.is_empty());
            members.iter().for_each(|(key, value)| assert_same(view.get(key), value));
        }
        _ => assert!(!view.is_filled()),
    }
}
