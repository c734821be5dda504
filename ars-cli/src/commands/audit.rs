//! `ars audit`

mod interrupt;

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use ars_audit::{AuditError, Auditor, Diff, Profile, Waivers};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::config;
use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::gate::GateFlags;
use crate::save::Save;
use crate::stored_audit::{self, AuditReport};

/// Audit a command-line tool by the agent-native CLI standard
///
/// Runs the tool with no arguments, with --help, --version and an unknown flag, and each subcommand
/// with --help. Every run has an empty scratch folder, an empty stdin, no terminal and none of your
/// variables. On Linux it also cannot write elsewhere, read your home folder or use the network. A
/// project's folder adds audits of its files and code, which are reported but not scored.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars audit rg
  ars audit rg --json
  ars audit . --bin mytool --min-score 80
  ars audit . --run-declared --baseline main.json --save sarif=ars.sarif")]
pub(crate) struct Args {
    /// A command on PATH, an executable file, or a project's folder
    #[arg(value_name = "COMMAND|PATH")]
    target: PathBuf,

    /// Turn off the audits that do not apply to this category of tool
    #[arg(long, value_name = "NAME", value_parser = profiles(), ignore_case = true)]
    #[arg(env = "ARS_AUDIT_PROFILE")]
    audit_profile: Option<Profile>,

    /// The project's program to run, if it builds several or keeps it elsewhere
    #[arg(long, value_name = "NAME|PATH")]
    bin: Option<PathBuf>,

    /// Give the tool a variable; NAME alone passes on your own value. Can be repeated
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,

    /// How long one run of the tool may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, env = "ARS_AUDIT_TIMEOUT")]
    #[arg(default_value_t = Auditor::DEFAULT_TIMEOUT.as_secs_f64())]
    timeout: f64,

    /// Also run the harmless calls that .anc.toml declares
    #[arg(long)]
    run_declared: bool,

    /// Let the tool read this file or folder in your home folder. Can be repeated
    #[arg(long, value_name = "PATH", value_parser = existing)]
    allow_read: Vec<PathBuf>,

    /// Make every call even where the system cannot confine the tool, as on macOS
    #[arg(long)]
    allow_unconfined: bool,

    #[command(flatten)]
    gate: GateFlags,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    config: config::Choice,
}

fn profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|it| it.as_str())).try_map(|it| it.parse())
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.001..=3600.0).contains(it));
    seconds.ok_or("expected a number of seconds above 0, and at most 3600")
}

fn existing(path: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(path)
}

pub(crate) fn run(args: &Args, console: &Console, waivers: &Waivers) -> Result<(), Failure> {
    args.save.prepare()?;
    let baseline = args.gate.baseline.as_deref().map(stored_audit::read).transpose()?;
    let card = interrupt::audit(&args.auditor()?, &args.target)?;
    let diff = baseline.as_ref().map(|old| Diff::between(old, &card));
    let judgement = args.gate.judge(&card, baseline, None, waivers);
    let folder = Some(args.target.as_path()).filter(|it| it.is_dir());
    let report =
        AuditReport { card: &card, diff: diff.as_ref(), verdict: judgement.verdict(), folder };
    report.print(console)?;
    args.save.write(|format| report.render(format, console.verbose))?;
    judgement.conclude(console)
}

impl Args {
    fn auditor(&self) -> Result<Auditor, Failure> {
        let timeout = Duration::from_secs_f64(self.timeout);
        let mut auditor = Auditor::new()
            .timeout(timeout)
            .run_declared(self.run_declared)
            .allow_unconfined(self.allow_unconfined)
            .on_unconfined(|warning| Console::from_unparsed_arguments().warn(warning));
        auditor = self.allow_read.iter().fold(auditor, Auditor::allow_read);
        if let Some(profile) = self.audit_profile {
            auditor = auditor.profile(profile);
        }
        if let Some(bin) = &self.bin {
            auditor = auditor.bin(bin);
        }
        if let Some(path) = user_config() {
            auditor = auditor.user_config(path);
        }
        for variable in &self.env {
            let (name, value) = match variable.split_once('=') {
                Some((name, value)) => (name, Some(value.into())),
                None => (variable.as_str(), env::var_os(variable)),
            };
            if name.is_empty() {
                return Err(Failure::usage("--env needs a name before the `=`"));
            }
            let unset = || Failure::usage(format!("--env {name}: no such variable is set"));
            auditor = auditor.env(name, value.ok_or_else(unset)?);
        }
        Ok(auditor)
    }
}

/// The user's own `.anc.toml`, found as the standard's auditor finds it.
fn user_config() -> Option<PathBuf> {
    let named = env::var_os("AGENTNATIVE_HOME_CONFIG").filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".anc.toml")))
}

impl From<AuditError> for Failure {
    fn from(error: AuditError) -> Self {
        let (exit, help) = match error {
            AuditError::WhichBinary(_) => (Exit::Usage, "--bin names the program of a project."),
            AuditError::Config { .. } => (Exit::Usage, ""),
            AuditError::CannotRun { .. } => (
                Exit::NoResult,
                "--env gives the tool a variable, --allow-read a file in your home folder, and --timeout more time.",
            ),
            _ => (Exit::NoResult, ""),
        };
        Self::new(exit, error.code(), &error).with_help(help)
    }
}
