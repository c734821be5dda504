//! Everything that was learned by running the tool.

use super::json;
use super::prober::{Call, Mode, Runs};
use crate::help::{Entry, Flag, Page, Parser};
use crate::settings::Settings;
use crate::verdict::{Verdict, excerpt, skip};
use crate::{Ending, Outcome};

/// A flag that no tool has. It holds no word that an audit looks for in an error message.
pub(super) const BAD_FLAG: &str = "--zz-ars-probe";

/// How many subcommands are asked for an error in their JSON mode.
const JSON_ERROR_SAMPLE: usize = 3;

pub(crate) struct Evidence {
    pub(super) tool: String,
    pub(super) settings: Settings,
    pub(super) runs: Runs,
    /// The top-level help, unless the run was cut off before it printed any.
    pub(super) page: Option<Page>,
    /// Every listed subcommand, each after its parent.
    pub(super) commands: Vec<Command>,
    /// Whether a project ships a file of instructions for agents.
    pub(super) has_bundle_file: bool,
    /// Whether calls were allowed that could set the tool to work.
    pub(super) may_risk_harm: bool,
    /// Whether a limit of the audit kept some command's help from being read.
    pub(super) is_partial: bool,
    pub notes: Vec<String>,
}

/// A subcommand, at any depth.
pub(super) struct Command {
    /// Its name, after those of the commands above it.
    pub path: Vec<String>,
    /// The words that call it. They differ from the path where one word holds it: `apps:delete`.
    pub args: Vec<String>,
    pub entry: Entry,
    /// Whether it is only the first word of other commands, and has no help of its own.
    pub is_namespace: bool,
    /// Its help, if that was asked for and given.
    pub page: Option<Page>,
}

impl Command {
    pub(super) fn name(&self) -> String {
        self.args.join(" ")
    }

    pub(super) fn call<'a>(&'a self, more: impl IntoIterator<Item = &'a str>) -> Call {
        Call::new(self.args.iter().map(String::as_str).chain(more))
    }

    pub(super) fn is_top_level(&self) -> bool {
        self.path.len() == 1
    }
}

/// An audit that lacks a piece of evidence ends early, with `?`, in a `skip`.
type Measured<T> = Result<T, Verdict>;

impl Evidence {
    pub(super) fn run(&self, call: &Call) -> Measured<&Outcome> {
        self.runs.get(call).ok_or_else(|| match self.may_risk_harm {
            true => skip("the audit's deadline passed before this call"),
            false => skip("the call was left out, since the tool could not be confined"),
        })
    }

    pub(super) fn run_with(&self, flag: &str) -> Measured<&Outcome> {
        self.run(&Call::new([flag]))
    }

    pub(super) fn page(&self) -> Measured<&Page> {
        let help = self.run_with("--help")?;
        self.page.as_ref().ok_or_else(|| skip(format!("`--help` {}", help.ending.in_words())))
    }

    /// Every page that was read, with the words that lead to it: `` `--help` ``, `` `a --help` ``.
    pub(super) fn pages(&self) -> impl Iterator<Item = (String, &Page)> {
        let top = self.page.iter().map(|page| ("`--help`".into(), page));
        let others = self.commands.iter().filter_map(|it| Some((it, it.page.as_ref()?)));
        top.chain(others.map(|(command, page)| (format!("`{} --help`", command.name()), page)))
    }

