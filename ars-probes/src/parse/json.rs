//! A borrowed view of JSON that splits only what is looked at.
//!
//! It builds no tree, so memory does not grow with a document and depth cannot overflow the stack.
//! A field of the wrong type reads as a missing one.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3};
use serde_json::value::RawValue;

/// The most items of one list, or members of one object, that are ever held at once.
pub(crate) const MAX_ITEMS: usize = 100_000;

/// One valid JSON value, or by default a missing one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// `text`, if the whole of it is one JSON value.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str::<&RawValue>(text).ok().map(|raw| Self(raw.get()))
    }

    pub(crate) fn raw(self) -> &'a str {
        self.0
    }

    pub(crate) fn exists(self) -> bool {
        !self.0.is_empty()
    }

    /// Whether it is there, and is not `null`, `false`, `0` or `""`.
    pub(crate) fn is_set(self) -> bool {
        !matches!(self.0, "" | "null" | "false" | "\"\"") && self.number() != Some(0.0)
    }

    pub(crate) fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub(crate) fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    /// Whether it is an object or a list with something in it.
    pub(crate) fn is_filled(self) -> bool {
        self.0.strip_prefix(['{', '[']).is_some_and(|rest| rest.trim_start().len() > 1)
    }

    pub(crate) fn is_filled_list(self) -> bool {
        self.is_list() && self.is_filled()
    }

    pub(crate) fn boolean(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub(crate) fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub(crate) fn number(self) -> Option<f64> {
        self.0.starts_with(|c: char| c == '-' || c.is_ascii_digit()).then(|| self.0.parse().ok())?
    }

    pub(crate) fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        // Half of a surrogate pair has no Rust form, and is left as it was written.
        let unescaped =
            inner.contains('\\').then(|| serde_json::from_str::<String>(self.0).ok()).flatten();
        Some(unescaped.map_or(Cow::Borrowed(inner), Cow::Owned))
    }

    /// A string that is not empty.
    pub(crate) fn filled_text(self) -> Option<Cow<'a, str>> {
        self.text().filter(|text| !text.is_empty())
    }

    /// Whether it is exactly this string.
    pub(crate) fn is(self, text: &str) -> bool {
        self.text().is_some_and(|own| own == text)
    }

    /// A string, or a number as it was written.
    pub(crate) fn scalar(self) -> Option<Cow<'a, str>> {
        self.text().or_else(|| self.number().map(|_| Cow::Borrowed(self.0)))
    }

    /// This value if it is set, else `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    pub(crate) fn get(self, key: &str) -> Self {
        self.fields([key])[0]
    }

    /// Several members in one pass. Of a repeated key the last counts, as in a browser.
    pub(crate) fn fields<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut found = [Self::default(); N];
        self.each_member(|key, value| {
            if let Some(place) = keys.iter().position(|wanted| *wanted == key) {
                found[place] = value;
            }
        });
        found
    }

    pub(crate) fn each_member(self, mut visit: impl FnMut(Cow<'a, str>, Self)) {
        let mut children = if self.is_object() { self } else { Self::default() }.children();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            visit(key.text().unwrap_or_default(), value);
        }
    }

    /// The first [`MAX_ITEMS`] members, and one more if there are more.
    pub(crate) fn members(self) -> Vec<(Cow<'a, str>, Self)> {
        let mut members = Vec::new();
        self.each_member(|key, value| {
            members.extend((members.len() <= MAX_ITEMS).then_some((key, value)))
        });
        members
    }

    /// The first [`MAX_ITEMS`] items, and one more if there are more.
    pub(crate) fn items(self) -> std::vec::IntoIter<Self> {
        let list = if self.is_list() { self } else { Self::default() };
        list.children().take(MAX_ITEMS + 1).collect::<Vec<_>>().into_iter()
    }

    /// Every key and every string in the value, at any depth.
    pub(crate) fn texts(self) -> impl Iterator<Item = Cow<'a, str>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            rest = &rest[memchr(b'"', rest.as_bytes())?..];
            take_value(&mut rest)?.text()
        })
    }

    /// The items of a list, or the keys and values of an object in turn.
    fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = self.0.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            rest = &rest[rest.bytes().position(|byte| !is_separator(byte))?..];
            take_value(&mut rest)
        })
    }
}

