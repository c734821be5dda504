//! Cases in which a careless reading of a tool gives a false verdict.

use std::time::Duration;

use crate::common::{Canned, assert_statuses, row};
use ars_audit::{Auditor, Basis, Ending, Outcome, Profile, Status};

fn error(code: i32, stderr: &str) -> Outcome {
    Outcome::new(Ending::Exited(code), "", stderr)
}

#[test]
fn verdicts_that_follow_from_the_help_alone() {
    let cases = [
        ("Usage: tool [-a] FILE\n       tool --jsonargs X", "p3-help=warn p3-paired-examples=warn"),
        ("usage: tool [-p | --no-pager] <command>", "p6-no-pager-behavioral=pass"),
        (
            "  -o, --output=FILE  write here",
            "p2-json-output=opt_out p2-more-formats=n_a p2-schema-print=n_a",
        ),
        ("  --format {ustar|pax}  archive format", "p2-json-output=opt_out p2-more-formats=warn"),
        (
            "  --format=F  Output format (diff, checkstyle, json)",
            "p2-json-output=pass p2-more-formats=pass",
        ),
        ("  --json <data>  HTTP POST JSON", "p2-json-output=opt_out p2-json-aliases=warn"),
        ("  --log-format F  text or json", "p2-json-output=opt_out"),
        ("  --to-json  print the tree as JSON", "p2-json-output=pass p2-json-errors=n_a"),
        ("It reads JSON and prints its results as JSON.", "p2-json-output=pass"),
        ("  --json  Print JSON\n  --schema  Show the SQL schema", "p2-schema-print=fail"),
        ("  -n  name it $ARGS.named[]\n  -x FILE_OR_DIR  one FILE_OR_DIR", "p1-env-hints=warn"),
        ("  -f <file>  archive (default /dev/st0)", "p1-defaults-in-help=pass"),
        ("  --all  also checks that are off by default", "p1-defaults-in-help=warn"),
        ("  --max-tokens N  limit\n  --page-token T  next", "p1-secret-non-leaky-path=n_a"),
        ("  --api-key KEY  who\n  --api-key-file F  where", "p1-secret-non-leaky-path=pass"),
        ("  -q, --query=STR  Start with this query", "p6-subcommand-operations=pass p7-quiet=warn"),
        (
            "  -list  set output mode to 'list'\n  -quiet  hush",
            "p6-subcommand-operations=pass p7-quiet=pass",
        ),
        ("  --ci  non-interactive, for a pipeline", "p1-rich-tui=warn p7-auto-verbosity=warn"),
        (
            "  --ui <NAME>  Test style (bdd, tdd)\n  --color C  Color of the label",
            "p1-rich-tui=warn p6-color-flag=warn",
        ),
        (
            "  --colors <auto|never>  When\n  --log-level <silent|debug>  How much",
            "p6-color-flag=pass p7-quiet=pass p7-verbose=pass",
        ),
        (
            "  --no-color  Plain\n  --debug  Start the debugger",
            "p6-color-flag=warn p7-verbose=warn",
        ),
        (
            "Use - to read the input from stdin.\n\n  --token T  Who",
            "p1-secret-non-leaky-path=fail p6-stdin-input=pass",
        ),
        (
            "  --token T  Who\n  --with-token  Read the token from stdin",
            "p1-secret-non-leaky-path=pass",
        ),
        (
            "Options:\n[--name <n>] [--password <p>]\n\n  --password\n    Who",
            "p1-secret-non-leaky-path=fail",
        ),
        ("  -p, --pat <token>  Who", "p1-secret-non-leaky-path=fail"),
        ("  --auth TEXT  The credentials to use", "p1-secret-non-leaky-path=fail"),
        ("  --policy P  Password rules\n  --cursor <token>  Next", "p1-secret-non-leaky-path=n_a"),
        (
            "  --fmt  Format the file\n  -o <F>  Where (by default the input)",
            "p2-more-formats=n_a p1-defaults-in-help=pass",
        ),
        (
            "  --fill V  Add DEFAULT 'V'\n\nCommands:\n  set-default:  Pick one",
            "p1-defaults-in-help=warn",
        ),
        (
            "  --color <W>  [default: auto]\n  --no-tty  Do not show progress",
            "p7-auto-verbosity=pass p1-rich-tui=pass",
        ),
        ("Log in at an interactive terminal.", "p7-auto-verbosity=warn"),
        ("Commands:\n  find  Show the location of the file", "p7-limit=n_a"),
        ("  --format <f>  How (json, shell)", "p2-more-formats=pass"),
        ("  --format <f>  How (json, table)", "p2-more-formats=warn"),
        (
            "  --reporter  Which to use\n  -f  Do not start interactive mode",
            "p2-more-formats=warn p1-rich-tui=pass",
        ),
        (
            "Commands:\n  validate-config  Is it right\n  install  Put it in",
            "p5-read-write-distinction=pass",
        ),
        (
            "  --use-colors  Paint\n  --style S  Keep the interactive output. Not in CI.",
            "p6-color-flag=pass p1-rich-tui=pass",
        ),
        ("Usage: tool FILE", "p6-stdin-input=skip"),
        ("  --all  Every\n\nExamples:\n  tool --nothing", "p3-help=warn"),
        ("  --all  Every\n\nExamples:\n  tool --no-all | jq --raw", "p3-help=pass"),
        (
            "  --format=<f>  TEXT, JSON\nExamples:\n  tool a\n  tool --format=JSON a",
            "p3-paired-examples=pass",
        ),
        ("Commands:\n  list  List notes\n  stats  Count them", "p5-read-write-distinction=n_a"),
        ("Commands:\n  list  List notes\n  jot  Create a note", "p5-read-write-distinction=warn"),
        ("Commands:\n  logout  Remove the session\n  dropbox  Sync", "p5-force-yes=n_a"),
        ("Commands:\n  show  Show details of a user", "p7-limit=n_a"),
    ];
    for (help, expected) in cases {
        assert_statuses(&Canned::with_help(help).audit(), expected);
    }
}

