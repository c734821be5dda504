//! `batch::Run`, over sites in memory and on a clock that the test drives.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_core::batch::{Event, Line, List, Outcome, Run, RunError, Summary};
use ars_core::fetcher::{FetchError, Fetcher, Fetching, Request, Response};
use ars_core::{Archetype, Scanner, ScannerBuilder};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

const FORMAT_1: &str = include_str!("../stored/format-1.jsonl");

/// Given a request's host and the seconds since the start, the error that it meets.
type Weather = fn(&str, u64) -> Option<FetchError>;

const CALM: Weather = |_, _| None;

/// Every host has a homepage and nothing else, and takes a second to say so.
struct Web {
    weather: Weather,
    start: Instant,
    asked: Arc<Mutex<BTreeSet<String>>>,
}

impl Fetcher for Web {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        Box::pin(async move {
            sleep(Duration::from_secs(1)).await;
            let (uri, seconds) = (request.uri(), self.start.elapsed().as_secs());
            if let Some(error) = (self.weather)(uri.host().unwrap_or_default(), seconds) {
                return Err(error);
            }
            self.asked.lock().expect("no panic").insert(uri.to_string());
            let (status, body) = match uri.path() {
                "/" => (200, "<!doctype html><title>Acme</title><h1>Acme</h1>"),
                _ => (404, ""),
            };
            let mut response = Response::new(body.into());
            *response.status_mut() = status.try_into().expect("a status");
            Ok(response)
        })
    }
}

struct Job {
    list: List,
    out: PathBuf,
    builder: ScannerBuilder,
    asked: Arc<Mutex<BTreeSet<String>>>,
    notices: Vec<String>,
    _folder: tempfile::TempDir,
}

impl Job {
    fn of(list: &str) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        Self {
            list: List::read(list.as_bytes(), None, |_, _| {}).expect("a list"),
            out: folder.path().join("out.jsonl"),
            builder: Scanner::builder().outside_services(false).latency_check(false),
            asked: Arc::default(),
            notices: Vec::new(),
            _folder: folder,
        }
    }

    fn of_sites(count: usize) -> Self {
        Self::of(&(0..count).map(|number| format!("site{number}.example\n")).collect::<String>())
    }

    async fn run(&mut self, weather: Weather) -> Result<Summary, RunError> {
        self.asked = Arc::default();
        let web = Web { weather, start: Instant::now(), asked: Arc::clone(&self.asked) };
        let scanner = self.builder.clone().fetcher(web).build().expect("valid settings");
        let run = Run::new(&scanner, &self.list).concurrency(4).on_event(|event| {
            if let Event::Notice(notice) = event {
                self.notices.push(notice.to_owned());
            }
        });
        run.write(&self.out).await
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.out).expect("a file")
    }

    /// Each line's input, and its error code or its scorecard's snapshot form.
    fn results(&self) -> Vec<(String, String)> {
        let result = |text: &str| match text.parse::<Line>().expect("a line") {
            Line { input, outcome: Outcome::Scorecard(card), .. } => (input, card.to_string()),
            Line { input, outcome: Outcome::Error(error), .. } => (input, error.code),
        };
        let mut results: Vec<_> = self.text().lines().map(result).collect();
        results.sort();
        results
    }

    fn was_asked(&self, text: &str) -> bool {
        self.asked.lock().expect("no panic").iter().any(|url| url.contains(text))
    }
}

async fn calm_results(sites: usize) -> Vec<(String, String)> {
    let mut job = Job::of_sites(sites);
    assert_eq!(job.run(CALM).await.expect("a calm run").scored, sites);
    job.results()
}

