//! Telling a question from other output.

use crate::help::as_shown;
use crate::verdict::quote;
use crate::words::Words;
use crate::{Ending, Outcome};

/// The question that a run was left asking, on either stream.
pub(super) fn left_open(outcome: &Outcome) -> Option<String> {
    let is_flood = outcome.ending == Ending::Flooded;
    let asked = |stream: &String| {
        let tail = &stream[stream.floor_char_boundary(stream.len().saturating_sub(4096))..];
        let shown = as_shown(tail);
        // A flood is cut anywhere, but a prompt in a loop is also the line before the last.
        let lines = shown.lines().rev().map(str::trim).filter(|line| !line.is_empty());
        let is_open = !stream.ends_with('\n') && !is_flood;
        lines.take(if is_flood { 2 } else { 1 }).find(|line| asks(line, is_open)).map(quote)
    };
    [&outcome.stderr, &outcome.stdout].into_iter().find_map(asked)
}

/// Whether a run that ended at an empty stdin had asked something, and might wait at an open one.
pub(super) fn is_suspected(outcome: &Outcome) -> bool {
    let gave_up = Words::new(&outcome.stderr).has("eoferror|aborted");
    outcome.ending.is_exit() && (gave_up || left_open(outcome).is_some())
}

/// A line `is_open` if no line break follows it.
fn asks(line: &str, is_open: bool) -> bool {
    let words = Words::new(line);
    let requests = words.has("enter|type|choose|select|password|passphrase|name");
    line.ends_with('?')
        || ["? ", ": ", "> "].iter().any(|end| line.matches(end).count() > 50)
        || line.ends_with([':', '>']) && (is_open || requests)
        || line.ends_with([']', ')']) && line.contains('?')
        || words.has("y n|yes no|press enter|press return|press any key")
}
