//! Waiting on a child's pipes, with a time-out and a cap.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};

use crate::Ending;

/// The most that is read of one stream.
const OUTPUT_CAP: usize = 1 << 20;

/// How long the tool's children may go on writing after it has exited.
const GRACE: Duration = Duration::from_millis(250);

/// A fork on another thread holds a copy of the reading end until its exec.
pub(super) fn await_no_reader(pipe: &PipeWriter) -> io::Result<()> {
    let patience = Timespec { tv_sec: 1, tv_nsec: 0 };
    retry_on_intr(|| poll(&mut [PollFd::new(pipe, PollFlags::ERR)], Some(&patience)))?;
    Ok(())
}

/// A pipe, until it ends, and what has come out of it.
pub(super) struct Stream {
    pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
}

impl Stream {
    pub(super) fn new(pipe: Option<PipeReader>) -> Self {
        Self { pipe, bytes: Vec::new() }
    }

    fn read_once(&mut self) -> io::Result<()> {
        let mut chunk = [0; 1 << 16];
        match self.pipe.as_ref().map_or(Ok(0), |mut pipe| pipe.read(&mut chunk))? {
            0 => self.pipe = None,
            length => self.bytes.extend(&chunk[..length]),
        }
        Ok(())
    }
}

/// Reads stdout, stderr, and a pipe that ends when the tool does. Says why, if it had to give up.
pub(super) fn read_to_end(
    streams: &mut [Stream; 3],
    canceled: &PipeReader,
    timeout: Duration,
) -> io::Result<Option<Ending>> {
    let started = Instant::now();
    let mut exited = None;
    while streams.iter().any(|it| it.pipe.is_some()) {
        if streams[2].pipe.is_none() {
            exited.get_or_insert_with(Instant::now);
        }
        let (since, allowed) = exited.map_or((started, timeout), |at| (at, GRACE));
        let left = allowed.saturating_sub(since.elapsed());

        let pipes = streams.iter().flat_map(|it| &it.pipe).chain([canceled]);
        let mut watched: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        match poll(&mut watched, Timespec::try_from(left).ok().as_ref()) {
            Ok(0) => return Ok(exited.is_none().then_some(Ending::TimedOut)),
            Err(Errno::INTR) => continue,
            ready => ready?,
        };
        let ready: Vec<bool> = watched.iter().map(|it| !it.revents().is_empty()).collect();
        if ready.last() == Some(&true) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let open = streams.iter_mut().filter(|it| it.pipe.is_some());
        for (stream, _) in open.zip(ready).filter(|(_, ready)| *ready) {
            stream.read_once()?;
            if stream.bytes.len() > OUTPUT_CAP {
                stream.bytes.truncate(OUTPUT_CAP);
                return Ok(Some(Ending::Flooded));
            }
        }
    }
    Ok(None)
}
