//! The scratch folder, and the folder of each run inside it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use ignore::{DirEntry, WalkBuilder};
use rustix::fs::{Mode, chmod};
use tempfile::TempDir;

use crate::words::is_one_of;

/// The most that the fixtures may hold together. They are copied for every run.
const MAX_FIXTURE_BYTES: u64 = 64 << 20;

/// Removed on drop.
pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        // The real path, which is what the tool and /proc will show.
        fs::canonicalize(env::temp_dir())
            .and_then(|parent| TempDir::with_prefix_in("ars-audit-", parent))
            .map(Self)
            .map_err(|error| io::Error::other(format!("no scratch folder in TMPDIR: {error}")))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(self.path()).is_err() {
            unlock(self.path());
        }
    }
}

/// Makes the folders that a tool left read-only removable again.
fn unlock(folder: &Path) {
    let _ = chmod(folder, Mode::RWXU);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            unlock(&entry.path());
        }
    }
}

/// `root` and all below it, each folder before its contents. Links below it are not followed.
pub(super) fn walk(root: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    WalkBuilder::new(root).standard_filters(false).build().flatten()
}

/// Makes a run's folder. Links inside a fixture are left out, since they could lead anywhere.
pub(super) fn prepare(folder: &Path, fixtures: &[PathBuf]) -> io::Result<()> {
    fs::create_dir(folder)?;
    let mut bytes = 0;
    for fixture in fixtures {
        let parent = fixture.parent().unwrap_or(fixture);
        for entry in walk(fixture) {
            let copy = folder.join(entry.path().strip_prefix(parent).map_err(io::Error::other)?);
            let metadata = entry.metadata().map_err(io::Error::other)?;
            if metadata.is_dir() {
                fs::create_dir_all(copy)?;
            } else if metadata.is_file() {
                bytes += metadata.len();
                if bytes > MAX_FIXTURE_BYTES {
                    return Err(io::Error::other("the fixtures in .anc.toml hold over 64 MiB"));
                }
                fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(())
}

/// A digest of each file, and of each empty folder, by its path.
pub(super) type Contents = BTreeMap<PathBuf, u64>;

/// Caches and logs are left out: writing one changes nothing that a user would call their data.
pub(super) fn contents(folder: &Path) -> Contents {
    let is_incidental = |path: &Path| {
        let mut names = path.iter().filter_map(|it| it.to_str());
        names.any(|it| it.ends_with("cache") || is_one_of(it, "__pycache__ Caches Logs _logs"))
            || path.extension().is_some_and(|it| it == "log")
    };
    let entries = walk(folder).skip(1).filter_map(|entry| {
        let path = entry.path().strip_prefix(folder).ok().filter(|it| !is_incidental(it))?;
        Some((path.to_owned(), digest(&entry)?))
    });
    entries.collect()
}

/// `None` for a folder that is not empty, which its contents stand for.
fn digest(entry: &DirEntry) -> Option<u64> {
    let (mut hasher, kind) = (DefaultHasher::new(), entry.file_type()?);
    if kind.is_file() {
        let mut bytes = Vec::new();
        let file = fs::File::open(entry.path());
        let _ = file.and_then(|it| it.take(MAX_FIXTURE_BYTES + 1).read_to_end(&mut bytes));
        hasher.write(&bytes);
    } else if kind.is_dir() && fs::read_dir(entry.path()).ok()?.next().is_some() {
        return None;
    } else if let Ok(target) = fs::read_link(entry.path()) {
        hasher.write(target.as_os_str().as_encoded_bytes());
    }
    Some(hasher.finish())
}

pub(super) fn changes(before: &Contents, after: &Contents) -> Vec<String> {
    let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = paths.into_iter().filter(|&path| before.get(path) != after.get(path));
    changed.map(|path| path.to_string_lossy().into_owned()).collect()
}
