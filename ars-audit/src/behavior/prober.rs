//! Runs calls side by side, within the audit's deadline.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use crate::cancel::Cancel;
use crate::{Ending, Invocation, Outcome, Runner};

/// A way to call the tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub args: Vec<String>,
    pub mode: Mode,
    /// Whether a maintainer declared it, so that it runs among the fixtures.
    is_declared: bool,
}

/// How a run differs from the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    Usual,
    /// Only in being a second run.
    Again,
    ClosedPipe,
    OpenStdin,
    ColorAllowed,
    WatchedFiles,
}

impl Call {
    pub(super) fn new<T: AsRef<str>>(args: impl IntoIterator<Item = T>) -> Self {
        let args = args.into_iter().map(|it| it.as_ref().into()).collect();
        Self { args, mode: Mode::Usual, is_declared: false }
    }

    pub(super) fn bare() -> Self {
        Self::new::<&str>([])
    }

    pub(super) fn declared<T: AsRef<str>>(args: impl IntoIterator<Item = T>) -> Self {
        Self { is_declared: true, ..Self::new(args) }
    }

    pub(super) fn with(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}

/// What came of each call. One that the deadline cut off is not in it.
pub(super) type Runs = HashMap<Call, Outcome>;

pub(super) struct Prober<'a> {
    runner: &'a dyn Runner,
    cancel: &'a Cancel,
    timeout: Duration,
    deadline: Duration,
    fixtures: Vec<PathBuf>,
    started: Instant,
    jobs: usize,
    /// Whether the deadline cut off any call.
    pub ran_out: bool,
}

impl<'a> Prober<'a> {
    pub(super) fn new(
        runner: &'a dyn Runner,
        cancel: &'a Cancel,
        timeout: Duration,
        deadline: Duration,
        fixtures: Vec<PathBuf>,
    ) -> Self {
        // More than the cores, since part of each run is spent waiting.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let jobs = (2 * cores).clamp(4, 16);
        let started = Instant::now();
        Self { runner, cancel, timeout, deadline, fixtures, started, jobs, ran_out: false }
    }

    /// Adds the outcome of each call that `runs` does not have yet.
    pub(super) fn run_all(&mut self, calls: Vec<Call>, runs: &mut Runs) -> io::Result<()> {
        let mut due: Vec<Call> = Vec::new();
        for call in calls {
            if !runs.contains_key(&call) && !due.contains(&call) {
                due.push(call);
            }
        }
        let done = self.side_by_side(&due)?;
        let has_hung = |it: &Outcome| it.ending == Ending::TimedOut;
        let have_all_hung = done.iter().flat_map(|(_, outcome)| outcome).all(has_hung);
        for (call, mut outcome) in done {
            // Its neighbors may have starved it, or held a lock that it needed. A tool that has
            // never answered, not even alone, is not waited for again.
            let is_hopeless = have_all_hung && !runs.is_empty() && runs.values().all(has_hung);
            if due.len() > 1 && outcome.as_ref().is_some_and(has_hung) && !is_hopeless {
                outcome = self.run(call)?;
            }
            self.ran_out |= outcome.is_none();
            runs.extend(outcome.map(|outcome| (call.clone(), outcome)));
        }
        Ok(())
    }

    fn side_by_side<'c>(&self, calls: &'c [Call]) -> io::Result<Vec<(&'c Call, Option<Outcome>)>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mine = mine.map_while(|at| Some((at, calls.get(at)?)));
            mine.map(|(at, call)| (at, self.run(call))).collect::<Vec<_>>()
        };
        let mut done = thread::scope(|scope| {
            let others: Vec<_> =
                (1..self.jobs.min(calls.len())).map(|_| scope.spawn(work)).collect();
            let mut done = work();
            for other in others {
                done.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
            done
        });
        done.sort_by_key(|(at, _)| *at);
        done.into_iter().map(|(at, outcome)| Ok((&calls[at], outcome?))).collect()
    }

    /// `None` if the deadline left the call too little time, which is no fault of the tool.
    fn run(&self, call: &Call) -> io::Result<Option<Outcome>> {
        let timeout = self.timeout.min(self.deadline.saturating_sub(self.started.elapsed()));
        if timeout.is_zero() || self.cancel.is_set() {
            return Ok(None);
        }
        let outcome = self.runner.run(&Invocation {
            args: call.args.clone(),
            stdout_closed: call.mode == Mode::ClosedPipe,
            stdin_open: call.mode == Mode::OpenStdin,
            color_allowed: call.mode == Mode::ColorAllowed,
            fixtures: if call.is_declared { self.fixtures.clone() } else { Vec::new() },
            watch_files: call.mode == Mode::WatchedFiles,
            timeout,
        })?;
        Ok(Some(outcome).filter(|it| it.ending != Ending::TimedOut || timeout == self.timeout))
    }
}
