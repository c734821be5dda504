//! `.anc.toml`: what a tool's authors declare about it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::Deserialize;

use crate::AuditError;

const FILE_NAME: &str = ".anc.toml";

/// The settings of one file, or of several merged. Unknown keys are ignored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub p2: Output,
    pub p5: Mutation,
    pub p6: Structure,
    pub ars: Declared,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a table")]
pub(crate) struct Output {
    /// The arguments of a harmless call that prints JSON.
    pub json_probe: Vec<String>,
    /// The path of the subcommand that prints the schema.
    pub schema_command: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a table")]
pub(crate) struct Mutation {
    pub confirm_flags: Vec<String>,
    pub not_destructive: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a table")]
pub(crate) struct Structure {
    pub domain_verbs: Vec<String>,
}

/// Our own table, which the standard's auditor passes over. A misspelled key here would silently
/// leave something untested, so it is an error.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Declared {
    /// Relative to the file as written, and absolute once loaded.
    pub fixtures: Vec<PathBuf>,
    pub calls: Vec<DeclaredCall>,
}

/// A call that does no harm.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `args`")]
pub(crate) struct DeclaredCall {
    pub args: Vec<String>,
    #[serde(default)]
    pub expect: Expect,
    /// The arguments that print the schema of this call's output.
    pub schema: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Expect {
    #[default]
    Text,
    Json,
    JsonError,
    NoChange,
}

impl Settings {
    /// Merges the user's own file, then those on the way down to the target's folder.
    pub(crate) fn load(own: Option<&Path>, folder: Option<&Path>) -> Result<Self, AuditError> {
        let mut settings = Self::default();
        let near_target = folder.map(files_above).unwrap_or_default();
        for path in own.map(PathBuf::from).into_iter().chain(near_target) {
            match read(&path) {
                Ok(nearer) => settings.merge(nearer),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(AuditError::Config { path, reason: error.to_string() }),
            }
        }
        Ok(settings)
    }

    fn merge(&mut self, Self { p2, p5, p6, ars }: Self) {
        if !ars.calls.is_empty() || !ars.fixtures.is_empty() {
            self.ars = ars;
        }
        if !p2.json_probe.is_empty() {
            self.p2.json_probe = p2.json_probe;
        }
        if !p2.schema_command.is_empty() {
            self.p2.schema_command = p2.schema_command;
        }
        let lowered = |names: Vec<String>| names.into_iter().map(|it| it.to_lowercase());
        self.p5.confirm_flags.extend(p5.confirm_flags);
        self.p5.not_destructive.extend(lowered(p5.not_destructive));
        self.p6.domain_verbs.extend(lowered(p6.domain_verbs));
    }
}

fn read(path: &Path) -> io::Result<Settings> {
    let mut settings: Settings =
        toml::from_str(&fs::read_to_string(path)?).map_err(io::Error::other)?;
    for fixture in &mut settings.ars.fixtures {
        *fixture = locate(fixture, path).map_err(io::Error::other)?;
    }
    Ok(settings)
}

/// A fixture must lie below the file that names it, or a project could have any file of the user's
/// copied to where its tool can read it.
fn locate(fixture: &Path, file: &Path) -> Result<PathBuf, String> {
    let fault = |cause: &dyn Display| format!("the fixture `{}` {cause}", fixture.display());
    let missing = |error| fault(&format_args!("cannot be found: {error}"));
    let file = std::path::absolute(file).map_err(missing)?;
    let folder = fs::canonicalize(file.parent().unwrap_or(&file)).map_err(missing)?;
    let real = fs::canonicalize(folder.join(fixture)).map_err(missing)?;
    let is_below = real.starts_with(&folder) && real != folder;
    is_below.then_some(real).ok_or_else(|| fault(&"does not lie below the folder of this file"))
}

/// From the git root, or else from below the home folder, down to `folder`. The home folder's own
/// file is left out, so that a snapshot test does not depend on who runs it.
fn files_above(folder: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().and_then(|home| fs::canonicalize(home).ok());
    let git_root = folder.ancestors().find(|it| it.join(".git").exists());
    let top = git_root.or(home.as_deref().filter(|it| folder.starts_with(it))).unwrap_or(folder);

    let folders = folder.ancestors().take_while(|it| it.starts_with(top));
    let mut files: Vec<_> =
        folders.filter(|it| Some(*it) != home.as_deref()).map(|it| it.join(FILE_NAME)).collect();
    files.reverse();
    files
}
