//! The ANC formula against the scorecards of the public leaderboard. `.ci/anc` runs this.

use ars_score::anc::{self, AuditId, Profile, Row, Weights};
use serde_json::{Value, json};

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(value: &Value) -> Option<T> {
    value.as_str().map(|text| text.parse().expect(text))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

#[test]
#[ignore = "needs the file that ANC_PUBLISHED_SCORES names"]
fn published_scorecards_are_reproduced() {
    let path = std::env::var("ANC_PUBLISHED_SCORES").unwrap();
    let published: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(
        published["row_fields"],
        json!(["id", "layer", "tier", "status", "group", "audit_id"])
    );

    let tools = list(&published["tools"]);
    assert_eq!(tools.len(), 98);
    for tool in tools {
        let row = |fields: &Value| Row {
            layer: parsed(&fields[1]).unwrap(),
            tier: parsed(&fields[2]),
            status: parsed(&fields[3]).unwrap(),
            group: parsed(&fields[4]).unwrap(),
            audit: parsed(&fields[5]),
        };
        let rows: Vec<Row> = list(&tool["rows"]).iter().map(row).collect();
        let profile: Option<Profile> = parsed(&tool["audit_profile"]);

        let score = anc::score(&rows, Weights::default());
        let audience = anc::audience(&rows, profile);
        let ours = [
            ("score", json!(score)),
            ("badge_eligible", json!(score >= anc::BADGE_FLOOR)),
            ("principles_met", json!(anc::principles_met(&rows).count())),
            ("audience", json!(audience.ok().map(|it| it.as_str()))),
            ("audience_reason", json!(audience.err().map(|it| it.as_str()))),
        ];
        for (field, value) in ours {
            assert_eq!(value, tool[field], "{field} of {}", tool["name"]);
        }

        let suppressed: Vec<AuditId> = list(&tool["suppressed"]).iter().flat_map(parsed).collect();
        for audit in rows.iter().flat_map(|row| row.audit) {
            let is_off = profile.is_some_and(|profile| profile.suppresses(audit));
            assert_eq!(is_off, suppressed.contains(&audit), "{audit} of {}", tool["name"]);
        }
    }
    println!("{} published scorecards reproduced", tools.len());
}
