//! One request to an MCP server.

use crate::evidence::{Citation, Found, Miss};

/// How one request went, with what was read from its answer.
#[derive(Debug, Clone)]
pub(crate) struct Step<T> {
    pub(crate) source: Citation,
    pub(crate) status: Option<u16>,
    /// A 401 or 403 that only an MCP server would give.
    pub(crate) is_refusal: bool,
    /// A JSON-RPC result or error.
    pub(crate) is_rpc: bool,
    pub(crate) challenge: Option<String>,
    pub(crate) session: Option<String>,
    pub(crate) outcome: Found<T>,
}

impl<T> Step<T> {
    pub(crate) fn is_gated(&self) -> bool {
        self.status == Some(401) || self.is_refusal
    }

    /// The same step without what was read.
    pub(crate) fn bare(&self) -> Step<()> {
        Step {
            source: self.source.clone(),
            status: self.status,
            is_refusal: self.is_refusal,
            is_rpc: self.is_rpc,
            challenge: self.challenge.clone(),
            session: None,
            outcome: self.outcome.as_ref().map(drop).map_err(Miss::clone),
        }
    }
}
