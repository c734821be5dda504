//! llms.txt, its links, and llms-full.txt.

use ars_registry::Status;
use url::Url;

use super::content::homepage;
use super::links;
use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;

pub(super) fn existence(seen: &Evidence) -> Judgement {
    Ok(seen.llms_txt().or_warn()?.source.pass("gave a text file"))
}

pub(super) fn optional(seen: &Evidence) -> Judgement {
    seen.llms_txt().or_na()?;
    existence(seen)
}

pub(super) fn format(seen: &Evidence) -> Judgement {
    let file = seen.llms_txt().or_na()?;
    let faults = [
        (!file.has_title).then(|| "does not begin with \"# \" and a title".to_owned()),
        (file.filled_lines < 5)
            .then(|| format!("has {} of the 5 lines of text needed", file.filled_lines)),
        file.hrefs.is_empty().then(|| "has no Markdown link".to_owned()),
        (!(100..=30_000).contains(&file.chars))
            .then(|| format!("has {} characters, not 100 to 30,000", file.chars)),
    ];
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    Ok(if faults.is_empty() {
        file.source.pass("has a title, 5 or more lines, a link and a fitting length")
    } else {
        file.source.warn(faults.join("; "))
    })
}

pub(super) fn links(seen: &Evidence) -> Judgement {
    let file = seen.llms_txt().or_na()?;
    Ok(match &seen.llms_links()[..] {
        [] => file.source.warn("has no Markdown link to an http(s) URL"),
        followed => links::resolve(&file.source, followed, |miss| miss),
    })
}

pub(super) fn mentioned(seen: &Evidence) -> Judgement {
    seen.llms_txt().or_na()?;
    let page = homepage(seen)?;
    Ok(page.source.wants(page.signs.mentions_llms_txt, "a mention of llms.txt", Status::Warn))
}

pub(super) fn linked(seen: &Evidence) -> Judgement {
    seen.llms_txt().or_na()?;
    let page = homepage(seen)?;
    let is_it =
        |url: &Url| seen.site.owns(url) && url.path().to_ascii_lowercase().ends_with("/llms.txt");
    let is_linked = page.links(seen.site, |_| true).iter().any(is_it);
    Ok(page.source.wants(is_linked, "a link to its llms.txt", Status::Warn))
}

pub(super) fn full_text(seen: &Evidence) -> Judgement {
    Ok(seen.llms_full().or_na()?.source.pass("gave a text file"))
}
