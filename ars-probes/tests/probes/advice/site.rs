//! A plain site, in parts that an example can be put into.

use std::collections::BTreeMap;

use ars_probes::fetcher::Routes;
use ars_probes::{Finding, Probe, Prober, Rubric};
use serde_json::{Value, json};

use crate::exemplary::mcp::{message, result};
use crate::web::{Answer, Web, header, json, status, typed};

#[derive(Clone, Default)]
pub(super) struct Site {
    pub(super) is_docs: bool,
    /// Added to the homepage.
    pub(super) markup: String,
    pub(super) headers: Vec<(&'static str, &'static str)>,
    /// How the homepage is sent, if not plainly.
    pub(super) sent: Option<fn(Answer) -> Answer>,
    /// The answer to a request for the homepage as Markdown.
    pub(super) negotiated: Option<Answer>,
    pub(super) answers: BTreeMap<String, Answer>,
    /// The OpenAPI document, or null.
    pub(super) spec: Value,
    /// The MCP server's result for each method, or null.
    pub(super) mcp: Value,
    pub(super) mcp_path: Option<&'static str>,
    /// The server's message about a tool that it does not have, if not the usual error.
    pub(super) unknown_tool: Option<Value>,
    /// A file of the codebase, which is then scanned too.
    pub(super) source: Option<(&'static str, &'static str)>,
}

impl Site {
    pub(super) fn with(mut self, url: &str, answer: Answer) -> Self {
        self.answers.insert(url.to_owned(), answer);
        self
    }

    pub(super) fn web(&self) -> Web {
        let page = format!("<!doctype html><html><h1>Acme</h1><p>Invoices.</p>{}", self.markup);
        let is_typed = self.headers.iter().any(|(name, _)| *name == "Content-Type");
        let mut home = if is_typed { status(200) } else { typed("text/html", "") };
        home.body = page.into();
        let home = self.headers.iter().fold(home, |it, (name, value)| it.header(name, value));
        let (home, negotiated) = (self.sent.unwrap_or(|it| it)(home), self.negotiated.clone());
        let mut web = Web::default().handle("/", move |request| match &negotiated {
            Some(answer) if header(request, "accept").starts_with("text/markdown") => {
                answer.clone()
            }
            _ => home.clone(),
        });
        if !self.spec.is_null() {
            web = web.with("/openapi.json", json(&self.spec));
        }
        if !self.mcp.is_null() {
            let (results, unknown_tool) = (self.mcp.clone(), self.unknown_tool.clone());
            web = web.handle(self.mcp_path.unwrap_or("/mcp"), move |request| {
                let call = message(request);
                let is_made_up =
                    call["params"]["name"].as_str().is_some_and(|it| it.starts_with("ars_"));
                match (&results[call["method"].as_str().unwrap_or_default()], unknown_tool.clone())
                {
                    (_, own) if is_made_up => {
                        let mut error = own.unwrap_or(
                            json!({"jsonrpc": "2.0", "error": {"code": -32602, "message": "No"}}),
                        );
                        error["id"] = call["id"].clone();
                        json(&error)
                    }
                    (Value::Null, _) => status(405),
                    (outcome, _) => result(request, outcome),
                }
            });
        }
        self.answers.iter().fold(web, |web, (url, answer)| web.with(url, answer.clone()))
    }

    pub(super) async fn codebase(&self, rubric: Rubric) -> Option<Vec<Finding>> {
        let ((name, content), folder) = (self.source?, tempfile::tempdir().expect("a folder"));
        std::fs::write(folder.path().join(name), content).expect("a file");
        let settings = crate::settings(|it| it.rubric = rubric);
        let prober = Prober::new(Routes::new(), settings).expect("usable settings");
        Some(prober.run_dir(folder.path(), &[Probe::Repository]).await.expect("a scan").findings)
    }
}

pub(super) fn least_spec() -> Value {
    let post = json!({"responses": {"400": {"description": "Refused"}}, "parameters": []});
    let schemas = json!({"Order": {"type": "object"}, "Error": {"type": "object"}, "Problem": {"type": "object"}});
    json!({"openapi": "3.0.3", "paths": {"/orders": {"post": post}}, "components": {"schemas": schemas}})
}

pub(super) fn least_server() -> Value {
    json!({
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}},
        "tools/list": {"tools": []},
        "tools/call": {"content": []},
    })
}
