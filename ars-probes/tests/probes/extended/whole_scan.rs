//! Scans with every probe: of the exemplary site, of its recording, and of a folder.

use std::fs;

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::fetcher::{Recorder, Replay};
use ars_probes::{Archetype, CheckId, OptIn, Probe, Prober, Rubric, Settings};
use ars_score::{Layer, Score};

use crate::exemplary::{self, PROTO};
use crate::web::{HOME, Seen, Web, extended, extended_with, header, html};

fn newly_measured() -> Vec<CheckId> {
    let extended = extended().rubric;
    let checks = extended.checks().iter().map(|check| check.id);
    checks.filter(|id| extended.measures(*id) && !Rubric::default().measures(*id)).collect()
}

#[tokio::test(start_paused = true)]
async fn the_exemplary_site_passes_all_22_and_scores_100_on_full_evidence() {
    let seen = exemplary::web().scan_with(exemplary::settings(), Probe::ALL).await;
    assert_eq!(newly_measured().len(), 22);
    for check in newly_measured() {
        seen.gives(check, Pass, "");
    }
    let findings = &seen.observations.findings;
    for archetype in [Archetype::Ecommerce, Archetype::Api] {
        let statuses = findings.iter().map(|finding| (finding.check, finding.status));
        let score = Score::new(extended().rubric, archetype, statuses);
        let problems: Vec<_> = score.gains.iter().map(|gain| seen.finding(gain.check)).collect();
        assert_eq!(score.value, 100, "{problems:#?}");
        assert!(Layer::ALL.iter().all(|layer| !score.layer(*layer).is_low_evidence()));
    }
}

#[tokio::test(start_paused = true)]
async fn every_check_gets_one_finding_whatever_the_site_has() {
    let ids: Vec<_> = extended().rubric.checks().iter().map(|check| check.id).collect();
    for web in [exemplary::web(), Web::default(), Web::default().with("/*", html("<div></div>"))] {
        let findings = web.scan_with(exemplary::settings(), Probe::ALL).await.observations.findings;
        assert_eq!(findings.iter().map(|finding| finding.check).collect::<Vec<_>>(), ids);
    }
}

#[tokio::test(start_paused = true)]
async fn the_four_unobservable_checks_say_why() {
    let seen = exemplary::web().scan_with(extended(), &[Probe::Mcp, Probe::Listings]).await;
    seen.gives(CheckId::CHATGPT_APP_LISTED, Skip, "no public API")
        .gives(CheckId::MCP_SAMPLING_SUPPORT, Na, "clients declare this")
        .gives(CheckId::MCP_ROOTS_SUPPORT, Na, "clients declare this")
        .gives(CheckId::MCP_SSRF_GUARD, Skip, "attack");
    Web::default().scan(Probe::Mcp).await.gives(CheckId::MCP_SSRF_GUARD, Na, "attack");
}

#[tokio::test(start_paused = true)]
async fn the_default_rubric_offers_the_22_and_sends_nothing_for_them() {
    let mut settings = exemplary::settings();
    settings.rubric = Rubric::default();
    let reflection = OptIn::GrpcReflection("https://grpc.acme.example".to_owned());
    settings.opt_ins = vec![OptIn::GraphQlPost, OptIn::ToolErrorCall, reflection];
    let seen = exemplary::web().scan_with(settings, Probe::ALL).await;

    for finding in newly_measured().into_iter().map(|check| seen.finding(check)) {
        assert!(
            finding.status != Pass && finding.message.contains("--rubric extended"),
            "{finding:?}"
        );
    }
    let of_extended = "dns.google registry. skills.sh search.example graphql grpc .proto guide.md \
        acp.json agent-card /v1/parcels .well-known/ars-probe";
    for text in of_extended.split_whitespace() {
        assert_eq!(seen.asked(text), [""; 0]);
    }
    for request in &seen.requests {
        let body = String::from_utf8_lossy(request.body());
        assert!(!["/ui", "track", "resources/read"].iter().any(|text| body.contains(text)));
        assert_ne!(header(request, "accept"), "text/plain");
    }
}

#[tokio::test(start_paused = true)]
async fn without_an_opt_in_the_only_posts_are_those_of_mcp() {
    let web = exemplary::web().without(&["/graphql"]);
    for request in web.scan_with(exemplary::settings(), Probe::ALL).await.requests {
        let message = exemplary::mcp::message(&request);
        assert!(request.method() == "GET" || message["jsonrpc"] == "2.0", "{request:?}");
        assert_ne!(message["params"]["name"], "track");
    }
}

