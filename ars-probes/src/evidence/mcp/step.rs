//! One request to an MCP server.

use crate::evidence::{Citation, Found, Miss};
use crate::parse::json::Json;
use crate::text::pattern;

/// How one request went, with what was read from its answer.
#[derive(Debug, Clone)]
pub(crate) struct Step<T> {
    pub(crate) source: Citation,
    pub(crate) status: Option<u16>,
    /// A 401 or 403 that only an MCP server would give.
    pub(crate) is_refusal: bool,
    /// Any answer that a server which is known to be one gives for want of credentials.
    pub(crate) is_gated: bool,
    /// A JSON-RPC result or error.
    pub(crate) is_rpc: bool,
    pub(crate) error: Option<RpcError>,
    pub(crate) challenge: Option<String>,
    pub(crate) session: Option<String>,
    pub(crate) outcome: Found<T>,
}

#[derive(Debug, Clone)]
pub(crate) struct RpcError {
    pub(crate) code: Option<i64>,
    /// The versions that the server lists, if it refused the one that was asked for.
    pub(crate) other_versions: Option<Vec<String>>,
}

impl RpcError {
    pub(crate) fn read(error: Json<'_>) -> Option<Self> {
        let [code, message, data] = error.fields(["code", "message", "data"]);
        let listed = data.get("supported").or(data.get("supportedVersions"));
        let message = message.text().unwrap_or_default();
        let is_about_versions =
            listed.is_list() || pattern!(r"(?i-u)protocol[ _-]?version").is_match(&message);
        let dates = pattern!(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}").find_iter(listed.raw()).take(20);
        let other_versions =
            is_about_versions.then(|| dates.map(|it| it.as_str().to_owned()).collect());
        error.is_object().then(|| Self { code: code.number().map(|it| it as i64), other_versions })
    }
}

impl<T> Step<T> {
    pub(crate) fn is_gated(&self) -> bool {
        self.is_gated
    }

    /// The same step without what was read.
    pub(crate) fn bare(&self) -> Step<()> {
        Step {
            source: self.source.clone(),
            status: self.status,
            is_refusal: self.is_refusal,
            is_gated: self.is_gated,
            is_rpc: self.is_rpc,
            error: self.error.clone(),
            challenge: self.challenge.clone(),
            session: None,
            outcome: self.outcome.as_ref().map(drop).map_err(Miss::clone),
        }
    }
}
