//! The variables that a tool under audit may see.

use std::env;
use std::ffi::OsString;

/// Variables that say where a program or its runtime is installed. None holds a secret.
const INHERITED: &str = "PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH \
    RUSTUP_TOOLCHAIN PYENV_VERSION RBENV_VERSION NODENV_VERSION ASDF_DIR VIRTUAL_ENV CONDA_PREFIX \
    PYTHONHOME PYTHONPATH NODE_PATH GEM_HOME GEM_PATH PERL5LIB JAVA_HOME GOROOT DOTNET_ROOT";

/// Toolchain managers look under the home folder unless told otherwise, and the tool gets an empty
/// one. Each is given as its variable and its usual place.
const TOOLCHAIN_HOMES: &[(&str, &str)] = &[
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("PYTHONUSERBASE", ".local"),
    ("RBENV_ROOT", ".rbenv"),
    ("NODENV_ROOT", ".nodenv"),
    ("VOLTA_HOME", ".volta"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("MISE_CONFIG_DIR", ".config/mise"),
];

/// The variables that lead to programs and their runtimes.
pub(super) fn toolchain() -> Vec<(OsString, OsString)> {
    let inherited = INHERITED.split_whitespace().map(|name| (name, env::var_os(name)));
    let toolchains = TOOLCHAIN_HOMES.iter().map(|&(name, usual)| {
        let usual = || env::home_dir().map(|home| home.join(usual)).filter(|it| it.is_dir());
        (name, env::var_os(name).or_else(|| usual().map(OsString::from)))
    });
    inherited.chain(toolchains).filter_map(|(name, value)| Some((name.into(), value?))).collect()
}
