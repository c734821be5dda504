//! The patterns with which users name pages and commands, in a scan and in a waiver alike.

/// Whether `pattern` matches all of `text`. In it, `*` stands for any characters.
pub fn matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// As [`matches()`], but a slash at the end of either makes no difference.
pub fn matches_path(pattern: &str, path: &str) -> bool {
    matches(pattern, path) || matches(pattern.trim_end_matches('/'), path.trim_end_matches('/'))
}
