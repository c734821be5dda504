//! The signs of WebMCP in the homepage's source. No script is run.

use ars_registry::Status;

use super::content::homepage;
use super::verdict::Judgement;
use crate::evidence::Evidence;
use crate::evidence::page::Page;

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
