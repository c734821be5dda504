//! Tells whether two answers are one template, filled in twice.

use regex::Captures;

use crate::text::pattern;

const COMPARED_START: usize = 8_000;

/// Whether two bodies differ only in ids, nonces, numbers, white space and the `paths` asked for.
pub(crate) fn is_same_answer(one: &str, other: &str, paths: [&str; 2]) -> bool {
    let (shorter, longer) = (one.len().min(other.len()), one.len().max(other.len()));
    one == other || (longer <= 2 * shorter + 1_000 && shape(one, paths) == shape(other, paths))
}

/// As [`is_same_answer`], for bodies of which only the start is known.
pub(crate) fn opens_alike(one: &str, other: &str, paths: [&str; 2]) -> bool {
    let [one, other] =
        [one, other].map(|body| shape(&body[..body.floor_char_boundary(COMPARED_START)], paths));
    // What was cut off in mid-word differs.
    let compared = one.len().max(other.len()) * 3 / 4;
    one.as_bytes().get(..compared).is_some_and(|start| other.as_bytes().starts_with(start))
}

/// An app shell links to `/docs` whatever it was asked, so both paths go from both bodies.
fn shape(body: &str, mut paths: [&str; 2]) -> String {
    // One path may be part of the other.
    paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
    let body = paths.iter().fold(body.to_owned(), |body, path| without_path(&body, path));
    let body = pattern!(r#"(?i-u:nonce)\\?["']?\s*[=:]\s*\\?["']?[A-Za-z0-9+/_=-]+"#)
        .replace_all(&body, "");
    let without_ids = pattern!(r"[A-Za-z0-9+/_=-]{16,}").replace_all(&body, |run: &Captures| {
        let has_digits = run[0].bytes().any(|byte| byte.is_ascii_digit());
        let capitals = run[0].bytes().filter(u8::is_ascii_uppercase).count();
        if has_digits || capitals >= 4 { String::new() } else { run[0].to_owned() }
    });
    pattern!(r"[A-Za-z]*[0-9][A-Za-z0-9]*|\b[a-f]{8,}\b|\s+")
        .replace_all(&without_ids, "")
        .into_owned()
}

/// A body less each echo of a path: plain, in JSON, in HTML, or as a query's value.
fn without_path(body: &str, path: &str) -> String {
    let path = path.trim_matches('/');
    let mut forms: Vec<_> =
        ["/", "\\/", "%2F", "%2f", "&#x2F;", "&#47;"].map(|slash| path.replace('/', slash)).into();
    forms.dedup();
    forms.retain(|form| !form.is_empty());
    forms.iter().fold(body.to_owned(), |body, form| body.replace(form, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 2] = ["/made-up", "/docs/start"];

    #[test]
    fn ids_nonces_numbers_and_the_path_make_no_difference() {
        for (one, other) in [
            ("<script nonce=\"qZkXvTfR\">", "<script nonce=\"hnybeguk\">"),
            ("<meta content='qZ3k/v9TfR1m+c8LpA0s=='>", "<meta content='HnyBeGuKdJoMtVxa'>"),
            (
                "id 123e4567-e89b-abcd-a456-426614174000.",
                "id 00000000-dead-beef-0000-000000000001.",
            ),
            ("took 3 ms, ray 8f2a", "took 140 ms,\nray c01d"),
            (
                r#"{"no":"\/made-up"} <a href=/docs/start>"#,
                r#"{"no":"\/docs\/start"} <a href=/docs/start>"#,
            ),
        ] {
            assert!(is_same_answer(one, other, PATHS), "{one}");
        }
    }

    #[test]
    fn other_words_do() {
        assert!(!is_same_answer("<title>Acme</title>", "<title>Rates</title>", PATHS));
        assert!(!is_same_answer("{\"ok\":false}", "{\"ok\":true}", PATHS));
    }
}
