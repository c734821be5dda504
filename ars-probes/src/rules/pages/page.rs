//! The defects of one page, and of its Markdown.

use url::Url;

use super::site::cached_too_long;
use super::{Defect, too_long};
use crate::evidence::pages::{
    Body, HtmlFacts, MarkdownFacts, Negotiation, PageFacts, Part, THIN, Twin,
};
use crate::pages::{PageCheck as Check, Severity};
use crate::site::Site;
use crate::text::{list, quote};

/// What one call of the MCP fetch server gives, and what the Claude API does.
const SHORT_READ: usize = 5_000;
const LONG_READ: usize = 20_700;

pub(super) fn defects<'a>(
    site: &Site,
    page: &'a PageFacts,
    has_twins: bool,
    has_index: bool,
) -> Vec<Defect<'a>> {
    let new = |check, message: String| Defect::new(check, &page.url, message);
    let mut defects = Vec::new();
    match &page.body {
        Body::Html(html) => {
            defects.extend(of_html(&page.url, html));
            defects.extend(of_forms(site, page, html, has_twins));
            let names_index =
                html.names_index || page.markdown.as_ref().is_some_and(|it| it.names_index);
            if has_index && !names_index && !matches!(page.twin, Twin::Unknown) {
                defects.push(new(
                    Check::INDEX_NOT_SIGNPOSTED,
                    "neither the page nor its Markdown mentions llms.txt".into(),
                ));
            }
        }
        Body::Wall(wall) => defects.push(
            new(Check::PAGE_BEHIND_LOGIN, format!("it gives {wall} in place of the page"))
                .grave(page.is_listed),
        ),
        Body::OnAnotherHost(url) => {
            defects.push(new(Check::REDIRECT_CROSS_HOST, format!("it redirects to {url}")))
        }
        Body::OverTheCap => defects.push(new(Check::PAGE_TOO_HEAVY, "it is over 10 MB".into())),
        Body::Markdown => {}
    }
    if page.bytes > 1_000_000 && !matches!(page.body, Body::OverTheCap) {
        let message = format!("it is {} KB, and over 1 MB some agents give up", page.bytes / 1_000);
        defects.push(new(Check::PAGE_TOO_HEAVY, message).grave(false));
    }
    defects
        .extend(page.markdown.iter().flat_map(|markdown| of_markdown(site, &page.url, markdown)));
    if page.is_orphan {
        defects.push(new(
            Check::PAGE_ORPHANED,
            "no chain of links leads to it from the target or from llms.txt".into(),
        ));
    }
    if !page.refused.is_empty() {
        let refused =
            list(page.refused.iter().map(|(agent, status)| format!("{agent} ({status})")));
        let message = format!(
            "it is refused to {refused}; a CDN may be refusing only an impostor, as this scan is one"
        );
        defects.push(new(Check::AGENT_REFUSED, message));
    }
    defects
}

fn of_html<'a>(url: &'a Url, html: &HtmlFacts) -> impl Iterator<Item = Defect<'a>> {
    let HtmlFacts {
        chars,
        content_start,
        body_chars,
        tab_line,
        tab_headings: (headings, repeated),
        ..
    } = *html;
    let new = |check, message: String| Defect::new(check, url, message);
    let shell = html.shell.map(|line| {
        new(
            Check::PAGE_NEEDS_SCRIPTS,
            format!("without its scripts it has {body_chars} characters of content"),
        )
        .at(url, line)
    });
    let refresh = html.refresh.as_ref().map(|refresh| {
        let to =
            if refresh.href.is_empty() { "another page".to_owned() } else { quote(&refresh.href) };
        let message = format!("it sends a browser on to {to} with no HTTP redirect");
        new(Check::REDIRECT_BY_SCRIPT, message).grave(body_chars < THIN).at(url, refresh.line)
    });
    // On a short page the menus are most of the text, and every agent still reads past them.
    let late = (content_start > SHORT_READ && content_start * 10 > chars).then(|| {
        let message = format!("its content starts after {content_start} of {chars} characters");
        new(Check::CONTENT_STARTS_LATE, message)
            .grave(content_start > LONG_READ && content_start * 2 > chars)
    });
    let ambiguous = (repeated * 4 > headings).then(|| {
        let message =
            format!("{repeated} of the {headings} headings in its tabs are in another tab too");
        new(Check::TAB_HEADINGS_AMBIGUOUS, message).at(url, tab_line)
    });
    let bulk = (chars > 50_000 && html.bulk_chars * 2 >= chars).then(|| {
        new(Check::BULK_DATA_INLINE, "long tables or data are half or more of its text".into())
    });
    let tabs = too_long(Check::TABS_TOO_LONG, url, "its tabs hold", html.tab_chars)
        .map(|it| it.at(url, tab_line));
    let length = too_long(Check::PAGE_TOO_LONG, url, "its text has", chars);
    [shell, refresh, late, ambiguous, bulk, tabs, length].into_iter().flatten()
}

