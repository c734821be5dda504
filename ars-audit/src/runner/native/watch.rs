//! Linux: ends the processes of a run that takes too much, and those that outlive their run.
//!
//! The kernel's own limits would not do. That on memory counts what a runtime only reserves, and
//! that on processes counts all of the user's, and none of root's.

use std::collections::{HashMap, HashSet};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{ffi, fs, io, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Signal, kill_process_group, pidfd_open, pidfd_send_signal};

use super::folder::walk;

const MAX_PROCESSES: usize = 128;
const MAX_MEMORY_BYTES: u64 = 1 << 30;
const MAX_DISK_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 100_000;

const INTERVAL: Duration = Duration::from_millis(100);

/// A stray may fork while it is being ended, so the last search is repeated, but not for ever.
const ROUNDS: usize = 16;

/// Watches until it is dropped, and then ends every process of the audit.
pub(super) struct Watch {
    census: Arc<Census>,
    _stop: Sender<()>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Conduct {
    #[default]
    Modest,
    OverLimit,
}

struct Census {
    scratch: PathBuf,
    /// The processes that were there before the audit, which cannot be its own.
    older: HashSet<Pid>,
    /// The runs under way, by their folders.
    runs: Mutex<HashMap<PathBuf, Run>>,
}

#[derive(Default)]
struct Run {
    session: Option<Pid>,
    conduct: Conduct,
}

impl Watch {
    pub(super) fn start(scratch: &Path) -> io::Result<Self> {
        let older = processes().collect();
        let census = Arc::new(Census { scratch: scratch.into(), older, runs: Mutex::default() });
        let (stop, stopped) = mpsc::channel();
        let shared = Arc::clone(&census);
        thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                shared.enforce();
            }
        })?;
        Ok(Self { census, _stop: stop })
    }

    /// Call it before the run starts, or its processes are taken for strays.
    pub(super) fn admit(&self, folder: &Path) {
        self.census.runs().insert(folder.into(), Run::default());
    }

    pub(super) fn follow(&self, folder: &Path, session: Pid) {
        self.census.runs().entry(folder.into()).or_default().session = Some(session);
    }

    pub(super) fn dismiss(&self, folder: &Path) -> Conduct {
        self.census.runs().remove(folder).unwrap_or_default().conduct
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        for _ in 0..ROUNDS {
            let killed = self.census.enforce();
            if killed.is_empty() {
                return;
            }
            for handle in &killed {
                let patience = Timespec { tv_sec: 1, tv_nsec: 0 };
                let _ = poll(&mut [PollFd::new(handle, PollFlags::IN)], Some(&patience));
            }
        }
    }
}

impl Census {
    fn runs(&self) -> MutexGuard<'_, HashMap<PathBuf, Run>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Kills what is over a limit or has outlived its run, and gives handles to some of it.
    fn enforce(&self) -> Vec<OwnedFd> {
        let mut by_folder = HashMap::<PathBuf, Vec<Pid>>::new();
        for pid in processes().filter(|pid| !self.older.contains(pid)) {
            if let Some(folder) = self.folder_of(pid) {
                by_folder.entry(folder).or_default().push(pid);
            }
        }

        let mut killed = Vec::new();
        for (folder, members) in by_folder {
            let is_greedy = takes_too_much(&folder, &members);
            match self.runs().get_mut(&folder) {
                Some(run) if is_greedy => {
                    run.conduct = Conduct::OverLimit;
                    // One signal to the group stops forking that a search could not keep up with.
                    let _ = run.session.map(|it| kill_process_group(it, Signal::KILL));
                }
                Some(_) => continue,
                None => {}
            }
            // The handle comes first, so that the signal cannot reach a later owner of the id.
            let handles = members.into_iter().filter_map(|pid| {
                let handle = pidfd_open(pid, PidfdFlags::empty()).ok()?;
                self.folder_of(pid)?;
                pidfd_send_signal(&handle, Signal::KILL).ok().map(|()| handle)
            });
            killed.extend(handles.last());
        }
        killed
    }

    /// The folder of the run that a process belongs to, by its session, directory or home.
    fn folder_of(&self, pid: Pid) -> Option<PathBuf> {
        let by_session = || {
            let session = Some(session_of(pid)?);
            self.runs().iter().find(|(_, run)| run.session == session).map(|it| it.0.clone())
        };
        let run_folder = |path: &Path| {
            let name = path.strip_prefix(&self.scratch).ok()?.iter().next()?;
            Some(self.scratch.join(name).with_extension(""))
        };
        let by_home = || {
            let all = fs::read(format!("/proc/{pid}/environ")).ok()?;
            let home = all.split(|&byte| byte == 0).find_map(|it| it.strip_prefix(b"HOME="))?;
            run_folder(Path::new(ffi::OsStr::from_bytes(home)))
        };
        by_session()
            .or_else(|| run_folder(&fs::read_link(format!("/proc/{pid}/cwd")).ok()?))
            .or_else(by_home)
    }
}

fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

fn session_of(pid: Pid) -> Option<Pid> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The fields after the name, which may hold anything: state, parent, group, session.
    let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    Pid::from_raw(fields.split_whitespace().nth(3)?.parse().ok().filter(|it| *it > 0)?)
}

fn takes_too_much(folder: &Path, members: &[Pid]) -> bool {
    let files = || walk(folder).chain(walk(&folder.with_extension("tmp"))).take(MAX_FILES + 1);
    let fills_disk = || {
        let sizes: Vec<_> = files().map(|it| it.metadata().map_or(0, |it| it.len())).collect();
        sizes.len() > MAX_FILES || sizes.iter().sum::<u64>() > MAX_DISK_BYTES
    };
    members.len() > MAX_PROCESSES
        || members.iter().filter_map(|&pid| own_memory(pid)).sum::<u64>() > MAX_MEMORY_BYTES
        || fills_disk()
}

/// What is resident, less the pages of files, which processes share.
fn own_memory(pid: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(field.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
}
