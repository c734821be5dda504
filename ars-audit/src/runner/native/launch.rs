//! Starts a program in a session of its own, with three descriptors and a limit on file sizes.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawn};
use nix::sys::signal::SigSet;
use rustix::process::Pid;

/// Safe Rust cannot run code between fork and exec, so the shell sets the limits and then becomes
/// the program: no core dump, and no file over 256 MiB, which is this many blocks of 512 bytes.
/// `ulimit` fails only if a lower limit holds already.
const PRELUDE: &str = r#"cd "$1" || exit 126; shift; unset OLDPWD
{ ulimit -c 0; ulimit -f 524288; } 2>/dev/null
exec "$@""#;

#[cfg(target_os = "linux")]
const DETACH: libc::c_int = libc::POSIX_SPAWN_SETSID as libc::c_int;
/// The first is `POSIX_SPAWN_SETSID`, which the libc crate lacks for this system.
#[cfg(target_os = "macos")]
const DETACH: libc::c_int = 0x400 | libc::POSIX_SPAWN_CLOEXEC_DEFAULT;

pub(super) struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<OsString, OsString>,
    pub folder: PathBuf,
    /// Stdin, stdout and stderr.
    pub streams: [OwnedFd; 3],
}

impl Launch {
    /// The caller has to reap the process.
    pub(super) fn spawn(self) -> io::Result<Pid> {
        let mut actions = PosixSpawnFileActions::init()?;
        for (number, stream) in (0..).zip(&self.streams) {
            actions.add_dup2(stream.as_raw_fd(), number)?;
        }
        // What our own caller left open would let the program write past the confinement.
        #[cfg(target_os = "linux")]
        for entry in std::fs::read_dir("/proc/self/fd")? {
            if let Ok(number @ 3..) = entry?.file_name().to_string_lossy().parse() {
                actions.add_close(number)?;
            }
        }

        let mut attributes = PosixSpawnAttr::init()?;
        attributes.set_sigdefault(&SigSet::all())?;
        attributes.set_sigmask(&SigSet::empty())?;
        attributes.set_flags(
            PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF
                | PosixSpawnFlags::POSIX_SPAWN_SETSIGMASK
                | PosixSpawnFlags::from_bits_retain(DETACH),
        )?;

        let shell = ["sh", "-c", PRELUDE, "sh"].map(OsStr::new).into_iter();
        let args = shell
            .chain([self.folder.as_os_str(), self.program.as_os_str()])
            .chain(self.args.iter().map(OsStr::new))
            .map(|it| CString::new(it.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let env = (self.env.iter())
            .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()))
            .collect::<Result<Vec<_>, _>>()?;
        let pid = posix_spawn("/bin/sh", &actions, &attributes, &args, &env)?;
        Pid::from_raw(pid.as_raw()).ok_or_else(|| io::Error::other("it got no process id"))
    }
}
