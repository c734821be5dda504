//! `--save`, which gives several reports of one scan and one verdict.

use std::fs;
use std::path::PathBuf;

use anstream::adapter::strip_str;
use clap::ValueEnum;

use crate::console::Format;
use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Save {
    /// Also write the result to a file in this format, as in sarif=ars.sarif. Can be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = destination)]
    save: Vec<(Format, PathBuf)>,
}

fn destination(text: &str) -> Result<(Format, PathBuf), String> {
    let pair = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let pair =
        pair.and_then(|(name, file)| Some((Format::from_str(name, true).ok()?, file.into())));
    pair.ok_or_else(|| {
        let names: Vec<_> = Format::value_variants().iter().map(Format::to_string).collect();
        format!("expected one of {}, then = and a file", names.join(", "))
    })
}

impl Save {
    /// Finds a mistyped path before the work is done.
    pub(crate) fn prepare(&self) -> Result<(), Failure> {
        let mut paths = self.save.iter().map(|(_, path)| path);
        match paths.find(|path| path.is_dir() || !path.with_file_name(".").is_dir()) {
            Some(path) => Err(Failure::cannot_write(
                path.display(),
                "it must be a file in a folder that exists",
            )),
            None => Ok(()),
        }
    }

    /// Call it once the result is printed. The styles of text are left out.
    pub(crate) fn write(
        &self,
        render: impl Fn(Format) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        self.save.iter().try_for_each(|(format, path)| {
            let text = match render(*format)? {
                styled if *format == Format::Text => strip_str(&styled).to_string(),
                text => text,
            };
            fs::write(path, text).map_err(|error| Failure {
                follows_result: true,
                ..Failure::cannot_write(path.display(), error)
            })
        })
    }
}
