//! Turns flags into a gate, and its verdict into messages and an exit code.

use std::path::PathBuf;

use ars_gate::{FailOn, Gate, GateError, Outcome, Subject, Verdict, Waivers};
use clap::ValueHint;

use crate::console::{Console, Format};
use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Gate")]
pub(crate) struct GateFlags {
    /// Exit with 1 if the score is lower
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100))]
    #[arg(env = "ARS_MIN_SCORE")]
    min_score: Option<u32>,

    /// Exit with 1 if anything has regressed since this stored scorecard, or passed there and can
    /// no longer be seen
    #[arg(long, value_name = "FILE.json", value_hint = ValueHint::FilePath, env = "ARS_BASELINE")]
    pub(crate) baseline: Option<PathBuf>,
}

/// What the gate made of a scorecard, if a gate was asked for.
#[must_use]
pub(crate) struct Judgement(Option<Result<Verdict, GateError>>);

impl GateFlags {
    pub(crate) fn judge<S: Subject>(
        &self,
        card: &S,
        baseline: Option<S>,
        fail_on: Option<FailOn>,
        waivers: &Waivers,
    ) -> Judgement {
        let is_wanted = self.min_score.is_some() || baseline.is_some() || fail_on.is_some();
        let gate = Gate::new().min_score(self.min_score).baseline(baseline).fail_on(fail_on);
        Judgement(is_wanted.then(|| gate.waivers(waivers.clone()).judge(card)))
    }
}

impl Judgement {
    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        self.0.as_ref()?.as_ref().ok()
    }

    /// Call it once the result is printed.
    pub(crate) fn conclude(self, console: &Console) -> Result<(), Failure> {
        let Some(verdict) = self.0.transpose().map_err(mistake)? else { return Ok(()) };
        // The text has just shown these.
        if console.format() != Format::Text {
            verdict.waived.iter().chain(&verdict.notes).for_each(|remark| console.warn(remark));
        }
        match verdict.outcome {
            Outcome::Passed => Ok(()),
            Outcome::Failed => Err(Failure::gate(verdict.cause())),
            Outcome::Undecided => Err(Failure::unseen(verdict.cause())),
        }
    }
}

fn mistake(error: GateError) -> Failure {
    let (code, help) = match error {
        GateError::NotComparable(_) => ("NOT_COMPARABLE", ""),
        GateError::OutOfReach { .. } => {
            ("USAGE", "Lower --min-score, or scan the running site, where more can be measured.")
        }
        _ => ("USAGE", ""),
    };
    Failure { follows_result: true, ..Failure::new(Exit::Usage, code, error).with_help(help) }
}
