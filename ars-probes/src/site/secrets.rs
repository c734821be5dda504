//! Keeps what the caller gave in confidence out of everything that a scan writes.
//!
//! A site may echo a value anywhere, but masking an ordinary word wherever it stands would change
//! what a recording replays to. So how widely a value is masked depends on what it looks like.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

use super::{query, spelling};
use crate::text::pattern;

/// From this length on, a token is masked inside a longer word too.
const LONG: usize = 8;
/// A value this long is no word, whatever it is made of.
const LONGER_THAN_WORDS: usize = 20;
const SHORTEST_ALONE: usize = 3;
/// A quotation may have been clipped inside a token. So much of its start is still masked.
const SHORTEST_CLIPPED: usize = 4;

/// The values that one scan must not show.
#[derive(Default)]
pub(crate) struct Secrets {
    secrets: Vec<Secret>,
    /// What is in the target's own name, as a `Host` is, is no secret.
    public: String,
}

#[derive(PartialEq, Eq)]
struct Secret {
    value: String,
    place: Place,
}

/// Where a value is masked.
#[derive(PartialEq, Eq)]
enum Place {
    Anywhere,
    /// Wherever it is a whole word.
    Alone,
    /// As a whole word, unless that is part of the markup or a JSON key.
    InProse,
    /// Only straight after this, which holds its name.
    After(String),
}

/// Whether a header, cookie or parameter says by its name that it opens something.
fn names_a_credential(name: &str) -> bool {
    pattern!(
        r"(?i-u)auth|token|key|secret|pass|pwd|sess|sid|sig|jwt|cred|code|pin|access|preview|share"
    )
    .is_match(name)
}

fn looks_like_a_token(value: &str) -> bool {
    let is_ordinary = pattern!(
        r"(?i-u)^(?:[a-z]+(?:[-_ /.][a-z]+)*|[0-9.-]{1,5}|[0-9]{4}-[0-9]{2}-[0-9]{2}|[a-z][0-9.]{1,3}|utf-8|oauth2|https?://[a-z0-9.:-]+/?)$"
    );
    value.len() >= SHORTEST_ALONE
        && (!is_ordinary.is_match(value)
            || (value.len() >= LONGER_THAN_WORDS && !value.contains("://")))
}

/// Whether a value that is made of words may be a secret all the same.
fn may_be_a_password(name: &str, value: &str) -> bool {
    if names_a_credential(name) {
        value.len() >= SHORTEST_ALONE && !matches!(value, "true" | "false" | "null")
    } else {
        value.len() >= LONG && pattern!(r"(?i-u)^[a-z]+(?:[-_ ][a-z]+)+$").is_match(value)
    }
}

impl Secrets {
    /// Those in the query of a target.
    pub(crate) fn of_target(target: &Url) -> Self {
        let mut secrets = Self { secrets: Vec::new(), public: query::hidden(target).into() };
        secrets.add_query(target);
        secrets
    }

    pub(crate) fn add_query(&mut self, url: &Url) {
        for (name, value) in query::secrets(url) {
            self.add_encoded(name, value);
        }
    }

    /// A service's key may be in its query or its path.
    pub(crate) fn add_service(&mut self, url: &Url) {
        self.add_query(url);
        for segment in url.path_segments().into_iter().flatten() {
            if segment.len() >= LONG && !segment.contains("%7B") && looks_like_a_token(segment) {
                self.add_encoded("", segment);
            }
        }
    }

