//! Scans of an unchanged site through a network's everyday trouble.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_probes::Status::{Pass, Skip, Warn};
use ars_probes::fetcher::{FetchError, Fetcher, Fetching, Recorder, Replay, Request};
use ars_probes::{CheckId, Probe, Settings, Status};
use tokio::time::{Instant, sleep};

use super::{OPEN_ROBOTS, run};
use crate::mcp_server::McpServer;
use crate::web::{Answer, HOME, Seen, Web, hang, silence, status, text};
use crate::{bare_site, scan, settings};

const ROBOTS: CheckId = CheckId::ROBOTS_AI_POLICY_QUALITY;

type Weather = Box<dyn FnMut(&Request) -> Option<Answer> + Send>;

/// A site whose own host gives what the weather says, if that says anything.
struct Stormy {
    site: Web,
    weather: Mutex<Weather>,
    delay: Duration,
}

impl Fetcher for Stormy {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        let is_exposed = request.uri().host() == Some("acme.example")
            && !String::from_utf8_lossy(request.body()).contains("tools/call");
        let trouble =
            is_exposed.then(|| self.weather.lock().expect("no panic")(&request)).flatten();
        Box::pin(async move {
            sleep(self.delay).await;
            match trouble {
                Some(answer) => Web::default().with("/*", answer).fetch(request).await,
                None => self.site.fetch(request).await,
            }
        })
    }
}

