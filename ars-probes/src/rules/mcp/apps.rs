//! MCP Apps: the views that tools show their results in.

use ars_registry::Status;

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
