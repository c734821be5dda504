//! What a manifest says: the version, the programs, and where they are once built.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Language, cargo_config, read_text};
use crate::target::{is_program, name_of};

pub(super) struct Package {
    pub language: Language,
    pub version: Option<String>,
    pub programs: Vec<Program>,
    /// The crates that it depends on, if it is a Rust package.
    pub crates: Vec<String>,
}

pub(super) struct Program {
    pub name: String,
    /// Where a build may have put it.
    places: Vec<PathBuf>,
}

impl Program {
    fn new(name: &str, folders: &[PathBuf]) -> Self {
        Self { name: name.into(), places: folders.iter().map(|it| it.join(name)).collect() }
    }

    /// Its newest build.
    pub(super) fn built(&self) -> Option<PathBuf> {
        let built = self.places.iter().filter(|path| is_program(path));
        built.max_by_key(|path| fs::metadata(path).and_then(|it| it.modified()).ok()).cloned()
    }
}

impl Package {
    /// `None` if the file is no manifest.
    pub(super) fn read(path: &Path) -> Result<Option<Self>, String> {
        let folder = path.parent().unwrap_or(path);
        let text = || read_text(path).ok_or("it is unreadable, or over 1 MiB");
        let from_toml = || toml::from_str::<Value>(&text()?).map_err(|error| error.to_string());
        let from_json =
            || serde_json::from_str::<Value>(&text()?).map_err(|error| error.to_string());
        Ok(Some(match name_of(path).as_str() {
            "Cargo.toml" => Self::cargo(folder, &from_toml()?),
            "pyproject.toml" => Self::python(folder, &from_toml()?),
            "setup.py" | "setup.cfg" => Self::setuptools(folder, &text()?),
            "package.json" => Self::node(folder, &from_json()?),
            "go.mod" => Self::go(folder, &text()?),
            _ => return Ok(None),
        }))
    }

    fn new(language: Language, version: &Value, programs: Vec<Program>) -> Self {
        Self { language, version: version.as_str().map(Into::into), programs, crates: Vec::new() }
    }

    fn cargo(folder: &Path, manifest: &Value) -> Self {
        let declared = manifest["bin"].as_array().map_or(&[][..], Vec::as_slice);
        let mut names: Vec<_> =
            declared.iter().flat_map(|it| it["name"].as_str()).map(String::from).collect();
        let is_renamed = declared.iter().any(|it| it["path"] == "src/main.rs");
        if folder.join("src/main.rs").is_file() && !is_renamed {
            names.extend(manifest["package"]["name"].as_str().map(String::from));
        }
        names.extend(stems_in(&folder.join("src/bin")));
        names.sort();
        names.dedup();

        let targets = cargo_config::build_folders(folder, nearest(folder, "target")).into_iter();
        let folders: Vec<_> =
            targets.flat_map(|it| [it.join("debug"), it.join("release")]).collect();
        let programs = names.iter().map(|name| Program::new(name, &folders)).collect();

        let platforms = manifest["target"].as_object().into_iter().flat_map(|it| it.values());
        let crates = platforms.chain([manifest]).flat_map(|it| keys(&it["dependencies"])).collect();
        Self { crates, ..Self::new(Language::Rust, &manifest["package"]["version"], programs) }
    }

    fn python(folder: &Path, manifest: &Value) -> Self {
        let (project, poetry) = (&manifest["project"], &manifest["tool"]["poetry"]);
        let folders = environments(folder);
        let names = keys(&project["scripts"]).chain(keys(&poetry["scripts"]));
        let version = project.get("version").unwrap_or(&poetry["version"]);
        Self::new(Language::Python, version, names.map(|it| Program::new(&it, &folders)).collect())
    }

    /// `setup.py` is never run. Both it and `setup.cfg` write a script as `name = module:function`.
    fn setuptools(folder: &Path, manifest: &str) -> Self {
        let folders = environments(folder);
        let scripts = manifest.split_once("console_scripts").map_or("", |(_, rest)| rest);
        let scripts = scripts.split(']').next().unwrap_or_default();
        let programs = scripts.split(['\n', '"', '\'']).filter_map(|entry| {
            let (name, _) = entry.split_once('=').filter(|(_, target)| target.contains(':'))?;
            Some(Program::new(name.trim(), &folders)).filter(|it| !it.name.is_empty())
        });
        let version = manifest.split(['\n', ',', '(']).find_map(|field| {
            let value = field.trim().strip_prefix("version")?.trim_start().strip_prefix('=')?;
            Some(value.trim_matches([' ', '"', '\'', ')']))
                .filter(|it| it.starts_with(char::is_numeric))
        });
        Self::new(Language::Python, &version.into(), programs.collect())
    }

    fn node(folder: &Path, manifest: &Value) -> Self {
        let program = |name: &str, path: &Value| {
            let places = vec![folder.join(path.as_str()?)];
            Some(Program { name: name.rsplit('/').next()?.into(), places })
        };
        let programs = match &manifest["bin"] {
            Value::Object(named) => {
                named.iter().flat_map(|(name, path)| program(name, path)).collect()
            }
            path => {
                manifest["name"].as_str().and_then(|it| program(it, path)).into_iter().collect()
            }
        };
        Self::new(Language::JavaScript, &manifest["version"], programs)
    }

    fn go(folder: &Path, manifest: &str) -> Self {
        let module = manifest.lines().find_map(|line| line.strip_prefix("module "));
        let is_major_version =
            |it: &&str| it.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
        let own = module.and_then(|it| it.trim().rsplit('/').find(|it| !is_major_version(it)));
        let mut names: Vec<_> =
            stems_in(&folder.join("cmd")).chain(own.map(String::from)).collect();
        names.sort();
        names.dedup();
        let folders = [folder.into(), folder.join("bin")];
        Self::new(
            Language::Go,
            &Value::Null,
            names.iter().map(|it| Program::new(it, &folders)).collect(),
        )
    }
}

/// Where a Python project's virtual environment keeps its programs.
fn environments(folder: &Path) -> Vec<PathBuf> {
    [".venv/bin", "venv/bin"].iter().flat_map(|it| nearest(folder, it)).collect()
}

fn keys(table: &Value) -> impl Iterator<Item = String> {
    table.as_object().into_iter().flat_map(|it| it.keys().cloned())
}

fn stems_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some(entry.path().file_stem()?.to_str()?.to_owned()))
}

/// A workspace keeps its build folder above its members, but never above its repository.
fn nearest(package: &Path, name: &str) -> Option<PathBuf> {
    let last = package.ancestors().find(|it| it.join(name).is_dir() || it.join(".git").exists())?;
    Some(last.join(name)).filter(|it| it.is_dir())
}
