//! One site on the board, and its history.

use super::scan::Scan;
use crate::Rubric;
use crate::board::web_url;

/// How many of a site's latest scans its page shows.
const HISTORY: usize = 500;
const LONGEST_NAME: usize = 120;
/// A longer URL is left for the reader to put into the command.
const LONGEST_COMMAND_URL: usize = 500;

pub(super) struct Site {
    pub(super) target: String,
    /// The name of its page and badge.
    pub(super) slug: String,
    /// At least one, the oldest first.
    pub(super) scans: Vec<Scan>,
    pub(super) rank: Option<usize>,
    pub(super) has_page: bool,
}

/// A scan in the trend plot, in percent from its top left.
pub(super) struct Point<'a> {
    pub(super) x: f64,
    pub(super) y: u8,
    pub(super) scan: &'a Scan,
}

impl Site {
    pub(super) fn new(target: String, mut scans: Vec<Scan>) -> Self {
        scans.sort_by_key(|scan| scan.time);
        // Batch files may overlap, as when shards lie beside their concatenation.
        scans.dedup_by_key(|it| (it.time, it.score, it.bar, it.score_version.clone()));
        Self { slug: slug(&target), target, scans, rank: None, has_page: false }
    }

    /// The latest scan that can rank, or else the latest of all.
    pub(super) fn shown(&self) -> &Scan {
        let ranking = self.scans.iter().rfind(|scan| scan.bar.is_none());
        ranking.or(self.scans.last()).expect("a site has a scan")
    }

    pub(super) fn page(&self) -> String {
        format!("score/{}.html", self.slug)
    }

    pub(super) fn history(&self) -> &[Scan] {
        &self.scans[self.scans.len().saturating_sub(HISTORY)..]
    }

    pub(super) fn name(&self) -> String {
        let name = self.target.strip_prefix("https://").unwrap_or(&self.target);
        let name = name.strip_suffix('/').filter(|host| !host.contains('/')).unwrap_or(name);
        let rest = if name.chars().nth(LONGEST_NAME).is_some() { "…" } else { "" };
        format!("{name:.LONGEST_NAME$}{rest}")
    }

    /// The scans that can be compared, spread out by their time.
    pub(super) fn trend(&self) -> Vec<Point<'_>> {
        let scans: Vec<_> = self.history().iter().filter(|scan| scan.bar.is_none()).collect();
        let [first, .., last] = scans[..] else { return Vec::new() };
        let elapsed = |scan: &Scan| scan.time.duration_since(first.time).as_secs_f64();
        let x = |scan| {
            if first.time == last.time { 50.0 } else { 100.0 * elapsed(scan) / elapsed(last) }
        };
        scans.iter().map(|&scan| Point { x: x(scan).round(), y: 100 - scan.score, scan }).collect()
    }

    /// Any change from the scan before, of those that can be compared.
    pub(super) fn change(&self) -> Option<i16> {
        let mut latest = self.scans.iter().rev().filter(|scan| scan.bar.is_none());
        Some(i16::from(latest.next()?.score) - i16::from(latest.next()?.score))
            .filter(|&it| it != 0)
    }

    /// A shell command. People paste it, so the target is quoted.
    pub(super) fn rescan(&self, rubric: &Rubric) -> String {
        let url = web_url(&self.target).map(|url| url.as_str().replace('\'', "%27"));
        let url = url.filter(|url| url.len() <= LONGEST_COMMAND_URL);
        let url = url.map_or("URL".to_owned(), |url| format!("'{url}'"));
        format!("ars scan {url} --rubric {rubric} --json > {}.json", self.slug)
    }
}

/// The host for `https://host/`. Any other target gets a hash too, so that no two share a file.
fn slug(target: &str) -> String {
    let is_safe = |character: char| matches!(character, 'a'..='z' | '0'..='9' | '.' | '-');
    let host = target.strip_prefix("https://").and_then(|rest| rest.strip_suffix('/'));
    let fits = |host: &&str| (1..=100).contains(&host.len()) && !host.starts_with(['.', '-']);
    if let Some(host) = host.filter(fits).filter(|host| host.chars().all(is_safe)) {
        return host.to_owned();
    }
    // FNV-1a, since a badge's address must outlast a release of Rust.
    let hash = target.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    let rest = target.split_once("://").map_or(target, |(_, rest)| rest).to_lowercase();
    let words = rest.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    format!("{:.60}_{hash:016x}", words.collect::<Vec<_>>().join("-"))
}

#[cfg(test)]
mod tests {
    use super::slug;

    #[test]
    fn a_slug_is_one_harmless_name_that_never_changes() {
        assert_eq!(slug("https://docs.acme.example/"), "docs.acme.example");
        assert_eq!(slug(""), "_cbf29ce484222325");
        assert_eq!(slug("a"), "a_af63dc4c8601ec8c");
        assert!(slug("../../Etc\\passwd").starts_with("etc-passwd_"));
        assert!(slug("https://../").starts_with('_'));
        assert_eq!(slug(&format!("https://{}/", "a".repeat(300))).len(), 77);
        assert_ne!(slug("https://a.example/x-y"), slug("https://a.example/x/y"));
    }
}
