//! Which library parses a tool's arguments, told by its stock phrases.

use super::Page;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parser {
    Argparse,
    Clap,
    Cleo,
    Click,
    Cobra,
    Commander,
    Oclif,
    Typer,
    Yargs,
}

impl Parser {
    /// Each of these answers `--help` before any command runs.
    pub(crate) fn of_help(page: &Page) -> Option<Self> {
        let says = |phrases| page.words.has(phrases);
        Some(if says("show this help message and exit") {
            Self::Argparse
        } else if says("show this message and exit") {
            if page.flag("--install-completion").is_some() { Self::Typer } else { Self::Click }
        } else if says("the help of the given subcommand") {
            Self::Clap
        } else if says("help for more information about a command") {
            Self::Cobra
        } else if says("display help for command|output usage information") {
            Self::Commander
        } else if page.flag("--help").is_some_and(|it| it.description.contains("[boolean]")) {
            Self::Yargs
        } else if page.text.contains("USAGE\n  $ ") {
            Self::Oclif
        } else {
            return None;
        })
    }

    /// By the error for an unknown flag, for a help that was reworded or has no commands.
    pub(crate) fn of_error(error: &str) -> Option<Self> {
        const SIGNS: &[(&str, Parser)] = &[
            ("error: unrecognized arguments: --", Parser::Argparse),
            ("For more information, try '", Parser::Clap),
            ("The option \"--", Parser::Cleo),
            ("No such option", Parser::Click),
            ("Error: unknown flag: --", Parser::Cobra),
            ("error: unknown option '--", Parser::Commander),
            ("Nonexistent flag: --", Parser::Oclif),
        ];
        SIGNS.iter().find(|(sign, _)| error.contains(sign)).map(|(_, parser)| *parser)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Argparse => "argparse",
            Self::Clap => "clap",
            Self::Cleo => "cleo",
            Self::Click => "click",
            Self::Cobra => "cobra",
            Self::Commander => "commander",
            Self::Oclif => "oclif",
            Self::Typer => "typer",
            Self::Yargs => "yargs",
        }
    }
}
