//! The public name of a URL whose query may hold a token.

use std::hash::Hasher;

use siphasher::sip::SipHasher24;
use url::Url;

use crate::text::pattern;

/// Parameters that only choose a view of a page. Any other may be a key to it.
const HARMLESS: [&str; 9] =
    ["hl", "lang", "language", "locale", "page", "tab", "v", "version", "view"];
/// A parameter with no value is a switch, unless it is long enough to be a token itself.
const LONGEST_SWITCH: usize = 11;
const LONGEST_HARMLESS_VALUE: usize = 15;

/// One parameter as it is written. One with no `=` has no name.
fn split(parameter: &str) -> (&str, &str) {
    match parameter.split_once('=') {
        // The padding of Base64 does not make a name of what precedes it.
        Some((name, value)) if !value.trim_matches('=').is_empty() => (name, value),
        _ => ("", parameter),
    }
}

fn may_be_secret(name: &str, value: &str) -> bool {
    if name.is_empty() && value.len() <= LONGEST_SWITCH {
        return false;
    }
    let is_harmless = HARMLESS.iter().any(|harmless| harmless.eq_ignore_ascii_case(name))
        && value.len() <= LONGEST_HARMLESS_VALUE;
    !is_harmless && !pattern!(r"^hidden-[0-9a-f]{12}$").is_match(value)
}

/// The name and value of each parameter that may be secret, as they are written.
pub(super) fn secrets(url: &Url) -> impl Iterator<Item = (&str, &str)> {
    let parameters = url.query().unwrap_or_default().split('&').map(split);
    parameters.filter(|(name, value)| may_be_secret(name, value))
}

/// `url` with a fingerprint in place of each value that may be secret. It is the same in every
/// release, since stored results are matched by it, and hiding it again changes nothing.
pub(crate) fn hidden(url: &Url) -> Url {
    let Some(query) = url.query() else { return url.clone() };
    let hide = |parameter: &str| {
        let (name, value) = split(parameter);
        if !may_be_secret(name, value) {
            return parameter.to_owned();
        }
        let mut hasher = SipHasher24::new();
        hasher.write(format!("{} {parameter}", url.host_str().unwrap_or_default()).as_bytes());
        let named = &parameter[..parameter.len() - value.len()];
        format!("{named}hidden-{:012x}", hasher.finish() >> 16)
    };
    let mut hidden = url.clone();
    hidden.set_query(Some(&query.split('&').map(hide).collect::<Vec<_>>().join("&")));
    hidden
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden_query(query: &str) -> String {
        let url = Url::parse(&format!("https://acme.example/?{query}")).unwrap();
        hidden(&url).query().unwrap().to_owned()
    }

    #[test]
    fn a_token_is_hidden_for_good_and_tokens_stay_distinct() {
        for query in
            ["bypass=hunter2", "hunter2hunter2", "hunter2hunter2==", "v=hunter2hunter2hunter2"]
        {
            let once = hidden_query(query);
            assert!(!once.contains("hunter2"), "{once}");
            assert_eq!(hidden_query(&once), once);
            assert_ne!(hidden_query(&query.replace('2', "3")), once);
        }
    }

    #[test]
    fn what_only_chooses_a_view_stays() {
        assert_eq!(hidden_query("lang=de&preview&empty="), "lang=de&preview&empty=");
    }
}
