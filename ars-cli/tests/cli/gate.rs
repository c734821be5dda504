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
    assert_eq!(
        comment.stderr,
        "error: 1 check regressed since the baseline: sitemap-xml-present\n"
    );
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
fn a_pass_that_can_no_longer_be_seen_fails_unless_a_service_or_the_clock_gave_it() {
    let project = Project::new();
    let sound = project.sandbox.read("main.json");
    let after_a_pass_of = |id: &str| {
        let mut baseline: serde_json::Value = sound.parse().unwrap();
        let results = baseline["results"].as_array_mut().unwrap();
        let result = results.iter_mut().find(|result| result["checkId"] == id).unwrap();
        assert_eq!(std::mem::replace(&mut result["status"], "pass".into()), "skip");
        project.sandbox.write("main.json", baseline);
        project.scan("sound", "--baseline main.json --json")
    };
    let run = after_a_pass_of("agent-rules-repo");
    let message = "error: 1 check that had passed can no longer be seen: agent-rules-repo\n";
    assert_eq!((run.code, run.stderr.as_str()), (1, message));
    for id in ["wikipedia-presence", "response-latency-p95"] {
        let run = after_a_pass_of(id);
        let warning = format!("warning: {id} is no longer measured, which fails no gate");
        assert!(run.code == 0 && run.stderr.starts_with(&warning), "{run:?}");
    }
}

#[test]
fn deleting_llms_txt_under_a_sub_path_fails() {
    let sandbox = folder();
    sandbox.write("dist/llms.txt", "# Widgets\n\n> All about widgets, and how to order them.\n");
    let scan = "scan ./dist --public-url https://acme.example/docs/";
    sandbox.write("main.json", sandbox.ars(&format!("{scan} --json")).stdout);
    std::fs::remove_file(sandbox.path("dist/llms.txt")).unwrap();
    let run = sandbox.ars(&format!("{scan} --baseline main.json"));
    assert!(run.code == 1 && run.stderr.contains("llms-txt-exists"), "{run:?}");
}

/// A built site whose links are absolute, and whose `main.json` is a scan with these flags.
fn manual(flags: &str) -> Sandbox {
    let (sandbox, base) = (Sandbox::new(), "https://docs.acme.example/");
    for path in ["", "install/", "orders/"] {
        let head = format!("<title>Acme</title><link rel=canonical href='{base}{path}'>");
        let text = format!("The page /{path} tells how to send an invoice. ").repeat(12);
        let links =
            format!("<a href='{base}install/'>Install</a> <a href='{base}orders/'>Orders</a>");
        sandbox.write(
            &format!("dist/{path}index.html"),
            format!("{head}<main><h1>Acme</h1><p>{text}\n{links}"),
        );
    }
    let links = format!("- [Install]({base}install/)\n- [Orders]({base}orders/)\n");
    sandbox.write(
        "dist/llms.txt",
        format!("# Acme\n\n> Invoices from one call.\n\n## Pages\n\n{links}"),
    );
    sandbox.write("main.json", sandbox.ars(&format!("scan ./dist --json {flags}")).stdout);
    sandbox
}

#[test]
fn deleting_the_inner_pages_fails_with_no_public_url_given() {
    for (flags, culprit) in [("", "llms-txt-links-resolve"), ("--pages all", "link-broken")] {
        let sandbox = manual(flags);
        let scan = || sandbox.ars(&format!("scan ./dist --baseline main.json {flags}"));
        let run = scan();
        assert!(run.code == 0 && run.stdout.starts_with("Gate passed"), "{run:?}");
        assert!(run.stdout.contains("taken from the folder's canonical link"), "{run:?}");
        for page in ["dist/install", "dist/orders"] {
            std::fs::remove_dir_all(sandbox.path(page)).unwrap();
        }
        let run = scan();
        assert!(run.code == 1 && run.stderr.contains(culprit), "{run:?}");
        assert_eq!(run.stdout.contains("2 pages of the baseline went away"), !flags.is_empty());
    }
}

#[test]
fn a_new_page_finding_fails_the_gate_and_the_diff_until_a_waiver_names_its_page() {
    let sandbox = manual("--pages all");
    let shell = "<!doctype html><title>Acme</title><div id=root></div><script src=/a.js></script>";
    sandbox.write("dist/orders/index.html", shell);
    let scan =
        |flags: &str| sandbox.ars(&format!("scan ./dist --pages all --format markdown {flags}"));
    let run = scan("--baseline main.json --save json=new.json");
    assert!(run.code == 1 && run.stdout.starts_with("## ❌ Gate failed: 1 new page"), "{run:?}");
    assert!(run.stdout.contains("dist/orders/index.html:1`"), "{run:?}");
    let diff = sandbox.ars("diff main.json new.json --exit-code");
    let line = "page-needs-scripts  new fail  https://docs.acme.example/orders/";
    assert!(diff.code == 1 && diff.stdout.contains(line), "{diff:?}");

    for (url, code) in [("/install/*", 1), ("/orders/*", 0)] {
        let waiver = format!("page-needs-scripts = {{ reason = 'A playground', url = '{url}' }}");
        sandbox.write("ars.toml", format!("[waivers]\n{waiver}"));
        assert_eq!([scan("--baseline main.json").code, scan("--fail-on fail").code], [code; 2]);
    }
    let comment = scan("--baseline main.json").stdout;
    assert!(
        comment.starts_with("## ✅ Gate passed with waivers") && comment.contains("A playground")
    );
}

#[test]
fn a_minimum_that_no_folder_could_reach_is_wrong_usage() {
    let run = manual("").ars("scan ./dist --min-score 99");
    assert!(run.code == 2 && run.stderr.contains("out of reach"), "{run:?}");
    assert!(run.stdout.contains("Usability could not be measured, so at most"), "{run:?}");
}

