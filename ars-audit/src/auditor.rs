//! The audit from end to end: find the target, gather, judge, score.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use crate::behavior::{self, Plan};
use crate::cancel::Cancel;
use crate::project::Project;
use crate::runner::{self, Grants};
use crate::settings::Settings;
use crate::target::{self, Target};
use crate::verdict::{self, Finding};
use crate::{AuditError, Confinement, Profile, Runner, Scorecard, Tool};

/// Audits with settings of your own. [`audit`](crate::audit) is this with none.
///
/// ```no_run
/// use ars_audit::{Auditor, Profile};
///
/// let card = Auditor::new().profile(Profile::HumanTui).env("EDITOR", "true").audit("fzf")?;
/// # Ok::<(), ars_audit::AuditError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Auditor {
    profile: Option<Profile>,
    bin: Option<PathBuf>,
    grants: Grants,
    timeout: Option<Duration>,
    deadline: Option<Duration>,
    run_declared: bool,
    allow_unconfined: bool,
    on_unconfined: Option<fn(&str)>,
    user_config: Option<PathBuf>,
    cancel: Arc<Cancel>,
}

/// What the layers have found so far.
#[derive(Default)]
struct Draft {
    findings: Vec<Finding>,
    notes: Vec<String>,
    version: Option<String>,
    parser: Option<String>,
    confinement: Option<Confinement>,
}

/// A tool, and what is known of it before it runs.
struct Subject<'a> {
    name: &'a str,
    settings: Settings,
    has_bundle_file: bool,
}

impl Auditor {
    /// How long one run of the tool may take, unless [`timeout`](Self::timeout) says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

    /// An auditor with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns off the audits that do not apply to a category of tool.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// The program to run when the target is a project: one that it declares, a path, or a command.
    pub fn bin(self, name_or_path: impl Into<PathBuf>) -> Self {
        Self { bin: Some(name_or_path.into()), ..self }
    }