#[test]
fn short_flags_are_believed_only_when_they_answer_as_such() {
    let tool = Canned::with_help("Usage: tool").prints("--version", "tool 1.2");
    let card = tool.prints("-v", "verbose mode on").prints("-h", "4.0K").audit();
    assert_statuses(
        &card,
        "p3-must-version=pass p3-should-version-short=warn p3-about-long-about=skip",
    );
}

#[test]
fn short_flags_that_mean_something_else_are_not_run() {
    let help = "  -h, --halt  stop the machine\n  -V, --version-sort  by version";
    let tool = Canned::with_help(help).prints("--version", "tool 1.2");
    tool.audit();
    assert_eq!(["-h", "-V", "-v"].map(|flag| tool.count(flag)), [0, 0, 1]);
}

#[test]
fn a_usage_line_is_advice_and_a_crash_is_not() {
    let on_bad_flag = |stderr| Canned::with_help("").answers("BAD", error(1, stderr)).audit();
    assert_statuses(&on_bad_flag("unknown option\nusage: tool [-a]"), "p4-actionable-errors=pass");
    assert_statuses(
        &on_bad_flag("Traceback (most recent call last):\n  run()"),
        "p4-actionable-errors=fail",
    );
}

#[test]
fn evidence_holds_no_time_path_or_control_character() {
    let said = "2031/01/02 03:04:05 \x1b[2Jcannot read '/home/ada/.toolrc'\x07";
    let card = Canned::with_help("").answers("BAD", error(1, said)).audit();
    let evidence = row(&card, "p4-actionable-errors").evidence.as_deref().unwrap();
    assert!(evidence.ends_with("`<number> <number> cannot read <path>`"), "{evidence}");
}

#[test]
fn nested_commands_are_read() {
    let card = Canned::with_help("Commands:\n  repo  Repositories")
        .prints(
            "repo --help",
            "Usage:\n  tool repo <command>\n\nCommands:\n  list    All\n  delete  One",
        )
        .prints("repo list --help", "  --limit N  At most\n  --json  Print JSON")
        .prints("repo delete --help", "  --yes  Do not ask")
        .audit();
    assert_statuses(
        &card,
        "p7-limit=pass p5-force-yes=pass p5-read-write-distinction=pass p2-json-output=pass \
         p3-subcommand-examples=fail",
    );
}

#[test]
fn a_tool_whose_help_is_a_manual_is_asked_for_its_short_help() {
    let help = "usage: tool [-h | --help] <command>\n\nCommands:\n  show  One\n  rm  Remove\n\n\
                See 'tool help <command>'.";
    let tool = Canned::with_help(help).prints("show -h", "usage: tool show [--json]");
    let tool = tool.prints("rm -h", "usage: tool rm [--force]");
    assert_statuses(
        &tool.audit(),
        "p5-force-yes=pass p2-json-output=pass p3-subcommand-examples=skip",
    );
    assert_eq!(tool.count("rm --help"), 0);
}

#[test]
fn a_destructive_command_runs_only_once_another_has_obeyed_help() {
    let help = "Commands:\n  purge  Remove all\n  count  Count";
    let deaf = Canned::with_help(help).prints("count --help", "42");
    assert_statuses(&deaf.audit(), "p5-force-yes=skip");
    assert_eq!(deaf.count("purge --help"), 0);

    let obedient = Canned::with_help(help).prints("count --help", "Usage: tool count");
    obedient.audit();
    assert_eq!(obedient.count("purge --help"), 1);
}

