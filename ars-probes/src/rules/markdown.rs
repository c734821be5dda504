//! The homepage as Markdown: by content negotiation, and as a twin at a `.md` URL.

use ars_registry::Status;

use super::content::homepage;
use super::verdict::{Judgement, Sought};
use crate::evidence::page::Alternate;
use crate::evidence::{Evidence, Found};

pub(super) const RAGGED_ROW: &str = "has a table row with more or fewer cells than its header";

pub(super) fn negotiation(seen: &Evidence) -> Judgement {
    Ok(seen.markdown().negotiated.as_ref().or_warn()?.source.pass("gave Markdown"))
}

pub(super) fn vary(seen: &Evidence) -> Judgement {
    let (source, head) = seen.markdown().answer.as_ref().or_na()?;
    let varies = head.lists("vary", "accept");
    Ok(source.wants(varies, "Accept in its Vary header", Status::Na).at("Vary"))
}

pub(super) fn twin(seen: &Evidence) -> Judgement {
    Ok(seen.linked_twin().or_na()?.pass("gave Markdown"))
}

pub(super) fn parity(seen: &Evidence) -> Judgement {
    let (markdown, page) = (seen.markdown().best().or_na()?, homepage(seen)?);
    Ok(match (markdown.signs.has_fence, page.summary.has_code_block) {
        (true, _) => markdown.source.pass("has fenced code"),
        (false, true) => {
            markdown.source.warn("has no fenced code, though the HTML page has a code block")
        }
        (false, false) => {
            markdown.source.pass("has no fenced code, and the HTML page has no code block")
        }
    })
}

pub(super) fn alternate(seen: &Evidence, followed: &Found<Alternate>) -> Judgement {
    Ok(match followed.or_skip()? {
        Some(target) => target.or_warn()?.pass("gave the Markdown that the homepage points to"),
        None => homepage(seen)?.source.na("declares no alternate of the type text/markdown"),
    })
}

pub(super) fn tables(seen: &Evidence) -> Judgement {
    let page = seen.markdown().best().or_na()?;
    let tables = page.markdown().filter(|outline| outline.tables > 0);
    Ok(match tables.map(|outline| outline.ragged_row) {
        Some(Some(line)) => page.source.warn(RAGGED_ROW).at(format!("line {line}")),
        Some(None) => page.source.pass("has tables, and no ragged row"),
        None => page.source.na("has no table"),
    })
}
