//! Asks for a server's skills, if it declares that it has any.

use serde_json::json;

use super::rpc::{Channel, Message, USUAL_TIMEOUT_MS, exchange, id};
use super::session;
use crate::evidence::mcp::{SKILLS_EXTENSION, Step};
use crate::gather::Scan;

pub(crate) async fn list(scan: &Scan) -> Option<Step<()>> {
    let opening = &session::held(scan).await.ok()?.opening;
    opening.extensions().find(|name| *name == SKILLS_EXTENSION)?;
    let message = Message {
        id: Some(id::SKILLS),
        method: "skills/list",
        params: json!({}),
        timeout_ms: USUAL_TIMEOUT_MS,
    };
    let ask = Channel::after(opening).ask(scan, &opening.endpoint, message);
    Some(
        exchange(scan, ask, |message| message.get("result").get("skills").is_list().then_some(()))
            .await,
    )
}
