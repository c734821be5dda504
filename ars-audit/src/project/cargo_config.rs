//! Where Cargo's settings send a build.

use std::env;
use std::path::{self, Path, PathBuf};

use serde_json::Value;

use super::read_text;

/// The folders that may hold a package's `debug` and `release`. `usual` is its `target` folder,
/// which a `build.target-dir` replaces.
pub(super) fn build_folders(package: &Path, usual: Option<PathBuf>) -> Vec<PathBuf> {
    let configured = setting(package, "target-dir").map(|(base, value)| base.join(value));
    let from_env = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].into_iter().flat_map(env::var_os);
    let from_env = from_env.flat_map(path::absolute);
    let mut folders: Vec<_> = configured.or(usual).into_iter().chain(from_env).collect();
    if let Some((_, platform)) = setting(package, "target") {
        folders.extend(folders.clone().into_iter().map(|it| it.join(&platform)));
    }
    folders
}

/// The nearest value of a key of `[build]`, with the folder that a relative path starts from.
fn setting(package: &Path, key: &str) -> Option<(PathBuf, String)> {
    let own = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = package.ancestors().map(|it| it.join(".cargo")).chain(own);
    folders.flat_map(|it| [it.join("config"), it.join("config.toml")]).find_map(|file| {
        let config: Value = toml::from_str(&read_text(&file)?).ok()?;
        Some((file.parent()?.parent()?.into(), config["build"][key].as_str()?.into()))
    })
}
