//! A project's folder: which program is run, and the audits of its files and code.

use crate::common::{Folder, assert_statuses, patient};
use ars_audit::{Layer, Scorecard, Status};

const CARGO: &str = "[package]\nname = 'notes'\nversion = '0.3.0'\n[dependencies]\n";

const CAREFUL_RUST: &str = r#"
use clap::{Parser, Subcommand, ValueEnum};
#[derive(ValueEnum)] enum OutputFormat { Text, Json }
#[derive(Subcommand)] enum Command { List, Login { no_browser: bool } }
#[derive(Parser)] struct Cli {
    #[arg(long, global = true, env = "NOTES_QUIET")] quiet: bool,
    dry_run: bool, no_pager: bool, timeout: u32, limit: u32,
}
fn login() { reqwest::get("PAGER"); }
fn serve() { on(SIGTERM); if stdout().is_terminal() && var("NO_COLOR").is_err() { anstyle::x() } }
// Neither this .unwrap() nor println!() is code.
fn main() { let _ = (Cli::try_parse(), "x.unwrap()"); std::process::exit(CODE) }
#[cfg(test)]
/// Tests may panic.
mod tests { fn t() { a.unwrap(); println!(); } }
"#;

const CARELESS_RUST: &str = r#"
use clap::{Parser, Subcommand};
#[derive(Parser)] struct Cli { #[arg(long)] quiet: bool }
fn login() { ureq::get("PAGER"); }
fn list_notes() { serde_json::to_string(&0); /* TODO: --dry-run */ println!("\x1b[1m{}", "delete".parse::<u8>().unwrap()); }
fn run() { Cli::parse(); slot.take(); loop { std::process::exit(3) } }
"#;

fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}

fn unscored_statuses(card: &Scorecard) -> Vec<Status> {
    let rows = card.results.iter().filter(|row| row.layer != Layer::Behavioral);
    rows.map(|row| row.status).collect()
}

const RUST_ROWS: usize = if cfg!(feature = "source") { 8 + 18 } else { 8 };

#[test]
fn a_careful_rust_project_passes_every_audit() {
    let folder = project(&[
        (
            "Cargo.toml",
            &format!("{CARGO}clap = '4'\nclap_complete = '4'\nserde = '1'\nanyhow = '1'"),
        ),
        ("AGENTS.md", "\u{feff}---\r\nname: notes\r\n---\r\n"),
        ("notes.schema.json", "{}"),
        ("src/main.rs", CAREFUL_RUST),
        ("src/error.rs", "enum Error {} impl fmt::Display for Error {}"),
        (".gitignore", "generated.rs"),
        ("src/generated.rs", CARELESS_RUST),
        ("tests/cli.rs", CARELESS_RUST),
        ("build.rs", CARELESS_RUST),
    ]);
    let card = patient().audit(folder.root()).unwrap();
    assert_eq!(unscored_statuses(&card), [Status::Pass; RUST_ROWS], "{card}");
    assert!(card.tool.binary.is_none() && card.score() == 0 && card.notes[0].contains("Build it"));
}

#[test]
fn a_careless_one_misses_every_audit() {
    let manifest = format!("{CARGO}clap = '4'\ndialoguer = '1'");
    let folder = project(&[("Cargo.toml", &manifest), ("src/lib.rs", CARELESS_RUST)]);
    let card = patient().audit(folder.root()).unwrap();
    let misses = unscored_statuses(&card).into_iter().filter(|status| status.is_miss());
    assert_eq!(misses.count(), RUST_ROWS, "{card}");
    #[cfg(feature = "source")]
    assert!(
        crate::common::row(&card, "code-unwrap")
            .evidence
            .as_ref()
            .unwrap()
            .ends_with("`src/lib.rs:5`")
    );
}

