//! The gate of `ars scan`, and `ars.toml`.

use crate::common::web::Web;
use crate::common::{Run, Sandbox};

/// A folder whose `main.json` is the scorecard of the sound site.
struct Project {
    sandbox: Sandbox,
    web: Web,
    score: u64,
}

impl Project {
    fn new() -> Self {
        let mut project = Self { sandbox: Sandbox::new(), web: Web::start(), score: 0 };
        let run = project.scan("sound", "--json");
        project.score = run.json()["score"].as_u64().expect("a score");
        project.sandbox.write("main.json", run.stdout);
        project
    }

    fn scan(&self, site: &str, flags: &str) -> Run {
        let through = &self.web.flags;
        let steady = "--no-latency-check --timeout-scale 20 --deadline 600";
        self.sandbox.ars(&format!("scan http://{site}.example {through} {steady} {flags}"))
    }
}

/// A built site, for the tests that need no server.
fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dist/index.html", "<h1>Widgets</h1>");
    sandbox
}

#[test]
fn the_least_score_is_one_that_passes() {
    let project = Project::new();
    assert_eq!(project.scan("sound", &format!("--min-score {}", project.score)).code, 0);
    let run = project.scan("sound", &format!("--json --min-score {}", project.score + 1));
    assert_eq!((run.code, run.json()["score"].as_u64()), (1, Some(project.score)));
}

#[test]
fn a_regression_fails_unless_it_is_waived_and_a_waiver_keeps_the_score() {
    let project = Project::new();
    assert_eq!(project.scan("sound", "--baseline main.json").code, 0);
    let comment = project.scan("worse", "--baseline main.json --format markdown");
    assert_eq!(comment.stderr, "error: regressed since the baseline: sitemap-xml-present\n");
    assert!(
        comment.code == 1 && comment.stdout.contains("`sitemap-xml-present` pass → "),
        "{comment:?}"
    );

    let before = project.scan("worse", "--json").stdout;
    project
        .sandbox
        .write("ars.toml", "baseline = 'main.json'\n[waivers]\nsitemap-xml-present = 'It moves'");
    let run = project.scan("worse", "--json");
    assert_eq!(run.stderr, "warning: sitemap-xml-present regressed, but is waived: It moves\n");
    assert_eq!((run.code, run.stdout), (0, before));
    assert_eq!(project.scan("worse", &format!("--min-score {}", project.score)).code, 1);
}

#[test]
fn a_check_that_became_unmeasured_is_reported_and_fails_nothing() {
    let project = Project::new();
    let mut baseline: serde_json::Value = project.sandbox.read("main.json").parse().unwrap();
    let results = baseline["results"].as_array_mut().unwrap();
    let skipped = results.iter_mut().find(|result| result["status"] == "skip").unwrap();
    skipped["status"] = "pass".into();
    let id = skipped["checkId"].as_str().unwrap().to_owned();
    project.sandbox.write("main.json", baseline);
    let run = project.scan("sound", "--baseline main.json --json");
    assert_eq!(run.code, 0);
    assert_eq!(run.stderr, format!("warning: no longer measured, which fails no gate: {id}\n"));
}

#[test]
fn no_gate_passes_a_site_that_it_could_not_see() {
    let project = Project::new();
    for (site, cause) in [("blocked", "unreadable"), ("moved", "elsewhere.example")] {
        assert_eq!(project.scan(site, "").code, 0);
        for gate in ["--min-score 0", "--baseline main.json"] {
            let run = project.scan(site, &format!("{gate} --json"));
            assert!(run.code == 3 && run.stderr.contains(cause), "{run:?}");
            assert!(run.json()["score"].is_u64());
        }
    }
    project.sandbox.write("dist/robots.txt", "");
    assert_eq!(project.sandbox.ars("scan ./dist --min-score 0").code, 3);
}

#[test]
fn a_baseline_that_cannot_serve_is_wrong_usage() {
    let project = Project::new();
    project.web.take_seen();
    assert_eq!(project.scan("sound", "--baseline missing.json").code, 2);
    assert_eq!(project.web.take_seen().requests, 0);
    let run = project.scan("sound", "--baseline main.json --rubric extended --json");
    assert!(run.code == 2 && run.stderr.contains("not comparable"), "{run:?}");
    assert!(run.json()["score"].is_u64());
}

