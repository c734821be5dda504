use super::Page;

fn read(help: &str) -> Page {
    Page::read(help, "tool", &[])
}

/// Each flag as its names, with `=` if it takes a value.
fn flags(help: &str) -> String {
    let page = read(help);
    let flags =
        page.flags.iter().map(|it| it.names.join(",") + if it.takes_value() { "=" } else { "" });
    flags.collect::<Vec<_>>().join(" ")
}

fn commands(help: &str) -> String {
    read(help).commands.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn flags_are_read_in_every_style() {
    let cases = [
        ("clap", "  -o, --out <F>  Where\n      --all      Every", "-o,--out= --all"),
        (
            "long clap",
            "  -v, --verbose...\n          More, as\n          --debug does\n\n      --all\n          Every",
            "-v,--verbose --all",
        ),
        ("cobra", "  -n, --name string   Who\n      --dry-run       Try", "-n,--name= --dry-run"),
        (
            "click",
            "  --shout / --no-shout  Loud\n  -c, --count INTEGER   Many",
            "--shout,--no-shout -c,--count=",
        ),
        ("argparse", "  -f {a,b}, --format {a,b}\n                        How", "-f,--format="),
        (
            "GNU",
            "  -C, --color[=WHEN]  paint\n      --[no-]tags  tag",
            "-C,--color= --tags,--no-tags",
        ),
        (
            "GetOpt",
            "  -f FMT  --format=FMT  How\n          --norc        Bare",
            "-f,--format= --norc",
        ),
        ("Go", "Usage of tool:\n  -port int\n    \twhere\n  -v\tloud", "-port= -v"),
        ("Thor", "  -f, [--force]  # Overwrite\n      [--to=TO]  # Where", "-f,--force --to="),
        ("BSD", "usage: tool [-l] [-o file]\n            [-t type] name", "-l -o= -t="),
        ("git", "usage: tool [-v | --version] [--git-dir=<path>]", "-v,--version --git-dir="),
        ("cleo 0", "  -f (--force)  Now\n  -a  All (--all)", "-f,--force -a"),
        ("colons", "-c cmd : run it\n-d  a : b", "-c= -d"),
        ("two columns", "  -q   quiet    -v   verbose", "-v -q"),
        ("box", "╭─ Options ─╮\n│ *  --name  -n  TEXT  Who │\n╰───╯", "--name,-n="),
        ("manual", "       -\u{8}--\u{8}-a\u{8}al\u{8}ll\u{8}l\n           Every", "--all"),
        ("color and CRLF", "\u{feff}  \x1b[1m--all\x1b[0m  Every\r\n", "--all"),
    ];
    for (style, help, expected) in cases {
        assert_eq!(flags(help), expected, "{style}");
    }
}

#[test]
fn a_flag_that_is_only_mentioned_is_not_declared() {
    assert_eq!(flags("  -a  All. It implies\n      --quiet and more."), "-a");
    assert_eq!(flags("It has no option such as\n--quiet to silence it."), "");
    assert_eq!(flags("Examples:\n  tool run \\\n    --quiet"), "");
}

#[test]
fn commands_are_read_in_every_style() {
    let cases = [
        (
            "clap",
            "Commands:\n  build, b  Make\n            it all\n  run       Go\n\nOptions:\n  x  y",
            "build run",
        ),
        ("cobra", "Available Commands:\n  add         Add\n  a-long-name Other", "add a-long-name"),
        ("gh", "CORE COMMANDS\n  auth:  Log in\n\nHELP TOPICS\n  env:  Variables", "auth"),
        ("click", "Commands:\n  query*  Ask\n  dump    Tell", "query dump"),
        (
            "argparse",
            "usage: tool [-h] {a,b} ...\n\npositional arguments:\n  {a,b}\n    a  One\n    b  Two",
            "a b",
        ),
        ("bare argparse", "usage: tool [-h] {a,b} ...", "a b"),
        (
            "metavar",
            "usage: tool COMMAND ...\n\npositional arguments:\n  COMMAND\n    add  One",
            "add",
        ),
        (
            "git",
            "These are common commands:\n\nstart here\n   init   New\n\ngo on\n   add    More\n\nSee 'tool help'.",
            "init add",
        ),
        (
            "docopt",
            "Usage:\n  tool ship new <name>\n  tool mine set\n  tool --version",
            "ship mine",
        ),
        (
            "commas",
            "All commands:\n\n    access, audit,\n    ci, diff, view",
            "access audit ci diff view",
        ),
        ("box", "╭─ Commands ─╮\n│ list  All │\n╰───╯", "list"),
        ("underlined", "Commands\n--------\nadd:\n  Add one\nrm:\n  Remove one", "add rm"),
        (
            "sample calls",
            "COMMON COMMANDS\n\n  tool\n  Builds it.\n\n  tool app\n  Builds one.",
            "",
        ),
        ("operands", "usage: tool source target\n       tool file directory", ""),
        ("choices", "usage: tool {fast,slow} FILE", ""),
        ("verbs", "usage: tool [{get,set}] key\n\narguments:\n  {get,set}\n  key", "get set"),
        ("prose", "It runs these commands:\n  whatever you put in the file", ""),
        ("examples", "You can list all the commands:\n\n  tool list", ""),
    ];
    for (style, help, expected) in cases {
        assert_eq!(commands(help), expected, "{style}");
    }
    let long = read("usage: tool {a} ...\n\narguments:\n  {a}\n    a (b)\n        Removes all");
    assert_eq!(long.commands[0].summary, "Removes all");
    let thor = read("Commands:\n  tool add NAME  # Add one");
    assert!(thor.commands_are_prefixed && thor.examples.is_empty());
    assert_eq!(thor.commands[0].summary, "Add one");
}

#[test]
fn examples_are_told_from_usage_and_prose() {
    for help in
        ["Examples:\n  ls | x", "Example: tool -i a", "  $ tool a", "Like so:\n\n  tool -e foo"]
    {
        assert_eq!(read(help).examples.len(), 1, "{help}");
    }
    for help in [
        "USAGE\n  tool auth login",
        "  tool is a linter",
        "  tool 1.2.3",
        "For example, it sorts.",
        "Examples:\n\nFlags:\n  -a  All",
    ] {
        assert_eq!(read(help).examples, [0; 0], "{help}");
    }
}

#[test]
fn variables_are_told_from_placeholders() {
    let cases = [
        ("  --port N  Where [env: PORT=]", Some("PORT")),
        ("  --port N  Where [$APP_PORT]", Some("APP_PORT")),
        ("  --port N  Overrides TOOL_PORT", Some("TOOL_PORT")),
        ("ENVIRONMENT\n  EDITOR  What to open", Some("EDITOR")),
        ("Set the environment variable\nAPP_HOME to move it.", Some("APP_HOME")),
        ("Environment variables:\n  _APP_DIR  Where", Some("_APP_DIR")),
        ("  -e  From .git/EDIT_MSG\n  -E  From an environment variable", None),
        ("  --ignore C  A code, such as MISSING_ENV_FILE", None),
        ("  --tmp DIR  Not $TMPDIR, and see MAX_SIZE", None),
    ];
    for (help, expected) in cases {
        assert_eq!(read(help).env_var("tool"), expected, "{help}");
    }
}

#[test]
fn no_mixture_of_layout_pieces_panics() {
    let pieces: Vec<_> =
        "\n~\n  ~\n    ~  ~ ~-~--~-a~--é~é~[~]~<~|~,~:~=~{a,b}~ ...~tool~Usage:~Commands:~\
                          Examples:~│~╭~\t~\u{8}~\x1b[~$ ~A_B~--[no-]~/~ : ~.~\r~\u{a0}"
            .split('~')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut flags = 0;
    for _ in 0..20_000 {
        let help: String =
            (0..random.usize(..24)).flat_map(|_| random.choice(&pieces)).copied().collect();
        let page = read(&help);
        page.env_var("tool");
        assert!(page.examples.iter().all(|&at| at < page.text.lines().count()), "{help:?}");
        flags += page.flags.len();
    }
    assert!(flags > 100, "the pieces should often make flags");
}