#[cfg(feature = "source")]
#[test]
fn python_is_audited_and_the_worse_language_decides() {
    let careful = "import argparse\nadd(choices=A)\nos.getenv('NO_COLOR')\ndef serve(): on(signal.SIGTERM)\n\
                   try: pass\nexcept OSError: pass  # except:\nif __name__ == '__main__':\n  sys.exit(0)\n";
    let careless = "import click\ntry: pass\nexcept: sys.exit(1)\nwhile True: work()\n";
    let folder = project(&[("pyproject.toml", ""), ("notes/cli.py", careful)]);
    let audit = || patient().audit(folder.root()).unwrap();
    assert_eq!(unscored_statuses(&audit())[8..], [Status::Pass; 5]);

    folder.write("notes/cli.py", careless);
    folder.write("src/main.rs", CAREFUL_RUST);
    assert_statuses(
        &audit(),
        "code-bare-except=fail p4-sys-exit=fail p6-no-color=warn p6-sigterm=fail \
         p4-enumerate-valid-set=warn code-unwrap=pass",
    );
}

#[test]
fn the_declared_program_that_is_built_is_run() {
    let manifests = [
        ("Cargo.toml", CARGO, "target/release/notes"),
        (
            "pyproject.toml",
            "[project]\nversion = '0.3.0'\nscripts.notes = 'a:b'",
            ".venv/bin/notes",
        ),
        (
            "package.json",
            r#"{"name": "@a/notes", "version": "0.3.0", "bin": "cli/notes"}"#,
            "cli/notes",
        ),
        (
            "setup.py",
            "setup(name='a', version='0.3.0',\n entry_points={'console_scripts': ['notes = a:b']})",
            "venv/bin/notes",
        ),
        (
            "setup.cfg",
            "[metadata]\nversion = 0.3.0\n[options.entry_points]\nconsole_scripts =\n  notes = a:b",
            ".venv/bin/notes",
        ),
        ("go.mod", "module example.com/notes/v2\n", "bin/notes"),
    ];
    for (manifest, content, built) in manifests {
        let folder = project(&[(manifest, content), ("src/main.rs", "")]);
        folder.script(built, r#"[ "$1" = --version ] && echo 0.3.0"#);
        let card = patient().audit(folder.root()).unwrap();
        assert_eq!((&*card.tool.name, card.tool.version.as_deref()), ("notes", Some("0.3.0")));
        assert_statuses(
            &card,
            "p3-must-version=pass p8-bundle-exists=opt_out p8-bundle-install=n_a",
        );
    }
}

#[test]
fn several_programs_need_one_to_be_named() {
    let files = [
        ("a/Cargo.toml", CARGO),
        ("a/src/main.rs", ""),
        ("a/src/bin/extra.rs", ""),
        ("SKILL.md", ""),
    ];
    let folder = project(&files);
    folder.script("target/debug/notes", "echo Usage: notes; exit 1");
    let unbuilt = patient().bin("extra").audit(folder.root()).unwrap_err();
    assert_eq!(unbuilt.to_string(), "the project declares `extra`, but it is not built");

    folder.script("target/debug/extra", "echo Usage: extra; exit 2");
    let several = patient().audit(folder.root()).unwrap_err();
    assert_eq!(several.to_string(), "the project builds `extra`, `notes`: name one");

    for bin in ["extra", "target/debug/extra"] {
        let card = patient().bin(bin).audit(folder.root()).unwrap();
        assert_statuses(&card, "p2-structured-exit-codes=pass p8-bundle-install=fail");
    }
}

#[test]
fn the_build_folder_in_cargos_settings_replaces_the_usual_one() {
    let settings = (".cargo/config.toml", "build.target-dir = 'out'");
    let folder = project(&[("Cargo.toml", CARGO), ("src/main.rs", ""), settings]);
    folder.script("out/debug/notes", r#"[ "$1" = --version ] && echo 0.3.0"#);
    folder.script("target/debug/notes", "echo Usage: stale");
    assert_statuses(&patient().audit(folder.root()).unwrap(), "p3-must-version=pass");
}

#[test]
fn comments_promise_no_dry_run_and_no_json() {
    let cases = [
        ("# TODO: --dry-run, --json\nadd('delete')", "p5-dry-run=warn p2-schema-file=n_a"),
        ("'''A dry_run is planned.'''\nadd('delete')", "p5-dry-run=warn"),
        ("'''Usage: notes delete [--dry-run]'''", "p5-dry-run=pass"),
        ("add('#', '--dry-run'); json.dumps(a)", "p5-dry-run=pass p2-schema-file=warn"),
    ];
    for (code, expected) in cases {
        let folder = project(&[("pyproject.toml", ""), ("notes.py", code)]);
        assert_statuses(&patient().audit(folder.root()).unwrap(), expected);
    }
}
