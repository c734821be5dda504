//! A server's tools, and which of them may be called.

use std::collections::HashMap;

use super::Step;
use crate::evidence::Miss;
use crate::parse::json::Json;

const KEPT_ARGUMENTS: usize = 20;

#[derive(Debug, Clone)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) is_strict: bool,
    /// Whether its schema names a dialect before 2020-12.
    pub(crate) has_old_dialect: bool,
    pub(crate) is_read_only: bool,
    pub(crate) has_destructive_hint: bool,
    /// Read-only, and in no way in need of arguments.
    pub(crate) is_safe: bool,
    /// The arguments that it requires, if it is read-only.
    pub(crate) required: Vec<String>,
    /// The `ui://` resource that shows its results.
    pub(crate) view: Option<String>,
}

/// The size of one page of tools.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Menu {
    pub(crate) tools: usize,
    pub(crate) tokens: usize,
}

pub(crate) struct Listing {
    /// That of the first page.
    pub(crate) menu: Menu,
    /// Each request for a page, of which there is at least one.
    pub(crate) pages: Vec<Step<()>>,
    /// Each name once.
    pub(crate) tools: Vec<Tool>,
    /// Whether the last page that was read names another.
    goes_on: bool,
}

impl Listing {
    pub(crate) fn new(pages: Vec<Step<()>>, listed: Vec<Tool>, menu: Menu, goes_on: bool) -> Self {
        Self { menu, pages, tools: each_name_once(listed), goes_on }
    }

    /// The tools of one page, its size, and the cursor of the next.
    pub(crate) fn read_page(message: Json<'_>) -> Option<(Vec<Tool>, Menu, Option<String>)> {
        let page = [message.get("result"), message]
            .into_iter()
            .map(|page| page.fields(["tools", "nextCursor"]));
        let [tools, cursor] = page.into_iter().find(|[tools, _]| tools.is_list())?;
        let named: Vec<_> = tools.items().filter_map(Tool::read).collect();
        let menu = Menu { tools: named.len(), tokens: (compact_chars(tools.raw()) + 2) / 4 };
        Some((named, menu, cursor.filled_text().map(String::from)))
    }

    /// Why the server may have more tools than were read.
    pub(crate) fn doubt(&self) -> Option<Miss> {
        let Step { source, outcome, .. } = self.pages.last()?;
        let read = self.pages.len();
        let unread = || source.absent(format!("has more than the {read} pages that are read"));
        outcome.clone().err().or_else(|| self.goes_on.then(unread)).map(Miss::undecided)
    }

    pub(crate) fn first_page(&self) -> &Step<()> {
        &self.pages[0]
    }
}

/// The length of valid JSON with no white space between its tokens, and no `\u` escapes.
fn compact_chars(json: &str) -> usize {
    let (mut chars, mut length, mut in_text) = (json.chars(), 0, false);
    while let Some(c) = chars.next() {
        in_text ^= c == '"';
        length += match c {
            '\\' if chars.next() == Some('u') => chars.nth(3).map_or(0, |_| 1),
            '\\' => 2,
            _ => usize::from(in_text || !c.is_whitespace()),
        };
    }
    length
}

/// The first entry of each name. A call goes by name, so it is safe only if all its entries are.
fn each_name_once(listed: Vec<Tool>) -> Vec<Tool> {
    let (mut tools, mut places) = (Vec::<Tool>::new(), HashMap::new());
    for tool in listed {
        let place = *places.entry(tool.name.clone()).or_insert(tools.len());
        match tools.get_mut(place) {
            Some(first) => {
                first.is_safe &= tool.is_safe;
                first.required.retain(|_| tool.is_read_only);
            }
            None => tools.push(tool),
        }
    }
    tools
}

impl Tool {
    fn read(tool: Json<'_>) -> Option<Self> {
        let [name, schema, annotations, meta] =
            tool.fields(["name", "inputSchema", "annotations", "_meta"]);
        let [read_only, destructive] = annotations.fields(["readOnlyHint", "destructiveHint"]);
        let required = if read_only.is_true() { schema.get("required") } else { Json::default() };
        let view = meta.get("ui").get("resourceUri").or(meta.get("ui/resourceUri")).text();
        Some(Self {
            name: name.filled_text()?.into_owned(),
            is_strict: is_strict(schema),
            has_old_dialect: schema
                .get("$schema")
                .text()
                .is_some_and(|it| it.contains("draft-0") || it.contains("2019-09")),
            is_read_only: read_only.is_true(),
            has_destructive_hint: destructive.boolean().is_some(),
            is_safe: read_only.is_true() && needs_no_arguments(schema),
            required: required
                .items()
                .filter_map(Json::filled_text)
                .take(KEPT_ARGUMENTS)
                .map(String::from)
                .collect(),
            view: view.filter(|uri| uri.starts_with("ui://")).map(String::from),
        })
    }
}

fn is_strict(schema: Json<'_>) -> bool {
    let [kind, properties] = schema.fields(["type", "properties"]);
    let mut is_strict = kind.is("object");
    properties.each_member(|_, property| {
        let [constant, constraints @ ..] =
            property.fields(["const", "type", "enum", "anyOf", "oneOf", "allOf", "$ref"]);
        is_strict &= constant.exists() || constraints.into_iter().any(Json::is_set);
    });
    is_strict
}

/// Whatever is odd about a schema counts against calling its tool.
fn needs_no_arguments(schema: Json<'_>) -> bool {
    let [required, min_properties, indirect @ ..] =
        schema.fields(["required", "minProperties", "$ref", "allOf", "anyOf", "oneOf"]);
    (schema.is_object() || !schema.exists())
        && (!required.exists() || (required.is_list() && !required.is_filled()))
        && (!min_properties.exists() || min_properties.number().is_some_and(|least| least <= 0.0))
        && !indirect.into_iter().any(Json::exists)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(rest: &str) -> Tool {
        Tool::read(Json::parse(&format!(r#"{{"name":"t",{rest}}}"#)).unwrap()).unwrap()
    }

    fn read_only(schema: &str) -> Tool {
        tool(&format!(r#""annotations":{{"readOnlyHint":true}},"inputSchema":{schema}"#))
    }

    #[test]
    fn a_tool_is_safe_only_beyond_doubt() {
        assert!(read_only(r#"{"required":[],"minProperties":0}"#).is_safe);
        for schema in [
            r#"{"required":["a"]}"#,
            r#"{"required":"a"}"#,
            r#"{"required":null}"#,
            r#"{"minProperties":"1"}"#,
            r#"{"allOf":null}"#,
            "[]",
        ] {
            assert!(!read_only(schema).is_safe, "{schema}");
        }
        assert!(!tool(r#""annotations":{"readOnlyHint":"true"}"#).is_safe);
        assert!(!tool(r#""readOnlyHint":true"#).is_safe);
    }

    #[test]
    fn a_menu_is_measured_as_compact_json() {
        assert_eq!(
            compact_chars("[ {\"a \\\" \\u00e9\" :\n 1} ]"),
            r#"[{"a \" é":1}]"#.chars().count()
        );
    }

    #[test]
    fn a_name_listed_twice_is_safe_only_if_both_entries_are() {
        let tools = each_name_once(vec![read_only("{}"), tool(r#""annotations":{}"#)]);
        assert_eq!((tools.len(), tools[0].is_safe), (1, false));
    }
}
