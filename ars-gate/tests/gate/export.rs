//! What GitHub and GitLab require of the files that they read.

use std::collections::BTreeSet;

use ars_gate::Level::{Fail, Pass, Unknown, Warn};
use ars_gate::{Export, Gate, Item};
use serde_json::Value;

use crate::{Card, card, check, finding};

const START: &str = "https://acme.example/start/";

fn sarif(card: &Card) -> Value {
    let log: Value = Export::new(&card.0, None).sarif().parse().expect("JSON");
    log["runs"][0].clone()
}

#[test]
fn sarif_has_all_that_github_requires_whatever_the_texts() {
    let long = "{[".repeat(2000).leak();
    let bare = Item { message: "", advice: Some(""), ..check("webmcp", Warn) };
    let wordy = Item { message: long, title: long, reason: long, ..check("ard-catalog", Fail) };
    let climbing = Item { file: Some("/../a b:c".into()), line: Some(0), ..bare.clone() };
    let run = sarif(&card([bare, wordy, climbing, finding("link-broken", START, Warn)]));
    let is_text = |it: &Value| (1..=1000).contains(&it["text"].as_str().unwrap().chars().count());
    let (mut fingerprints, mut files) = (BTreeSet::new(), Vec::new());
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        let texts = ["shortDescription", "fullDescription", "help"].map(|name| &rule[name]);
        assert!(texts.into_iter().chain([&result["message"]]).all(is_text), "{rule} {result}");
        let place = &result["locations"][0]["physicalLocation"];
        for end in ["startLine", "startColumn", "endLine", "endColumn"] {
            assert_eq!(place["region"][end], 1);
        }
        files.push(place["artifactLocation"]["uri"].as_str().unwrap());
        assert!(fingerprints.insert(result["partialFingerprints"].to_string()));
    }
    assert_eq!(files, ["acme", "acme", "a%20b%3Ac", "dist/start/index.html"]);
}

#[test]
fn a_fingerprint_outlives_a_change_of_host_line_wording_or_release() {
    let before = finding("link-broken", START, Warn);
    let url = Some("https://pr-7.example/start/");
    let after = Item { url, line: Some(40), message: "Other words", ..before.clone() };
    for item in [before, after] {
        let hash = &sarif(&card([item]))["results"][0]["partialFingerprints"];
        assert_eq!(hash["primaryLocationLineHash"], "89cef3dd38971924:1");
    }
}

#[test]
fn sarif_keeps_the_gravest_results_within_githubs_limit_and_counts_the_rest() {
    let warning = |n: u32| Item { part: n.to_string(), ..finding("link-broken", START, Warn) };
    let run = sarif(&card((0..5_010).map(warning).chain([check("content-no-js", Fail)])));
    assert_eq!(run["results"].as_array().unwrap().len(), 5_000);
    assert_eq!(run["results"][0]["ruleId"], "content-no-js");
    assert_eq!(run["properties"]["omittedResults"], 11);
}

#[test]
fn junit_fails_where_the_gate_does_and_tells_the_finding_in_the_body() {
    let ids = ["llms-txt-exists", "webmcp", "openapi-spec", "cors-headers", "etag-caching"];
    let old = card(ids.map(|id| check(id, Pass)).into_iter().chain([check("ard-catalog", Warn)]));
    let levels = ids.into_iter().zip([Warn, Warn, Unknown, Pass]).chain([("ard-catalog", Warn)]);
    let new = card(levels.map(|(id, level)| check(id, level)));
    let gate = Gate::new().min_score(60).baseline(old);
    let verdict = gate.waivers("waivers.webmcp = 'Later'".parse().unwrap()).judge(&new).unwrap();
    let export = Export::new(&new.0, Some(&verdict));
    roxmltree::Document::parse(&export.junit()).unwrap();
    assert!(export.sarif().contains(r#""justification": "Later""#));
    insta::assert_snapshot!(format!("{verdict}\n\n{}\n{}", export.junit(), export.annotations()));
}

#[test]
fn junit_gives_each_case_a_name_of_its_own() {
    let twice = card([finding("link-broken", START, Warn), finding("link-broken", START, Warn)]);
    let junit = Export::new(&twice.0, None).junit();
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let cases = junit.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: Vec<_> = cases.filter_map(|case| case.attribute("name")).collect();
    assert_eq!(names, ["link-broken start/", "link-broken start/ (2)"]);
}

#[test]
fn junit_stays_within_gitlabs_limit_and_drops_no_failure_for_an_old_finding() {
    let old = |n: u32| Item { part: n.to_string(), ..finding("link-broken", START, Warn) };
    let baseline = card((0..10_010).map(old));
    let now = card((0..10_011).map(old));
    let verdict = Gate::new().baseline(baseline).judge(&now).unwrap();
    let junit = Export::new(&now.0, Some(&verdict)).junit();
    assert!(junit.contains(r#"tests="10001" failures="1" errors="0" skipped="10000""#));
    assert!(junit.contains(">11 more findings are in the JSON scorecard</skipped>"));
}

#[test]
fn annotations_stay_one_line_each_and_count_what_github_would_drop() {
    let message = "50%0A\n::add-mask::x\r";
    let item = Item { message, file: Some("a,line=9::b".into()), ..check("webmcp", Fail) };
    let many = card(std::iter::repeat_n(item, 12));
    let annotations = Export::new(&many.0, None).annotations();
    let lines: Vec<_> = annotations.lines().collect();
    let first = "::error title=ars%3A webmcp,file=a%2Cline=9%3A%3Ab,line=1::webmcp is a fail%0A\
                 50%250A ::add-mask::x %0AFix: Publish it.";
    assert_eq!((lines.len(), lines[0]), (10, first));
    assert_eq!(lines[9], "::error title=ars%3A gate::3 more are in the report");
}
