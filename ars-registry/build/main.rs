//! Turns the files of `data/` into the crate's tables. A wrong row fails the build.

mod anc;
mod checks;
mod pages;
mod rubrics;

use std::path::Path;
use std::{env, fs};

use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rerun-if-changed=data");
    if let Err(error) = generate() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn generate() -> Result<()> {
    write("anc.rs", &anc::generate()?)?;
    write("checks.rs", &checks::generate()?)?;
    write("pages.rs", &pages::generate()?)?;
    Ok(())
}

/// Parses one file of `data/`.
fn read<T: DeserializeOwned>(name: &str) -> Result<T> {
    let path = Path::new("data").join(name);
    let parse = || -> Result<T> { Ok(toml::from_str(&fs::read_to_string(&path)?)?) };
    parse().map_err(|error| format!("{}: {error}", path.display()).into())
}

fn write(name: &str, code: &str) -> Result<()> {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), code)?)
}

/// The constant for an id or a name: `LLMS_TXT_EXISTS` for `llms-txt-exists`.
fn constant(name: &str) -> String {
    name.to_ascii_uppercase().replace(['-', '.'], "_")
}
