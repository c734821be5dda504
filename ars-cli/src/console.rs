//! The flags that every command takes, and all writing to stdout and stderr.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{env, iter};

use anstream::{AutoStream, ColorChoice};
use ars_core::report::plain;
use clap::ValueEnum;
use clap::builder::FalseyValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::failure::Failure;
use crate::style::{DIM, RED, YELLOW};

/// Where and how a command prints.
#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub(crate) struct Console {
    /// The form of the result; with json, errors are JSON on stdout too
    #[arg(
        long,
        global = true,
        env = "ARS_FORMAT",
        value_enum,
        default_value_t,
        ignore_case = true
    )]
    format: Format,

    /// Short for --format json
    #[arg(long, global = true)]
    json: bool,

    /// When to use colour; auto means if the stream is a terminal, NO_COLOR is unset and TERM is
    /// not dumb
    #[arg(long, global = true, env = "ARS_COLOR", value_name = "WHEN")]
    #[arg(value_enum, default_value_t, ignore_case = true)]
    color: Color,

    /// Print only results and errors: no progress, hints or warnings
    #[arg(short, long, global = true, env = "ARS_QUIET", value_parser = FalseyValueParser::new())]
    pub(crate) quiet: bool,

    /// List every check in a text report
    #[arg(short, long, global = true, env = "ARS_VERBOSE", value_parser = FalseyValueParser::new())]
    pub(crate) verbose: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For programs; `ars schema` describes it
    Json,
    /// For a pull-request comment
    Markdown,
    /// One self-contained page
    Html,
    /// SARIF 2.1.0, for code-scanning tools
    Sarif,
    /// JUnit XML, for test dashboards
    Junit,
    /// Annotations, for a step of GitHub Actions
    Github,
    /// An SVG badge
    Badge,
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl Console {
    /// The format and colour that were asked for, when the arguments as a whole do not parse.
    pub(crate) fn from_unparsed_arguments() -> Self {
        let all = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let arguments: Vec<_> = all.take_while(|argument| argument != "--").collect();
        let words: Vec<_> = arguments.iter().flat_map(|it| it.splitn(2, '=')).collect();
        Self {
            format: last_value(&words, "--format", "ARS_FORMAT"),
            color: last_value(&words, "--color", "ARS_COLOR"),
            json: words.contains(&"--json"),
            ..Self::default()
        }
    }

    pub(crate) fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// The format, for a command that has only some. Ask before doing the work.
    pub(crate) fn format_among(&self, offered: &[Format]) -> Result<Format, Failure> {
        let format = self.format();
        if offered.contains(&format) {
            return Ok(format);
        }
        let names = offered.iter().map(Format::to_string).collect::<Vec<_>>().join(", ");
        Err(Failure::usage(format!("this command has no {format} format; use one of: {names}")))
    }

    /// Writes a result to stdout as it is.
    pub(crate) fn print(&self, text: &str) -> Result<(), Failure> {
        write_result(io::stdout().lock(), text)
    }

    /// Writes a result that holds styles, which are dropped where colour is off.
    pub(crate) fn print_styled(&self, text: &str) -> Result<(), Failure> {
        write_result(AutoStream::new(io::stdout().lock(), self.color_on(&io::stdout())), text)
    }

    pub(crate) fn print_json(&self, value: &impl Serialize) -> Result<(), Failure> {
        self.print(&json(value)?)
    }

    /// Tells a person at a terminal what they could do next.
    pub(crate) fn hint(&self, message: impl Display) {
        if !self.quiet && io::stdout().is_terminal() {
            self.say(&format!("{DIM}{}{DIM:#}", plain(&message.to_string())));
        }
    }

    /// A bar on stderr, which shows only on a terminal and goes away when it is dropped.
    pub(crate) fn progress(&self, template: &'static str) -> ProgressBar {
        if self.quiet || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the template is a literal");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }

    pub(crate) fn warn(&self, message: impl Display) {
        if !self.quiet {
            self.say(&format!("{YELLOW}warning:{YELLOW:#} {}", plain(&message.to_string())));
        }
    }

    pub(crate) fn report(&self, failure: &Failure) {
        #[derive(Serialize)]
        struct Envelope<'a> {
            error: &'a Failure,
        }

        self.say(&format!("{RED}error:{RED:#} {}", plain(&failure.message)));
        if !failure.help.is_empty() {
            iter::once("").chain(failure.help.lines()).for_each(|line| self.say(&plain(line)));
        }
        if self.format() == Format::Json && !failure.follows_result {
            let _ = self.print_json(&Envelope { error: failure });
        }
    }

    fn say(&self, line: &str) {
        // Without stderr there is nowhere left to complain.
        let _ = writeln!(AutoStream::new(io::stderr(), self.color_on(&io::stderr())), "{line}");
    }

    fn color_on(&self, stream: &impl IsTerminal) -> ColorChoice {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|term| term == "dumb");
        match self.color {
            Color::Auto if refused || !stream.is_terminal() => ColorChoice::Never,
            Color::Never => ColorChoice::Never,
            Color::Auto | Color::Always => ColorChoice::Always,
        }
    }
}

fn last_value<T: ValueEnum + Default>(words: &[&str], flag: &str, variable: &str) -> T {
    let given = words.windows(2).rfind(|pair| pair[0] == flag).map(|pair| pair[1].to_owned());
    let value = given.or_else(|| env::var(variable).ok());
    value.and_then(|value| T::from_str(&value, true).ok()).unwrap_or_default()
}

/// A reader that has left is no error, and a gate's exit code still stands.
fn write_result(mut stdout: impl Write, text: &str) -> Result<(), Failure> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::cannot_write("to stdout", error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn json(value: &impl Serialize) -> Result<String, Failure> {
    let json = serde_json::to_string_pretty(value);
    Ok(escape_controls(&json.map_err(|error| Failure::cannot_write("JSON", error))?))
}

/// JSON lets some characters through that a terminal obeys. Escaped, they are the same data.
pub(crate) fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    for character in json.chars().chain(['\n']) {
        let mut bytes = [0; 4];
        let text = &*character.encode_utf8(&mut bytes);
        if matches!(character, ' '..='~' | '\n') || plain(text) == text {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}
