use std::path::Path;
use std::time::Duration;

use ars_probes::Status::{Pass, Skip, Warn};
use ars_probes::fetcher::{Recorder, Replay};
use ars_probes::{CheckId, Probe, Prober, Settings, Target};
use serde_json::json;
use tempfile::TempDir;

use super::{OPEN_ROBOTS, redirect, run};
use crate::mcp_server::{McpServer, read_only};
use crate::settings;
use crate::web::{HOME, Seen, Web, extended, hang, html, silence, status, text, typed};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/probes/conduct/format-1.har");

/// Has one of each thing that a recording must keep.
fn eventful_site() -> Web {
    let web = Web::default()
        .with("/", html("<h1>Acme</h1>").header("set-cookie", "id=SECRET-cookie").after_ms(2_500))
        .with("/robots.txt", redirect("/rules"))
        .with("/rules", text(OPEN_ROBOTS).gzipped())
        .with("/llms.txt", hang())
        .with("/sitemap.xml", status(429))
        .with("/auth.md", silence())
        .with(
            "/.well-known/security.txt",
            typed("text/plain; charset=latin1", b"Contact: caf\xe9"),
        );
    McpServer {
        modern: true,
        streams: true,
        tools: vec![json!([read_only("env")]), json!([read_only("ping")])],
        output: json!({"content": [{"type": "text", "text": "SECRET-output"}]}),
        ..McpServer::default()
    }
    .at("/mcp", web)
}

async fn record(web: Web, settings: Settings, path: &Path) -> Seen {
    let recorder = Recorder::new(web);
    let target = Target::new(HOME).header("X-Key", "SECRET-header").expect("a header");
    let seen = run(recorder.clone(), settings, target).await.expect("a scan");
    recorder.save(path).expect("a file");
    seen
}

async fn replay(path: impl AsRef<Path>, settings: Settings) -> Seen {
    run(Replay::open(path).expect("a recording"), settings, HOME).await.expect("a scan")
}

#[tokio::test(start_paused = true)]
async fn a_replay_gives_what_was_recorded() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("site.har");
    let hurried = settings(|it| it.deadline = Duration::from_secs(3));
    for settings in [Settings::default(), extended(), hurried] {
        let live = record(eventful_site(), settings.clone(), &path).await;
        assert_eq!(replay(&path, settings).await.observations.findings, live.observations.findings);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_recording_holds_no_header_cookie_session_or_tool_output() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("site.har");
    let seen = record(eventful_site(), Settings::default(), &path).await;
    seen.gives(CheckId::MCP_HONEST_SCHEMAS, Pass, "");
    let har = std::fs::read_to_string(path).unwrap();
    assert!(har.contains("tools/call") && !har.contains("SECRET") && !har.contains("s3ssion"));
}

#[tokio::test(start_paused = true)]
async fn what_a_recording_lacks_is_skip_not_absent() {
    let folder = TempDir::new().unwrap();
    let (path, recorder) = (folder.path().join("site.har"), Recorder::new(eventful_site()));
    let prober = Prober::new(recorder.clone(), Settings::default()).unwrap();
    prober.run(HOME, &[Probe::Homepage]).await.unwrap();
    recorder.save(&path).unwrap();
    let seen = replay(&path, Settings::default()).await;
    for check in [CheckId::ROBOTS_AI_POLICY_QUALITY, CheckId::MCP_SERVER_MANIFEST] {
        seen.gives(check, Skip, "the recording does not have it");
    }
}

/// The sample stands for users' files, so it is never made again.
#[tokio::test(start_paused = true)]
async fn a_recording_of_format_1_replays_however_an_editor_saved_it() {
    let folder = TempDir::new().unwrap();
    let edited = folder.path().join("edited.har");
    let sample = std::fs::read_to_string(SAMPLE).unwrap();
    std::fs::write(&edited, format!("\u{feff}{}", sample.replace('\n', "\r\n"))).unwrap();
    for path in [Path::new(SAMPLE), &edited] {
        replay(path, Settings::default())
            .await
            .gives(CheckId::ROBOTS_AI_POLICY_QUALITY, Pass, "allows")
            .gives(CheckId::LLMS_TXT_EXISTS, Warn, "timed out")
            .gives(CheckId::SITEMAP_XML_PRESENT, Skip, "throttled")
            .gives(CheckId::SECURITY_TXT_RFC9116, Pass, "")
            .gives(CheckId::RESPONSE_LATENCY_P95, Warn, "")
            .gives(CheckId::MCP_TOOLS_LISTING, Pass, "2 tools")
            .gives(CheckId::MCP_WIRE_COMPATIBILITY, Pass, "")
            .gives(CheckId::MCP_HONEST_SCHEMAS, Pass, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_recording_of_format_2_keeps_what_was_trouble() {
    let path = SAMPLE.replace("format-1", "format-2");
    let seen = replay(path, Settings::default()).await;
    seen.gives(CheckId::LLMS_TXT_EXISTS, Skip, "timed out").gives(
        CheckId::MCP_TOOLS_LISTING,
        Pass,
        "2 tools",
    );
    assert!(seen.finding(CheckId::LLMS_TXT_EXISTS).trouble.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_recording_whose_search_for_mcp_ended_sooner_still_decides_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("site.har");
    record(crate::bare_site(), Settings::default(), &path).await;
    let har = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, har.replace("/sse\"", "/elsewhere\"")).unwrap();
    replay(&path, Settings::default()).await.gives(CheckId::MCP_SERVER_MANIFEST, Warn, "");
}

#[test]
fn a_file_that_cannot_be_replayed_is_named_with_the_cause() {
    let folder = TempDir::new().unwrap();
    let newer = r#"{"log": {"_ars": {"formatVersion": 3}, "entries": 7}}"#;
    let cases = [
        ("missing.har", None, "cannot be read"),
        ("page.har", Some("<html>"), "is not a HAR file"),
        ("card.har", Some(r#"{"score": 60}"#), "is not a HAR file"),
        ("newer.har", Some(newer), "format version 3"),
    ];
    for (name, text, cause) in cases {
        let path = folder.path().join(name);
        text.inspect(|text| std::fs::write(&path, text).unwrap());
        let message = Replay::open(&path).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    let error = Recorder::new(Web::default()).save(folder.path().join("no/such.har")).unwrap_err();
    assert!(error.to_string().contains("such.har cannot be written"));
}
