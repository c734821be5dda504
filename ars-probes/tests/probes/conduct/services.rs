//! What outside services are asked, how often, and under which name.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ars_probes::Status::Skip;
use ars_probes::{CheckId, Probe, Prober, Settings};
use futures_util::future::join_all;
use tokio::time::Instant;

use crate::web::{Answer, HOME, Web, header, status, text};
use crate::{bare_site, settings};

const WIKIDATA: &str = "https://www.wikidata.org/*";

/// A prober whose Wikidata gives `answer`, and the times at which that was asked.
fn watching(answer: Answer, settings: Settings) -> (Prober, Arc<Mutex<Vec<Instant>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let web = Web::default().handle(WIKIDATA, move |_| {
        log.lock().expect("the log").push(Instant::now());
        answer.clone()
    });
    (Prober::new(web, settings).expect("usable settings"), asked)
}

fn no_hits() -> Answer {
    text(r#"{"search": []}"#).after_ms(50)
}

#[tokio::test(start_paused = true)]
async fn wikidata_gets_no_more_in_any_minute_than_its_policy_allows() {
    for (contact, most) in [(None, 10), (Some("ops@acme.example"), 190)] {
        let (prober, asked) =
            watching(no_hits(), settings(|it| it.contact = contact.map(Into::into)));
        let scans = (0..200).map(|n| prober.run(format!("brand{n}.example"), &[Probe::Brand]));
        for seen in join_all(scans).await {
            assert!(seen.unwrap().findings.iter().all(|finding| finding.trouble.is_none()));
        }
        let asked = asked.lock().unwrap();
        let in_a_minute = |from: &Instant| {
            asked.iter().filter(|at| (*from..*from + Duration::from_secs(60)).contains(at)).count()
        };
        let busiest = asked.iter().map(in_a_minute).max().unwrap();
        assert!((most - 1..=most).contains(&busiest), "{busiest}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_brand_is_asked_about_once_an_hour() {
    let (prober, asked) = watching(no_hits(), Settings::default());
    join_all(["acme.example", "docs.acme.example"].map(|it| prober.run(it, &[Probe::Brand]))).await;
    prober.run("acme.test", &[Probe::Brand]).await.unwrap();
    assert_eq!(asked.lock().unwrap().len(), 1);
    tokio::time::sleep(Duration::from_secs(3_601)).await;
    prober.run(HOME, &[Probe::Brand]).await.unwrap();
    assert_eq!(asked.lock().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_long_retry_after_holds_for_later_scans() {
    let (prober, asked) = watching(status(429).header("retry-after", "300"), Settings::default());
    for (brand, requests) in [("a", 1), ("b", 1), ("c", 2)] {
        let seen = prober.run(format!("{brand}.example"), &[Probe::Brand]).await.unwrap();
        let finding =
            seen.findings.iter().find(|it| it.check == CheckId::WIKIPEDIA_PRESENCE).unwrap();
        assert_eq!(finding.status, Skip);
        assert_eq!(finding.trouble.as_deref(), Some("an outside service did not answer"));
        assert_eq!(asked.lock().unwrap().len(), requests);
        tokio::time::sleep(Duration::from_secs(160)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_contact_goes_to_services_and_not_into_a_browser_s_name() {
    let named = settings(|it| it.contact = Some("https://acme.example/bots".into()));
    let seen = bare_site().scan_with(named, &[Probe::Homepage, Probe::Brand]).await;
    for request in &seen.requests {
        let has_contact = header(request, "user-agent").ends_with("; https://acme.example/bots)");
        assert_eq!(has_contact, request.uri().host() != Some("acme.example"));
    }
    let error = Prober::new(Web::default(), settings(|it| it.contact = Some("me".into())));
    assert!(error.unwrap_err().to_string().starts_with("the contact must be an email address"));
}

#[test]
fn the_time_for_each_brand_follows_the_rate_that_applies() {
    let millis = |change: fn(&mut Settings)| settings(change).service_time().as_millis();
    assert_eq!(millis(|_| ()), 18_000);
    assert_eq!(millis(|it| it.contact = Some("ops@acme.example".into())), 999);
    assert_eq!(millis(|it| it.user_agent = Some("bot (ops@acme.example)".into())), 999);
    assert_eq!(millis(|it| it.service_interval = Duration::from_millis(1)), 3);
    assert_eq!(millis(|it| it.outside_services = false), 0);
}
