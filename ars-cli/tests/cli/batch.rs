//! `ars batch`

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::web::Web;
use crate::common::{Run, Sandbox};
use serde_json::{Value, json};

struct Job {
    sandbox: Sandbox,
    web: Web,
}

fn sites(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("http://site-{number:02}.example")).collect()
}

impl Job {
    fn new(list: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("list", list);
        Self { sandbox, web: Web::start() }
    }

    fn command(&self, flags: &str) -> Command {
        let steady = "--no-latency-check --timeout-scale 20 --deadline 600";
        self.sandbox.command(&format!("batch list {} {steady} {flags}", self.web.flags))
    }

    fn run(&self, flags: &str) -> Run {
        Run::of(&mut self.command(flags))
    }

    /// The lines of a file, in the order of their inputs.
    fn lines(&self, name: &str) -> Vec<Value> {
        let text = self.sandbox.read(name);
        let mut lines: Vec<Value> = text.lines().map(|it| it.parse().expect("JSON")).collect();
        lines.sort_by_key(|line| line["input"].to_string().to_lowercase());
        lines
    }

    fn field(&self, name: &str, key: &str) -> Vec<Value> {
        self.lines(name).iter().map(|line| line[key].clone()).collect()
    }
}

#[test]
fn neither_a_failed_site_nor_a_bad_line_stops_the_rest() {
    let job = Job::new(
        "http://a.example\n./dist\nhttps://down.example\n\nhttp://A.example/\nlocalhost\n\
         http://blocked.example\ndist\n",
    );
    job.sandbox.write("dist/index.html", "<h1>Not a site</h1>");
    let run = job.run("--out out.jsonl --json");
    assert!(run.code == 0 && run.stderr.contains("list, line 2: \"./dist\" is a path"), "{run:?}");
    let mut summary = run.json();
    summary["grades"].take();
    let errors = json!({"SSRF_BLOCKED": 1, "TARGET_UNREACHABLE": 1});
    let expected = json!({
        "sites": 4, "resumed": 0, "scored": 2, "unseen": 1, "grades": null, "errors": errors,
        "incomplete": 0, "unscanned": 0, "duplicates": 1, "badLines": [2, 8],
    });
    assert_eq!(summary, expected);
    let lines = job.lines("out.jsonl");
    assert_eq!(lines[0]["scorecard"]["results"].as_array().unwrap().len(), 129);
    assert_eq!(lines[2]["error"]["code"], "TARGET_UNREACHABLE");
    assert!(lines.iter().all(|line| line["formatVersion"] == 1 && line["scannedAt"].is_string()));
}

#[test]
fn a_spreadsheets_list_gives_the_scorecards_of_a_clean_one() {
    let job = Job::new("http://a.example\nhttp://b.example\n");
    job.run("--out clean.jsonl");
    let saved =
        "\u{feff}Our sites;\r\n;\r\nRank;URL\r\n1;http://A.EXAMPLE\r\n\r\n2;http://b.example\r\n";
    job.sandbox.write("list", saved);
    assert_eq!(job.run("--out saved.jsonl").stderr, "");
    assert_eq!(job.field("saved.jsonl", "scorecard"), job.field("clean.jsonl", "scorecard"));
    assert_eq!(job.field("saved.jsonl", "input"), ["http://A.EXAMPLE", "http://b.example"]);
}

#[test]
fn after_kills_the_same_command_has_every_site_once() {
    let sites = sites(40);
    let job = Job::new(&sites.join("\n"));
    let flags = "--out out.jsonl --concurrency 4 --json";
    let written = || {
        let bytes = fs::read(job.sandbox.path("out.jsonl")).unwrap_or_default();
        bytes.iter().filter(|&&byte| byte == b'\n').count()
    };
    for lines in [0, 1, 6, 14, 25] {
        let mut ars = job.command(flags).stdout(Stdio::null()).spawn().unwrap();
        while written() < lines && ars.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        ars.kill().unwrap();
        ars.wait().unwrap();
    }
    let before = written();
    let summary = job.run(flags).json();
    assert_eq!((&summary["resumed"], &summary["scored"]), (&json!(before), &json!(40)));
    assert_eq!(job.field("out.jsonl", "input"), sites);

    job.web.take_seen();
    assert_eq!(job.run(flags).json()["resumed"], 40);
    assert_eq!(job.web.take_seen().requests, 0);
}

