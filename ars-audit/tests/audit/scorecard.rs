//! Stored scorecards: our format, the schemas of `anc`, and the difference between two.

use ars_audit::{Band, Change, Diff, Group, Scorecard};
use serde_json::{Value, json};

fn sample() -> Value {
    serde_json::from_str(include_str!("../data/format-1.json")).expect("JSON")
}

fn open(card: Value) -> Scorecard {
    serde_json::from_value(card).expect("a scorecard")
}

#[test]
fn format_1_opens_and_is_written_back_unchanged() {
    let card = open(sample());
    assert_eq!(serde_json::to_value(&card).unwrap(), sample());
    assert_eq!(card.principles_met_by_default(), [Group::P5]);
    assert_eq!(
        card.to_string(),
        "score 75 (solid)\n\
         principles met 2 of 8\n\
         pass    p3-must-version (p3-version)\n\
         n_a     p5-must-force-yes (p5-force-yes)\n\
         warn    p7-must-quiet (p7-quiet)\n\
         fail    code-unwrap (code-unwrap)"
    );
}

#[test]
fn unknown_fields_are_ignored_and_a_later_format_is_refused() {
    let mut card = sample();
    card["later"] = json!({ "a": 1 });
    card["results"][0]["later"] = json!(true);
    assert_eq!(open(card.clone()), open(sample()));

    card["format_version"] = json!(2);
    let error = serde_json::from_value::<Scorecard>(card).unwrap_err();
    assert!(error.to_string().contains("upgrade ars"), "{error}");
}

#[test]
fn every_schema_of_the_reference_opens() {
    let ids = [
        ("0.5", json!({ "id": "p7-quiet" })),
        ("0.6", json!({ "id": "p7-must-quiet", "check_id": "p7-quiet", "tier": "must" })),
        ("0.7", json!({ "id": "p7-must-quiet", "audit_id": "p7-quiet", "tier": "must" })),
        ("0.8", json!({ "id": "p7-must-quiet", "audit_id": "p7-quiet", "domain_match_count": 2 })),
        ("0.9", json!({ "id": "p7-must-quiet", "audit_id": "p7-quiet", "config_hint": {} })),
    ];
    for (schema, mut row) in ids {
        for (field, value) in [("group", "P7"), ("layer", "behavioral"), ("status", "pass")] {
            row[field] = json!(value);
        }
        let card = open(json!({
            "schema_version": schema,
            "spec_version": "0.3.0",
            "results": [row],
            "summary": { "total": 1, "pass": 1, "warn": 0, "fail": 0, "skip": 0, "error": 0 },
            "audience": "mixed",
            "audit_profile": null,
            "tool": { "name": "notes", "binary": null, "version": null },
            "anc": { "version": "0.2.0" },
            "run": { "duration_ms": 97 },
            "badge": { "eligible": true, "score_pct": 82, "embed_markdown": null },
        }));
        assert_eq!((card.score(), card.band, card.principles_met), (82, Band::Strong, 1));
        assert_eq!(card.results[0].audit_id, "p7-quiet", "schema {schema}");
        assert_eq!(card.auditor.name, "anc");
        assert_eq!(open(serde_json::to_value(&card).unwrap()), card);
    }
}

#[test]
fn a_diff_tells_changes_of_the_tool_from_changes_of_what_was_measured() {
    let kind_of = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|status| {
            let mut card = sample();
            card["results"][0]["status"] = json!(status);
            open(card)
        });
        let diff = Diff::between(&old, &new);
        let lists: [(_, Vec<Change>); 4] = [
            ("regression", diff.regressions),
            ("improvement", diff.improvements),
            ("unmeasured", diff.unmeasured),
            ("newly measured", diff.newly_measured),
        ];
        lists.iter().flat_map(|(kind, changes)| changes.iter().map(|_| *kind)).collect::<String>()
    };
    assert_eq!(kind_of("pass", "warn"), "regression");
    assert_eq!(kind_of("n_a", "fail"), "regression");
    assert_eq!(kind_of("opt_out", "warn"), "improvement");
    assert_eq!(kind_of("n_a", "pass"), "improvement");
    assert_eq!(kind_of("pass", "skip"), "unmeasured");
    assert_eq!(kind_of("skip", "fail"), "newly measured");
    assert_eq!(kind_of("fail", "opt_out"), "");
    assert_eq!(kind_of("skip", "n_a"), "");
}
