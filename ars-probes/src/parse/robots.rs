//! robots.txt, by RFC 9309: whether a crawler may read a path, and which line says so.

use std::fmt::Write;

use super::content_signal::{self, Signals};
use crate::text::lines;

const MAX_SITEMAPS: usize = 1_000;

/// What the file says to one crawler about one path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// No group applies to it, so it may read anything.
    Uncovered,
    Allowed,
    /// Shut out by the rule on this line.
    Blocked {
        line: usize,
    },
}

impl Access {
    pub(crate) fn blocking_line(self) -> Option<usize> {
        if let Self::Blocked { line } = self { Some(line) } else { None }
    }
}

/// The groups of a robots.txt, and the sitemaps and content signals that it names.
#[derive(Debug, Default)]
pub struct RobotsTxt {
    groups: Vec<Group>,
    /// The signals for `*`, and those before any group.
    pub(crate) signals: Signals,
    pub(crate) sitemaps: Vec<String>,
}

#[derive(Debug, Default)]
struct Group {
    agents: Vec<String>,
    rules: Vec<Rule>,
}

#[derive(Debug)]
struct Rule {
    /// Escaped as paths are, but for its `*` and a final `$`.
    pattern: String,
    allows: bool,
    line: usize,
}

impl RobotsTxt {
    /// Reads any text. What is no rule is passed over.
    pub fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let mut in_run_of_agents = false;
        // A signal ends a run of agents for signals alone: to RFC 9309 it is an unknown line.
        let (mut signals_are_for_all, mut in_run_for_signals) = (true, false);
        for (line, content) in (1..).zip(lines(text.trim_start_matches('\u{feff}'))) {
            let content = content.split('#').next().unwrap_or_default();
            let Some((field, value)) = content.split_once(':') else { continue };
            let value = value.trim();
            match field.trim().to_ascii_lowercase().as_str() {
                "user-agent" => {
                    let mut words = value.split(|c: char| c == '/' || c.is_whitespace());
                    let agent = words.next().unwrap_or_default();
                    if !in_run_of_agents {
                        file.groups.push(Group::default());
                    }
                    if let Some(group) = file.groups.last_mut() {
                        group.agents.push(agent.to_owned());
                    }
                    signals_are_for_all =
                        agent == "*" || (in_run_for_signals && signals_are_for_all);
                    (in_run_of_agents, in_run_for_signals) = (true, true);
                }
                field @ ("allow" | "disallow") => {
                    (in_run_of_agents, in_run_for_signals) = (false, false);
                    if let Some(group) = file.groups.last_mut().filter(|_| !value.is_empty()) {
                        group.rules.push(Rule::new(value, field == "allow", line));
                    }
                }
                "content-signal" => {
                    in_run_for_signals = false;
                    if signals_are_for_all {
                        content_signal::read_into(&mut file.signals, value);
                    }
                }
                "sitemap" if !value.is_empty() && file.sitemaps.len() < MAX_SITEMAPS => {
                    file.sitemaps.push(value.to_owned());
                }
                _ => {}
            }
        }
        file
    }

    /// Whether `crawler` may read `path`, which has its query if there is one.
    pub fn allows(&self, crawler: &str, path: &str) -> bool {
        self.access(crawler, path).blocking_line().is_none()
    }

    /// The crawlers that have a group, with `*` for all others.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().flat_map(|group| &group.agents).map(String::as_str)
    }

    /// The URLs of the sitemaps that it names.
    pub fn sitemaps(&self) -> &[String] {
        &self.sitemaps
    }

    pub(crate) fn access(&self, crawler: &str, path: &str) -> Access {
        let is_named = |name: &&str| self.groups_of(name).next().is_some();
        let Some(name) = [crawler, "*"].into_iter().find(is_named) else {
            return Access::Uncovered;
        };
        let escaped = escaped(path).replace('*', "%2A");
        let rules = self.groups_of(name).flat_map(|group| &group.rules);
        let winner = rules
            .filter(|rule| rule.matches(&escaped))
            .max_by_key(|rule| (rule.pattern.len(), rule.allows));
        match winner {
            Some(rule) if !rule.allows && path != "/robots.txt" => {
                Access::Blocked { line: rule.line }
            }
            _ => Access::Allowed,
        }
    }

    fn groups_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Group> {
        let names =
            move |group: &&Group| group.agents.iter().any(|own| own.eq_ignore_ascii_case(name));
        self.groups.iter().filter(names)
    }
}

impl Rule {
    fn new(value: &str, allows: bool, line: usize) -> Self {
        let pattern = match value.strip_suffix('$') {
            Some(start) => escaped(start) + "$",
            None => escaped(value),
        };
        Self { pattern, allows, line }
    }

