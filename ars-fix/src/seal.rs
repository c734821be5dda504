//! How ars knows its own files: each holds a checksum of its name and content near its start.
//!
//! So there is no list to keep in step, and a file that a person edits or copies becomes theirs.

/// Stands for the seal in a text that is yet to get one.
pub(crate) const BLANK: &str = "ars-fix:00000000";
pub(crate) const PREFIX: &str = "ars-fix:";
/// A seal is within so many bytes of the start.
pub(crate) const REACH: usize = 4096;

pub(crate) fn sealed(name: &str, mut text: String) -> String {
    if let Some(at) = text.find(BLANK) {
        let seal = seal_of(name, text.as_bytes(), at);
        text.replace_range(at..at + BLANK.len(), &seal);
    }
    text
}

pub(crate) fn is_sealed(name: &str, content: &[u8]) -> bool {
    places(content).any(|at| content[at..].starts_with(seal_of(name, content, at).as_bytes()))
}

/// Whether a file that starts so is worth reading whole.
pub(crate) fn may_be_sealed(start: &[u8]) -> bool {
    places(start).next().is_some()
}

fn places(content: &[u8]) -> impl Iterator<Item = usize> {
    let windows = content[..content.len().min(REACH)].windows(BLANK.len()).enumerate();
    windows.filter(|(_, it)| it.starts_with(PREFIX.as_bytes())).map(|(at, _)| at)
}

/// Carriage returns do not count, since Git may add them.
fn seal_of(name: &str, content: &[u8], at: usize) -> String {
    let mut sum = crc32fast::Hasher::new();
    for part in [name.as_bytes(), &content[..at], &content[at + BLANK.len()..]] {
        part.split(|byte| *byte == b'\r').for_each(|piece| sum.update(piece));
    }
    format!("{PREFIX}{:08x}", sum.finalize())
}
