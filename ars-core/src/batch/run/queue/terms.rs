//! The settings that travel with a job.
//!
//! None of them can name a host, a proxy or a header, or allow a private address.

use std::time::Duration;

use ars_probes::Settings;
use serde::{Deserialize, Serialize};

use super::super::scoring::{self, Scoring};
use crate::{Archetype, OptIn, Rubric};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Terms {
    release: String,
    rubric: String,
    /// A digest of the rubric's checks and points.
    catalog: String,
    /// All that changes scores, for comparing. A few of these each worker must have of its own.
    scoring: Scoring,
    archetype: Option<Archetype>,
    user_agent: Option<String>,
    contact: Option<String>,
    deadline: Duration,
    timeout_scale: f64,
    outside_services: bool,
    latency_check: bool,
    tool_call: bool,
    graphql_post: bool,
    tool_error_call: bool,
    latency_p95: bool,
    use_case_queries: Vec<String>,
    inventory: bool,
}

impl Terms {
    pub(super) fn of(settings: &Settings) -> Self {
        Self {
            release: RELEASE.to_owned(),
            rubric: settings.rubric.name().to_owned(),
            catalog: catalog(settings.rubric),
            scoring: scoring::of(settings),
            archetype: settings.archetype,
            user_agent: settings.user_agent.clone(),
            contact: settings.contact.clone(),
            deadline: settings.deadline,
            timeout_scale: settings.timeout_scale,
            outside_services: settings.outside_services,
            latency_check: settings.latency_check,
            tool_call: settings.tool_call,
            graphql_post: settings.opt_ins.contains(&OptIn::GraphQlPost),
            tool_error_call: settings.opt_ins.contains(&OptIn::ToolErrorCall),
            latency_p95: settings.opt_ins.contains(&OptIn::LatencyP95),
            use_case_queries: settings.use_case_queries.clone(),
            inventory: settings.inventory,
        }
    }

    /// A worker's `own` settings under the terms in `json`, or why it must refuse them.
    pub(super) fn apply(json: &str, own: &Settings) -> Result<Settings, String> {
        let other_rules = || format!("it is ars {RELEASE}, whose rules are not the batch's");
        let terms: Self = serde_json::from_str(json).map_err(|_| other_rules())?;
        let rubric = terms.rubric.parse().ok();
        let rubric = rubric.filter(|it| terms.release == RELEASE && terms.catalog == catalog(*it));

        let mut settings = own.clone();
        settings.rubric = rubric.ok_or_else(other_rules)?;
        settings.archetype = terms.archetype;
        settings.user_agent = terms.user_agent;
        settings.contact = terms.contact.or(settings.contact);
        settings.deadline = terms.deadline;
        settings.timeout_scale = terms.timeout_scale;
        settings.outside_services = terms.outside_services;
        settings.latency_check = terms.latency_check;
        settings.tool_call = terms.tool_call;
        settings.use_case_queries = terms.use_case_queries;
        settings.inventory = terms.inventory;
        settings.opt_ins.retain(|it| matches!(it, OptIn::GrpcReflection(_)));
        settings.opt_ins.extend(terms.graphql_post.then_some(OptIn::GraphQlPost));
        settings.opt_ins.extend(terms.tool_error_call.then_some(OptIn::ToolErrorCall));
        settings.opt_ins.extend(terms.latency_p95.then_some(OptIn::LatencyP95));
        match scoring::difference(&scoring::of(&settings), &terms.scoring) {
            Some(difference) => Err(format!("it runs {difference}, which changes scores")),
            None => Ok(settings),
        }
    }
}

fn catalog(rubric: Rubric) -> String {
    scoring::digest(&format!("{:?}", (rubric.checks(), rubric.cap())))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Scanner;

    fn apply(terms: &Value) -> Result<Settings, String> {
        Terms::apply(&terms.to_string(), &Settings::default())
    }

    #[test]
    fn what_scores_travels_and_the_way_to_the_site_does_not() {
        let batch = Scanner::builder()
            .rubric("extended".parse().unwrap())
            .archetype(Archetype::Docs)
            .user_agent("curl")
            .outside_services(false)
            .latency_check(false)
            .tool_call(false)
            .opt_in(OptIn::GraphQlPost)
            .opt_in(OptIn::ToolErrorCall)
            .opt_in(OptIn::LatencyP95)
            .use_case_queries(["a", "b", "c"])
            .allow_private(true)
            .header("https://a.example", "x-token", "hunter2")
            .settings;
        let terms = json!(Terms::of(&batch));
        let worker = apply(&terms).unwrap();
        assert_eq!(json!(Terms::of(&worker)), terms);
        assert!(!worker.allow_private && worker.headers.is_empty());
        assert!(!terms.to_string().contains("hunter2"));
    }

    #[test]
    fn other_rules_and_unknown_settings_are_refused() {
        for (key, value) in [
            ("release", json!("0.0.1")),
            ("rubric", json!("ars-9")),
            ("catalog", json!("#0")),
            ("allowPrivate", json!(true)),
            ("scoring", json!({"suffix-list": "#1"})),
        ] {
            let mut terms = json!(Terms::of(&Settings::default()));
            terms[key] = value;
            assert!(apply(&terms).is_err(), "{key}");
        }
    }
}