/// Whether an agent can get the page as Markdown, and can learn so.
fn of_forms<'a>(
    site: &Site,
    page: &'a PageFacts,
    html: &HtmlFacts,
    has_twins: bool,
) -> impl Iterator<Item = Defect<'a>> {
    let new = |check, message: &str| Defect::new(check, &page.url, message);
    let twin = match &page.twin {
        // A host that has no twins at all may answer any such guess with a page.
        Twin::Broken { url, fault, is_declared } if has_twins || *is_declared => {
            let message = format!("its twin {} {fault}", site.label(url));
            Some(new(Check::MARKDOWN_TWIN_BROKEN, &message).at(url, None))
        }
        Twin::Missing | Twin::Broken { .. } if page.markdown.is_none() => {
            Some(new(Check::MARKDOWN_TWIN_MISSING, "it has no Markdown form"))
        }
        Twin::Sound if !html.advertises_markdown => Some(new(
            Check::MARKDOWN_NOT_ADVERTISED,
            "no link of the type text/markdown points to its twin",
        )),
        _ => None,
    };
    let negotiation = match page.negotiation {
        Negotiation::Refused if page.markdown.is_some() => Some(new(
            Check::MARKDOWN_NOT_NEGOTIATED,
            "Accept: text/markdown does not give its Markdown",
        )),
        Negotiation::Markdown { is_typed: false, .. } => Some(new(
            Check::MARKDOWN_NOT_NEGOTIATED,
            "Accept: text/markdown gives Markdown under another type",
        )),
        Negotiation::Markdown { varies: false, .. } => {
            Some(new(Check::MARKDOWN_VARY_MISSING, "its negotiated Markdown has no Vary: Accept"))
        }
        _ => None,
    };
    twin.into_iter().chain(negotiation)
}

fn of_markdown<'a>(
    site: &Site,
    page: &'a Url,
    markdown: &'a MarkdownFacts,
) -> impl Iterator<Item = Defect<'a>> {
    let MarkdownFacts { ref url, chars, drift: (compared, missing), .. } = *markdown;
    let name = site.label(url);
    let new = |check, fault: String, line: Option<usize>| {
        Defect::new(check, page, format!("its Markdown {name} {fault}")).at(url, line)
    };
    let length =
        too_long(Check::MARKDOWN_TOO_LONG, page, &format!("its Markdown {name} has"), chars);
    // One line that a theme adds is no drift.
    let least_missing = if compared >= 10 { compared.div_ceil(20).max(2) } else { 3 };
    let drift = (missing >= least_missing).then(|| {
        new(Check::MARKDOWN_DRIFT, format!("lacks {missing} of {compared} lines of the page"), None)
            .grave(missing * 5 >= compared)
    });
    let fence = markdown.unclosed_fence.map(|line| {
        new(Check::FENCE_UNCLOSED, format!("never closes the fence of line {line}"), Some(line))
    });
    let relative = markdown.relative_link.as_ref().map(|(href, line)| {
        let severity = if href.starts_with('/') { Severity::Note } else { Severity::Warn };
        new(
            Check::MARKDOWN_LINKS_RELATIVE,
            format!("has the relative link {}", quote(href)),
            Some(*line),
        )
        .with(severity)
    });
    let part = markdown.part.as_ref().and_then(|Part { next, is_plain_to_see, next_works }| {
        let fault = match (next_works, is_plain_to_see) {
            (true, true) => return None,
            (true, false) => "has no absolute link to the next near its start",
            (false, _) => "has no working link to the next",
        };
        let line = next.as_ref().and_then(|next| next.1);
        Some(
            new(Check::MARKDOWN_PAGINATED, format!("is one part of several, and {fault}"), line)
                .grave(!next_works),
        )
    });
    let cache = cached_too_long(page, &format!("its Markdown {name}"), markdown.cache_life);
    [length.map(|it| it.at(url, None)), drift, fence, relative, part, cache].into_iter().flatten()
}
