//! What a folder's codebase offers to coding agents.

use ars_registry::Status;

use super::verdict::{Judgement, Missing, Verdict};
use crate::evidence::Evidence;
use crate::evidence::repository::{RULE_FILES, Repository};
use crate::text::list;

pub(super) fn agent_rules(seen: &Evidence) -> Judgement {
    Ok(match codebase(seen.repository, Status::Skip)?.rules {
        Some(name) => Verdict::new(Status::Pass, format!("the folder has {name}")),
        None => {
            let message = format!("the folder has nothing in any of {}", list(RULE_FILES));
            Verdict::new(Status::Warn, message)
        }
    })
}

pub(super) fn plugin(seen: &Evidence) -> Judgement {
    Ok(if codebase(seen.repository, Status::Na)?.has_plugin {
        Verdict::new(Status::Pass, "the folder's plugin.json is a JSON object")
    } else {
        Verdict::new(Status::Na, "the folder has no plugin.json that is a JSON object")
    })
}

pub(super) fn package(repository: &Repository) -> Judgement {
    let (status, message) = match codebase(Some(repository), Status::Skip)?.is_public_package {
        Some(true) => (Status::Pass, "the folder's package.json has a name and is not private"),
        Some(false) => (Status::Warn, "the folder's package.json is private or has no name"),
        None => (Status::Warn, "the folder has no package.json that is a JSON object"),
    };
    Ok(Verdict::new(status, message))
}

fn codebase(folder: Option<&Repository>, for_a_url: Status) -> Result<&Repository, Missing> {
    let (status, why) = match folder {
        Some(repository) if !repository.is_built => return Ok(repository),
        Some(_) => (
            Status::Skip,
            "the folder has index.html and no .git or project manifest, so it is a built site and \
             its codebase was not seen",
        ),
        None => (for_a_url, "nothing was asked: only a scan of the codebase's folder can see this"),
    };
    Err(Missing(Verdict::new(status, why)))
}
