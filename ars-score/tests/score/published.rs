//! The ARS 3.3.1 formula against six scorecards that Glintbase published. `.ci/run` runs this.

use ars_score::{CheckId, Grade, Layer, Score};
use serde_json::{Map, Value, json};

#[test]
#[ignore = "needs the file that ARS_PUBLISHED_SCORES names"]
fn published_scorecards_are_reproduced() {
    let path = std::env::var("ARS_PUBLISHED_SCORES").unwrap();
    let cards: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(cards.len(), 6);
    for card in cards {
        let statuses = card["statuses"].as_object().unwrap().iter().flat_map(|(status, ids)| {
            let ids = ids.as_array().unwrap().iter();
            ids.map(|id| (id.as_str().unwrap().parse().unwrap(), status.parse().unwrap()))
        });
        let archetype = card["archetype"].as_str().unwrap().parse().unwrap();
        let tripped =
            Vec::from_iter((card["needsScripts"] == true).then_some(CheckId::CONTENT_NO_JS));
        let score = Score::with_triggers("3.3".parse().unwrap(), archetype, statuses, &tripped);

        let layers = Layer::ALL.iter().map(|&it| (it.to_string(), json!(score.layer(it).base)));
        let runtime = score.runtime.unwrap();
        let runtime = json!({
            "score": runtime.score,
            "grade": runtime.score.map(|it| Grade::of(it).to_string()),
            "checksCounted": runtime.checks_counted,
        });
        for (field, ours) in [
            ("score", json!(score.value)),
            ("uncappedScore", json!(score.uncapped)),
            ("grade", json!(score.grade.to_string())),
            ("layers", layers.collect::<Map<_, _>>().into()),
            ("bonus", json!(score.bonus)),
            ("runtimeMeasured", runtime),
            ("checksEvaluated", json!(score.checks_evaluated)),
        ] {
            assert_eq!(ours, card[field], "{field} of {}", card["site"]);
        }
        let coverage = f64::from(score.coverage.verified) / f64::from(score.coverage.registered);
        assert!(
            (coverage - card["baseCoverage"].as_f64().unwrap()).abs() < 1e-9,
            "{}",
            card["site"]
        );
    }
}
