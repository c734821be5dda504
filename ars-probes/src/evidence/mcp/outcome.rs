//! What came of a tool call. Nothing of the tool's output is kept.

use serde_json::json;

use crate::parse::json::Json;
use crate::text::{has_word, pattern};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ToolOutcome {
    pub(crate) is_envelope: bool,
    pub(crate) kind: Kind,
    pub(crate) complains_of_arguments: bool,
    /// The first of the sought words that its error names.
    pub(crate) names: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Nothing,
    Success,
    /// A result with `isError`.
    ErrorResult,
    RpcError,
}

impl ToolOutcome {
    pub(crate) fn read(message: Json<'_>, sought_words: &[String]) -> Self {
        let [version, result, error] = message.fields(["jsonrpc", "result", "error"]);
        let (kind, words) = if error.is_object() {
            (Kind::RpcError, error.get("message").text().into_iter().collect())
        } else if result.get("isError").is_true() {
            (
                Kind::ErrorResult,
                result.get("content").items().filter_map(|part| part.get("text").text()).collect(),
            )
        } else {
            (if result.is_object() { Kind::Success } else { Kind::Nothing }, Vec::new())
        };
        let complaint = pattern!(
            r"(?i)(?:missing|argument).*required|validation.*failed|input validation error|field required"
        );
        let is_named = |word: &&String| {
            words.iter().cloned().chain(error.get("data").texts()).any(|text| has_word(&text, word))
        };
        Self {
            is_envelope: version.is("2.0"),
            kind,
            complains_of_arguments: words.iter().any(|text| complaint.is_match(text)),
            names: sought_words.iter().find(is_named).cloned(),
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        matches!(self.kind, Kind::ErrorResult | Kind::RpcError)
    }

    /// The least message from which [`read`](Self::read) gets the same verdict.
    pub(crate) fn least_message(&self, id: u32) -> String {
        let words = [
            self.complains_of_arguments.then_some("Input validation error"),
            self.names.as_deref(),
        ];
        let words = words.into_iter().flatten().collect::<Vec<_>>().join(": ");
        let mut message = match self.kind {
            Kind::Nothing => json!({}),
            Kind::Success => json!({"result": {"content": []}}),
            Kind::ErrorResult => {
                json!({"result": {"isError": true, "content": [{"type": "text", "text": words}]}})
            }
            Kind::RpcError => json!({"error": {"code": 0, "message": words}}),
        };
        message["id"] = id.into();
        if self.is_envelope {
            message["jsonrpc"] = "2.0".into();
        }
        message.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_message_keeps_the_verdict_and_drops_the_output() {
        let sought = ["query".to_owned()];
        for (message, complains) in [
            (r#"{"jsonrpc":"2.0","result":{"content":[{"text":"SECRET field required"}]}}"#, false),
            (
                r#"{"jsonrpc":"2.0","result":{"isError":true,"content":[{"text":"SECRET\nMissing REQUIRED query"}]}}"#,
                true,
            ),
            (
                r#"{"error":{"message":"missing\nrequired SECRET","data":{"path":["query"]}}}"#,
                false,
            ),
            (r#"["SECRET"]"#, false),
        ] {
            let outcome = ToolOutcome::read(Json::parse(message).unwrap(), &sought);
            assert_eq!(outcome.complains_of_arguments, complains, "{message}");
            let least = outcome.least_message(4);
            assert!(!least.contains("SECRET"));
            assert_eq!(ToolOutcome::read(Json::parse(&least).unwrap(), &sought), outcome);
        }
    }
}
