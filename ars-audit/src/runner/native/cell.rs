//! A confined thread. The threads and processes that it starts inherit its confinement, while the
//! rest of the caller's program stays free.

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use crate::Confinement;

type Job = Box<dyn FnOnce() + Send>;

/// The thread ends when this is dropped.
pub(super) struct Cell {
    jobs: Sender<Job>,
    pub confinement: Confinement,
}

impl Cell {
    /// `confine` is called on the new thread, and says how far it succeeded.
    pub(super) fn new(confine: impl FnOnce() -> Confinement + Send + 'static) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (sender, confined) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let _ = sender.send(confine());
            for job in queue {
                let _ = thread::Builder::new().spawn(job);
            }
        })?;
        Ok(Self { jobs, confinement: confined.recv().map_err(io::Error::other)? })
    }

    /// Runs the job on a confined thread of its own, or drops it if there can be no such thread.
    pub(super) fn run(&self, job: impl FnOnce() + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }
}
