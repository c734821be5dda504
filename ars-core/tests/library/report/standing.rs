//! What leads a report: the verdict, a range, a cap, and what was attainable.

use ars_core::report::Report;
use ars_core::{Gate, Scorecard, Status};
use serde_json::json;

use super::{for_people, sample_with};

fn assert_all_say(card: &Scorecard, words: &str) {
    for output in for_people(Report::new(card)) {
        assert!(output.replace("&#39;", "'").contains(words), "{words} is not in {output}");
    }
}

#[test]
fn the_verdict_comes_first_and_tells_a_failure_from_a_waiver() {
    let (old, mut new) = (sample_with(json!({})), sample_with(json!({})));
    new.results[0].status = Status::Fail;
    for (waivers, headline, reason) in [
        ("", "Gate failed: 1 check regressed", "went from pass to fail"),
        ("waivers.robots-ai-policy-quality = 'Legal'", "Gate passed with waivers", "Legal"),
    ] {
        let gate = Gate::new().baseline(old.clone()).waivers(waivers.parse().unwrap());
        for output in for_people(Report::new(&new).verdict(&gate.judge(&new).unwrap())) {
            let lead = output.split("Discovery").next().unwrap();
            assert!(lead.contains(headline) && lead.contains(reason), "{output}");
        }
    }
}

#[test]
fn an_incomplete_scan_is_a_range_with_its_cause_and_only_a_grade_that_is_sure() {
    let card = |lowest: u8, highest: u8| {
        let (checks, causes) = (["openapi-spec"], ["the site answered 429"]);
        let range =
            json!({"lowest": lowest, "highest": highest, "checks": checks, "causes": causes});
        sample_with(json!({"incomplete": range}))
    };
    let wide = card(20, 80);
    for output in for_people(Report::new(&wide)) {
        let lead = output.split("Discovery").next().unwrap();
        assert!(lead.contains("20–80") && lead.contains("the site answered 429"), "{output}");
        assert!(!lead.contains("Legacy") && !lead.contains("31/100") && !lead.contains(">31"));
    }
    assert!(Report::new(&wide).badge().contains(": 20–80 incomplete</title>"));
    assert!(Report::new(&card(31, 32)).badge().contains(": 31–32 D</title>"));
}

#[test]
fn a_capped_score_says_what_capped_it() {
    let rubric: ars_core::Rubric = "3.3".parse().unwrap();
    let (cap, version) = (rubric.cap().unwrap(), rubric.score_version());
    let id = cap.triggers[0].check;
    let gates = json!([{"checkId": id, "reason": "It shuts agents out."}]);
    let card = sample_with(
        json!({"scoreVersion": version, "score": cap.score, "uncappedScore": 90, "gates": gates}),
    );
    assert_all_say(&card, &format!("{id} caps the score at {}, down from 90.", cap.score));
}

#[test]
fn a_folder_says_what_was_attainable_and_where_its_url_came_from() {
    let card =
        sample_with(json!({"source": "folder", "attainable": 62, "publicUrlFrom": "sitemap"}));
    assert_all_say(&card, "Usability could not be measured, so at most 62 was attainable.");
    assert_all_say(&card, "The public URL was taken from the folder's sitemap.");
    assert_all_say(&sample_with(json!({"source": "folder", "target": "dist"})), "--public-url");
}

#[test]
fn a_gain_that_depends_on_further_checks_is_a_range() {
    let range = json!({"lowest": -5, "highest": 12});
    let fix = json!({"checkId": "anti-spa-404", "advice": "Mend it.", "gain": 7, "range": range});
    assert_all_say(&sample_with(json!({"fixes": [fix]})), "-5 to +12");
}
