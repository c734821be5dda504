//! `ars.toml`: flags for the commands that scan or audit, and waivers for the gate.
//!
//! The file's keys become arguments, so every flag can be set there and is checked by one parser.

mod flags;
mod trust;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use ars_gate::Waivers;
use clap::{ArgMatches, Command, ValueHint};
use toml::{Table, Value};

use crate::failure::{Exit, Failure};
use crate::input;

const DEFAULT_NAME: &str = "ars.toml";

/// The commands that read the file. Each can have a table of its own.
const COMMANDS: [&str; 3] = ["scan", "batch", "audit"];

/// The flags that choose the file.
#[derive(clap::Args)]
#[command(next_help_heading = "Settings file")]
pub(crate) struct Choice {
    /// Read flags and waivers from this file, and trust all of it [default: the harmless keys of
    /// ars.toml, if the current folder has one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_CONFIG")]
    config: Option<PathBuf>,

    /// Read no such file
    #[arg(long)]
    no_config: bool,
}

/// What the file adds to one run of a command.
#[derive(Default)]
pub(crate) struct Config {
    /// The flags that neither the command line nor a variable has set.
    pub(crate) arguments: Vec<OsString>,
    pub(crate) waivers: Waivers,
}

struct File<'a> {
    path: &'a Path,
    /// Whether the user named it. One that merely lies in the folder can be a stranger's.
    named: bool,
}

impl Config {
    /// Reads and checks the whole file, if the command that was parsed into `matches` has one.
    pub(crate) fn load(mut ars: Command, matches: &ArgMatches) -> Result<Self, Failure> {
        let reads_it = |(name, given): &(&str, &ArgMatches)| {
            COMMANDS.contains(name) && !given.get_flag("no_config")
        };
        let Some((running, given)) = matches.subcommand().filter(reads_it) else {
            return Ok(Self::default());
        };
        let file = match given.get_one::<PathBuf>("config") {
            Some(path) => File { path, named: true },
            None if Path::new(DEFAULT_NAME).symlink_metadata().is_err() => {
                return Ok(Self::default());
            }
            None => File { path: Path::new(DEFAULT_NAME), named: false },
        };
        let text = input::read(file.path, 1)?;
        let mut top = file.parse(&text)?;
        let waivers = text.parse().map_err(|error| file.error(error))?;
        top.remove("waivers");
        // Building hands the global flags down to each command.
        ars.build();
        let commands = COMMANDS.iter().filter_map(|name| ars.find_subcommand(name));
        let arguments =
            flags::arguments(&file, top, &commands.collect::<Vec<_>>(), running, given)?;
        Ok(Self { arguments, waivers })
    }
}

impl File<'_> {
    fn parse(&self, text: &str) -> Result<Table, Failure> {
        // The parser's own message quotes the line, which may hold a header's value.
        text.parse().map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let key = text.lines().nth(line - 1).and_then(|it| it.split_once('=')).map(|it| it.0);
            let key = key.map(str::trim).filter(|key| !key.contains([':', '"', '\'']));
            let at = key.map(|key| format!(" (`{key}`)")).unwrap_or_default();
            self.error(format_args!("line {line}{at}: {}", error.message().trim_end()))
        })
    }

    fn take_table(&self, top: &mut Table, name: &str) -> Result<Table, Failure> {
        match top.remove(name) {
            None => Ok(Table::new()),
            Some(Value::Table(table)) => Ok(table),
            Some(_) => Err(self.error(format_args!("`{name}` must be a table, under [{name}]"))),
        }
    }

    fn error(&self, problem: impl Display) -> Failure {
        Failure::new(Exit::Usage, "BAD_CONFIG", format!("{}: {problem}", self.path.display()))
    }
}
