//! A site's text stays text, in whichever field of a stored scorecard it is.

use ars_core::report::{Report, plain};
use ars_core::{Diff, Gate, Scorecard, Status};
use pulldown_cmark::{Event, Options, Parser};
use serde_json::{Value, json};

/// Each has the word `evil` where a reader would run it, follow it or lay it out.
const ATTACKS: &[&str] = &[
    "<evil onload=x></title></style>\"'><evil>]]>&evil;",
    "` `` [a](https://evil.example) ![b](//evil) **evil** @evil | a |\n\n# evil\n```",
    "evil\0\x07\x08\x1b[2J\r\x7f\u{9b}\u{202e}\u{2028}\u{fffe}\u{ffff}",
    "javascript:evil()",
    " \tJaVa\nScRiPt:evil()",
    "data:text/html,evil",
    "../../evil",
    "=evil(1)",
];

/// Runs a test on each attack, put in every free text of a scorecard, a diff and a verdict.
fn for_each_attack(test: impl Fn(Report, &str)) {
    for attack in ATTACKS {
        let mut json: Value = serde_json::from_str(super::SAMPLE).expect("the sample is JSON");
        let finding = |id| json!({"id": id, "severity": "fail", "url": "", "subject": "", "message": "", "advice": "", "file": "", "line": 3});
        json["pages"] = json!({
            "found": 2, "read": 1, "readable": 0, "unknown": [format!("{attack}/2")], "leftOut": [attack],
            "findings": [finding("link-broken"), finding("a-later-finding")],
            "sizes": [{"url": "", "section": "", "chars": 9}],
        });
        json["incomplete"] = json!({"lowest": 1, "highest": 99, "checks": [], "causes": [attack]});
        json["gates"] = json!([{"checkId": "anti-spa-404", "reason": attack}]);
        json["publicUrlFrom"] = json!(attack);
        poison(&mut json, attack);
        // The advice on a check that the registry lacks can only come from the file.
        let text = json.to_string().replace("anti-spa-404", "from-a-later-release");
        let card: Scorecard = text.parse().expect("the texts are free");
        let mut old = card.clone();
        old.results.iter_mut().for_each(|result| result.status = Status::Pass);
        old.pages.iter_mut().for_each(|pages| pages.findings.clear());
        let diff: Diff = old.diff(&card).expect("the rubric is the same");
        test(Report::new(&card).diff(&diff).verbose(true), attack);

        let mut seen = card.clone();
        seen.homepage.redirected_to = None;
        let waivers = format!("waivers.link-broken = {}", json!(attack)).replace('\x7f', "");
        let gate = Gate::new().baseline(old).waivers(waivers.parse().expect("a waiver"));
        let verdict = gate.judge(&seen).expect("a verdict");
        assert!(verdict.failures.len() > 1 && verdict.waived.len() == 1);
        test(Report::new(&seen).diff(&diff).verdict(&verdict), attack);
    }
}

fn poison(json: &mut Value, attack: &str) {
    const FREE: &str = "target scoreVersion redirectedTo message url detail advice type description \
                        fix subject file section";
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| poison(item, attack)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| {
            if FREE.split(' ').any(|free| free == name) {
                *value = attack.into();
            }
            poison(value, attack);
        }),
        _ => {}
    }
}

#[test]
fn no_format_holds_a_character_that_a_terminal_obeys() {
    for_each_attack(|it, _| {
        for output in [
            it.text(),
            it.markdown(),
            it.html(),
            it.sarif(),
            it.junit(),
            it.annotations(),
            it.badge(),
        ] {
            assert!(output.contains("evil"));
            let obeyed = |c: char| c.is_control() || "\u{202e}\u{2028}\u{fffe}\u{ffff}".contains(c);
            assert_eq!(output.chars().find(|&c| c != '\n' && obeyed(c)), None, "{output}");
        }
    });
}

#[test]
fn in_markdown_it_is_only_ever_a_code_span() {
    for_each_attack(|report, attack| {
        let markdown = report.markdown();
        let mut spans = 0;
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Code(code) => spans += usize::from(*code == plain(attack)),
                other => assert!(!format!("{other:?}").contains("evil"), "{other:?}"),
            }
        }
        assert!(spans >= 10, "{markdown}");
    });
}

#[test]
fn in_html_it_makes_no_element_and_no_link() {
    for_each_attack(|report, _| {
        let page = report.html();
        assert!(!page.contains("<evil") && !page.contains("&evil"));
        assert_eq!([page.matches("</title>").count(), page.matches("</style>").count()], [1, 1]);
        assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#')), "{page}");
    });
}

#[test]
fn xml_stays_well_formed_and_gives_the_text_back() {
    for_each_attack(|report, attack| {
        let (junit, badge) = (report.junit(), report.badge());
        let junit = roxmltree::Document::parse(&junit).unwrap();
        let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
        assert_eq!(failure.attribute("message").unwrap(), plain(attack));
        let badge = roxmltree::Document::parse(&badge).unwrap();
        assert!(!badge.descendants().any(|node| node.has_tag_name("evil")));
    });
}

#[test]
fn in_sarif_it_makes_no_link_and_no_location_elsewhere() {
    for_each_attack(|report, _| {
        let log: Value = serde_json::from_str(&report.sarif()).unwrap();
        let result = &log["runs"][0]["results"][0];
        assert!(!result["message"]["text"].as_str().unwrap().replace("\\[", "").contains('['));
        let place = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        let uri = place.as_str().unwrap();
        assert!(!uri.contains(':') && !uri.starts_with(['/', '.']), "{uri}");
    });
}

#[test]
fn numbers_that_no_scan_gives_do_no_harm() {
    let mut card = super::sample();
    (card.layers.access.base_earned, card.layers.access.coverage) = (u32::MAX, -1e300);
    (card.layers.usability.base_max, card.layers.usability.coverage) = (0, 1e300);
    card.results.clear();
    let report = Report::new(&card);
    assert!(report.text().contains(&"█".repeat(20)) && report.html().contains("width:100%"));
}
