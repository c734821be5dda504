//! Stored scorecards and batch lines open, or the error says why not.

use std::time::{Duration, SystemTime};

use ars_core::batch::{Line, Outcome};
use ars_core::scorecard::FormatError;
use ars_core::{CheckId, Rubric, Scorecard};
use serde_json::{Value, json};

/// Every field of format 1. People have files like it, so it is never to be edited.
const FORMAT_1: &str = include_str!("../stored/format-1.json");

fn sample() -> Value {
    serde_json::from_str(FORMAT_1).expect("the sample is JSON")
}

/// Reads a file with this content, and gives the error's text after the file's name.
fn read(content: impl AsRef<[u8]>) -> Result<Scorecard, String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("card.json");
    std::fs::write(&path, content).expect("the folder is writable");
    let named = format!("cannot read {}: ", path.display());
    Scorecard::read(&path)
        .map_err(|error| error.to_string().strip_prefix(&named).expect("the file's name").into())
}

#[test]
fn format_1_opens_and_is_written_back_unchanged() {
    let card = read(FORMAT_1).unwrap();
    assert_eq!((card.score, card.rubric()), (31, Some(Rubric::ARS_3_2_0)));
    assert!(card.result(CheckId::LLMS_TXT_EXISTS).unwrap().timed_out);
    assert_eq!(serde_json::to_value(&card).unwrap(), sample());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(read(format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))), read(FORMAT_1));
}

#[test]
fn fields_checks_and_rubrics_of_a_later_release_still_open() {
    let mut later = sample();
    later["scoreVersion"] = json!("ars-9.0.0");
    later["cappedAt"] = json!(47);
    later["layers"]["access"]["gates"] = json!([]);
    later["results"][0]["checkId"] = json!("mcp-server-card");
    later["results"][0]["effort"] = json!("low");
    let card = read(later.to_string()).unwrap();
    assert_eq!((card.results[0].check_id.as_str(), card.rubric()), ("mcp-server-card", None));
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let failed = r#"{"error": {"code": "TARGET_UNREACHABLE", "message": "no answer"}}"#;
    for (content, cause) in [
        (" \r\n".into(), "it is empty"),
        ("<html>".into(), "it is not valid JSON"),
        (FORMAT_1[..400].into(), "it is not valid JSON: EOF"),
        (r#"{"log": {}}"#.into(), "it is not a scorecard: missing field `formatVersion`"),
        (failed.into(), "it holds the error \"TARGET_UNREACHABLE\" of a failed scan"),
        (r#"{"score": {}, "formatVersion": 2}"#.into(), "its formatVersion is 2"),
        (FORMAT_1.replace(": 31", ": 131").into(), "it is not a scorecard: a score of 131"),
        (utf16, "it is not UTF-8"),
        (vec![0; 256_000_001], "it is over 256 MB"),
    ] {
        let error = read(content).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
    let missing = Scorecard::read("no/such.json").unwrap_err();
    assert!(missing.to_string().starts_with("cannot read no/such.json: "), "{missing}");
}

#[test]
fn serde_alone_refuses_a_newer_format_too() {
    let mut newer = sample();
    newer["formatVersion"] = json!(2);
    assert!(
        serde_json::from_value::<Scorecard>(newer).unwrap_err().to_string().contains("upgrade")
    );
}

#[test]
fn a_batch_line_holds_a_scorecard_and_a_time_to_the_second() {
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(86_400_900);
    let outcome = Outcome::Scorecard(Box::new(FORMAT_1.parse().unwrap()));
    let written = serde_json::to_value(Line::new("acme.example".into(), time, outcome.clone()));
    let expected = json!({
        "formatVersion": 1,
        "input": "acme.example",
        "scannedAt": "1970-01-02T00:00:00Z",
        "scorecard": sample(),
    });
    assert_eq!(written.unwrap(), expected);
    assert_eq!(expected.to_string().parse::<Line>().unwrap().outcome, outcome);
}

#[test]
fn a_batch_line_may_hold_an_error_an_offset_and_later_fields() {
    let json = r#"{"formatVersion": 1, "input": "x", "shard": 2, "scannedAt": "1970-01-01T02:00:05+02:00",
        "error": {"code": "INVALID_URL", "message": "no dot"}}"#;
    let line: Line = json.parse().unwrap();
    assert_eq!(line.scanned_at, SystemTime::UNIX_EPOCH + Duration::from_secs(5));
    assert!(matches!(line.outcome, Outcome::Error(failure) if failure.code == "INVALID_URL"));
    assert_eq!(json.replace(": 1", ": 9").parse::<Line>(), Err(FormatError::NewerVersion(9)));
}
