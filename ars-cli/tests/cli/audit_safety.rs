//! What `ars audit` keeps from a tool that only a whole process can show: its descriptors, its home
//! folder and its own death. Each test sets out a decoy, and has a home folder of its own.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use crate::common::{Run, Sandbox};

/// Writes a script that runs `body` for `--version`, and otherwise prints a usage line.
fn script(sandbox: &Sandbox, path: &str, body: &str) {
    let start = "#!/bin/sh\n[ \"$1\" = --version ] || { echo 'Usage: tool'; exit; }";
    sandbox.write(path, format!("{start}\n{body}\n"));
    fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o755)).expect("a mode");
}

fn audit(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(&format!("audit {arguments} --json --timeout 600"));
    command.env("HOME", sandbox.path("home"));
    command
}

#[test]
fn no_descriptor_is_inherited() {
    let sandbox = Sandbox::new();
    script(&sandbox, "tool", "echo leak >&3; echo leak >&9; cd /proc/$$/fd && echo 1.0 [3-9]");
    sandbox.write("decoy", "").write("home/.keep", "");
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$0" audit ./tool --json --timeout 600 3>>decoy 9>>decoy"#]);
    shell
        .arg(env!("CARGO_BIN_EXE_ars"))
        .current_dir(sandbox.path(""))
        .env("HOME", sandbox.path("home"));
    let version = Run::of(&mut shell).json()["tool"]["version"].to_string();
    assert!(version.contains("1.0") && !version.ends_with("9\""), "{version}");
    assert_eq!(fs::read_to_string(sandbox.path("decoy")).unwrap(), "");
}

#[test]
fn the_home_folder_is_closed_but_for_the_tool_and_its_toolchain() {
    let sandbox = Sandbox::new();
    let open = ["code/tool/data", ".pyenv/version", ".local/lib/module", "src/editable/module"];
    let closed = [".token", ".local/share/token", ".cargo/credentials.toml", "code/other/.env"];
    for name in open.iter().chain(&closed) {
        sandbox.write(&format!("home/{name}"), format!("[{name}]"));
    }
    let home = sandbox.path("home");
    let record = format!(
        r#"{{"url": "file://{}/src/editable", "dir_info": {{"editable": true}}}}"#,
        home.display()
    );
    sandbox
        .write("home/.git/HEAD", "")
        .write("home/code/tool/pyproject.toml", "")
        .write("home/code/tool/lib/python3/site-packages/a.dist-info/direct_url.json", record);
    symlink(&home, sandbox.path("link")).unwrap();
    let names = [open, closed].concat().join(" ");
    let body = format!(
        "cd {}; printf 1.0; {{ cat {names} ../link/.token; ls; }} 2>&-; true",
        home.display()
    );
    script(&sandbox, "home/code/tool/bin/tool", &body);

    let read_by = |flags: &str| {
        let mut command = audit(&sandbox, &format!("home/code/tool/bin/tool {flags}"));
        let path = format!("{0}:{0}/.cargo/bin:{0}/.local/bin:/usr/bin:/bin", home.display());
        let card = Run::of(command.env("PATH", path).env_remove("PYENV_ROOT")).json();
        assert_eq!(card["confinement"]["home"], true);
        card["tool"]["version"].as_str().unwrap().to_owned()
    };
    let expected = format!("1.0{}", open.map(|it| format!("[{it}]")).concat());
    assert_eq!(read_by(""), expected);
    assert_eq!(read_by("--allow-read home/.cargo"), expected + "[.cargo/credentials.toml]");
}

#[test]
fn a_tool_that_must_list_the_root_folder_runs_and_still_reads_nothing_at_home() {
    let sandbox = Sandbox::new();
    sandbox.write("home/token", "decoy");
    let body = format!("echo 1.0 $(cat {}) end", sandbox.path("home/token").display());
    script(&sandbox, "bin/tool", &body);
    let careful = sandbox.read("bin/tool").replacen('\n', "\nls / >/dev/null || exit\n", 1);
    sandbox.write("bin/tool", careful);
    let card = Run::of(&mut audit(&sandbox, "bin/tool")).json();
    assert_eq!(card["tool"]["version"], "1.0 end");
    assert!(card["notes"].to_string().contains("names of the files"), "{card:#}");
}

#[test]
fn killing_ars_outright_leaves_no_process_and_no_folder() {
    let sandbox = Sandbox::new();
    let marker = format!("600.{}9", std::process::id());
    let body = format!("(cd / && env -i sleep {marker}) & setsid sleep {marker} & sleep {marker}");
    script(&sandbox, "tool", &body);
    let temporary = sandbox.path("tmp");
    fs::create_dir(&temporary).unwrap();
    let sleepers = || {
        let commands = fs::read_dir("/proc").unwrap().flatten();
        let commands = commands.flat_map(|it| fs::read(it.path().join("cmdline")));
        commands.filter(|it| *it == format!("sleep\0{marker}\0").as_bytes()).count()
    };
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            holds()
        })
    };

    let mut ars = audit(&sandbox, "./tool").env("TMPDIR", &temporary).spawn().unwrap();
    let has_started = eventually(&|| sleepers() == 3);
    ars.kill().unwrap();
    ars.wait().unwrap();
    assert!(has_started);
    assert!(eventually(&|| sleepers() == 0 && fs::read_dir(&temporary).unwrap().count() == 0));
}