#[test]
fn a_line_that_was_cut_anywhere_is_mended() {
    let sites = sites(2);
    let job = Job::new(&sites.join("\n"));
    job.run("--out out.jsonl");
    let whole = job.sandbox.read("out.jsonl").into_bytes();
    let second = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    for length in
        [1, second - 1, second, second + 5, second + 900, whole.len() - 2, whole.len() - 1]
    {
        for zeros in [0, 7] {
            let cut = [&whole[..length], &vec![0; zeros]].concat();
            fs::write(job.sandbox.path("out.jsonl"), cut).unwrap();
            assert_eq!(job.run("--out out.jsonl").code, 0);
            assert_eq!(job.field("out.jsonl", "input"), sites, "{length} bytes, {zeros} zeros");
        }
    }
}

#[test]
fn a_file_that_is_not_this_batchs_is_left_alone() {
    let job = Job::new("http://a.example");
    job.run("--out other.jsonl --rubric extended");
    job.sandbox.write("card.json", crate::common::card());
    job.sandbox.write("short.json", r#"{"formatVersion":1}"#);
    for name in ["list", "other.jsonl", "card.json", "short.json"] {
        let before = job.sandbox.read(name);
        let run = job.run(&format!("--out {name}"));
        assert!(run.code == 2 && run.stderr.contains(&format!("{name}: line 1")), "{run:?}");
        assert_eq!(job.sandbox.read(name), before);
    }
}

#[test]
fn two_runs_never_share_a_file() {
    let job = Job::new("http://a.example");
    let held = File::create(job.sandbox.path("out.jsonl")).unwrap();
    held.lock().unwrap();
    let run = job.run("--out out.jsonl");
    assert!(run.code == 3 && run.stderr.contains("another batch"), "{run:?}");
}

#[test]
fn shards_cover_the_list_once_and_their_outputs_concatenate() {
    let sites = sites(12);
    let job = Job::new(&sites.join("\n"));
    let parts = [1, 2, 3].map(|part| {
        job.run(&format!("--out {part}.jsonl --shard {part}/3"));
        job.sandbox.read(&format!("{part}.jsonl"))
    });
    assert!(parts.iter().all(|part| !part.is_empty()));
    job.sandbox.write("all.jsonl", parts.concat());
    assert_eq!(job.field("all.jsonl", "input"), sites);
    assert_eq!(job.run("--out all.jsonl --json").json()["resumed"], 12);
    for shard in ["0/3", "4/3", "1/0", "3"] {
        assert_eq!(job.run(&format!("--out x.jsonl --shard {shard}")).code, 2);
    }
}

#[test]
fn a_header_goes_only_to_the_site_that_is_named_for_it() {
    let job = Job::new("http://a.example\nhttp://b.example");
    let run = job.run("--out out.jsonl -H X-Token:hunter2");
    assert_eq!((run.code, job.web.take_seen().requests), (2, 0));
    job.run("--out out.jsonl -H X-Token:hunter2 --header-origin http://b.example");
    assert_eq!(Vec::from_iter(job.web.take_seen().given_token), ["b.example"]);
}

#[test]
fn a_list_without_a_site_is_an_error_and_makes_no_file() {
    for list in ["", "rank,domain\n", "PK\u{3}\u{4}\0"] {
        let job = Job::new(list);
        assert_eq!(job.run("--out out.jsonl").code, 2);
        assert!(!job.sandbox.path("out.jsonl").exists());
    }
}

#[test]
fn a_flag_of_the_other_side_of_a_queue_is_refused() {
    let sandbox = Sandbox::new();
    for command in [
        "batch list --out out.jsonl --allow-private",
        "batch list --out out.jsonl --proxy http://127.0.0.1:1",
        "worker --rubric extended",
        "worker --no-outside-services",
    ] {
        let run = sandbox.ars(&format!("{command} --queue nats://127.0.0.1:1"));
        assert!(run.code == 2 && run.stderr.contains("cannot be used with"), "{run:?}");
    }
    assert_eq!(sandbox.ars("worker").code, 2);
}

#[test]
fn a_run_in_which_nothing_answers_says_so_and_exits_3() {
    let job = Job::new(&sites(10).join("\n").replace("http:", "https:"));
    let run = job.run("--out out.jsonl --json");
    assert!(run.code == 3 && run.stderr.contains("the run failed"), "{run:?}");
    assert!(run.json()["runFailure"].is_string());
}
