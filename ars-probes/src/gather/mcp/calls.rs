//! Calls tools: one that is safe, one that does not exist and, if asked, one without its arguments.

use serde_json::json;

use super::rpc::{Channel, Message, exchange, id};
use super::session;
use crate::OptIn;
use crate::client::Ask;
use crate::evidence::mcp::{Listing, Session, Step, Tool, ToolOutcome};
use crate::evidence::{Found, Miss};
use crate::gather::Scan;
use crate::parse::json::Json;

pub(crate) async fn safe(scan: &Scan) -> Found<Step<ToolOutcome>> {
    let session @ Session { listing, .. } = session::held(scan).await?;
    let Some(tool) = listing.tools.iter().find(|tool| tool.is_safe) else {
        let page = listing.first_page();
        page.outcome.clone()?;
        let outcome = "has no read-only tool that needs no arguments, so none was called";
        return Err(page.source.absent(outcome));
    };
    if !scan.settings().tool_call {
        return Err(Miss::unasked("no tool was called: tool calls are switched off"));
    }
    Ok(call_real(scan, session, id::SAFE_CALL, tool).await)
}

pub(crate) async fn incomplete(scan: &Scan) -> Option<Step<ToolOutcome>> {
    let settings = scan.settings();
    if !settings.tool_call || !settings.opt_ins.contains(&OptIn::ToolErrorCall) {
        return None;
    }
    let session = session::held(scan).await.ok()?;
    let tool = session.listing.tools.iter().find(|tool| !tool.required.is_empty())?;
    Some(call_real(scan, session, id::INCOMPLETE_CALL, tool).await)
}

pub(crate) async fn unknown(scan: &Scan) -> Found<Step<ToolOutcome>> {
    let server = scan.mcp().await.as_ref().map_err(|none| &none.miss)?;
    let session = server.opened().and(Ok(&server.session))?;
    let name = unlisted_name(scan, &session.listing);
    Ok(call(scan, ask(scan, session, id::CANARY_CALL, &name, 3_000), id::CANARY_CALL, Vec::new())
        .await)
}

/// A real tool is called once, whatever comes of it.
async fn call_real(scan: &Scan, session: &Session, id: u32, tool: &Tool) -> Step<ToolOutcome> {
    call(scan, ask(scan, session, id, &tool.name, 4_000).once(), id, tool.required.clone()).await
}

/// A tool's output may be private, so a recording keeps only what decides the verdict.
async fn call(scan: &Scan, ask: Ask, id: u32, sought_words: Vec<String>) -> Step<ToolOutcome> {
    let read = move |message: Json<'_>| ToolOutcome::read(message, &sought_words);
    let for_recording = read.clone();
    let ask = ask.recorded_as(move |message| {
        for_recording(Json::parse(message).unwrap_or_default()).least_message(id)
    });
    exchange(scan, ask, move |message| Some(read(message))).await
}

fn ask(
    scan: &Scan,
    Session { opening, .. }: &Session,
    id: u32,
    tool: &str,
    timeout_ms: u64,
) -> Ask {
    let params = json!({"name": tool, "arguments": {}});
    let message = Message { id: Some(id), method: "tools/call", params, timeout_ms };
    Channel::after(opening).ask(scan, &opening.endpoint, message)
}

fn unlisted_name(scan: &Scan, listing: &Listing) -> String {
    let mut name = scan.site().made_up_name().replace('-', "_");
    // Longer than every listed name that begins like it, and so none of them.
    let alike = listing.tools.iter().filter(|tool| tool.name.starts_with(&name));
    let longest = alike.map(|tool| tool.name.len() + 1).max().unwrap_or(0);
    name.extend(std::iter::repeat_n('_', longest.saturating_sub(name.len())));
    name
}
