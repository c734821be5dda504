//! The URL policy, which holds for the target and for every request and redirect.

use url::{Host, Url};

use super::address::is_public_address;
use crate::text::{clip, pattern};
use crate::{ScanError, SettingsError};

/// What servers accept in a request line.
const LONGEST_URL: usize = 8_000;
const PRIVATE_NAMES: [&str; 4] =
    ["localhost", "localhost.localdomain", "metadata", "instance-data"];
const PRIVATE_SUFFIXES: [&str; 3] = [".localhost", ".local", ".internal"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    Scheme,
    Credentials,
    NoHost,
    TooLong,
    PrivateHost,
    NoDot,
    Port,
}

impl Refusal {
    /// Whether a caller may allow it for a host and port of their own choosing.
    pub(crate) fn can_be_lifted(self) -> bool {
        matches!(self, Self::PrivateHost | Self::NoDot | Self::Port)
    }

    /// Goes on from "the URL".
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Scheme => "is not http or https",
            Self::Credentials => "has a user name or password",
            Self::NoHost => "has no host",
            Self::TooLong => "is longer than the limit of 8,000 bytes",
            Self::PrivateHost => "names a private host",
            Self::NoDot => "has a host name without a dot",
            Self::Port => "has a port other than 443 or 8443 (https), 80 or 8080 (http)",
        }
    }

    /// The error for a target that is refused so.
    pub(crate) fn error(self, target: &Url) -> ScanError {
        let advice = match self {
            Self::PrivateHost => {
                return ScanError::SsrfBlocked {
                    host: target.host_str().unwrap_or_default().to_owned(),
                };
            }
            Self::Credentials => "send those in a header, with --header",
            Self::NoDot | Self::Port => {
                "if the site is your own, scan it with --allow-private (in Rust, `allow_private(true)`)"
            }
            Self::Scheme | Self::NoHost | Self::TooLong => EXAMPLE,
        };
        ScanError::InvalidUrl { reason: format!("the URL {}; {advice}", self.reason()) }
    }
}

const EXAMPLE: &str = "give one such as https://docs.example.com";

/// A URL as a person typed it, in the form that is scanned. It may still be private.
pub(crate) fn normalise(typed: &str) -> Result<Url, ScanError> {
    let typed = typed.trim();
    let run_together = pattern!(r"^(?i-u:https?:/+){2,}").find(typed);
    let spelt_out = match run_together {
        Some(schemes) => format!("https://{}", &typed[schemes.end()..]),
        None if pattern!(r"^[a-zA-Z][a-zA-Z0-9+-]*:/").is_match(typed) => typed.to_owned(),
        None => format!("https://{typed}"),
    };
    let mut url = Url::parse(&spelt_out).map_err(|error| {
        let shown = if typed.contains('@') {
            "the target".to_owned()
        } else {
            // Its query may hold a token.
            format!("\"{}\"", clip(typed.split(['?', '#']).next().unwrap_or_default(), 100))
        };
        ScanError::InvalidUrl { reason: format!("{shown} is not a URL ({error}); {EXAMPLE}") }
    })?;
    url.set_fragment(None);
    match check(&url) {
        Err(refusal) if !refusal.can_be_lifted() => Err(refusal.error(&url)),
        _ => Ok(url),
    }
}

/// The first rule that refuses `url`.
pub(crate) fn check(url: &Url) -> Result<(), Refusal> {
    let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    let usual_ports = match url.scheme() {
        "https" => [443, 8443],
        "http" => [80, 8080],
        _ => return Err(Refusal::Scheme),
    };
    require(url.username().is_empty() && url.password().is_none(), Refusal::Credentials)?;
    require(url.as_str().len() <= LONGEST_URL, Refusal::TooLong)?;
    match url.host().ok_or(Refusal::NoHost)? {
        Host::Ipv4(address) => require(is_public_address(address.into()), Refusal::PrivateHost)?,
        Host::Ipv6(address) => require(is_public_address(address.into()), Refusal::PrivateHost)?,
        Host::Domain(name) => {
            let name = name.trim_end_matches('.');
            require(!name.is_empty(), Refusal::NoHost)?;
            let is_private = PRIVATE_NAMES.contains(&name)
                || PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
            require(!is_private, Refusal::PrivateHost)?;
            require(name.contains('.'), Refusal::NoDot)?;
        }
    }
    require(url.port().is_none_or(|port| usual_ports.contains(&port)), Refusal::Port)
}

pub(crate) fn same_host_and_port(one: &Url, other: &Url) -> bool {
    one.host() == other.host() && one.port_or_known_default() == other.port_or_known_default()
}

pub(crate) fn same_origin(one: &Url, other: &Url) -> bool {
    one.scheme() == other.scheme() && same_host_and_port(one, other)
}

/// A URL of the caller's choosing, which must name its scheme and may be private.
pub(crate) fn whole_url(setting: &str, text: &str) -> Result<Url, SettingsError> {
    let url =
        Url::parse(text).ok().filter(|url| check(url).err().is_none_or(Refusal::can_be_lifted));
    url.ok_or_else(|| {
        SettingsError::new(setting, "must be an http or https URL with no user name or password")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(typed: &str) -> &'static str {
        let checked =
            normalise(typed).and_then(|url| check(&url).map_err(|refusal| refusal.error(&url)));
        checked.map_or_else(|error| error.code(), |()| "allowed")
    }

    #[test]
    fn what_people_type_becomes_one_url() {
        for typed in [
            " acme.example/a?b#c\n",
            "HTTPS://Acme.Example:443/a?b",
            "http://https://acme.example/a?b",
            "https:/acme.example/a?b",
        ] {
            assert_eq!(normalise(typed).unwrap().as_str(), "https://acme.example/a?b", "{typed}");
        }
        assert_eq!(normalise("acme.example:8443").unwrap().as_str(), "https://acme.example:8443/");
        assert_eq!(normalise("http://acme.example").unwrap().as_str(), "http://acme.example/");
    }

    #[test]
    fn the_first_rule_that_applies_gives_the_code() {
        let invalid = "ftp://acme.example file:///etc/passwd https:// ../dist me:pw@localhost \
                       intranet acme.example:22 http://acme.example:443";
        let blocked = "localhost:3000 LOCALHOST. a.localhost printer.local db.internal \
                       metadata 2130706433 0x7f.1 127.1 [::1] [::ffff:8.8.8.8]";
        let allowed = "acme.example acme.example. http://acme.example:8080 8.8.8.8 \
                       [2606:4700::1] local.example";
        for (targets, expected) in
            [(invalid, "INVALID_URL"), (blocked, "SSRF_BLOCKED"), (allowed, "allowed")]
        {
            for target in targets.split_whitespace() {
                assert_eq!(code(target), expected, "{target}");
            }
        }
        assert_eq!(code(" "), "INVALID_URL");
    }

    #[test]
    fn no_error_shows_a_password() {
        for typed in [
            "https://me:hunter2@acme.example",
            "https://me:hunter2@acme example",
            "ftp://me:hunter2@acme.example",
        ] {
            assert!(!normalise(typed).unwrap_err().to_string().contains("hunter2"), "{typed}");
        }
    }
}
