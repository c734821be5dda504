//! P4, and the part of P2 that is about errors: what the tool does with a flag that it lacks.

use serde_json::Value;

use super::Judged;
use crate::Ending;
use crate::behavior::evidence::{BAD_FLAG, Evidence};
use crate::behavior::health::is_crash_report;
use crate::behavior::json;
use crate::help::as_shown;
use crate::verdict::{Verdict, fail, not_applicable, pass, quote, skip, warn};
use crate::words::Words;

fn on_bad_flag(ending: Ending) -> String {
    format!("on an unknown flag it {}", ending.in_words())
}

pub(super) fn refuses_bad_flag(evidence: &Evidence) -> Judged {
    Ok(match evidence.on_bad_flag()?.ending {
        ending @ Ending::Exited(1..) => pass(on_bad_flag(ending)),
        ending => fail(on_bad_flag(ending)),
    })
}

pub(super) fn exits_with_usage_code(evidence: &Evidence) -> Judged {
    Ok(match evidence.on_bad_flag()?.ending {
        ending @ Ending::Exited(2) => pass(on_bad_flag(ending)),
        ending @ Ending::Exited(1..) => warn(format!("{}, not 2", on_bad_flag(ending))),
        ending => fail(on_bad_flag(ending)),
    })
}

pub(super) fn says_what_to_do(evidence: &Evidence) -> Judged {
    const ADVICE: &str = "try|use|expected|see|run|available|tip|hint|suggestion|did you mean|\
        for more|for help|usage|valid options";
    let outcome = evidence.on_bad_flag()?;
    if !outcome.ending.is_exit() {
        return Ok(fail(on_bad_flag(outcome.ending)));
    }
    let error = as_shown(&outcome.stderr);
    let Some(first) = error.lines().find(|line| !line.trim().is_empty()) else {
        return Ok(fail("on an unknown flag it prints nothing on stderr"));
    };
    let advises = |line: &&str| {
        let words = Words::new(line);
        let is_complaint = words.has("failed to run|cannot run|could not run|not available|in use");
        words.has(ADVICE) && !is_complaint || line.contains("--help") || line.contains("help:")
    };
    let is_crash = is_crash_report(&error);
    // Where a whole help is printed, a flag's description is the least telling line.
    let line = error.lines().filter(advises).min_by_key(|line| line.trim_start().starts_with('-'));
    Ok(match line.filter(|_| !is_crash) {
        Some(line) => pass(format!("the error for an unknown flag says `{}`", quote(line))),
        None => fail(format!("the error for an unknown flag gives no advice: `{}`", quote(first))),
    })
}

/// The JSON with which an unknown flag is refused in the top level's JSON mode, wherever the
/// mode's flag stands.
pub(super) fn top_level_error(evidence: &Evidence) -> Result<Option<Value>, Verdict> {
    let Some([mode_last, mode_first]) = evidence.in_json_mode(BAD_FLAG) else { return Ok(None) };
    Ok(json::error_of(evidence.run(&mode_last)?).or(json::error_of(evidence.run(&mode_first)?)))
}

/// The worst verdict on the errors in JSON mode: that of the top level, or those of subcommands.
fn judge_errors(evidence: &Evidence, judge: fn(Option<&Value>, &str) -> Verdict) -> Judged {
    evidence.page()?;
    if let Some(mode) = evidence.json_mode() {
        return Ok(judge(
            top_level_error(evidence)?.as_ref(),
            &format!("{} --unknown", mode.join(" ")),
        ));
    }
    if evidence.pages().all(|(_, page)| json::mode(page).is_none()) {
        return Ok(not_applicable("the help declares no JSON mode"));
    }
    let verdicts = evidence.json_errors_of_commands().into_iter().filter_map(|(name, call)| {
        let outcome =
            evidence.run(&call).ok().filter(|it| matches!(it.ending, Ending::Exited(1..)))?;
        let shown = call.args.join(" ").replace(BAD_FLAG, "--unknown");
        Some(judge(json::error_of(outcome).as_ref(), &shown).about(&name))
    });
    Verdict::worst(verdicts.collect())
        .ok_or_else(|| skip("no command gave an error in its JSON mode"))
}

pub(super) fn json_error_is_complete(evidence: &Evidence) -> Judged {
    judge_errors(evidence, complete_error)
}

/// The verdict on what `call` printed as its error, which is `None` if that was not JSON.
pub(in crate::behavior) fn complete_error(error: Option<&Value>, call: &str) -> Verdict {
    let Some(Value::Object(error)) = error else {
        return fail(format!("the error of `{call}` is not a JSON object"));
    };
    match &json::missing_roles(error)[..] {
        [] => pass("the JSON error is marked as one, and has a kind and a message"),
        missing => fail(format!("the JSON error of `{call}` lacks {}", missing.join(" and "))),
    }
}

pub(super) fn error_follows_format(evidence: &Evidence) -> Judged {
    judge_errors(evidence, json_error)
}

/// As [`complete_error`], but any JSON will do.
pub(in crate::behavior) fn json_error(error: Option<&Value>, call: &str) -> Verdict {
    match error {
        Some(_) => pass(format!("the error of `{call}` is JSON")),
        None => warn(format!("the error of `{call}` is not JSON")),
    }
}
