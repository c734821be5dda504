//! A process that cleans up after the audit if ours is killed before it can.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;

pub(super) struct Keeper {
    process: Child,
    /// The keeper acts when this closes.
    line: PipeWriter,
}

impl Keeper {
    pub(super) fn start(scratch: &Path) -> io::Result<Self> {
        let (listener, line) = io::pipe()?;
        let process = Command::new("/bin/sh")
            .args(["-c", include_str!("keeper.sh"), "ars-audit-keeper"])
            .arg(scratch)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(listener)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to our whole group must not end it too.
            .process_group(0)
            .spawn()?;
        Ok(Self { process, line })
    }

    /// Adds a process group to those that the keeper would kill.
    pub(super) fn remember(&self, group: Pid) {
        self.send(&format!("add {group}\n"));
    }

    /// Call it before the group's leader is reaped, after which the id may be another's.
    pub(super) fn forget(&self, group: Pid) {
        self.send(&format!("drop {group}\n"));
    }

    /// One write, so that the lines of several threads do not mix.
    fn send(&self, line: &str) {
        let _ = (&self.line).write_all(line.as_bytes());
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
