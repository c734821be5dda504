//! The signs of WebMCP in the homepage's source. No script is run.

use ars_registry::Status;

use super::content::homepage;
use super::verdict::{Judgement, Verdict};
use crate::evidence::Evidence;
use crate::evidence::page::Page;
use crate::evidence::signs::Script;

pub(super) fn any_sign(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    let has = signs.has_model_context || signs.has_tool_form;
    Ok(source.wants(has, "modelContext or a tool form", Status::Na))
}

pub(super) fn model_context(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    Ok(source.wants(signs.has_model_context, "the word modelContext", Status::Na))
}

pub(super) fn tool_form(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    Ok(source.wants(signs.has_tool_form, "a form with toolname or tooldescription", Status::Na))
}

pub(super) fn registration(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    let otherwise = if signs.has_tool_form { Status::Warn } else { Status::Na };
    Ok(source.wants(signs.registers_tool, "a call of registerTool", otherwise))
}

pub(super) fn any_sign_or_script(seen: &Evidence) -> Judgement {
    Ok(or_in_script(seen, any_sign(seen)?, "modelContext", |it| it.has_model_context))
}

pub(super) fn model_context_or_script(seen: &Evidence) -> Judgement {
    Ok(or_in_script(seen, model_context(seen)?, "modelContext", |it| it.has_model_context))
}

pub(super) fn registration_or_script(seen: &Evidence) -> Judgement {
    Ok(or_in_script(seen, registration(seen)?, "a call of registerTool", |it| it.registers_tool))
}

fn or_in_script(
    seen: &Evidence,
    of_page: Verdict,
    thing: &str,
    has: fn(&Script) -> bool,
) -> Verdict {
    let scripts = seen.webmcp_scripts();
    match scripts.iter().flatten().find(|script| has(script)) {
        Some(script) if of_page.status != Status::Pass => {
            script.source.pass(format!("has {thing}"))
        }
        _ => of_page.unless(scripts.iter().find_map(|it| it.as_ref().err()?.if_troubled())),
    }
}
