//! Whether a tool refuses a flag that it lacks. Failing is not enough: it may fail anyway.

use super::evidence::{BAD_FLAG, Command, Evidence};
use super::prober::Call;
use crate::Outcome;
use crate::help::Flag;
use crate::verdict::{Verdict, fail, quote, skip};
use crate::words::{Words, is_one_of};

/// Stands in for an operand, and names no file.
const OPERAND: &str = "zz-operand";

impl Evidence {
    /// The run that shows how an unknown flag is met. Leaves with a `fail` if the tool only failed
    /// for another reason, and with a `skip` if that reason hides the answer.
    pub(super) fn on_bad_flag(&self) -> Result<&Outcome, Verdict> {
        let first = self.run_with(BAD_FLAG)?;
        let Some(call) = self.second_try_of_bad_flag() else { return Ok(first) };
        let second = self.run(&call)?;
        let text = second.text();
        if blames_flag(second) || second.succeeded() {
            Ok(second)
        } else if second.is_silent() || Words::new(&text).has("required|missing|specify|not enough")
        {
            Err(skip("it fails alike with and without an unknown flag, so the cause is not known"))
        } else if is_about_usage(first) && is_about_usage(second) {
            Ok(first)
        } else {
            let line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            Err(fail(format!("it ignores an unknown flag, and goes on to `{}`", quote(line))))
        }
    }

    /// If the flag changed nothing about a failure, this gives the tool what it may have missed.
    pub(super) fn second_try_of_bad_flag(&self) -> Option<Call> {
        let (flagged, bare) = (self.run_with(BAD_FLAG).ok()?, self.run(&Call::bare()).ok()?);
        let letters = |it: &Outcome| it.text().replace(|c: char| c.is_ascii_digit(), "");
        let is_same = flagged.ending == bare.ending && letters(flagged) == letters(bare);
        if !is_same || !flagged.ending.is_exit() || flagged.succeeded() || blames_flag(flagged) {
            return None;
        }
        let command = self.harmless_commands().into_iter().min_by_key(|it| needs_operand(it));
        Some(match command {
            Some(command) => command.call([BAD_FLAG]),
            None => Call::new([BAD_FLAG, OPERAND]),
        })
    }

    /// The commands that may be called with a bad flag, those that read first. One that is not
    /// known to only read is among them only if the top level has refused that flag.
    pub(super) fn harmless_commands(&self) -> Vec<&Command> {
        let is_strict = self.run_with(BAD_FLAG).is_ok_and(|it| !it.succeeded() && blames_flag(it));
        let is_leaf = |it: &&Command| it.page.as_ref().is_some_and(|it| it.commands.is_empty());
        let is_harmless = |it: &&Command| {
            let entry = &it.entry;
            !entry.is_risky()
                && (is_strict
                    || entry.name == "version"
                    || entry.reads()
                    || entry.is_said_to_read())
        };
        let mut commands: Vec<_> =
            self.commands.iter().filter(is_leaf).filter(is_harmless).collect();
        commands.sort_by_key(|it| (!it.entry.reads(), it.entry.runs_long()));
        commands
    }
}

fn blames_flag(outcome: &Outcome) -> bool {
    let text = outcome.text();
    let words = Words::new(&text);
    let words: Vec<_> = words.iter().collect();
    let is_blame = |pair: &[&str]| {
        is_one_of(pair[0], "unknown unrecognized unrecognised invalid illegal unexpected bad such")
            && is_one_of(pair[1], "option* flag* argument* switch")
    };
    // A whole help may speak of unknown flags without blaming this one.
    text.contains(BAD_FLAG.trim_start_matches('-'))
        || words.len() < 50 && words.windows(2).any(is_blame)
}

fn is_about_usage(outcome: &Outcome) -> bool {
    Words::new(&outcome.text()).has("usage|help")
}

fn needs_operand(command: &Command) -> bool {
    let has_word_outside_brackets = |form: &String| {
        let mut depth = 0;
        form.chars().any(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0 && c.is_alphanumeric()
        })
    };
    let is_required = |flag: &Flag| flag.description.contains("required");
    command.page.iter().any(|page| {
        page.usage.iter().any(has_word_outside_brackets) || page.flags.iter().any(is_required)
    })
}
