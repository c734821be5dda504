//! HTTP/2, CAA records and sampled latency.

use std::sync::atomic::{AtomicUsize, Ordering};

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, OptIn, Probe};
use serde_json::json;

use crate::exemplary::services::{DNS, caa};
use crate::web::{Answer, Web, extended, extended_with, hang, html, json, parameter};
use crate::web::{service_faults, status};

const HTTP2: CheckId = CheckId::HTTP2_SUPPORT;
const CAA: CheckId = CheckId::DNS_CAA_RECORD;
const LATENCY: CheckId = CheckId::RESPONSE_LATENCY_P95;

/// A homepage that gives these answers in turn, and then quick ones.
fn answering_in_turn(answers: Vec<Answer>) -> Web {
    let turn = AtomicUsize::new(0);
    Web::default().handle("/", move |_| {
        answers.get(turn.fetch_add(1, Ordering::Relaxed)).cloned().unwrap_or_else(|| html("Acme"))
    })
}

#[tokio::test(start_paused = true)]
async fn http1_is_no_fault_unless_http2_was_offered() {
    let web = Web::default().with("/", html("Acme")).with("http://acme.example/", html("Acme"));
    web.scan(Probe::Transport).await.gives(HTTP2, Skip, "may not offer");
    let seen = web.scan_at("http://acme.example", extended(), &[Probe::Transport]).await;
    seen.gives(HTTP2, Na, "plain http");
}

#[cfg(feature = "reqwest")]
#[tokio::test]
async fn http2_is_what_the_server_chooses_in_the_tls_handshake() {
    use std::sync::Arc;

    use ars_probes::Prober;
    use ars_probes::fetcher::HttpFetcher;
    use ars_probes::fetcher::http::Response;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio_rustls::TlsAcceptor;
    use tokio_rustls::rustls::ServerConfig;
    use tokio_rustls::rustls::crypto::aws_lc_rs;

    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    for (protocol, expected) in [("h2", Pass), ("http/1.1", Warn)] {
        let key = identity.signing_key.serialize_der().try_into().unwrap();
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let mut config = config.with_single_cert(vec![identity.cert.der().clone()], key).unwrap();
        config.alpn_protocols = vec![protocol.into()];
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            let (socket, _) = listener.accept().await.ok()?;
            let mut stream = TlsAcceptor::from(Arc::new(config)).accept(socket).await.ok()?;
            if protocol != "h2" {
                stream.read_buf(&mut Vec::with_capacity(4_096)).await.ok()?;
                stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n").await.ok()?;
                return stream.shutdown().await.ok();
            }
            let mut connection = h2::server::handshake(stream).await.ok()?;
            loop {
                connection.accept().await?.ok()?.1.send_response(Response::new(()), true).ok()?;
            }
        });

        let fetcher = HttpFetcher::new().trust(identity.cert.pem().as_bytes()).unwrap();
        let settings = extended_with(|it| (it.allow_private, it.outside_services) = (true, false));
        let prober = Prober::new(fetcher, settings).unwrap();
        let observations = prober.run(url.as_str(), &[Probe::Transport]).await.unwrap();
        let seen = crate::web::Seen { observations, requests: Vec::new() };
        seen.gives(HTTP2, expected, "HTTP/2").gives(CAA, Na, "an address");
    }
}

#[tokio::test(start_paused = true)]
async fn caa_records_must_restrict_issuance() {
    let alias = json!({"Status": 0, "Answer": [{"type": 5, "data": "cdn.example."}]});
    for (answer, expected) in [
        (caa(&["0 iodef \"mailto:a@acme.example\"", "128 ISSUE \"ca.example\""]), Pass),
        (caa(&["0 issuewild \";\""]), Pass),
        (caa(&["0 iodef \"mailto:issue@acme.example\""]), Warn),
        (json(&alias), Warn),
        (json(&json!({"Status": 3})), Warn),
    ] {
        Web::default().with(DNS, answer).scan(Probe::Transport).await.gives(CAA, expected, "");
    }
}

#[tokio::test(start_paused = true)]
async fn the_climb_to_the_parents_ends_at_the_first_set() {
    let web = Web::default().handle(DNS, |request| match parameter(request, "name").as_deref() {
        Some("acme.example") => caa(&["0 issue \"ca.example\""]),
        _ => json(&json!({"Status": 0})),
    });
    let seen = web.scan_at("a.b.acme.example", extended(), &[Probe::Transport]).await;
    let asked = ["a.b.", "", "b."].map(|sub| format!("GET {DNS}?name={sub}acme.example&type=CAA"));
    assert_eq!(seen.gives(CAA, Pass, "name=acme.example").asked(DNS), asked);
}

#[tokio::test(start_paused = true)]
async fn the_climb_has_eight_steps_at_most() {
    let web = Web::default().with(DNS, json(&json!({"Status": 0})));
    for (labels, expected) in [(6, Warn), (7, Skip), (100, Skip)] {
        let host = format!("{}acme.example", "a.".repeat(labels));
        let seen = web.scan_at(&host, extended(), &[Probe::Transport]).await;
        assert_eq!(seen.gives(CAA, expected, "parents").asked(DNS).len(), 8);
    }
}

#[tokio::test(start_paused = true)]
async fn a_resolver_that_fails_or_changes_its_form_costs_no_point() {
    let in_hex = caa(&["\\# 8 00 05 69 73 73 75 65 3b"]);
    let renamed = json(&json!({"Status": 0, "Answer": [{"rrtype": "CAA", "rdata": "0 issue a"}]}));
    for fault in service_faults().chain([json(&json!({"Status": 2})), in_hex, renamed]) {
        Web::default().with(DNS, fault).scan(Probe::Transport).await.gives(CAA, Skip, DNS);
    }
}

#[tokio::test(start_paused = true)]
async fn one_slow_sample_in_five_is_forgiven_and_so_is_the_warm_up() {
    let after = |delay| html("Acme").after_ms(delay);
    for (answers, expected, words) in [
        (vec![after(5_000), after(790), after(800)], Pass, "1 of 5"),
        (vec![after(0), after(800), after(0), after(800)], Warn, "2 of 5"),
        (vec![after(0), hang(), hang()], Warn, "2 of 5"),
        (vec![after(0), after(0), status(429)], Pass, "0 of 5"),
    ] {
        answering_in_turn(answers).scan(Probe::Transport).await.gives(LATENCY, expected, words);
    }
}

#[tokio::test(start_paused = true)]
async fn twenty_samples_are_taken_only_on_request() {
    let web = Web::default().with("/", html("Acme"));
    assert_eq!(web.scan(Probe::Transport).await.asked("//acme.example").len(), 1 + 5);
    let settings = extended_with(|settings| settings.opt_ins = vec![OptIn::LatencyP95]);
    let seen = web.scan_with(settings, &[Probe::Transport]).await;
    assert_eq!(seen.gives(LATENCY, Pass, "0 of 20").asked("//acme.example").len(), 1 + 20);
}
