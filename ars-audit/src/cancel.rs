//! Stopping an audit from another thread.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A switch that stays on. A pipe beside it wakes the threads that wait on a child.
#[derive(Debug, Default)]
pub(crate) struct Cancel(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    is_set: bool,
    pipe: Option<(PipeReader, PipeWriter)>,
}

impl Cancel {
    pub(crate) fn set(&self) {
        let mut state = self.state();
        if let (false, Some((_, writer))) =
            (std::mem::replace(&mut state.is_set, true), &mut state.pipe)
        {
            let _ = writer.write_all(b"!");
        }
    }

    pub(crate) fn is_set(&self) -> bool {
        self.state().is_set
    }

    /// A pipe that becomes readable if the switch is set after this call.
    #[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(dead_code))]
    pub(crate) fn alarm(&self) -> io::Result<PipeReader> {
        match &mut self.state().pipe {
            Some((reader, _)) => reader.try_clone(),
            unmade => unmade.insert(io::pipe()?).0.try_clone(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