fn site() -> Web {
    let llms_txt = format!("# Acme\n\n> {}\n\n## Docs\n\n- [A](/a.md)\n", "Anvils. ".repeat(12));
    let web = bare_site()
        .with("/robots.txt", text(OPEN_ROBOTS))
        .with("/llms.txt", text(&llms_txt))
        .with("/a.md", text("# A"))
        .with("/swagger.json", text(r#"{"openapi":"3.1.0","paths":{}}"#));
    McpServer::default().at("/api/sse", web)
}

fn stormy(weather: impl FnMut(&Request) -> Option<Answer> + Send + 'static) -> Stormy {
    Stormy {
        site: site(),
        weather: Mutex::new(Box::new(weather)),
        delay: Duration::from_millis(20),
    }
}

fn untimed() -> Settings {
    settings(|it| it.latency_check = false)
}

async fn scan_through(fetcher: impl Fetcher + 'static) -> Seen {
    run(fetcher, untimed(), HOME).await.expect("a scan")
}

fn verdicts(seen: &Seen) -> Vec<(CheckId, Status, Option<&str>)> {
    seen.observations
        .findings
        .iter()
        .map(|it| (it.check, it.status, it.trouble.as_deref()))
        .collect()
}

fn causes(seen: &Seen) -> BTreeSet<&str> {
    verdicts(seen).into_iter().filter_map(|(.., trouble)| trouble).collect()
}

/// The first try of every third request meets `trouble`.
fn now_and_then(trouble: Answer) -> Stormy {
    let mut asked = BTreeSet::new();
    stormy(move |request| {
        let is_new = asked.insert((request.uri().to_string(), request.body().clone()));
        (is_new && asked.len() % 3 == 0).then(|| trouble.clone())
    })
}

fn rate_limit(per_second: f64, refusal: Answer) -> Stormy {
    let (mut tokens, mut filled) = (5.0, Instant::now());
    stormy(move |_| {
        tokens = f64::min(5.0, tokens + filled.elapsed().as_secs_f64() * per_second);
        filled = Instant::now();
        if tokens < 1.0 {
            return Some(refusal.clone());
        }
        tokens -= 1.0;
        None
    })
}

fn after(count: usize, trouble: Answer) -> Stormy {
    let mut asked = 0;
    stormy(move |_| {
        asked += 1;
        (asked > count).then(|| trouble.clone())
    })
}

fn passing_trouble() -> Vec<(&'static str, Stormy)> {
    vec![
        ("resets", now_and_then(silence())),
        ("hangs", now_and_then(hang())),
        ("502", now_and_then(status(502))),
        ("504", now_and_then(status(504))),
        ("4 s", Stormy { delay: Duration::from_secs(4), ..stormy(|_| None) }),
        ("429", rate_limit(10.0, status(429).header("retry-after", "1"))),
        ("503", rate_limit(10.0, status(503))),
        ("503 at 3 a second", rate_limit(3.0, status(503))),
    ]
}

fn lasting_trouble() -> Vec<(&'static str, Stormy)> {
    vec![
        ("the site throttled the scan (429)", after(20, status(429).header("retry-after", "600"))),
        ("the site throttled the scan (429)", after(20, status(429))),
        ("the site began to block the scan (403)", after(20, status(403))),
        ("the site left requests unanswered", after(20, silence())),
        ("the site's gateway failed (502)", after(20, status(502))),
    ]
}

#[tokio::test(start_paused = true)]
async fn passing_trouble_changes_no_verdict() {
    let calm = scan_through(stormy(|_| None)).await;
    assert_eq!(causes(&calm), BTreeSet::new());
    for (name, site) in passing_trouble() {
        assert_eq!(verdicts(&scan_through(site).await), verdicts(&calm), "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn lasting_trouble_makes_a_verdict_unknown_and_never_wrong() {
    let calm = scan_through(stormy(|_| None)).await;
    for (cause, site) in lasting_trouble() {
        let seen = scan_through(site).await;
        assert_eq!(causes(&seen), BTreeSet::from([cause]));
        for (now, then) in verdicts(&seen).into_iter().zip(verdicts(&calm)) {
            assert!(now == then || now == (then.0, Skip, Some(cause)), "{now:?} was {then:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_replay_has_the_trouble_that_was_recorded() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (name, site) in passing_trouble().into_iter().chain(lasting_trouble()) {
        let recorder = Recorder::new(site);
        let live = run(recorder.clone(), Settings::default(), HOME).await.unwrap();
        recorder.save(&file).unwrap();
        let again = run(Replay::open(&file).unwrap(), Settings::default(), HOME).await.unwrap();
        assert_eq!(again.observations.findings, live.observations.findings, "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_path_that_always_fails_while_the_rest_answers_is_an_answer() {
    for code in [500, 502, 503, 504, 403] {
        let seen = scan_through(site().with("/robots.txt", status(code))).await;
        seen.gives(ROBOTS, Warn, &code.to_string());
        assert_eq!(causes(&seen), BTreeSet::new());
    }
}

#[tokio::test(start_paused = true)]
async fn a_bucket_s_403_for_every_missing_file_is_no_wall() {
    let seen = site().with("/*", status(403).after_ms(20)).scan_with(untimed(), Probe::ALL).await;
    assert_eq!(causes(&seen), BTreeSet::new());
    seen.gives(CheckId::SITEMAP_XML_PRESENT, Warn, "403");
}

#[tokio::test(start_paused = true)]
async fn a_host_that_is_not_there_is_an_answer_and_a_guessed_one_is_not_tried_for_each_path() {
    for absence in [silence().after_ms(10), hang()] {
        let links = format!("# A\n\n> {}\n\n- [A](https://gone.example/)\n", "Anvils. ".repeat(12));
        let web = bare_site()
            .with("/llms.txt", text(&links))
            .with("https://api.acme.example/*", absence.clone())
            .with("https://gone.example/*", absence);
        let seen = web.scan_with(untimed(), &[Probe::Homepage, Probe::LlmsTxt, Probe::Mcp]).await;
        assert_eq!(causes(&seen), BTreeSet::new());
        seen.gives(CheckId::LLMS_TXT_LINKS_RESOLVE, Warn, "0 of 1");
        // Those that set out together share one connection in the HTTP fetcher.
        assert_eq!((seen.asked("api.acme").len(), seen.asked("gone.example").len()), (4, 3));
    }
}

#[tokio::test(start_paused = true)]
async fn retry_after_is_honoured_while_the_deadline_allows() {
    let date = "Tue, 29 Dec 2026 12:00:00 GMT";
    for (wait, verdict, requests, seconds) in
        [("20", Pass, 2, 20), ("Tue, 29 Dec 2026 12:00:07 GMT", Pass, 2, 7), ("3600", Skip, 1, 1)]
    {
        let asked = AtomicUsize::new(0);
        let site = bare_site().handle("/robots.txt", move |_| match asked.fetch_add(1, SeqCst) {
            0 => status(429).header("retry-after", wait).header("date", date),
            _ => text(OPEN_ROBOTS),
        });
        let started = Instant::now();
        let seen = scan(&site, Probe::Robots).await;
        seen.gives(ROBOTS, verdict, "");
        assert_eq!((seen.asked("robots").len(), started.elapsed().as_secs()), (requests, seconds));
    }
}

#[tokio::test(start_paused = true)]
async fn a_host_that_asks_for_a_long_pause_is_left_alone() {
    let site = bare_site().with("/*", status(429).header("retry-after", "600").after_ms(20));
    let seen = site.scan_with(untimed(), Probe::ALL).await;
    assert!(seen.asked(" https://acme.example").len() <= 15, "{:#?}", seen.asked("acme"));
}

/// A site behind a proxy that is down until some time.
struct Outage(Instant, Arc<Web>);

impl Fetcher for Outage {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        if Instant::now() < self.0 {
            return Box::pin(std::future::ready(Err(FetchError::local("the proxy is down"))));
        }
        self.1.fetch(request)
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_of_our_own_is_waited_out_or_else_fails_the_scan() {
    let outage = |seconds| Outage(Instant::now() + Duration::from_secs(seconds), site().into());
    let calm = scan_through(outage(0)).await;
    assert_eq!(verdicts(&scan_through(outage(3)).await), verdicts(&calm));
    let error = run(outage(60), untimed(), HOME).await.err().unwrap();
    assert_eq!(error.code(), "LOCAL_FAILURE");
    assert!(error.to_string().contains("the proxy is down"));
}

#[tokio::test(start_paused = true)]
async fn a_303_is_followed_with_get() {
    let site = bare_site().with("/mcp", status(303).header("location", "/there"));
    let asked = scan(&site, Probe::Mcp).await.asked("/there");
    assert_eq!(asked, ["GET https://acme.example/there"; 2]);
}

#[tokio::test(start_paused = true)]
async fn a_host_that_drops_requests_at_random_gets_more_tries() {
    let dropping = |drops, answer: crate::web::Answer| {
        let asked = AtomicUsize::new(0);
        move |_: &_| if asked.fetch_add(1, SeqCst) < drops { silence() } else { answer.clone() }
    };
    for (drops_of_homepage, verdict) in [(0, Skip), (1, Pass)] {
        let site = bare_site()
            .handle("/", dropping(drops_of_homepage, text("Acme")))
            .handle("/robots.txt", dropping(4, text(OPEN_ROBOTS)));
        scan(&site, Probe::Robots).await.gives(ROBOTS, verdict, "");
    }
}
