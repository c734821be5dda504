//! A project's folder: what is in it, and which program it builds.

mod cargo_config;
mod comments;
mod judge;
mod package;

use std::fs;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::AuditError;
use crate::target::{self, Target};
use crate::verdict::listing;
use crate::words::is_one_of;
use package::Package;

const MAX_DEPTH: usize = 20;
const MAX_ENTRIES: usize = 200_000;
const MAX_SOURCES: usize = 10_000;
/// Code past this size is generated.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Folders that hold other people's code, build products, or code that is not shipped.
const LEFT_OUT: &str = "target node_modules vendor venv dist build examples tests benches";

pub(crate) struct Project {
    root: PathBuf,
    /// The names in the root folder.
    root_entries: Vec<String>,
    packages: Vec<Package>,
    pub sources: Vec<SourceFile>,
    /// `AGENTS.md` or `SKILL.md`, and whether its front matter has a name.
    pub bundle: Option<(String, bool)>,
    pub notes: Vec<String>,
}

pub(crate) struct SourceFile {
    /// From the project's root, with forward slashes.
    pub path: String,
    pub language: Language,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Python,
    Go,
    JavaScript,
}

impl Project {
    /// A folder with no manifest is a project only if the caller `names_program`.
    pub(crate) fn read(root: &Path, names_program: bool) -> Result<Self, AuditError> {
        let entries = fs::read_dir(root).map_err(|error| invalid(root, error))?.flatten();
        let mut root_entries: Vec<_> = entries.map(|it| target::name_of(&it.path())).collect();
        root_entries.sort();
        let mut project = Self {
            root: root.into(),
            bundle: bundle(root, &root_entries),
            root_entries,
            packages: Vec::new(),
            sources: Vec::new(),
            notes: Vec::new(),
        };

        let mut unread = Vec::new();
        for path in files(root)? {
            let relative = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
            let relative = relative.replace(std::path::MAIN_SEPARATOR, "/");
            if let Some(language) = language_of(&relative) {
                match read_text(&path) {
                    Some(text) => {
                        project.sources.push(SourceFile { path: relative, language, text })
                    }
                    None => unread.push(relative),
                }
            } else {
                match Package::read(&path) {
                    Ok(package) => project.packages.extend(package),
                    Err(reason) if path.parent() == Some(root) => {
                        return Err(invalid(&path, reason));
                    }
                    // Further down it may be a template for a new project.
                    Err(_) => unread.push(relative),
                }
            }
            if project.sources.len() > MAX_SOURCES {
                return Err(invalid(root, format_args!("it has over {MAX_SOURCES} source files")));
            }
        }
        if project.packages.is_empty() && !names_program {
            return Err(invalid(
                root,
                "it has no Cargo.toml, pyproject.toml, setup.py, go.mod or package.json",
            ));
        }
        if !unread.is_empty() {
            project
                .notes
                .push(format!("Left out as unreadable or over 1 MiB: {}.", listing(unread)));
        }
        Ok(project)
    }

    /// The program to audit: the `wanted` one, or else the only one that is declared and built.
    pub(crate) fn program(&self, wanted: Option<&Path>) -> Result<Option<PathBuf>, AuditError> {
        let declared = || self.packages.iter().flat_map(|package| &package.programs);
        let Some(wanted) = wanted else {
            let mut built: Vec<_> =
                declared().filter_map(|it| Some((&it.name, it.built()?))).collect();
            // Two manifests of one package may declare the same program.
            built.sort();
            built.dedup();
            if let [_, _, ..] = built[..] {
                let names = listing(built.iter().map(|(name, _)| name));
                return Err(AuditError::WhichBinary(format!(
                    "the project builds {names}: name one"
                )));
            }
            return Ok(built.into_iter().next().map(|(_, path)| path));
        };
        if let Some(program) = declared().find(|it| wanted == Path::new(&it.name)) {
            let unbuilt = format!("the project declares `{}`, but it is not built", program.name);
            return program.built().map(Some).ok_or(AuditError::WhichBinary(unbuilt));
        }
        let inside = Some(self.root.join(wanted)).filter(|it| it.is_file() && !wanted.is_file());
        match target::find(inside.as_deref().unwrap_or(wanted))? {
            Target::Program(path) => Ok(Some(path)),
            Target::Folder(_) => Err(AuditError::NotExecutable(wanted.into())),
        }
    }

    /// The version in the manifest that declares the program.
    pub(crate) fn version(&self, program: Option<&str>) -> Option<String> {
        let declares =
            |it: &&Package| it.programs.iter().any(|it| program.is_none_or(|p| it.name == p));
        self.packages
            .iter()
            .filter(declares)
            .find_map(|it| it.version.as_deref())
            .map(crate::verdict::excerpt)
    }

    /// The first of the crates, parted by spaces, that a Rust package depends on.
    fn depends_on(&self, crates: &str) -> Option<&str> {
        let all = self.packages.iter().flat_map(|package| &package.crates);
        all.map(String::as_str).find(|name| is_one_of(name, crates))
    }
}

fn invalid(path: &Path, reason: impl ToString) -> AuditError {
    AuditError::Project { path: path.into(), reason: reason.to_string() }
}

/// The project's files, in order. Its own ignore files count, and those of this machine do not.
fn files(root: &Path) -> Result<Vec<PathBuf>, AuditError> {
    let is_dir = |entry: &DirEntry| entry.file_type().is_some_and(|it| it.is_dir());
    let walk = WalkBuilder::new(root)
        .max_depth(Some(MAX_DEPTH))
        .git_global(false)
        .git_exclude(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |it| {
            !is_dir(it) || !is_one_of(&it.file_name().to_string_lossy(), LEFT_OUT)
        })
        .build();
    let entries: Vec<_> = walk.flatten().take(MAX_ENTRIES + 1).collect();
    if entries.len() > MAX_ENTRIES {
        return Err(invalid(root, format_args!("it holds over {MAX_ENTRIES} files")));
    }
    let files = entries.into_iter().filter(|it| it.file_type().is_some_and(|it| it.is_file()));
    Ok(files.map(DirEntry::into_path).collect())
}

/// `None` also for tests and build scripts, which users never run.
fn language_of(path: &str) -> Option<Language> {
    let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    let language = match extension {
        "rs" => Language::Rust,
        "py" => Language::Python,
        "go" => Language::Go,
        "js" | "mjs" | "cjs" | "ts" => Language::JavaScript,
        _ => return None,
    };
    let is_test = is_one_of(stem, "tests conftest test_*") || stem.ends_with("_test");
    let is_build_script = is_one_of(stem, "build setup") && !path.contains("src/");
    (!is_test && !is_build_script).then_some(language)
}

fn read_text(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?;
    let bytes = fs::read(path).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
}

fn bundle(root: &Path, entries: &[String]) -> Option<(String, bool)> {
    let has_name = |text: String| {
        let mut lines = text.lines().map(str::trim_end);
        let is_open = lines.next() == Some("---");
        let is_closed = lines.clone().any(|line| line == "---");
        let mut front_matter = lines.take_while(|&line| line != "---");
        is_open && is_closed && front_matter.any(|line| line.starts_with("name:"))
    };
    let files = entries.iter().filter(|it| is_one_of(&it.to_lowercase(), "agents.md skill.md"));
    let read =
        files.filter_map(|name| Some((name.clone(), has_name(read_text(&root.join(name))?))));
    read.max_by_key(|(_, is_named)| *is_named)
}