/// Splits off the value at the start of `text`. The text is known to be valid, so finding the end
/// takes only quotes and brackets, which is several times quicker than parsing it again.
fn take_value<'a>(text: &mut &'a str) -> Option<Json<'a>> {
    let bytes = text.as_bytes();
    let end = match *bytes.first()? {
        b'}' | b']' => return None,
        b'"' => string_end(bytes, 1)?,
        b'{' => container_end(bytes, b'{', b'}')?,
        b'[' => container_end(bytes, b'[', b']')?,
        _ => bytes.iter().position(|&byte| is_separator(byte) || matches!(byte, b'}' | b']'))?,
    };
    let (value, rest) = text.split_at_checked(end)?;
    *text = rest;
    Some(Json(value))
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b':')
}

fn string_end(bytes: &[u8], mut position: usize) -> Option<usize> {
    loop {
        position += memchr2(b'"', b'\\', bytes.get(position..)?)? + 1;
        if bytes[position - 1] == b'"' {
            return Some(position);
        }
        position += 1;
    }
}

fn container_end(bytes: &[u8], open: u8, close: u8) -> Option<usize> {
    let (mut position, mut depth) = (1, 1_usize);
    while depth > 0 {
        position += memchr3(b'"', open, close, &bytes[position..])? + 1;
        match bytes[position - 1] {
            b'"' => position = string_end(bytes, position)?,
            byte if byte == open => depth += 1,
            _ => depth -= 1,
        }
    }
    Some(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_means_present_and_not_falsy() {
        let text = r#" {"a": null, "b": false, "c": -0.0, "d": "",
                        "e": {}, "f": [ ], "g": "0", "h": 1e999} "#;
        let json = Json::parse(text).unwrap();
        let set = json.fields(["a", "b", "c", "d", "e", "f", "g", "h", "i"]).map(Json::is_set);
        assert_eq!(set, [false, false, false, false, true, true, true, true, false]);
        assert!(!json.get("f").is_filled());
    }

    #[test]
    fn odd_keys_and_repeats_do_not_hide_the_rest() {
        let json = Json::parse(r#"{"\ud800": 1, "a": 1, "\u0061": 2}"#).unwrap();
        assert_eq!(json.get("a").raw(), "2");
    }

    #[test]
    fn texts_are_keys_and_strings_unescaped() {
        let json = Json::parse(r#"{"a\\": ["b\"c", 1, {"d\/é": "\u002B"}]}"#).unwrap();
        assert_eq!(json.texts().collect::<Vec<_>>(), ["a\\", "b\"c", "d/é", "+"]);
    }

    #[test]
    fn brackets_quotes_and_escapes_inside_strings_end_nothing() {
        let items =
            [r#""]}\\""#, r#"{"}\"": ["{", {}], "é":-1.5e3}"#, r#"[[], "[" ,{"a":"]"}]"#, "7"];
        for gap in [",", " ,\r\n\t"] {
            let text = format!("[{}]", items.join(gap));
            let list = Json::parse(&text).unwrap();
            assert_eq!(list.items().map(Json::raw).collect::<Vec<_>>(), items);
            let members = list.items().nth(1).unwrap().fields(["}\"", "é"]);
            assert_eq!(members.map(Json::raw), [r#"["{", {}]"#, "-1.5e3"]);
        }
    }

    #[test]
    fn depth_costs_no_stack() {
        let deep = format!("{{\"deep\":{}{},\"a\":1}}", "[".repeat(200_000), "]".repeat(200_000));
        assert_eq!(Json::parse(&deep).unwrap().get("a").number(), Some(1.0));
        assert_eq!(Json::parse("{} trailing"), None);
    }
}