    pub(crate) fn add_header(&mut self, name: &str, value: &str) {
        let is_public =
            pattern!(r"^(?:accept|accept-.*|cache-control|content-type|host|origin|user-agent)$");
        if is_public.is_match(name) {
            return;
        }
        if name == "cookie" {
            for cookie in value.split(';') {
                let (name, value) = cookie.split_once('=').unwrap_or(("", cookie));
                self.add_encoded(name.trim(), value.trim().trim_matches('"'));
            }
            return;
        }
        for before in [format!("{name}: "), format!("{name}\":\""), format!("{name}\": \"")] {
            self.push(value, Place::After(before));
        }
        self.add(name, value);
        // A token is echoed without its scheme, and a Basic password decoded.
        let Some((scheme, token)) = value.split_once(' ') else { return };
        let token = token.trim();
        self.add(name, token);
        self.push(token, Place::After(format!("{scheme} ")));
        if scheme.eq_ignore_ascii_case("basic")
            && let Ok(decoded) = BASE64_STANDARD.decode(token)
            && let Some((user, password)) = String::from_utf8_lossy(&decoded).split_once(':')
        {
            self.push(password, Place::After(format!("{user}:")));
            self.add("password", password);
            // Some services take their key as the user's name.
            self.add("", user);
        }
    }

    fn add_encoded(&mut self, name: &str, value: &str) {
        self.add(name, value);
        for value in [value, &value.replace('+', " ")] {
            self.add(name, &percent_decode_str(value).decode_utf8_lossy());
        }
    }

    fn add(&mut self, name: &str, value: &str) {
        if !name.is_empty() {
            self.push(value, Place::After(format!("{name}=")));
        }
        if self.public.contains(value) {
            return;
        }
        if looks_like_a_token(value) {
            self.push(value, if value.len() >= LONG { Place::Anywhere } else { Place::Alone });
            // Base64 is often passed on without its padding.
            if let Some(bare) = Some(value.trim_end_matches('=')).filter(|it| it.len() >= LONG) {
                self.push(bare, Place::Anywhere);
            }
        } else if may_be_a_password(name, value) {
            self.push(value, Place::InProse);
        }
    }

    fn push(&mut self, value: &str, place: Place) {
        let secret = Secret { value: value.to_owned(), place };
        if !value.is_empty() && !self.secrets.contains(&secret) {
            self.secrets.push(secret);
        }
    }

    /// Keeps each secret's length, so that a masked recording replays to the same counts.
    pub(crate) fn mask_bytes(&self, bytes: &mut [u8]) {
        let found: Vec<_> =
            self.secrets.iter().flat_map(|secret| secret.places_in(bytes)).collect();
        // A number in JSON must stay a number.
        let is_number = |place: &&Range<usize>| {
            bytes[place.start..place.end].iter().all(u8::is_ascii_digit)
                && bytes[..place.start].trim_ascii_end().ends_with(b"\":")
        };
        let numbers: Vec<_> = found.iter().filter(is_number).cloned().collect();
        found.into_iter().for_each(|place| bytes[place].fill(b'*'));
        numbers.into_iter().for_each(|place| bytes[place].fill(b'9'));
    }

    pub(crate) fn mask(&self, text: &mut String) {
        if !self.secrets.is_empty() {
            let mut bytes = std::mem::take(text).into_bytes();
            self.mask_bytes(&mut bytes);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
    }

    /// Also masks a key that no setting named, as a search provider puts in its own URLs.
    pub(crate) fn masked_url(&self, url: &str) -> String {
        let key = pattern!(r"(?i-u)([?&][a-z_-]*(?:key|token|secret)=)[!-%'-~]+");
        let mut url = key.replace_all(url, "$1*").into_owned();
        self.mask(&mut url);
        url
    }

    /// The value of a header, which is masked as what follows its name.
    pub(crate) fn masked_header(&self, name: &str, value: &str) -> String {
        if matches!(name, "content-encoding" | "content-length") {
            return value.to_owned();
        }
        let mut line = format!("{name}: {value}");
        self.mask(&mut line);
        line.split_off(name.len() + 2)
    }
}

impl Secret {
    fn places_in(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let before = if let Place::After(before) = &self.place { before.as_str() } else { "" };
        let first = if before.is_empty() { &self.value } else { before };
        let least = if self.place == Place::Anywhere { SHORTEST_CLIPPED } else { usize::MAX };
        let mut is_in_tag = false;
        let mut places = Vec::new();
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'<' => {
                    is_in_tag = bytes
                        .get(at + 1)
                        .is_some_and(|it| it.is_ascii_alphabetic() || b"/!".contains(it))
                }
                b'>' => is_in_tag = false,
                _ => {}
            }
            if !spelling::may_begin(first, byte) {
                continue;
            }
            let Some(start) = spelling::end_of(before, bytes, at, usize::MAX) else { continue };
            let Some(end) = spelling::end_of(&self.value, bytes, start, least) else { continue };
            let is_alone = || {
                begins_a_word(&bytes[..at])
                    && !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric)
            };
            let counts = match self.place {
                Place::Anywhere => true,
                Place::Alone | Place::After(_) => is_alone(),
                Place::InProse => is_alone() && !is_in_tag && !bytes[end..].starts_with(b"\":"),
            };
            if counts {
                places.push(start..end);
            }
        }
        places
    }
}

