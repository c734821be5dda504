//! The rule of each project audit.

use ars_registry::anc::AuditId::*;

use super::{Language, Project, comments};
use crate::verdict::{Finding, Verdict, not_applicable, opt_out, pass, skip, warn};
use crate::words::is_one_of;

/// Each source file's path, and its code in lower case and without comments.
type Code<'a> = Vec<(&'a str, String)>;

/// The first file that holds one of the forms.
fn first_with<'a>(code: &Code<'a>, forms: &[impl AsRef<str>]) -> Option<&'a str> {
    let found = code.iter().find(|(_, text)| forms.iter().any(|it| text.contains(it.as_ref())));
    found.map(|(path, _)| *path)
}

fn has_dry_run(code: &Code) -> Verdict {
    let writes = ["write", "delete", "create", "update", "remove", "deploy", "install", "push"];
    let as_argument = |it| [format!("--{it}"), format!("\"{it}\""), format!("'{it}'")];
    let preview = first_with(code, &["dry-run", "dry_run", "dryrun"]);
    match (preview, first_with(code, writes.map(as_argument).as_flattened())) {
        (Some(path), _) => pass(format!("`{path}` has a dry run")),
        (None, Some(path)) => warn(format!("`{path}` names a write, and no file has a dry run")),
        (None, None) => not_applicable("no flag or quoted word names a write"),
    }
}

impl Project {
    pub(crate) fn judge(&self, was_run: bool) -> Vec<Finding> {
        let for_rust = |verdict| match self.packages.iter().any(|it| it.language == Language::Rust)
        {
            true => verdict,
            false => skip("only Rust manifests are read for this"),
        };
        let code: Code = (self.sources.iter())
            .map(|it| (&*it.path, comments::strip(&it.text, it.language).to_ascii_lowercase()))
            .collect();
        let verdicts = [
            (P6AgentsMd, self.has_agents_md()),
            (P8BundleExists, self.has_bundle()),
            (P2SchemaFile, self.has_schema_file(&code, was_run)),
            (P4ErrorModule, self.has_error_module()),
            (P5DryRun, has_dry_run(&code)),
            (P1NonInteractiveSource, for_rust(self.has_no_prompt_crate())),
            (P6Completions, for_rust(self.has_completions())),
            (P6Dependencies, for_rust(self.has_usual_crates())),
        ];
        verdicts.into_iter().map(|(id, verdict)| (id, vec![verdict])).collect()
    }

    fn has_agents_md(&self) -> Verdict {
        match self.root_entries.iter().find(|name| name.eq_ignore_ascii_case("AGENTS.md")) {
            Some(name) => pass(format!("`{name}` is at the root")),
            None => warn("there is no `AGENTS.md` at the root"),
        }
    }

    fn has_bundle(&self) -> Verdict {
        match &self.bundle {
            Some((name, true)) => pass(format!("`{name}` has front matter with a name")),
            Some((name, false)) => warn(format!("`{name}` has no front matter with a `name:`")),
            None => opt_out("there is no `AGENTS.md` or `SKILL.md` at the root"),
        }
    }

    /// Where the program was run, its own JSON output decides whether this applies.
    fn has_schema_file(&self, code: &Code, was_run: bool) -> Verdict {
        const WRITES_JSON: [&str; 9] = [
            "--json",
            "\"json\"",
            "'json'",
            "json::to_",
            "json!",
            "json.dump",
            "json.stringify",
            "json.marshal",
            "json.newencoder",
        ];
        let is_schema =
            |it: &&String| is_one_of(it, "schema schemas") || it.ends_with(".schema.json");
        match self.root_entries.iter().find(is_schema) {
            Some(name) => pass(format!("`{name}` is at the root")),
            None if !was_run && first_with(code, &WRITES_JSON).is_none() => {
                not_applicable("no code writes JSON")
            }
            None => warn("there is no `schema` folder or `*.schema.json` at the root"),
        }
    }

    fn has_error_module(&self) -> Verdict {
        let is_read = |language| matches!(language, Language::Rust | Language::Python);
        let mut paths =
            self.sources.iter().filter(|it| is_read(it.language)).map(|it| &it.path).peekable();
        if paths.peek().is_none() {
            return skip("only Rust and Python modules are looked for");
        }
        match paths
            .find(|it| it.split(['/', '.']).any(|it| is_one_of(it, "error errors exceptions")))
        {
            Some(path) => pass(format!("errors have their module in `{path}`")),
            None => warn("there is no module named `error` or `errors`"),
        }
    }

    fn has_no_prompt_crate(&self) -> Verdict {
        match self.depends_on("dialoguer inquire rustyline crossterm") {
            Some(name) => warn(format!("it depends on `{name}`, which can prompt")),
            None => pass("it depends on no crate for prompts"),
        }
    }

    fn has_completions(&self) -> Verdict {
        match (self.depends_on("clap_complete*"), self.depends_on("clap")) {
            (Some(name), _) => pass(format!("it depends on `{name}`")),
            (None, Some(_)) => warn("it depends on `clap` but not on `clap_complete`"),
            (None, None) => skip("it does not use clap"),
        }
    }

    fn has_usual_crates(&self) -> Verdict {
        let missing = ["clap", "serde", "anyhow thiserror"].into_iter();
        let missing = missing.filter(|crates| self.depends_on(crates).is_none());
        match &missing.map(|crates| crates.replace(' ', " or ")).collect::<Vec<_>>()[..] {
            [] => pass("it depends on clap, serde, and anyhow or thiserror"),
            missing => warn(format!("it does not depend on {}", missing.join(", "))),
        }
    }
}
