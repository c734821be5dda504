//! What the homepage says, and how it is marked up.

use ars_registry::Status;

use super::verdict::{Judgement, Missing, Sought, Verdict};
use crate::evidence::Evidence;
use crate::evidence::homepage::Served;
use crate::evidence::page::Page;
use crate::text::count;

const MIN_DENSITY: usize = 5;

/// The homepage, which no rule judges if it is unreadable.
pub(super) fn homepage<'a>(seen: &Evidence<'a>) -> Result<&'a Page, Missing> {
    Ok(seen.homepage().page.as_ref().or_skip()?)
}

pub(super) fn without_scripts(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    if seen.homepage().served.as_ref().is_ok_and(|it| it.challenge.is_some()) {
        return Ok(page.source.fail("gave a bot challenge in place of its content"));
    }
    Ok(prose(page, page.signs.has_hash))
}

pub(super) fn without_scripts_strictly(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    Ok(prose(page, page.signs.has_markdown_title))
}

fn prose(page @ Page { source, summary, signs, .. }: &Page, density_is_waived: bool) -> Verdict {
    let (prose, density) = (summary.prose_chars, density_of(page));
    let faults = [
        (prose < 500, "under the 500 needed".to_owned()),
        (!summary.has_h1 && !signs.has_markdown_title, "no h1".to_owned()),
        (density < MIN_DENSITY && !density_is_waived, format!("only {density}% of the source")),
    ];
    let faults: Vec<_> =
        faults.into_iter().filter_map(|(applies, fault)| applies.then_some(fault)).collect();
    let has = format!("has {prose} characters of prose without JavaScript");
    if faults.is_empty() {
        return source.pass(format!("{has}, under a title"));
    }
    let status = if prose >= 300 { Status::Warn } else { Status::Fail };
    let mut verdict = source.verdict(status, format!("{has}: {}", faults.join(", ")));
    verdict.trips_cap = status == Status::Fail && summary.needs_scripts();
    verdict
}

pub(super) fn semantics(seen: &Evidence) -> Judgement {
    let mut verdict = without_scripts(seen)?;
    if verdict.status == Status::Fail {
        (verdict.status, verdict.trips_cap) = (Status::Warn, false);
    }
    let hierarchy = headings(seen)?;
    Ok(if verdict.status == Status::Pass && hierarchy.status != Status::Pass {
        hierarchy
    } else {
        verdict
    })
}

pub(super) fn landmark(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let thing = "a main or article element, or role=\"main\"";
    Ok(page.source.wants(page.summary.has_main, thing, Status::Warn))
}

pub(super) fn headings(seen: &Evidence) -> Judgement {
    Ok(hierarchy(homepage(seen)?, Status::Pass))
}

pub(super) fn headings_if_any(seen: &Evidence) -> Judgement {
    Ok(hierarchy(homepage(seen)?, Status::Na))
}

fn hierarchy(Page { source, summary, .. }: &Page, without_headings: Status) -> Verdict {
    match summary.heading_jump {
        Some((before, level)) => source.warn(format!("goes from h{before} straight to h{level}")),
        None if summary.has_headings => source.pass("skips no heading level"),
        None => source.verdict(without_headings, "has no heading elements"),
    }
}

pub(super) fn density(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let density = density_of(page);
    let outcome = format!("is {density}% prose, and {MIN_DENSITY}% is the least");
    Ok(page.source.measured(density >= MIN_DENSITY, outcome))
}

/// Prose as a percentage of the source, halves up.
fn density_of(page: &Page) -> usize {
    let source = page.signs.source_chars.max(1);
    (page.summary.prose_chars * 200 + source) / (source * 2)
}

pub(super) fn length(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let prose = page.summary.prose_chars;
    let outcome = format!("has {prose} characters of prose, and 100,000 is the most");
    Ok(page.source.measured(prose <= 100_000, outcome))
}

pub(super) fn api_fact(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let thing = "an API fact: a versioned URL, api_key, a Bearer header, or GET or POST and a path";
    Ok(page.source.wants(page.signs.has_api_fact, thing, Status::Warn))
}

pub(super) fn description(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let has = page.summary.description_chars.is_some();
    Ok(page.source.wants(has, "a meta description", Status::Warn))
}

pub(super) fn long_description(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let Some(chars) = page.summary.description_chars else { return description(seen) };
    let outcome = format!("has a meta description of {chars} characters, and 50 is the least");
    Ok(page.source.measured(chars >= 50, outcome))
}

pub(super) fn json_ld(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let thing = "a script of type application/ld+json";
    Ok(page.source.wants(page.summary.has_json_ld, thing, Status::Warn))
}

pub(super) fn valid_json_ld(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    if !page.summary.has_json_ld {
        return json_ld(seen);
    }
    let parses = page.html().is_some_and(|outline| outline.has_valid_json_ld);
    Ok(page.source.wants(parses, "a JSON-LD script that parses", Status::Warn))
}

pub(super) fn canonical(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let thing = "a link element with rel=\"canonical\"";
    Ok(page.source.wants(page.summary.has_canonical, thing, Status::Warn))
}

pub(super) fn utf8(seen: &Evidence) -> Judgement {
    let (page, served) = (homepage(seen)?, seen.homepage().served.as_ref());
    let in_header = |Served { head, .. }: &Served| {
        head.header("content-type").is_some_and(|it| it.to_ascii_lowercase().contains("utf-8"))
    };
    let is_declared = page.summary.declares_utf8 || served.is_ok_and(in_header);
    let thing = "UTF-8 in its Content-Type or a meta element";
    Ok(page.source.wants(is_declared, thing, Status::Warn).unless(served.err()))
}

pub(super) fn fences(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    Ok(match signs.unclosed_fence {
        Some(line) => {
            source.warn("has a code fence that is never closed").at(format!("line {line}"))
        }
        None => source.pass("leaves no code fence open, if it has any"),
    })
}

pub(super) fn policies(seen: &Evidence) -> Judgement {
    let Page { source, signs, .. } = homepage(seen)?;
    Ok(match signs.policies.clash() {
        Some(clash) => source.warn(format!("states {clash}")),
        None => source.pass("has no known clash of terms; no other page was read"),
    })
}

pub(super) fn images(seen: &Evidence) -> Judgement {
    let page = homepage(seen)?;
    let Some(outline) = page.html().filter(|outline| outline.images > 0) else {
        return Ok(page.source.na("has no image that is more than decoration"));
    };
    let (described, images) = (outline.images_with_alt, outline.images);
    let outcome =
        format!("has alt on {described} of {}, and 90% is the least", count(images, "image"));
    Ok(page.source.measured(described * 10 >= images * 9, outcome))
}
