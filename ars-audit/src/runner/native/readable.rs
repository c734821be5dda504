//! What a tool may read: all that is outside the home folder, its own files, and its toolchain.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use nix::unistd::{Uid, User};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::runner::Grants;

/// Files that mark the root of a project, whose programs may need any part of it.
const PROJECT_MARKS: [&str; 5] = [".git", "Cargo.toml", "pyproject.toml", "package.json", "go.mod"];

/// Folders directly in the home folder that hold the data of many programs.
const SHARED: [&str; 4] = [".local", ".local/share", ".config", ".cache"];

/// Landlock can only allow, so denying the home folder means allowing all that is beside it.
pub(super) fn paths(
    program: &Path,
    toolchain: &[(OsString, OsString)],
    grants: &Grants,
) -> Vec<PathBuf> {
    let homes = homes();
    let mut wanted = own_files(program, &homes);
    for (name, value) in toolchain.iter().chain(&grants.env) {
        let folders = env::split_paths(value).filter(|it| it.is_absolute());
        match name.to_str() {
            Some("PATH") => wanted.extend(folders.flat_map(|it| with_libraries(&it))),
            Some("PYTHONUSERBASE") => wanted.extend(folders.map(|it| it.join("lib"))),
            _ if toolchain.iter().any(|(known, _)| known == name) => wanted.extend(folders),
            _ => {}
        }
    }
    let real = wanted.iter().filter_map(|it| fs::canonicalize(it).ok());
    let mut readable: Vec<_> = real.filter(|it| !is_too_wide(it, &homes)).collect();
    readable.extend(grants.readable.iter().cloned());
    add_all_but(Path::new("/"), &homes, &mut readable);
    readable
}

/// `HOME`, and the account's own home if that differs.
fn homes() -> Vec<PathBuf> {
    let of_account = User::from_uid(Uid::effective()).ok().flatten().map(|user| user.dir);
    let real = env::home_dir().into_iter().chain(of_account).flat_map(fs::canonicalize);
    // An account with no home of its own is given `/` or one of the system's folders.
    let is_systems = |it: &Path| {
        it.parent().is_none()
            || ["/usr/bin", "/usr/sbin", "/bin", "/dev"].map(Path::new).contains(&it)
    };
    real.filter(|it| !is_systems(it)).collect()
}

fn is_too_wide(path: &Path, homes: &[PathBuf]) -> bool {
    homes.iter().any(|it| it.starts_with(path) || SHARED.iter().any(|name| it.join(name) == path))
}

/// Links are passed over: what they lead to is allowed, or not, where it lies.
fn add_all_but(folder: &Path, homes: &[PathBuf], readable: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if homes.contains(&path) || !entry.file_type().is_ok_and(|it| !it.is_symlink()) {
            continue;
        }
        match homes.iter().any(|home| home.starts_with(&path)) {
            true => add_all_but(&path, homes, readable),
            false => readable.push(path),
        }
    }
}

/// Where the program and its interpreter are installed, by the names given and by their real ones.
fn own_files(program: &Path, homes: &[PathBuf]) -> Vec<PathBuf> {
    let programs = [program.to_owned()].into_iter().chain(interpreter(program));
    let mut files = Vec::new();
    for path in programs.flat_map(|it| fs::canonicalize(&it).into_iter().chain([it])) {
        let Some(folder) = path.parent() else { continue };
        files.extend(with_libraries(folder));
        let above = || folder.ancestors().take_while(|it| !is_too_wide(it, homes));
        files.extend(above().filter(|it| it.ends_with("node_modules")).last().map(Into::into));
        let is_project = |it: &&Path| PROJECT_MARKS.iter().any(|mark| it.join(mark).exists());
        files.extend(above().filter(is_project).last().map(Into::into));
        files.extend(folder.parent().into_iter().flat_map(editable_sources));
        files.push(path);
    }
    files
}

/// A folder of programs, and what they load from beside it. That is the whole prefix only for a
/// Python or conda environment: `~/.cargo` and `~/.local` hold credentials too.
fn with_libraries(folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned()];
    match folder.parent().filter(|_| folder.ends_with("bin")) {
        Some(prefix) if ["pyvenv.cfg", "conda-meta"].iter().any(|it| prefix.join(it).exists()) => {
            folders.push(prefix.into());
        }
        Some(prefix) => {
            folders.extend(["lib", "lib64", "libexec", "share"].map(|it| prefix.join(it)));
        }
        None => {}
    }
    folders
}

/// The program that a script's first line names.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut head).ok()?;
    let line = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let words = str::from_utf8(line).ok()?.split_whitespace();
    let mut words = words.filter(|it| !it.starts_with('-') && !it.ends_with("/env"));
    which::which(words.next()?).ok()
}

/// The projects that were installed into a Python prefix with `pip install -e`, as PEP 610 records.
fn editable_sources(prefix: &Path) -> Vec<PathBuf> {
    let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_python = |name: &OsStr| name.as_encoded_bytes().starts_with(b"python");
    if prefix == Path::new("/usr") || prefix.parent().is_none() {
        return Vec::new();
    }
    let pythons = list(prefix.join("lib")).filter(|it| is_python(&it.file_name()));
    let packages = pythons.flat_map(|it| list(it.path().join("site-packages")));
    let source = |package: fs::DirEntry| {
        let record = fs::read(package.path().join("direct_url.json")).ok()?;
        let record: Value = serde_json::from_slice(&record).ok()?;
        let url = record["url"].as_str().filter(|_| record["dir_info"]["editable"] == true)?;
        Some(percent_decode_str(url.strip_prefix("file://")?).decode_utf8_lossy().as_ref().into())
    };
    packages.filter_map(source).collect()
}
