use std::time::Duration;

use ars_probes::Status::{Pass, Skip, Warn};
use ars_probes::fetcher::{Body, Bytes, Response, Routes};
use ars_probes::{CheckId, Probe, Settings};
use futures_util::stream;
use tokio::time::Instant;

use super::{OPEN_ROBOTS, run};
use crate::web::{HOME, Web, hang, html, silence, text};
use crate::{bare_site, scan, settings};

const ROBOTS: CheckId = CheckId::ROBOTS_AI_POLICY_QUALITY;

fn robots_of(size: usize) -> String {
    format!("{OPEN_ROBOTS}{}", "#".repeat(size - OPEN_ROBOTS.len()))
}

#[tokio::test(start_paused = true)]
async fn the_cap_counts_bytes_after_decompression() {
    let cases = [(2_000_000, Pass, "allows"), (2_000_001, Warn, "more than the limit of 2 MB")];
    for (size, verdict, words) in cases {
        for answer in [text(&robots_of(size)), text(&robots_of(size)).gzipped()] {
            let site = bare_site().with("/robots.txt", answer);
            scan(&site, Probe::Robots).await.gives(ROBOTS, verdict, words);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_body_without_end_is_cut_at_the_cap() {
    let site = Routes::new().handle("/robots.txt", |_| {
        let chunk = Ok::<_, std::convert::Infallible>(Bytes::from(vec![b'#'; 65_536]));
        Response::new(Body::from_stream(stream::repeat(chunk)))
    });
    run(site, Settings::default(), HOME).await.unwrap().gives(ROBOTS, Warn, "limit of 2 MB");
}

#[tokio::test(start_paused = true)]
async fn a_false_content_encoding_is_named() {
    let site =
        bare_site().with("/robots.txt", text(OPEN_ROBOTS).header("content-encoding", "gzip"));
    scan(&site, Probe::Robots).await.gives(ROBOTS, Warn, "Content-Encoding does not decode");
}

#[tokio::test(start_paused = true)]
async fn an_openapi_document_past_its_limit_is_told_so() {
    let spec = format!(r#"{{"openapi":"3.1.0","paths":{{}},"x":"{}"}}"#, "a".repeat(12_000_000));
    let seen = scan(&bare_site().with("/openapi.json", text(&spec)), Probe::OpenApi).await;
    assert!(seen.finding(CheckId::OPENAPI_SPEC).message.contains("limit of 12 MB"));
}

#[tokio::test(start_paused = true)]
async fn time_outs_can_be_scaled() {
    let slow = bare_site().with("/robots.txt", text(OPEN_ROBOTS).after_ms(16_000));
    scan(&slow, Probe::Robots).await.gives(ROBOTS, Skip, "GET /robots.txt timed out");
    let patient = settings(|it| it.timeout_scale = 7.0);
    slow.scan_with(patient, &[Probe::Robots]).await.gives(ROBOTS, Pass, "");
}

#[tokio::test(start_paused = true)]
async fn what_is_unanswered_at_the_deadline_is_skip() {
    let site = bare_site().with("/*", hang()).with("https://*", hang());
    let started = Instant::now();
    let hurried = settings(|it| (it.deadline, it.timeout_scale) = (Duration::from_secs(5), 100.0));
    let seen = site.scan_with(hurried, Probe::ALL).await;
    assert_eq!(started.elapsed().as_secs(), 5);
    for check in [ROBOTS, CheckId::LLMS_TXT_EXISTS, CheckId::OPENAPI_SPEC] {
        seen.gives(check, Skip, "deadline");
    }
}

#[tokio::test(start_paused = true)]
async fn a_site_that_never_answers_has_no_score() {
    for answer in [silence(), hang()] {
        let error = run(Web::default().with("/*", answer), Settings::default(), HOME).await;
        assert_eq!(error.err().map(|error| error.code()), Some("TARGET_UNREACHABLE"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_fetcher_s_panic_is_an_error_and_never_a_score() {
    let site = bare_site().handle("/sitemap.xml", |_| panic!("out of anvils"));
    let error = run(site, Settings::default(), HOME).await.err().unwrap();
    assert_eq!(error.code(), "PROBES_FAILED");
    assert!(error.to_string().contains("out of anvils"));
}

#[tokio::test(start_paused = true)]
async fn a_site_s_text_is_clipped_and_has_no_control_characters() {
    let noise = format!("\u{1b}]0;owned\u{7}\u{9b}2J\u{202e}{}", "long ".repeat(5_000));
    let site = Web::default()
        .with("/", html(&format!("<title>{noise}</title><h1>{noise}</h1><a href='/{noise}'>a</a>")))
        .with("/llms.txt", text(&format!("# {noise}\n\n> {noise}\n\n- [{noise}](</{noise}>)")))
        .with("/robots.txt", text(&format!("User-agent: {noise}\nSitemap: {HOME}{noise}")));
    let seen = site.scan_with(settings(|it| it.inventory = true), Probe::ALL).await;
    for finding in &seen.observations.findings {
        for text in crate::web::texts_of(finding) {
            assert!(text.chars().count() <= 600, "{text}");
            assert!(!text.contains(|c: char| c.is_control() || c == '\u{202e}'), "{text:?}");
        }
    }
}
