//! `ars scan`

use crate::common::web::Web;
use crate::common::{Run, Sandbox};

const STEADY: &str = "--no-latency-check --timeout-scale 20 --deadline 600";

fn scan(sandbox: &Sandbox, web: &Web, arguments: &str) -> Run {
    sandbox.ars(&format!("scan {arguments} {} {STEADY}", web.flags))
}

#[test]
fn the_text_fits_a_screen_and_verbose_lists_every_check() {
    let (sandbox, web) = (Sandbox::new(), Web::start());
    let short = scan(&sandbox, &web, "http://acme.example").stdout;
    assert!(short.contains(" of 129 checks") && short.lines().count() <= 40, "{short}");

    let long = scan(&sandbox, &web, "http://acme.example --verbose").stdout;
    for check in ars_core::Rubric::default().checks() {
        assert!(long.contains(check.id.as_str()), "{}", check.id);
    }
}

#[test]
fn a_replay_prints_the_same_and_sends_nothing() {
    let (sandbox, web) = (Sandbox::new(), Web::start());
    for (target, error) in [
        ("http://acme.example", None),
        ("https://acme.example", Some("TARGET_UNREACHABLE")),
        ("http://acme.internal", Some("SSRF_BLOCKED")),
        ("http://acme..example:x", Some("INVALID_URL")),
    ] {
        let file = format!("{}.har", error.unwrap_or("scored"));
        let live = scan(&sandbox, &web, &format!("{target} --json --record {file}"));
        assert_eq!(live.json()["error"]["code"].as_str(), error);
        web.take_seen();

        let again = scan(&sandbox, &web, &format!("{target} --json --replay {file}"));
        assert_eq!((again.code, again.stdout), (live.code, live.stdout));
        assert_eq!(web.take_seen().requests, 0);
    }
}

#[test]
fn a_mistyped_target_costs_no_recording() {
    let (sandbox, web) = (Sandbox::new(), Web::start());
    sandbox.write("docs.har", "kept");
    let run = scan(&sandbox, &web, "http://acme..example:x --record docs.har");
    assert_eq!((run.code, sandbox.read("docs.har").as_str()), (3, "kept"));
}

#[test]
fn a_header_reaches_the_site_but_neither_the_output_nor_the_recording() {
    let (sandbox, web) = (Sandbox::new(), Web::start());
    let flags = "http://acme.example --json -H x-token:open-sesame --record docs.har";
    let run = scan(&sandbox, &web, flags);
    assert_eq!(Vec::from_iter(web.take_seen().given_token), ["acme.example"]);
    assert!(![run.stdout, run.stderr, sandbox.read("docs.har")].concat().contains("open-sesame"));
}