#[tokio::test(start_paused = true)]
async fn a_local_site_is_the_only_host_that_is_asked() {
    let mut settings = exemplary::settings();
    (settings.allow_private, settings.inventory) = (true, true);
    settings.public_url = Some(HOME.to_owned());
    let page =
        html("<a href=https://github.com/acme>Code</a> <a href=//acme.example/a.proto>gRPC</a>");
    let web = exemplary::web().with("http://127.0.0.1:3000/", page);
    let seen = web.scan_at("http://127.0.0.1:3000", settings, Probe::ALL).await;
    assert_eq!(seen.asked(""), seen.asked("http://127.0.0.1:3000/"));
    seen.gives(CheckId::MCP_REGISTRY_LISTED, Skip, "local site")
        .gives(CheckId::BRAND_SEARCH_ACCURACY, Skip, "local site")
        .gives(CheckId::DNS_CAA_RECORD, Skip, "local site");
}

#[tokio::test(start_paused = true)]
async fn a_replay_gives_the_findings_and_the_inventory_of_its_recording() {
    let mut settings = exemplary::settings();
    settings.inventory = true;
    settings.opt_ins = vec![OptIn::GraphQlPost, OptIn::ToolErrorCall, OptIn::LatencyP95];
    let recorder = Recorder::new(exemplary::web().without(&[exemplary::api::SEARCH]));
    let live = Prober::new(recorder.clone(), settings.clone()).unwrap();
    let live = live.run(HOME, Probe::ALL).await.unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scan.har");
    recorder.save(&file).unwrap();

    let replay = Prober::new(Replay::open(&file).unwrap(), settings).unwrap();
    let replayed = replay.run(HOME, Probe::ALL).await.unwrap();
    for (replayed, live) in replayed.findings.iter().zip(&live.findings) {
        assert_eq!(replayed, live);
    }
    assert_eq!(replayed.inventory, live.inventory);
    let seen = Seen { observations: replayed, requests: Vec::new() };
    for check in newly_measured() {
        seen.gives(check, Pass, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_recording_of_the_default_rubric_costs_no_point_for_what_it_lacks() {
    let recorder = Recorder::new(exemplary::web());
    let prober = Prober::new(recorder.clone(), Settings::default()).unwrap();
    prober.run(HOME, Probe::ALL).await.unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scan.har");
    recorder.save(&file).unwrap();

    let replay = Prober::new(Replay::open(&file).unwrap(), extended()).unwrap();
    let observations = replay.run(HOME, Probe::ALL).await.unwrap();
    Seen { observations, requests: Vec::new() }
        .gives(CheckId::MCP_REGISTRY_LISTED, Skip, "the recording does not have it")
        .gives(CheckId::RESPONSE_LATENCY_P95, Skip, "the recording does not have it")
        .gives(CheckId::API_BULK_BATCH_OPERATIONS, Pass, "");
}

#[tokio::test]
async fn a_folder_is_judged_on_its_files_and_what_needs_a_server_is_skip() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("index.html", "<!doctype html><img src=a.png><a href=spec/openapi.yaml>API</a>"),
        ("llms.txt", "# Acme\n- [Guide](/guide.md)\n"),
        ("guide.md", "# Guide\n\n[Types](parcels.proto)\n\na | b\n--|--\n1 | 2\n\n```sh\nls\n"),
        ("parcels.proto", PROTO),
        ("schema.graphql", "type Query { parcel: ID }"),
        ("spec/openapi.yaml", "openapi: 3.1.0\ninfo: {}\npaths:\n  /bulk:\n    post: {}\n"),
    ] {
        fs::create_dir_all(folder.path().join("spec")).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    let settings = extended_with(|settings| settings.inventory = true);
    let prober = Prober::new(Web::default(), settings).unwrap();
    let observations = prober.run_dir(folder.path(), Probe::ALL).await.unwrap();
    assert_eq!(observations.findings.len(), 129);
    assert_eq!(observations.inventory.as_ref().unwrap().len(), 16);

    Seen { observations, requests: Vec::new() }
        .gives(CheckId::IMAGE_ALT_PROSE, Warn, "0 of 1")
        .gives(CheckId::MARKDOWN_TABLE_SYNTAX, Pass, "")
        .gives(CheckId::CODE_FENCE_VALIDITY, Warn, "/guide.md")
        .gives(CheckId::RELATIVE_LINK_RESOLUTION, Pass, "1 of 1")
        .gives(CheckId::API_GRPC_REFLECTION, Pass, "")
        .gives(CheckId::API_GRAPHQL_SCHEMA, Pass, "")
        .gives(CheckId::API_BULK_BATCH_OPERATIONS, Pass, "/spec/openapi.yaml")
        .gives(CheckId::PLAIN_TEXT_ACCESSIBLE, Skip, "live server")
        .gives(CheckId::HTTP2_SUPPORT, Skip, "folder")
        .gives(CheckId::DNS_CAA_RECORD, Skip, "")
        .gives(CheckId::SKILLS_SH_LISTED, Skip, "local site");
}