    pub(super) fn children<'a>(&'a self, parent: &Command) -> impl Iterator<Item = &'a Command> {
        self.commands.iter().filter(|it| it.path[..it.path.len() - 1] == parent.path)
    }

    pub(super) fn parent(&self, command: &Command) -> Option<&Command> {
        self.command(&command.path[..command.path.len() - 1])
    }

    /// Whether the top-level help lists it, be it under a namespace.
    pub(super) fn is_on_first_page(&self, command: &Command) -> bool {
        command.is_top_level()
            || self.page.as_ref().is_some_and(|page| page.command(&command.name()).is_some())
    }

    pub(super) fn command<T: AsRef<str>>(&self, path: &[T]) -> Option<&Command> {
        self.commands.iter().find(|it| it.path.iter().eq(path.iter().map(T::as_ref)))
    }

    /// Whether a command's help passes a test, or that of all its own subcommands does. `None` if
    /// a page that would tell was not read.
    pub(super) fn offers(&self, command: &Command, test: &dyn Fn(&Page) -> bool) -> Option<bool> {
        if !command.is_namespace && test(command.page.as_ref()?) {
            return Some(true);
        }
        let children = self.children(command).filter(|it| !it.entry.is_built_in());
        let answers: Vec<_> = children.map(|child| self.offers(child, test)).collect();
        if answers.is_empty() || answers.contains(&Some(false)) {
            return Some(false);
        }
        answers.iter().all(Option::is_some).then_some(true)
    }

    /// The arguments that select JSON at the top level.
    pub(super) fn json_mode(&self) -> Option<Vec<String>> {
        json::mode(self.page.as_ref()?)
    }

    /// The calls with `flag` in JSON mode: the mode last, then the mode first.
    pub(super) fn in_json_mode(&self, flag: &str) -> Option<[Call; 2]> {
        let (mode, flag) = (self.json_mode()?, [flag.to_owned()]);
        Some([Call::new(flag.iter().chain(&mode)), Call::new(mode.iter().chain(&flag))])
    }

    /// Where only subcommands have a JSON mode: a few of them, each with a bad flag in that mode.
    pub(super) fn json_errors_of_commands(&self) -> Vec<(String, Call)> {
        if self.json_mode().is_some() || !self.may_risk_harm {
            return Vec::new();
        }
        let calls = self.harmless_commands().into_iter().filter_map(|command| {
            let mode = json::mode(command.page.as_ref()?)?;
            Some((command.name(), command.call(mode.iter().map(String::as_str).chain([BAD_FLAG]))))
        });
        calls.take(JSON_ERROR_SAMPLE).collect()
    }

    /// Calls that are known to write to stdout, made again with nobody reading: the help, which a
    /// parser prints, and the call with no arguments if that prints something of the tool's own.
    pub(super) fn closed_pipe_calls(&self) -> Vec<Call> {
        let printed = |call: &Call| {
            let outcome = self.run(call).ok().filter(|it| !it.stdout.is_empty())?;
            matches!(outcome.ending, Ending::Exited(_) | Ending::Flooded).then_some(&outcome.stdout)
        };
        let mut stock = ["--help", "--version"].map(|flag| Call::new([flag])).into_iter();
        let stock = stock.find(|it| printed(it).is_some());
        let is_own = |it: &Call| {
            printed(it).is_some_and(|own| stock.as_ref().and_then(printed) != Some(own))
        };
        let own = Some(Call::bare()).filter(is_own);
        stock.into_iter().chain(own).map(|call| call.with(Mode::ClosedPipe)).collect()
    }

    /// The short flags that could mean `--version`: the declared ones, or else those not taken.
    pub(super) fn short_version_flags(&self) -> Vec<&'static str> {
        let Some(page) = &self.page else { return Vec::new() };
        let free = ["-V", "-v", "-version"].into_iter().filter(|it| !self.is_taken(it, "version"));
        let (declared, guessed): (Vec<_>, _) =
            free.partition(|name| page.flag(name).is_some_and(|flag| means(flag, "version")));
        if declared.is_empty() { guessed } else { declared }
    }

    /// Whether the help gives a short flag another meaning: `-h` may be "host", or "halt".
    pub(super) fn is_taken(&self, name: &str, meaning: &str) -> bool {
        self.page.as_ref().and_then(|page| page.flag(name)).is_some_and(|flag| {
            let is_explained = flag.names.len() > 1 || !flag.description.is_empty();
            !means(flag, meaning) && (is_explained || flag.takes_value())
        })
    }

    /// What `--version` printed, unless the tool prints the same whatever it is asked.
    pub(super) fn version_text(&self) -> Option<&str> {
        let version = self.run_with("--version").ok().filter(|it| it.succeeded())?;
        let text = version.stdout.trim();
        let is_repeated =
            |flag| self.run_with(flag).is_ok_and(|it| it.succeeded() && it.stdout.trim() == text);
        (!text.is_empty() && !is_repeated("--help") && !is_repeated(BAD_FLAG)).then_some(text)
    }

    /// The line of `--version` that holds the number.
    pub(crate) fn version(&self) -> Option<String> {
        let text = self.version_text()?;
        let numbered = text.lines().map(excerpt).find(|it| it.contains(|c: char| c.is_numeric()));
        numbered.or_else(|| text.lines().next().map(excerpt))
    }

    pub(crate) fn parser(&self) -> Option<Parser> {
        let of_error = || Parser::of_error(&self.on_bad_flag().ok()?.text());
        self.page.as_ref().and_then(Parser::of_help).or_else(of_error)
    }
}

/// A flag's long name says what it means. Only without one does its description.
fn means(flag: &Flag, meaning: &str) -> bool {
    match flag.name().trim_start_matches('-') {
        long if long.len() > 1 => meaning.split('|').any(|word| word == long),
        _ => flag.says().has(meaning),
    }
}