#[test]
fn a_time_out_is_tried_once_more_and_fails_only_at_a_prompt() {
    let stuck = |said| {
        Canned::with_help("Usage: tool").answers("", Outcome::new(Ending::TimedOut, said, ""))
    };
    let asking = stuck("Name: ");
    assert_statuses(&asking.audit(), "p1-non-interactive=fail");
    assert_eq!((asking.count(""), asking.count("--version")), (2, 1));
    assert_statuses(&stuck("Listening on port 80\n").audit(), "p1-non-interactive=warn");

    let filter = stuck("");
    Auditor::new().profile(Profile::PosixUtility).audit_with("tool", &filter).unwrap();
    assert_eq!(filter.count(""), 0);
}

#[test]
fn the_deadline_leaves_rows_unmeasured_and_says_so() {
    let tool = Canned::with_help("Usage: tool");
    let card = Auditor::new().deadline(Duration::ZERO).audit_with("tool", &tool).unwrap();
    assert_eq!(card.summary.skip + card.summary.n_a, 44, "{card}");
    assert!(card.notes[0].contains("deadline"));
}

#[test]
fn a_tool_with_endless_commands_is_read_up_to_a_limit() {
    let list: String = (0..2000).map(|n| format!("  c{n}  Command\n")).collect();
    let tool = Canned::with_help(&format!("Commands:\n{list}"));
    let card = tool.audit();
    assert_statuses(&card, "p2-json-output=skip");
    assert!(tool.calls.lock().unwrap().len() < 320 && card.notes[0].contains("first 300"));
}

/// A tool with one subcommand, which is listed as `entry` and has `help`.
fn with_command(entry: &str, help: &str) -> Canned {
    let name = entry.split(' ').next().expect("a name");
    Canned::with_help(&format!(
        "Commands:\n  {entry}\n\nOptions:\n  --help  Show this message and exit."
    ))
    .prints(&format!("{name} --help"), &format!("Usage: tool {name} {help}"))
}

#[test]
fn a_command_is_judged_by_what_its_help_says_that_it_does() {
    let cases = [
        ("expire  Permanently removes snapshots", "ID", "p5-force-yes=fail"),
        ("prune  Tidy up", "\n  --now  Skip the confirmation", "p5-force-yes=pass"),
        ("audit  Run a security audit", "", "p6-stdin-input=n_a"),
        ("deploy  Publish it", "[OPTIONS] FILE", "p6-stdin-input=warn"),
        ("tags  Show tags", "\n  --last T  Start after this tag", "p7-cursor-pagination=pass"),
        ("grep  [Alpha] Search the notes", "", "p7-limit=warn"),
        ("keep  Keep a long-running process alive", "", "p7-timeout-behavioral=warn"),
        ("lint  Check them", "FILES", "p6-stdin-input=warn"),
        ("dev  Start the web server", "\n  --timeout S  Stop", "p7-timeout-behavioral=pass"),
        ("users  List the users", "\n  --searchlimit N  Most", "p7-limit=pass"),
        (
            "query  Ask",
            "\n  --before D  Up to this date\n  --rate-limit N  Slow",
            "p7-cursor-pagination=warn p7-limit=warn",
        ),
        (
            "fix  Mend",
            "\n  --quiet  Less\n  --verbose  More\n  --json  Print JSON\n  --color WHEN  Paint [default: auto] [env: A_COLOR=]",
            "p7-quiet=pass p7-verbose=pass p6-color-flag=pass p2-json-aliases=pass p1-env-hints=pass p1-defaults-in-help=pass",
        ),
    ];
    for (entry, help, expected) in cases {
        assert_statuses(&with_command(entry, help).audit(), expected);
    }
}

#[test]
fn commands_are_found_under_namespaces_topics_and_prefixes() {
    let namespaces =
        Canned::with_help("Commands:\n  add  One\n\n env\n  env list    All\n  env remove  One");
    let topic = |entry: &str| {
        Canned::with_help("USAGE\n  $ tool [COMMAND]\n\nTOPICS\n  apps  Your apps").prints(
            "apps --help",
            &format!("USAGE\n  $ tool apps COMMAND\n\nCOMMANDS\n  {entry}  One"),
        )
    };
    let prefixed = Canned::with_help(
        "Commands\n  tool add <a>         One\n  tool key delete <a>  One\n\nPositional Arguments\n  spec  Files",
    );
    let tools = [
        (namespaces, "env remove"),
        (topic("apps delete"), "apps delete"),
        (topic("apps:delete"), "apps:delete"),
        (prefixed, "key delete"),
    ];
    for (tool, command) in tools {
        let tool = tool.prints("add --help", "Usage: tool add");
        let card = tool.prints(&format!("{command} --help"), "Usage: tool NAME").audit();
        assert_eq!(row(&card, "p5-force-yes").commands, [(command.into(), Status::Fail)].into());
    }
}