fn failure(ended: Result<Summary, RunError>) -> Summary {
    match ended {
        Err(RunError::Failed { summary, .. }) => *summary,
        other => panic!("the run did not fail: {other:?}"),
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_of_our_own_is_waited_out() {
    let weathers: [Weather; 2] = [
        |_, now| (0..15).contains(&now).then(|| FetchError::local("the proxy is down")),
        |_, now| (20..300).contains(&now).then(|| FetchError::local("the proxy is down")),
    ];
    for weather in weathers {
        let mut job = Job::of_sites(20);
        job.run(weather).await.unwrap();
        assert_eq!(job.results(), calm_results(20).await);
        assert!(job.notices.iter().any(|it| it.contains("the proxy is down")), "{:?}", job.notices);
    }
}

#[tokio::test(start_paused = true)]
async fn a_network_that_goes_silent_for_good_fails_the_run_and_blames_no_site() {
    let weathers: [Weather; 2] = [
        |_, now| (now > 20).then(|| FetchError::local("the resolver is down")),
        |_, now| (now > 20).then(|| FetchError::no_answer("no route")),
    ];
    for weather in weathers {
        let mut job = Job::of_sites(30);
        let summary = failure(job.run(weather).await);
        assert!(summary.scored >= 3 && summary.unscanned > 10, "{summary:?}");
        assert_eq!((summary.failed(), job.results().len()), (0, summary.scored));
        assert_eq!(job.run(CALM).await.unwrap().unscanned, 0);
        assert_eq!(job.results().len(), 30);
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_in_which_no_site_answers_has_failed() {
    let mut job = Job::of_sites(10);
    failure(job.run(|_, _| Some(FetchError::no_answer("no route"))).await);
    job.run(CALM).await.unwrap();
    assert_eq!(job.results(), calm_results(10).await);
}

#[tokio::test(start_paused = true)]
async fn a_site_that_our_side_always_fails_gets_no_line_and_stops_no_other() {
    let mut job = Job::of_sites(8);
    let ended = job.run(|host, _| (host == "site5.example").then(|| FetchError::local("no"))).await;
    let summary = failure(ended);
    assert_eq!((summary.scored, summary.unscanned, job.results().len()), (7, 1, 7));
}

#[tokio::test(start_paused = true)]
async fn an_unreachable_site_is_tried_again_at_the_end_and_on_resume() {
    let mut job = Job::of_sites(16);
    let weather: Weather = |host, now| {
        let is_down = host == "site9.example" || (host == "site0.example" && now < 20);
        is_down.then(|| FetchError::no_answer("refused"))
    };
    let summary = job.run(weather).await.unwrap();
    assert_eq!((summary.scored, summary.failed(), job.results().len()), (15, 1, 16));

    let summary = job.run(CALM).await.unwrap();
    assert_eq!((summary.scored, summary.resumed, summary.errors.len()), (16, 15, 0));
    assert!(job.was_asked("site9") && !job.was_asked("site0"));
    assert_eq!(job.results(), calm_results(16).await);
}

#[tokio::test(start_paused = true)]
async fn an_incomplete_scorecard_gives_way_to_a_complete_one_but_not_to_an_error() {
    let mut job = Job::of_sites(1);
    job.run(CALM).await.unwrap();
    let mut line: Value = job.text().parse().unwrap();
    line["scorecard"]["incomplete"] =
        json!({"lowest": 1, "highest": 99, "checks": ["openapi-spec"], "causes": ["a reset"]});
    fs::write(&job.out, format!("{line}\n")).unwrap();

    let summary = job.run(|_, _| Some(FetchError::no_answer("refused"))).await.unwrap();
    assert_eq!((summary.incomplete, summary.grades.len(), job.text()), (1, 0, format!("{line}\n")));
    assert_eq!(job.run(CALM).await.unwrap().incomplete, 0);
    assert_eq!(job.results(), calm_results(1).await);
}

#[tokio::test(start_paused = true)]
async fn a_resume_with_settings_that_change_scores_is_refused() {
    let mut job = Job::of_sites(1);
    job.run(CALM).await.unwrap();
    let (same, before) = (job.builder.clone(), job.text());
    for (builder, cause) in [
        (same.clone().latency_check(true), "with --no-latency-check"),
        (same.clone().tool_call(false), "without --no-tool-call"),
        (same.clone().user_agent("curl"), "without --user-agent"),
        (same.clone().archetype(Archetype::Docs), "without --archetype"),
    ] {
        job.builder = builder;
        let refusal = job.run(CALM).await.unwrap_err().to_string();
        assert!(refusal.contains(cause) && job.text() == before, "{refusal}");
    }
    job.builder = same.deadline(Duration::from_secs(90));
    assert_eq!(job.run(CALM).await.unwrap().resumed, 1);
}

#[tokio::test(start_paused = true)]
async fn a_file_of_the_first_release_resumes() {
    let mut job = Job::of("acme.example/?preview=s3cr3t-t0ken\ngone.example\nnew.example");
    fs::write(&job.out, FORMAT_1).unwrap();
    let summary = job.run(CALM).await.unwrap();
    assert_eq!((summary.scored, summary.resumed, job.results().len()), (3, 1, 3));
    assert_eq!(job.text().lines().next(), FORMAT_1.lines().nth(1));
    assert!(!job.was_asked("acme"));
}

#[test]
fn a_line_of_the_first_release_opens_whole() {
    for text in FORMAT_1.lines() {
        let line: Line = text.parse().unwrap();
        assert_eq!(serde_json::to_value(line).unwrap(), text.parse::<Value>().unwrap());
    }
}

#[tokio::test(start_paused = true)]
async fn a_token_in_the_list_reaches_the_site_and_not_the_file() {
    let mut job = Job::of("a.example/?key=hunter2-first\na.example/?key=hunter2-other");
    job.run(CALM).await.unwrap();
    assert!(job.was_asked("key=hunter2-first") && job.was_asked("key=hunter2-other"));
    assert!(job.results().iter().all(|(input, _)| !input.contains("hunter2")));
    assert_eq!((job.run(CALM).await.unwrap().resumed, job.results().len()), (2, 2));
}

#[tokio::test(start_paused = true)]
async fn a_run_says_how_long_outside_services_will_make_it() {
    let mut job = Job::of_sites(3);
    job.builder = Scanner::builder().service_interval(Duration::from_secs(3_600));
    let _ = tokio::time::timeout(Duration::from_millis(1), job.run(CALM)).await;
    assert!(job.notices[0].contains("3 sites take about") && job.notices[0].contains("hours"));
}