    /// Gives the tool a variable. It inherits only those that say where programs are installed.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.grants.env.push((name.into(), value.into()));
        self
    }

    /// Lets the tool read a file or a folder in the home folder.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.grants.readable.push(path.into());
        self
    }

    /// Whether to make every call even where the system cannot confine the tool. By default, calls
    /// that could set it to work are then left out, and their rows are `skip`.
    pub fn allow_unconfined(self, allow_unconfined: bool) -> Self {
        Self { allow_unconfined, ..self }
    }

    /// A function to call with a warning, before the tool runs, if the system cannot confine it.
    /// The warning is also among the scorecard's notes.
    pub fn on_unconfined(self, warn: fn(&str)) -> Self {
        Self { on_unconfined: Some(warn), ..self }
    }

    /// How long one run of the tool may take.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// How long all runs together may take; rows that needed a later one are `skip`. The default is
    /// 24 time-outs, and at least two minutes.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Whether to run the calls that `.anc.toml` declares, which can be any calls of the tool.
    pub fn run_declared(self, run_declared: bool) -> Self {
        Self { run_declared, ..self }
    }

    /// A `.anc.toml` to apply beneath those near the target, if it exists. The one in the home
    /// folder is read only when it is named here.
    pub fn user_config(self, path: impl Into<PathBuf>) -> Self {
        Self { user_config: Some(path.into()), ..self }
    }

    /// Audits a command on `PATH`, an executable file, or a project's folder.
    ///
    /// # Errors
    ///
    /// If the target is missing or never works, or a `.anc.toml` is not valid.
    pub fn audit(&self, target: impl AsRef<Path>) -> Result<Scorecard, AuditError> {
        match target::find(target.as_ref())? {
            Target::Folder(root) => self.audit_project(&root),
            Target::Program(_) if self.bin.is_some() => Err(AuditError::WhichBinary(
                "a binary can be named only for a project's folder, and this is a program".into(),
            )),
            Target::Program(program) => {
                let folder = program.parent().and_then(|it| fs::canonicalize(it).ok());
                let settings = Settings::load(self.user_config.as_deref(), folder.as_deref())?;
                let draft = self.run_program(&program, settings, false)?;
                Ok(self.finish_command(&target::name_of(&program), draft))
            }
        }
    }

    /// Audits the behavior of a tool called `name`, which `runner` runs.
    ///
    /// Keeping the tool from doing harm is up to the runner, and so is its environment.
    ///
    /// # Errors
    ///
    /// If the runner cannot start the tool, the tool never works, or the user's `.anc.toml` is not valid.
    pub fn audit_with(&self, name: &str, runner: &dyn Runner) -> Result<Scorecard, AuditError> {
        let settings = Settings::load(self.user_config.as_deref(), None)?;
        let draft =
            self.observe(Subject { name, settings, has_bundle_file: false }, runner, true)?;
        Ok(self.finish_command(name, draft))
    }

    /// Ends the audits of this auditor and its clones, now and from now on, with
    /// [`AuditError::Canceled`]. Call it on Ctrl-C: the tool has a session of its own, which the
    /// terminal's signal does not reach.
    pub fn cancel(&self) {
        self.cancel.set();
    }

    fn audit_project(&self, root: &Path) -> Result<Scorecard, AuditError> {
        let settings = Settings::load(self.user_config.as_deref(), Some(root))?;
        let project = Project::read(root, self.bin.is_some())?;
        let program = project.program(self.bin.as_deref())?;
        let mut draft = match &program {
            Some(program) => self.run_program(program, settings, project.bundle.is_some())?,
            None => Draft {
                notes: vec!["No built program was found, so nothing is scored. Build it.".into()],
                ..Draft::default()
            },
        };
        draft.findings.extend(project.judge(program.is_some()));
        #[cfg(feature = "source")]
        draft.findings.extend(crate::source::audit(&project));
        draft.notes.extend(project.notes.iter().cloned());

        let binary = program.as_deref().map(target::name_of);
        let version = project.version(binary.as_deref()).or(draft.version.take());
        let name = binary.clone().unwrap_or_else(|| target::name_of(root));
        Ok(self.finish(Tool { name, binary, version, parser: draft.parser.take() }, draft))
    }

    fn run_program(
        &self,
        path: &Path,
        settings: Settings,
        has_bundle_file: bool,
    ) -> Result<Draft, AuditError> {
        match self.run_confined(path, &self.grants, settings.clone(), has_bundle_file) {
            // Some tools search every folder above their own for settings, and stop at a refusal.
            Err(AuditError::CannotRun { cause, .. })
                if cause.kind() == io::ErrorKind::PermissionDenied =>
            {
                let grants = Grants { may_list_all: true, ..self.grants.clone() };
                let mut draft = self.run_confined(path, &grants, settings, has_bundle_file)?;
                let note = "The tool lists the root folder to start, so it could also see the names \
                            of the files in the home folder, but not their contents.";
                draft.notes.push(note.into());
                Ok(draft)
            }
            other => other,
        }
    }

    fn run_confined(
        &self,
        path: &Path,
        grants: &Grants,
        settings: Settings,
        has_bundle_file: bool,
    ) -> Result<Draft, AuditError> {
        let name = &target::name_of(path);
        let runner = runner::start(path, grants, &self.cancel).map_err(cannot_run(name))?;
        let warning = runner.confinement().gaps().map(|gaps| {
            let left_out = ", so the calls that could set it to work are left out";
            let outcome = if self.allow_unconfined { "" } else { left_out };
            format!("This system cannot keep the tool from {gaps}{outcome}.")
        });
        if let (Some(warning), Some(warn)) = (&warning, self.on_unconfined) {
            warn(warning);
        }
        let subject = Subject { name, settings, has_bundle_file };
        let mut draft =
            self.observe(subject, &*runner, warning.is_none() || self.allow_unconfined)?;
        draft.notes.extend(warning);
        Ok(draft)
    }

    fn observe(
        &self,
        Subject { name: tool, settings, has_bundle_file }: Subject,
        runner: &dyn Runner,
        may_risk_harm: bool,
    ) -> Result<Draft, AuditError> {
        let timeout = self.timeout.unwrap_or(Self::DEFAULT_TIMEOUT);
        let plan = Plan {
            tool,
            settings,
            profile: self.profile,
            timeout,
            deadline: self
                .deadline
                .unwrap_or(timeout.max(Self::DEFAULT_TIMEOUT).saturating_mul(24)),
            run_declared: self.run_declared,
            has_bundle_file,
            may_risk_harm,
        };
        let gathered = behavior::gather(runner, &self.cancel, plan);
        if self.cancel.is_set() {
            return Err(AuditError::Canceled);
        }
        let evidence = gathered.map_err(cannot_run(tool))?;
        Ok(Draft {
            findings: behavior::judge(&evidence),
            version: evidence.version(),
            parser: evidence.parser().map(|it| it.name().into()),
            notes: evidence.notes,
            confinement: Some(runner.confinement()),
        })
    }

    fn finish_command(&self, name: &str, mut draft: Draft) -> Scorecard {
        let (version, parser) = (draft.version.take(), draft.parser.take());
        self.finish(Tool { name: name.into(), binary: Some(name.into()), version, parser }, draft)
    }

    fn finish(&self, tool: Tool, draft: Draft) -> Scorecard {
        let Draft { findings, notes, confinement, .. } = draft;
        let rows = verdict::rows(findings, self.profile);
        Scorecard { notes, confinement, ..Scorecard::new(tool, rows, self.profile) }
    }
}

fn cannot_run(tool: &str) -> impl FnOnce(io::Error) -> AuditError {
    move |cause| AuditError::CannotRun { tool: tool.into(), cause }
}
