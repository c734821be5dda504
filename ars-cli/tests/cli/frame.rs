//! What holds for every command: help, errors, colour and pipes.

use crate::common::{Run, Sandbox, card};

#[test]
fn every_command_has_a_short_and_a_long_help_with_examples() {
    let sandbox = Sandbox::new();
    let help = sandbox.ars("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"diff"), "{help}");
    for name in names {
        let [short, long] = ["-h", "--help"].map(|flag| sandbox.ars(&format!("{name} {flag}")));
        assert_eq!((short.code, long.code), (0, 0));
        assert!(short.stdout.len() < long.stdout.len(), "{name}");
        assert!(short.stdout.contains(&format!("Examples:\n  ars {name} ")), "{name}");
    }
}

#[test]
fn a_usage_error_exits_2_and_is_json_when_json_was_asked_for() {
    let sandbox = Sandbox::new();
    let text = sandbox.ars("--nonsense");
    assert_eq!((text.code, text.stdout.as_str()), (2, ""));
    assert!(text.stderr.starts_with("error: unexpected argument '--nonsense'"), "{text:?}");
    assert!(text.stderr.contains("try '--help'"), "{text:?}");

    let by_variable = Run::of(sandbox.command("diff").env("ARS_FORMAT", "json"));
    let flags = ["--nonsense --json", "--nonsense --format json", "--format=JSON diff", "--json"];
    for run in flags.map(|flags| sandbox.ars(flags)).into_iter().chain([by_variable]) {
        assert_eq!((run.code, run.json()["error"]["code"].as_str()), (2, Some("USAGE")));
    }
}

#[test]
fn a_format_that_a_command_lacks_is_refused_with_those_that_it_has() {
    let run = Sandbox::new().ars("explain webmcp --format sarif");
    assert_eq!(run.code, 2);
    assert_eq!(run.stderr, "error: this command has no sarif format; use one of: text, json\n");
}

#[test]
fn the_version_is_json_on_request() {
    assert_eq!(Sandbox::new().ars("--version --json").json()["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("card.json", card());
    for arguments in ["report card.json", "explain webmcp", "--help", "--nonsense"] {
        let coloured = |flags| {
            let run = sandbox.ars(&format!("{flags} {arguments}"));
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert_eq!((coloured(""), coloured("--color always")), (false, true), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in ["--help", "explain", "schema"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(Sandbox::new().command(arguments).stdout(writer));
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_one() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(Sandbox::new().command("schema").stdout(full));
    assert!(run.code == 3 && run.stderr.starts_with("error: cannot write to stdout"), "{run:?}");
}

#[test]
fn control_characters_from_a_file_never_reach_the_terminal() {
    let attack = "evil\x1b[2J\x07\x7f\u{9b}\u{202e}";
    let (mut new, mut broken) = (card(), card());
    (new["target"], new["results"][0]["message"]) = (attack.into(), attack.into());
    (new["results"][0]["status"], broken["grade"]) = ("warn".into(), attack.into());
    let sandbox = Sandbox::new();
    sandbox.write("old.json", card()).write("new.json", &new).write("broken.json", broken);
    for command in ["report new.json -v", "diff old.json new.json", "report broken.json"] {
        for flag in ["", "--json", "--color always"] {
            let run = sandbox.ars(&format!("{command} {flag}"));
            let output = run.stdout + &run.stderr;
            assert!(output.contains("evil") && !output.contains("\x1b[2J"), "{output}");
            assert!(!output.contains(['\x07', '\x7f', '\u{9b}', '\u{202e}']), "{output}");
        }
    }
    assert_eq!(sandbox.ars("report new.json --json").json(), new);
}

#[test]
fn each_shell_can_complete_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = Sandbox::new().ars(&format!("completions {shell}"));
        assert!(run.code == 0 && run.stdout.contains("min-score"), "{shell}");
    }
}
