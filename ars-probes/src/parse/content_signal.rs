//! Content signals, as a header or a line of robots.txt gives them.

use std::collections::BTreeMap;

const MAX_SIGNALS: usize = 100;

/// Each use of the content, in lower case, and whether it is allowed.
pub(crate) type Signals = BTreeMap<String, bool>;

/// Adds each `key=yes` and `key=no` of a value. The last for a key wins.
pub(crate) fn read_into(signals: &mut Signals, value: &str) {
    for (key, answer) in value.split([',', ';']).filter_map(|pair| pair.split_once('=')) {
        let key = key.trim().to_ascii_lowercase();
        let is_allowed = match answer.trim().to_ascii_lowercase().as_str() {
            "yes" => true,
            "no" => false,
            _ => continue,
        };
        // A signal with a path before it is for that path alone.
        let is_key = !key.is_empty() && !key.contains(char::is_whitespace);
        if is_key && (signals.len() < MAX_SIGNALS || signals.contains_key(&key)) {
            signals.insert(key, is_allowed);
        }
    }
}

/// The signals of a `Content-Signal` header.
pub(crate) fn parse(header: &str) -> Signals {
    let mut signals = Signals::new();
    read_into(&mut signals, header);
    signals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_yes_and_no_count_and_the_last_wins() {
        let signals = parse("Search=YES; ai-train=yes,ai-input=maybe, =no, ai-train = no");
        assert_eq!(signals, [("ai-train".into(), false), ("search".into(), true)].into());
    }
}