/// Whether what follows `before` is not joined to a word. An escape such as `%3D` or `~1` is none.
fn begins_a_word(before: &[u8]) -> bool {
    !before.last().is_some_and(u8::is_ascii_alphanumeric)
        || matches!(
            before,
            [.., b'%', _, _]
                | [.., b'%', b'2', b'5', _, _]
                | [.., b'\\', _]
                | [.., b'~', b'0' | b'1']
                | [.., b'\\', b'u', _, _, _, _]
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(header: &str, text: &str) -> String {
        let mut secrets =
            Secrets::of_target(&Url::parse("https://acme.example/?k=7&sig=a%2Fb+c9").unwrap());
        let (name, value) = header.split_once(": ").unwrap();
        secrets.add_header(name, value);
        let mut text = text.to_owned();
        secrets.mask(&mut text);
        text
    }

    /// Each case is a header, and a text in which what must be masked is in brackets.
    fn check(cases: &[(&str, &str)]) {
        for (header, text) in cases {
            let stars = |found: &regex::Captures<'_>| "*".repeat(found[1].len());
            let expected = pattern!(r"\[(.*?)\]").replace_all(text, stars);
            assert_eq!(masked(header, &text.replace(['[', ']'], "")), expected, "{header}");
        }
    }

    #[test]
    fn a_token_is_masked_in_every_spelling() {
        let key = r#"x-key: a/b+c"d&é%9"#;
        check(&[
            (key, r#"x[a/b+c"d&é%9]x"#),
            (key, "?next=[a%2Fb%2bc%22d%26%C3%A9%259]&b"),
            (key, "[a%252Fb%252Bc%2522d%2526%25C3%25A9%25259]"),
            (key, r#""[a\/b\u002Bc\"d\u0026\u00e9%9]""#),
            (key, "<p>[a&#x2F;b&#43;c&quot;d&amp;é%9]</p>"),
            ("authorization: Bearer s3cr3t-t0k3n", "bad token [S3CR3T-T0K3N], \"[s3cr3]…\""),
            ("cookie: a=1; session=0123456789", "who is [0123456789]?"),
            ("x-env: a", "/?k=[7]&sig=[a%2Fb+c9] is [a/b c9], not 7"),
        ]);
    }

    #[test]
    fn short_values_and_passwords_are_masked_as_whole_words() {
        check(&[
            ("x-anything: k9z", "[k9z] in %3D[k9z], but not ok9z"),
            ("authorization: Basic bWU6c3dvcmRmaXNo", "me:[swordfish] and [swordfish]"),
            ("x-token: title", r#"<title>[title]</title> {"title": "[title]"}"#),
            ("x-env: test", r#"a test of X-Env: [test] and {"x-env":"[test]"}"#),
        ]);
    }

    #[test]
    fn words_numbers_and_the_targets_own_name_keep_their_meaning() {
        check(&[
            ("cookie: theme=description", r#"<meta name="description"> theme=[description]"#),
            ("x-forwarded-host: acme.example", "at acme.example"),
            ("x-version: h1", "<h1>"),
            ("x-preview: true", r#"{"readOnlyHint": true}"#),
        ]);
        assert_eq!(masked("x-pin: 4711", r#"{"pin": 4711}"#), r#"{"pin": 9999}"#);
    }
}