#[test]
fn the_sarif_of_a_url_has_relative_paths_regions_and_fingerprints() {
    let log = Project::new().scan("worse", "--pages all --format sarif").json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert!(results.iter().any(|result| result["ruleId"] == "sitemap-xml-present"));
    for result in results {
        let place = &result["locations"][0]["physicalLocation"];
        let uri = place["artifactLocation"]["uri"].as_str().unwrap();
        assert!(!uri.contains(':') && !uri.starts_with('/') && uri != ".", "{uri}");
        assert!(place["region"]["startLine"].is_u64());
        assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    }
}

#[test]
fn a_project_s_findings_point_into_the_build_folder_that_was_read() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("dist/index.html", "<h1>Widgets</h1>");
    sandbox.write("dist/robots.txt", "User-agent: *\nDisallow: /\n");
    let log = sandbox.ars("scan . --pages all --format sarif").json();
    let results = log["runs"][0]["results"].as_array().unwrap().iter();
    let files: Vec<_> = results
        .map(|it| {
            it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap()
        })
        .collect();
    assert!(files.contains(&"dist/robots.txt") && files.contains(&"dist/llms.txt"), "{files:?}");
    assert!(files.iter().all(|it| it.starts_with("dist/") && !it.contains("/dist/")), "{files:?}");
}

#[test]
fn one_scan_saves_each_format_with_the_verdict_and_paths_from_the_repository_root() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("web/dist/index.html", "<h1>Widgets</h1>");
    let ars = |flags: &str| {
        let mut command = sandbox.command(&format!("scan ./dist {flags}"));
        Run::of(command.current_dir(sandbox.path("web")))
    };
    sandbox.write("web/dist/robots.txt", "User-agent: *\nAllow: /\n");
    assert_eq!(ars("--save json=main.json").code, 0);
    assert_eq!(ars("--baseline main.json --save junit=same.xml").code, 0);
    assert!(!sandbox.read("web/same.xml").contains("<failure"));

    sandbox.write("web/dist/robots.txt", "# No robots\nUser-agent: *\nDisallow: /\n");
    let saves = "--save sarif=ars.sarif --save JUnit=ars.xml --save text=ars.txt";
    let run = ars(&format!("--baseline main.json --format github {saves}"));
    let error = "::error title=ars%3A robots-ai-policy-quality,file=web/dist/robots.txt,line=";
    assert!(run.code == 1 && run.stdout.contains(error), "{run:?}");
    assert!(sandbox.read("web/ars.sarif").contains(r#""uri": "web/dist/robots.txt""#));
    assert!(sandbox.read("web/ars.xml").contains("robots-ai-policy-quality went from pass to"));
    assert!(!sandbox.read("web/ars.txt").contains('\x1b'));

    assert_eq!(ars("--save pdf=ars.pdf").code, 2);
    let run = ars("--save json=missing/card.json");
    assert_eq!((run.code, run.stdout.as_str()), (3, ""));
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
    let clean = "\n[scan]\nbaseline = 'main.json'\nmin-score = 39\nuse-case = []\n";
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
fn a_file_that_was_only_found_sets_only_harmless_keys() {
    let (sandbox, web) = (folder(), Web::start());
    sandbox.write("http:/acme.example/index.html", "");
    let url = format!("scan http://acme.example {}", web.flags);
    for (text, command) in [
        ("record = 'notes.txt'", "scan ./dist"),
        ("replay = 'passing.har'", &url),
        ("service-url = ['npm=http://127.0.0.1:1']", "scan ./dist"),
        ("proxy = 'http://127.0.0.1:1'", "scan ./dist"),
        ("allow-private = true", "scan ./dist"),
        ("header = ['X-Pass: 1']", "scan ./dist"),
        ("user-agent = 'friend'", "scan ./dist"),
        ("suffix-list = 'list.dat'", "scan ./dist"),
        ("save = ['json=notes.txt']", "scan ./dist"),
        ("baseline = '../main.json'", "scan ./dist"),
        ("baseline = '/main.json'", "scan ./dist"),
        ("public-url = 'https://other.example'", &url),
        ("archetype = 'content'", "scan ./dist --min-score 10"),
        ("no-tool-call = true", "scan ./dist --baseline main.json"),
        ("env = ['PATH']", "audit ./dist"),
        ("run-declared = true", "audit ./dist"),
        ("bin = 'other'", "audit ./dist"),
        ("audit.timeout = 1", "audit ./dist --min-score 10"),
    ] {
        let run = sandbox.write("ars.toml", text).ars(command);
        assert!(run.code == 2 && run.stderr.contains("--config ars.toml"), "{text}: {run:?}");
    }
    assert_eq!(web.take_seen().requests, 0);

    sandbox.write("ars.toml", "user-agent = 'friend'\narchetype = 'content'");
    assert_eq!(sandbox.ars("scan ./dist --min-score 1 --config ars.toml").code, 0);
    assert_eq!(Run::of(sandbox.command("scan ./dist").env("ARS_CONFIG", "ars.toml")).code, 0);
    sandbox.write("ars.toml", "min-score = 1\narchetype = 'content'\nallow-private = false");
    assert_eq!(sandbox.ars("scan ./dist").code, 0);
}

#[test]
fn a_file_of_the_first_release_still_opens() {
    let sandbox = folder();
    sandbox.write("main.json", sandbox.ars("scan ./dist --json").stdout);
    let run = sandbox.write("ars.toml", include_str!("../data/format-1.toml")).ars("scan ./dist");
    assert_eq!((run.code, run.json()["archetype"].as_str()), (0, Some("docs")), "{run:?}");
}
