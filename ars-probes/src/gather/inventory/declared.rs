//! Standards that few sites need. Each is listed only if the site declares it, and then validated.

use futures_util::future::join_all;

use super::{Sighting, Surface, ask, entry};
use crate::gather::{Scan, first_in};
use crate::parse::json::Json;
use crate::text::pattern;

struct Standard {
    kind: &'static str,
    /// Under `/.well-known/`, the current name first.
    names: &'static [&'static str],
    thing: &'static str,
    /// The first thing that is wrong with a document.
    fault: fn(Json<'_>) -> Option<String>,
}

const STANDARDS: [Standard; 3] = [
    Standard {
        kind: "a2a_agent_card",
        names: &["agent-card.json", "agent.json"],
        thing: "an A2A agent card",
        fault: agent_card,
    },
    Standard {
        kind: "agent_skills",
        names: &["agent-skills/index.json", "skills/index.json"],
        thing: "an Agent Skills index",
        fault: skills_index,
    },
    Standard {
        kind: "web_bot_auth",
        names: &["http-message-signatures-directory"],
        thing: "a Web Bot Auth directory",
        fault: key_directory,
    },
];

pub(super) async fn list(scan: &Scan) -> Vec<Surface> {
    let searches: Vec<_> = STANDARDS.iter().map(|it| seek(scan, it)).collect();
    join_all(searches).await.into_iter().flatten().collect()
}

async fn seek(scan: &Scan, standard: &Standard) -> Option<Surface> {
    let read = |name| async move {
        let reply = scan.send(ask(scan.site().at(&format!("/.well-known/{name}"))).further()).await;
        let source = reply.file()?.source;
        let read = reply.read_object(standard.fault).await;
        Ok((source, read.map_or(Some("is no JSON object".to_owned()), |(_, fault)| fault)))
    };
    let (source, fault) = first_in(standard.names.iter().map(read).collect(), 2).await.ok()?;
    let thing = standard.thing;
    let sought = match fault {
        Some(fault) => Err(source.malformed(format!("gave {thing} that {fault}"))),
        None => Ok(Sighting::verified(&source, &format!("gave {thing}"))),
    };
    Some(entry(standard.kind, &format!("If you publish {thing}, keep it valid."), sought))
}

/// The first of `keys` that one of `objects` lacks.
fn lacking<'a>(
    objects: impl IntoIterator<Item = Json<'a>>,
    keys: &[&'static str],
) -> Option<&'static str> {
    objects.into_iter().find_map(|it| keys.iter().copied().find(|key| !it.get(key).is_set()))
}

fn agent_card(card: Json<'_>) -> Option<String> {
    let interfaces = card.get("supportedInterfaces");
    if let Some(key) = lacking([card], &["name", "description", "version", "skills"]) {
        return Some(format!("lacks {key}"));
    }
    // Before A2A 1.0, a card named one URL.
    if !interfaces.is_filled_list() && card.get("url").filled_text().is_none() {
        return Some("lacks supportedInterfaces".to_owned());
    }
    let of_interface = lacking(interfaces.items(), &["url", "protocolBinding", "protocolVersion"]);
    let of_skill = lacking(card.get("skills").items(), &["id", "name", "description", "tags"]);
    let of_interface = of_interface.map(|key| format!("has an interface with no {key}"));
    of_interface.or(of_skill.map(|key| format!("has a skill with no {key}")))
}

fn skills_index(index: Json<'_>) -> Option<String> {
    let skills = index.get("skills");
    if !skills.is_list() {
        return Some("lacks skills".to_owned());
    }
    // Earlier drafts listed each skill's files, and had no `$schema`.
    let has_digests = index.get("$schema").is_set();
    let is_valid = |skill: Json<'_>, key: &str| {
        let text = skill.get(key).text().unwrap_or_default();
        match key {
            "name" => text.len() <= 64 && pattern!("^[a-z0-9]+(?:-[a-z0-9]+)*$").is_match(&text),
            "description" => (1..=1_024).contains(&text.chars().count()),
            _ if !has_digests => true,
            "type" => matches!(&*text, "skill-md" | "archive"),
            "digest" => pattern!("^sha256:[0-9a-f]{64}$").is_match(&text),
            _ => !text.is_empty(),
        }
    };
    let keys = ["name", "description", "type", "url", "digest"];
    let key =
        skills.items().find_map(|skill| keys.into_iter().find(|key| !is_valid(skill, key)))?;
    Some(format!("has a skill with no valid {key}"))
}

fn key_directory(directory: Json<'_>) -> Option<String> {
    let keys = directory.get("keys");
    let fault = if !keys.is_filled_list() {
        "lists no keys"
    } else if keys.items().any(|key| key.get("d").is_set() || key.get("k").is_set()) {
        "publishes a private key"
    } else {
        lacking(keys.items(), &["kty"]).map(|_| "has a key with no kty")?
    };
    Some(fault.to_owned())
}