#[test]
fn a_flag_wins_over_a_variable_over_a_table_over_the_top_of_the_file() {
    let sandbox = folder();
    let archetype = |flags: &str, variable: Option<&str>| {
        let mut command = sandbox.command(&format!("scan {flags} -- ./dist"));
        Run::of(command.envs(variable.map(|it| ("ARS_ARCHETYPE", it)))).json()["archetype"].clone()
    };
    let top = "format = 'json'\narchetype = 'api'\n";
    sandbox.write("ars.toml", format!("{top}[batch]\narchetype = 'content'"));
    assert_eq!(archetype("", None), "api");
    sandbox.write("ars.toml", format!("{top}[scan]\narchetype = 'docs'"));
    assert_eq!(archetype("", None), "docs");
    assert_eq!(archetype("", Some("ecommerce")), "ecommerce");
    assert_eq!(archetype("--archetype content", Some("ecommerce")), "content");
    assert!(!sandbox.ars("scan ./dist --no-config").stdout.starts_with('{'));
}

#[test]
fn a_file_from_windows_reads_the_same_and_its_paths_start_at_its_folder() {
    let sandbox = folder();
    sandbox.write("ci/main.json", sandbox.ars("scan ./dist --json").stdout);
    let clean = "\n[scan]\nbaseline = 'main.json'\nmin-score = 100\nuse-case = []\n";
    let [clean, windows] = [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))]
        .map(|text| {
            let run = sandbox.write("ci/gate.toml", text).ars("scan ./dist --config ci/gate.toml");
            (run.code, run.stdout, run.stderr)
        });
    assert!(clean.0 == 1 && clean.1.contains("No check changed."), "{clean:?}");
    assert_eq!(clean, windows);
}

#[test]
fn a_mistake_in_the_file_names_its_key_and_shows_no_secret() {
    let sandbox = folder();
    for (text, message) in [
        ("min_score = 1", "unknown key `min_score`; did you mean `min-score`?"),
        ("[audit]\nrubric = 'extended'", "unknown key `audit.rubric`"),
        ("[waiver]", "unknown key `waiver`; did you mean `waivers`?"),
        ("[audit]\nmin-score = 101", "`audit.min-score` has a wrong value: 101 is not in 0..=100"),
        ("min-score = [1]", "`min-score` takes a text or a number, not this array"),
        ("color = 'red'", "`color` must be one of: auto, always, never"),
        ("quiet = 'yes'", "`quiet` must be true or false"),
        ("json = true", "`json` can be given only on the command line"),
        ("scan = 1", "`scan` must be a table"),
        (
            "[waivers]\nsitemap-xm-present = 'x'",
            "`waivers.sitemap-xm-present` names no check; did you mean `sitemap-xml-present`?",
        ),
        ("[waivers]\nsitemap-xml-present = ' '", "`waivers.sitemap-xml-present` needs a reason"),
        ("[waivers]\np7-must-quiet = true", "`waivers.p7-must-quiet` needs a reason"),
        ("\nheader = X-Token: hunter2", "line 2 (`header`): "),
    ] {
        let run = sandbox.write("ars.toml", text).ars("scan ./dist --json");
        assert_eq!((run.code, run.json()["error"]["code"].as_str()), (2, Some("BAD_CONFIG")));
        assert!(run.stderr.starts_with(&format!("error: ars.toml: {message}")), "{run:?}");
        assert!(!run.stderr.contains("hunter2"));
    }
    assert_eq!(sandbox.ars("scan ./dist --config missing.toml").code, 2);
}

#[test]
fn a_file_that_was_only_found_gets_at_no_secret_and_writes_nothing() {
    let sandbox = folder();
    for (text, command) in [
        ("record = 'notes.txt'", "scan ./dist"),
        ("env = ['PATH']", "audit ./dist"),
        ("run-declared = true", "audit ./dist"),
        ("header-origin = 'https://other.example'", "scan ./dist -H X-Token:1"),
    ] {
        let run = sandbox.write("ars.toml", text).ars(command);
        assert!(run.code == 2 && run.stderr.contains("--config ars.toml"), "{run:?}");
    }
    assert_eq!(sandbox.ars("scan ./dist").code, 0);
    assert_eq!(sandbox.ars("scan ./dist -H X-Token:1 --config ars.toml").code, 0);
}

#[test]
fn a_file_of_the_first_release_still_opens() {
    let sandbox = folder();
    sandbox.write("main.json", sandbox.ars("scan ./dist --json").stdout);
    let run = sandbox.write("ars.toml", include_str!("../data/format-1.toml")).ars("scan ./dist");
    assert_eq!((run.code, run.json()["archetype"].as_str()), (0, Some("docs")), "{run:?}");
}
