//! Linux: keeps a thread, and all that it starts, from the user's files and from the network.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus,
    Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::Confinement;

/// Local sockets go too, since a daemon behind one can act on the tool's behalf. io_uring would
/// get around the filters, and Landlock knows of `truncate` only since Linux 6.2.
const REFUSED: &[libc::c_long] = &[libc::SYS_socket, libc::SYS_io_uring_setup, libc::SYS_truncate];

/// The calls that change a file's mode, owner, times or attributes, which Landlock does not guard.
/// A filter cannot see which file is meant, so they do nothing anywhere. They report success, as a
/// refusal would stop every tool that copies or touches a file in its own folder.
const IGNORED: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr, which have one number everywhere.
    452,
    463,
    466,
    469,
];

#[cfg(target_arch = "x86_64")]
const IGNORED_OLD_FORMS: &[libc::c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD_FORMS: &[libc::c_long] = &[];

/// `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR`, with which `chattr` works.
const IGNORED_IOCTLS: [u64; 2] = [0x4008_6602, 0x401c_5820];

/// Confines the calling thread for good, as far as the kernel allows, and says how far that is.
pub(super) fn this_thread(scratch: &Path, readable: &[PathBuf], may_list_all: bool) -> Confinement {
    // Best effort: this only takes more away from root, and is not reported.
    let _ = drop_privileges();
    let files = guard_files(scratch, readable, may_list_all).unwrap_or(false);
    let calls = filter_calls().is_ok();
    Confinement { writes: files && calls, network: calls, home: files }
}

/// Leaves root only the right to open other users' files, which it may need to run the tool.
fn drop_privileges() -> rustix::io::Result<()> {
    let mut sets = capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= sets.permitted;
    sets.inheritable &= sets.permitted;
    set_capabilities(None, sets)
}

/// Also keeps the tool from signaling processes other than its own, where Landlock can.
fn guard_files(
    scratch: &Path,
    readable: &[PathBuf],
    may_list_all: bool,
) -> Result<bool, RulesetError> {
    let all = AccessFs::from_all(ABI::V5);
    let writable = [scratch, Path::new("/dev/null"), Path::new("/dev/zero")];
    let status = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules(writable, all))?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V5)))?
        .add_rules(path_beneath_rules(may_list_all.then_some("/"), AccessFs::ReadDir))?
        .restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

fn filter_calls() -> Result<(), seccompiler::Error> {
    let is_request = |request| {
        let test = SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, request)?;
        SeccompRule::new(vec![test])
    };
    let ioctls = IGNORED_IOCTLS.into_iter().map(is_request).collect::<Result<_, _>>()?;
    let always = |call: &libc::c_long| (*call, Vec::new());
    let ignored = IGNORED.iter().chain(IGNORED_OLD_FORMS).map(always);
    answer(ignored.chain([(libc::SYS_ioctl, ioctls)]), 0)?;
    answer(REFUSED.iter().map(always), libc::EACCES.unsigned_abs())
}

/// Makes the calls return `errno` without being carried out.
fn answer(
    calls: impl Iterator<Item = (libc::c_long, Vec<SeccompRule>)>,
    errno: u32,
) -> Result<(), seccompiler::Error> {
    #[allow(clippy::useless_conversion, reason = "the numbers are 32 bits wide on some targets")]
    let calls: BTreeMap<i64, _> = calls.map(|(call, rules)| (call.into(), rules)).collect();
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter =
        SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(errno), architecture)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
