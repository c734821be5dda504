//! MCP Apps: the views that tools show their results in.

use ars_registry::Status;

use super::tools::live;
use super::{csp, found};
use crate::evidence::mcp::View;
use crate::evidence::{Citation, Evidence};
use crate::rules::verdict::{Judgement, Sought, Verdict};

pub(crate) fn has_view(seen: &Evidence) -> Judgement {
    names_view(seen, Status::Warn)
}

fn names_view(seen: &Evidence, otherwise: Status) -> Judgement {
    let server = found(seen)?;
    let (session, (source, tools)) = (&server.session, server.listed().or_skip()?);
    let has = tools.iter().any(|tool| tool.view.is_some());
    let verdict = source.wants(has, "a tool with a ui:// view in _meta.ui.resourceUri", otherwise);
    Ok(verdict.unless(session.listing.doubt().as_ref()))
}

pub(crate) fn documents(seen: &Evidence) -> Judgement {
    worst_view(seen, |source, view| {
        if !view.has_contents {
            source.warn("gave no contents with that URI")
        } else if !view.has_view_type {
            source.warn("gave another MIME type than text/html;profile=mcp-app")
        } else if !view.is_html {
            source.warn("gave no HTML document")
        } else {
            source.pass("gave an HTML view, as did any others")
        }
    })
}

pub(crate) fn covering_csp(seen: &Evidence) -> Judgement {
    worst_view(seen, csp::covers_loads)
}

fn worst_view(seen: &Evidence, judge: fn(&Citation, &View) -> Verdict) -> Judgement {
    let without_views = names_view(seen, Status::Na)?;
    let verdicts = seen.views().iter().map(|step| match &step.outcome {
        Ok(view) => judge(&step.source, view),
        Err(miss) => miss.clone().undecided_if_faulty().verdict(Status::Warn),
    });
    let worst = verdicts.min_by_key(|it| (it.status != Status::Warn, it.status != Status::Skip));
    Ok(worst.unwrap_or(without_views))
}

pub(crate) fn live_tool_has_view(seen: &Evidence) -> Judgement {
    live(seen)?;
    has_view(seen)
}

pub(crate) fn any_document(seen: &Evidence) -> Judgement {
    first_item(seen, |source, view| {
        let thing = "a text or blob of the type text/html;profile=mcp-app";
        source.wants(view.has_view_type && !view.is_blank, thing, Status::Warn)
    })
}

pub(crate) fn any_csp(seen: &Evidence) -> Judgement {
    first_item(seen, |source, view| {
        source.wants(view.has_csp_list, "a list of origins in _meta.ui.csp", Status::Warn)
    })
}

fn first_item(seen: &Evidence, judge: fn(&Citation, &View) -> Verdict) -> Judgement {
    live(seen)?;
    let Some(step) = seen.views().first() else { return names_view(seen, Status::Na) };
    let view = step.outcome.as_ref().or_skip()?;
    Ok(if view.has_item { judge(&step.source, view) } else { step.source.skip("gave no contents") })
}