    /// The earliest place for each piece is never a wrong one, so nothing is tried twice.
    fn matches(&self, path: &str) -> bool {
        let anchored = self.pattern.strip_suffix('$');
        let mut pieces = anchored.unwrap_or(&self.pattern).split('*');
        let Some(rest) = path.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
        let last = anchored.map(|_| pieces.next_back());
        let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
        rest.is_some_and(|rest| match last {
            None => true,
            Some(None) => rest.is_empty(),
            Some(Some(last)) => rest.ends_with(last),
        })
    }
}

/// One spelling for all that mean the same path: unreserved characters bare, and the rest of what
/// is escaped or not ASCII in upper-case escapes.
fn escaped(path: &str) -> String {
    let mut spelled = String::with_capacity(path.len());
    let mut rest = path.as_bytes();
    while let [first, after @ ..] = rest {
        let digit = |at: usize| char::from(*after.get(at)?).to_digit(16);
        let escape = digit(0).zip(digit(1)).filter(|_| *first == b'%');
        let byte = escape.map_or(*first, |(high, low)| (high * 16 + low) as u8);
        let is_bare = byte.is_ascii_alphanumeric()
            || b"-._~".contains(&byte)
            || (escape.is_none() && byte.is_ascii_graphic() && !b"$\"<>`{}".contains(&byte));
        if is_bare {
            spelled.push(char::from(byte));
        } else {
            let _ = write!(spelled, "%{byte:02X}");
        }
        rest = &after[if escape.is_some() { 2 } else { 0 }..];
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::Access::{Allowed, Blocked, Uncovered};
    use super::*;

    #[test]
    fn groups_are_read_as_the_rfc_says() {
        for (text, expected) in [
            ("User-agent: Other\nDisallow: /", Uncovered),
            ("Disallow: /\nUser-agent: *\n", Allowed),
            ("User-agent: *\nDisallow:\nDisallow: /admin # or /", Allowed),
            ("\u{feff}USER-AGENT : gptbot/1.0\rDISALLOW : /*", Blocked { line: 2 }),
            (
                "User-agent: GPTBot\nSitemap: x\nCrawl-delay: 1\nUser-agent: B\nDisallow: /",
                Blocked { line: 5 },
            ),
            ("User-agent: GPTBot\nAllow: /a\nUser-agent: *\nDisallow: /", Allowed),
            ("User-agent: GPTBot\nDisallow: /\nUser-agent: GPTBot\nAllow: /", Allowed),
            ("User-agent: *\nDisallow: /*\nAllow: /", Blocked { line: 2 }),
            ("User-agent: GPTBot-Extra\nDisallow: /\nUser-agent: *\nAllow: /", Allowed),
        ] {
            assert_eq!(RobotsTxt::parse(text).access("GPTBot", "/"), expected, "{text}");
        }
    }

    #[test]
    fn a_pattern_matches_from_the_start_with_wildcards_and_an_end() {
        for (pattern, path, is_blocked) in [
            ("/docs", "/docs-old/a", true),
            ("/docs", "/Docs", false),
            ("/*.md$", "/a.md/b.md", true),
            ("/*.md$", "/a.md?raw", false),
            ("/a*a$", "/a", false),
            ("/$", "/", true),
            ("/$", "/a", false),
            ("/*?print=*&b", "/a?print=1&b=2", true),
            ("/ツ/%7euser", "/%e3%83%84/~user", true),
            ("/a%2Fb", "/a/b", false),
            ("/a%2A$b", "/a*$b", true),
            ("/", "/robots.txt", false),
        ] {
            let file = RobotsTxt::parse(&format!("User-agent: *\nDisallow: {pattern}"));
            assert_eq!(file.access("A", path) != Allowed, is_blocked, "{pattern} {path}");
        }
    }

    #[test]
    fn the_longest_match_decides() {
        let file = RobotsTxt::parse("User-agent: *\nDisallow: /\nAllow: /docs/\nDisallow: /docs/x");
        let seen = ["/", "/docs/a", "/docs/x"].map(|path| file.access("A", path));
        assert_eq!(seen, [Blocked { line: 2 }, Allowed, Blocked { line: 4 }]);
    }

    #[test]
    fn many_wildcards_are_not_tried_in_every_way() {
        let file = RobotsTxt::parse(&format!("User-agent: *\nDisallow: /{}b", "*a".repeat(500)));
        assert_eq!(file.access("A", &format!("/{}", "a".repeat(2_000))), Allowed);
    }

    #[test]
    fn signals_count_outside_comments_and_for_everyone() {
        let file = RobotsTxt::parse(
            "# search=yes\nContent-Signal: AI-Train=no\nUser-agent: *\nContent-Signal: search=no\n\
             User-agent: A\nContent-Signal: search=yes\nDisallow: /",
        );
        assert_eq!(file.signals, [("ai-train".into(), false), ("search".into(), false)].into());
        assert_eq!(file.access("B", "/"), Blocked { line: 7 });
    }
}