#[test]
fn errors_are_judged_in_a_subcommands_json_mode() {
    let tool = || with_command("list  All", "\n  --format <f>  One of TEXT, JSON");
    assert_statuses(&tool().audit(), "p2-json-errors=fail p4-json-error-output=warn");
    let json = error(2, r#"{"error": true, "kind": "usage", "message": "no such flag"}"#);
    let card = tool().answers("list --format JSON BAD", json).audit();
    assert_eq!(row(&card, "p2-json-errors").commands, [("list".into(), Status::Pass)].into());
}

#[test]
fn failing_for_another_reason_is_not_refusing_a_flag() {
    let cases = [
        ("No test files found", "No test files found", "fail"),
        ("usage: a file is required", "unrecognized: --zz-ars-probe", "pass"),
        ("usage: a file is required", "cannot open the file", "fail"),
        ("usage: two files are required", "usage: two files are required", "skip"),
        ("Try --help", "Try --help", "pass"),
    ];
    for (alone, with_operand, expected) in cases {
        let tool = Canned::with_help("Usage: tool").answers("", error(2, alone));
        let tool =
            tool.answers("BAD", error(2, alone)).answers("BAD zz-operand", error(2, with_operand));
        assert_statuses(
            &tool.audit(),
            &format!("p4-bad-args={expected} p2-structured-exit-codes={expected}"),
        );
    }
}

#[test]
fn an_unknown_flag_is_tried_on_a_command_that_needs_nothing_else() {
    let tool = Canned::with_help("Commands:\n  show  One\n  version  Prints it")
        .prints("show --help", "Usage: tool show\n  -d  Where [required]")
        .prints("version --help", "Usage: tool version")
        .answers("", error(1, "a command is required"))
        .answers("BAD", error(1, "a command is required"))
        .answers("show BAD", error(1, "-d is required"));
    assert_statuses(&tool.audit(), "p4-bad-args=pass");
}

#[test]
fn a_switch_with_an_opposite_is_passed_by_its_own_name() {
    let tool = Canned::with_help("  --json / --no-json  Print JSON");
    tool.audit();
    assert_eq!([tool.count("--json BAD"), tool.count("--no-json BAD")], [1, 0]);
}

#[test]
fn a_tool_that_never_worked_gets_no_score() {
    let hang = || Outcome::new(Ending::TimedOut, "", "");
    let hanging = ["--help", "--version", "BAD", ""]
        .into_iter()
        .fold(Canned::default(), |tool, args| tool.answers(args, hang()));
    let crashing = Canned::default().answers(
        "--help",
        error(1, "Traceback (most recent call last):\n  import usage\nImportError: a"),
    );
    for (tool, said) in [(&hanging, "time-out"), (&crashing, "ImportError")] {
        let error = Auditor::new().audit_with("tool", tool).unwrap_err();
        assert!(error.code() == "TARGET_CANNOT_RUN" && error.to_string().contains(said), "{error}");
    }
    assert_eq!(hanging.count("--version"), 1);

    let short_help_only = Canned::default().prints("-h", "  --quiet  Less");
    assert_statuses(&short_help_only.audit(), "p3-help=fail p7-quiet=pass");
}

#[test]
fn each_counted_row_says_whether_it_was_observed() {
    let card = Canned::with_help("  --quiet  Less").audit();
    let bases = ["p4-bad-args", "p7-quiet", "p7-limit"].map(|id| row(&card, id).basis);
    assert_eq!(bases, [Some(Basis::Observed), Some(Basis::Declared), None]);
    let counted = card.results.iter().filter(|row| row.status.half_credits().is_some()).count();
    assert!(card.observed().is_some_and(|(seen, all)| all == counted && 0 < seen && seen < all));
}

#[test]
fn a_miss_gets_a_snippet_for_the_parser_that_was_recognized() {
    let card = with_command("list  All", "").audit();
    assert_eq!(card.tool.parser.as_deref(), Some("click"));
    let snippet = card.snippet(row(&card, "p7-quiet")).unwrap();
    assert_eq!(snippet.language, "python");
    assert!(snippet.code.starts_with(r#"@click.option("--quiet", is_flag=True"#), "{snippet:?}");
    assert_eq!(card.snippet(row(&card, "p4-bad-args")), None);

    let unknown = Canned::with_help("Usage: tool").audit();
    assert_eq!(unknown.snippet(row(&unknown, "p7-quiet")), None);
}
