//! Runs the tool as a child process that can do no harm and cannot outlive the audit.

mod cell;
#[cfg(target_os = "linux")]
mod confine;
mod environment;
mod folder;
mod keeper;
mod launch;
mod pipes;
#[cfg(target_os = "linux")]
mod readable;
#[cfg(target_os = "linux")]
mod watch;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, waitid, waitpid,
};

use super::{Ending, Grants, Invocation, Outcome, Runner};
use crate::Confinement;
use crate::cancel::Cancel;
use cell::Cell;
use folder::Scratch;
use keeper::Keeper;
use launch::Launch;
use pipes::{Stream, await_no_reader, read_to_end};

/// Sets up the confinement for a program, without running it yet.
///
/// `program` is absolute. Links in it stay, since a multi-call binary goes by its name.
pub(crate) fn start(
    program: &Path,
    grants: &Grants,
    cancel: &Cancel,
) -> io::Result<Box<dyn Runner>> {
    let scratch = Scratch::new()?;
    let toolchain = environment::toolchain();

    #[cfg(target_os = "linux")]
    let cell = {
        let readable = readable::paths(program, &toolchain, grants);
        let (scratch, may_list_all) = (scratch.path().to_owned(), grants.may_list_all);
        Cell::new(move || confine::this_thread(&scratch, &readable, may_list_all))?
    };
    #[cfg(not(target_os = "linux"))]
    let cell = Cell::new(Confinement::default)?;

    Ok(Box::new(ProcessRunner {
        program: program.into(),
        toolchain,
        added_env: grants.env.clone(),
        canceled: cancel.alarm()?,
        runs: AtomicUsize::new(0),
        cell,
        keeper: Keeper::start(scratch.path())?,
        #[cfg(target_os = "linux")]
        watch: watch::Watch::start(scratch.path())?,
        scratch,
    }))
}

/// Runs one program, each time in a new folder.
struct ProcessRunner {
    program: PathBuf,
    toolchain: Vec<(OsString, OsString)>,
    added_env: Vec<(OsString, OsString)>,
    canceled: PipeReader,
    runs: AtomicUsize,
    cell: Cell,
    // These are dropped in order: the processes go, then their files, then the one who stood by.
    #[cfg(target_os = "linux")]
    watch: watch::Watch,
    scratch: Scratch,
    keeper: Keeper,
}

impl Runner for ProcessRunner {
    fn run(&self, invocation: &Invocation) -> io::Result<Outcome> {
        // A program that was only just written is busy until a fork that shares it has run exec.
        for _ in 0..100 {
            let outcome = self.run_once(invocation)?;
            if outcome.ending != Ending::Exited(126) || !outcome.stderr.contains("Text file busy") {
                return Ok(outcome);
            }
            thread::sleep(Duration::from_millis(10));
        }
        Err(io::ErrorKind::ExecutableFileBusy.into())
    }

    fn confinement(&self) -> Confinement {
        self.cell.confinement
    }
}

impl ProcessRunner {
    fn run_once(&self, invocation: &Invocation) -> io::Result<Outcome> {
        let folder = self.scratch.path().join(format!("{:04}", self.runs.fetch_add(1, Relaxed)));
        folder::prepare(&folder, &invocation.fixtures)?;
        let before = invocation.watch_files.then(|| folder::contents(&folder));

        #[cfg(target_os = "linux")]
        self.watch.admit(&folder);
        let ran = self.execute(invocation, &folder);
        #[cfg(target_os = "linux")]
        let ran = match self.watch.dismiss(&folder) {
            watch::Conduct::OverLimit => ran.map(|(_, streams)| (Ending::OverLimit, streams)),
            watch::Conduct::Modest => ran,
        };

        let (ending, [stdout, stderr, _]) = ran?;
        let changed_files = before.map(|it| folder::changes(&it, &folder::contents(&folder)));
        let [stdout, stderr] = [stdout, stderr].map(|it| self.anonymize(&it.bytes, &folder));
        // What is still in use goes with the scratch folder.
        let _ = fs::remove_dir_all(&folder);
        Ok(Outcome { ending, stdout, stderr, changed_files })
    }

    fn execute(&self, invocation: &Invocation, folder: &Path) -> io::Result<(Ending, [Stream; 3])> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let (exit, exit_writer) = io::pipe()?;
        let stdout = Some(stdout).filter(|_| !invocation.stdout_closed);
        if invocation.stdout_closed {
            await_no_reader(&stdout_writer)?;
        }
        let (stdin, _stdin_writer) = match invocation.stdin_open {
            true => io::pipe().map(|(reader, writer)| (reader.into(), Some(writer)))?,
            false => (fs::File::open("/dev/null")?.into(), None),
        };
        let launch = Launch {
            program: self.program.clone(),
            args: invocation.args.clone(),
            env: self.env(invocation, folder)?,
            folder: folder.into(),
            streams: [stdin, stdout_writer.into(), stderr_writer.into()],
        };

        let (sender, started) = mpsc::channel();
        self.cell.run(move || {
            let pid = launch.spawn();
            let awaited = pid.as_ref().ok().copied();
            let _ = sender.send(pid);
            if let Some(pid) = awaited {
                // Not reaping it keeps the id of its group ours until the group is killed.
                let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
                let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), options));
            }
            drop(exit_writer);
        });
        let pid = started.recv().map_err(|_| io::Error::other("no thread could be started"))??;
        self.keeper.remember(pid);
        #[cfg(target_os = "linux")]
        self.watch.follow(folder, pid);

        let mut streams = [stdout, Some(stderr), Some(exit)].map(Stream::new);
        let stopped = read_to_end(&mut streams, &self.canceled, invocation.timeout);
        // This fails only when nothing of the group is left.
        let _ = kill_process_group(pid, Signal::KILL);
        self.keeper.forget(pid);
        let ending = reap(pid);
        Ok((stopped?.map_or(ending, Ok)?, streams))
    }

    /// A later value replaces an earlier one.
    fn env(
        &self,
        invocation: &Invocation,
        folder: &Path,
    ) -> io::Result<BTreeMap<OsString, OsString>> {
        // Temporary files are no change to the files that are watched.
        let temporary = folder.with_extension(if invocation.watch_files { "tmp" } else { "" });
        if invocation.watch_files {
            fs::create_dir(&temporary)?;
        }
        let mut env: BTreeMap<_, _> = self.toolchain.iter().cloned().collect();
        env.extend(invocation.env().map(|(name, value)| (name.into(), value.into())));
        env.extend([("HOME".into(), folder.into()), ("TMPDIR".into(), temporary.into())]);
        env.extend(self.added_env.iter().cloned());
        Ok(env)
    }

    /// Takes this machine's paths out of what the tool printed, so that two runs compare equal.
    fn anonymize(&self, printed: &[u8], folder: &Path) -> String {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        String::from_utf8_lossy(printed)
            .replace(&*folder.to_string_lossy(), "~")
            .replace(&*self.program.to_string_lossy(), &name)
    }
}

fn reap(pid: Pid) -> io::Result<Ending> {
    let waited = retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()))?;
    let (_, status) = waited.ok_or_else(|| io::Error::other("its process was lost"))?;
    match status.terminating_signal() {
        // The system call filter ends a program whose calls it cannot read.
        Some(libc::SIGSYS) => {
            Err(io::Error::other("it is built for another architecture than ars"))
        }
        Some(libc::SIGXFSZ) => Ok(Ending::OverLimit),
        Some(signal) => Ok(Ending::Signaled(signal)),
        None => Ok(Ending::Exited(status.exit_status().unwrap_or_default())),
    }
}
