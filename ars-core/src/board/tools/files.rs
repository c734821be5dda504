//! Scorecards named `NAME-vVERSION.json`.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use ars_audit::Scorecard;

use super::registry::{Entry, is_name};

/// As for a site's scorecard. A longer file is cut, and so is no JSON.
const MAX_BYTES: u64 = 16_000_000;

pub(super) struct CardFile {
    pub(super) path: PathBuf,
    pub(super) name: String,
    pub(super) version: String,
}

impl CardFile {
    pub(super) fn new(path: PathBuf) -> Result<Self, String> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let splits = stem.rmatch_indices("-v").map(|(at, _)| (&stem[..at], &stem[at + 2..]));
        let mut fitting =
            splits.filter(|(name, version)| is_name(name) && starts_with_digit(version));
        match fitting.next() {
            Some((name, version)) => Ok(Self { path, name: name.into(), version: version.into() }),
            None => Err(format!("{} is not named NAME-vVERSION.json", path.display())),
        }
    }

    /// Orders versions by their dotted numbers, and a pre-release before its release.
    pub(super) fn age(&self) -> impl Ord + use<> {
        let (release, preview) = self.version.split_once('-').unwrap_or((&self.version, ""));
        (numbers(release), preview.is_empty(), numbers(preview), self.version.clone())
    }

    /// Reads the scorecard, which must be of the entry's binary and of the file's version.
    pub(super) fn read(&self, entry: &Entry) -> Result<Scorecard, String> {
        let read = || -> Result<_, Box<dyn Error>> {
            let json = io::read_to_string(File::open(&self.path)?.take(MAX_BYTES))?;
            let card: Scorecard = serde_json::from_str(json.trim_start_matches('\u{feff}'))?;
            let (audited, binary) = (&card.tool.name, &entry.binary);
            if audited != binary {
                return Err(
                    format!("it is of {audited:?}, but the registry says {binary:?}").into()
                );
            }
            match &card.tool.version {
                Some(said) if !agrees(said, &self.version) => {
                    Err(format!("it is of version {said:?}, not {}", self.version).into())
                }
                _ => Ok(card),
            }
        };
        read().map_err(|cause| format!("cannot use {}: {cause}", self.path.display()))
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

fn numbers(text: &str) -> Vec<u64> {
    let runs =
        text.split(|character: char| !character.is_ascii_digit()).filter(|it| !it.is_empty());
    runs.map(|digits| digits.parse().unwrap_or(u64::MAX)).collect()
}

/// Whether a line such as `pandoc 3.9.0.2` has this version, or no version at all.
/// File names often stop at three parts.
fn agrees(line: &str, version: &str) -> bool {
    let dotted = |text: &str| -> Vec<_> {
        let words = text.split(|character: char| !character.is_ascii_digit() && character != '.');
        words.map(numbers).filter(|parts| parts.len() > 1).collect()
    };
    let wanted = dotted(version).into_iter().next().unwrap_or_default();
    let said = dotted(line);
    said.is_empty() || said.iter().any(|it| *it == wanted || it.get(..3) == Some(&wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str) -> CardFile {
        CardFile::new(format!("{name}.json").into()).unwrap()
    }

    #[test]
    fn the_name_ends_before_the_version() {
        for (stem, name) in [("go-vet-v1.0", "go-vet"), ("s-v2-v1.0", "s-v2"), ("a-v1.0-v2", "a")] {
            assert_eq!(file(stem).name, name);
        }
        assert!(CardFile::new("go-vet.json".into()).is_err());
    }

    #[test]
    fn versions_order_as_numbers() {
        let rising = ["0.9", "0.10", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.0.0a", "1.0.1", "10"];
        assert!(rising.map(|it| file(&format!("a-v{it}")).age()).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_version_line_agrees_only_with_its_own_version() {
        for (line, version, expected) in [
            ("jq-1.8.1", "1.8.1", true),
            ("tmux 3.6a", "3.6", true),
            ("pandoc 3.9.0.2", "3.9.0", true),
            ("s3 v1.0.0-rc.1", "1.0.0-rc.1", true),
            ("built from source", "1.0", true),
            ("tool 1.2.3", "1.2", false),
            ("tool 11.2.3", "1.2.3", false),
        ] {
            assert_eq!(agrees(line, version), expected, "{line}");
        }
    }
}
