use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_probes::fetcher::{Fetcher, Fetching, Request};
use ars_probes::{Probe, Prober, Settings};
use futures_util::future::join_all;
use tokio::time::{Instant, sleep, timeout};

use super::OPEN_ROBOTS;
use crate::web::{HOME, Web, hang, html, status, text};
use crate::{bare_site, settings};

/// Counts the requests to the site's own host.
#[derive(Default)]
struct Meter {
    web: Web,
    sent: AtomicUsize,
    in_flight: Arc<()>,
    most_in_flight: AtomicUsize,
}

impl Meter {
    fn in_flight(&self) -> usize {
        Arc::strong_count(&self.in_flight) - 1
    }
}

impl Fetcher for Meter {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        Box::pin(async move {
            let is_site = request.uri().host() == Some("acme.example");
            let _flying = is_site.then(|| Arc::clone(&self.in_flight));
            self.sent.fetch_add(1, SeqCst);
            self.most_in_flight.fetch_max(self.in_flight(), SeqCst);
            self.web.fetch(request).await
        })
    }
}

fn metered(web: Web, settings: Settings) -> (Arc<Meter>, Prober) {
    let meter = Arc::new(Meter { web, ..Meter::default() });
    (Arc::clone(&meter), Prober::new(meter, settings).expect("usable settings"))
}

fn slow_site(delay_ms: u64) -> Web {
    Web::default()
        .with("/", html("<h1>Acme</h1>").after_ms(delay_ms))
        .with("/robots.txt", text(OPEN_ROBOTS).after_ms(delay_ms))
        .with("https://*", status(404).after_ms(delay_ms))
}

#[tokio::test(start_paused = true)]
async fn scans_share_a_host_s_limit_and_waiting_changes_no_verdict() {
    let (meter, prober) = metered(slow_site(400), Settings::default());
    let alone = prober.run(HOME, Probe::ALL).await.unwrap();
    let started = Instant::now();
    let crowd = join_all((0..40).map(|_| prober.run(HOME, Probe::ALL))).await;

    assert_eq!(meter.most_in_flight.load(SeqCst), 12);
    assert!(started.elapsed() > Settings::default().deadline);
    for seen in crowd {
        assert_eq!(seen.unwrap().findings, alone.findings);
    }
}

#[tokio::test(start_paused = true)]
async fn identical_requests_in_flight_are_made_once() {
    let llms_txt = format!("# Acme\n\n> {}\n\n## Docs\n\n- [All](/docs)\n", "Anvils. ".repeat(12));
    for (delay_ms, requests) in [(1_000, 1), (0, 2)] {
        let site = bare_site()
            .with("/llms.txt", text(&llms_txt).after_ms(100))
            .with("/docs", html("<h1>Docs</h1>").after_ms(delay_ms));
        let seen = site.scan_with(Settings::default(), &[Probe::Portal, Probe::LlmsTxt]).await;
        assert_eq!(seen.asked("/docs").len(), requests);
    }
}

#[tokio::test(start_paused = true)]
async fn no_answer_of_a_site_is_kept_between_scans() {
    let (meter, prober) = metered(bare_site(), settings(|it| it.outside_services = false));
    prober.run(HOME, Probe::ALL).await.unwrap();
    let once = meter.sent.load(SeqCst);
    prober.run(HOME, Probe::ALL).await.unwrap();
    assert_eq!(meter.sent.load(SeqCst), 2 * once);
}

#[tokio::test(start_paused = true)]
async fn dropping_a_scan_stops_all_its_work() {
    let (meter, prober) = metered(bare_site().with("/*", hang()), Settings::default());
    assert!(timeout(Duration::from_secs(1), prober.run(HOME, Probe::ALL)).await.is_err());
    let sent = meter.sent.load(SeqCst);
    assert_eq!((meter.most_in_flight.load(SeqCst), meter.in_flight()), (12, 0));
    sleep(Duration::from_secs(600)).await;
    assert_eq!(meter.sent.load(SeqCst), sent);
}

#[tokio::test(start_paused = true)]
async fn progress_counts_each_probe_once() {
    let counts = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&counts);
    let listening = settings(|it| {
        it.on_progress =
            Some(Arc::new(move |at| heard.lock().unwrap().push((at.finished, at.total))));
    });
    bare_site().scan_with(listening, &[Probe::Robots, Probe::Portal]).await;
    assert_eq!(*counts.lock().unwrap(), [(0, 2), (1, 2), (2, 2)]);
}
