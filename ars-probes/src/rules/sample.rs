//! What is on the sample's pages: tables, fences, images, policies and links.

use std::sync::Arc;

use ars_registry::Status;

use super::links;
use super::markdown::RAGGED_ROW;
use super::verdict::{Judgement, Missing, Sought, Verdict};
use crate::evidence::links::{LinkCheck, Pagination, RelativeLinks};
use crate::evidence::page::Page;
use crate::evidence::policies::Policies;
use crate::evidence::sample::Sample;
use crate::evidence::{Citation, Evidence, Miss};
use crate::parse::html::Outline;
use crate::text::{count, quote};

impl Sample {
    /// A verdict on the sample as a whole.
    pub(super) fn verdict(&self, status: Status, outcome: impl AsRef<str>) -> Verdict {
        self.verdict_on(self.pages(), status, outcome)
    }

    /// A verdict on the sample that some of its `pages` decide.
    fn verdict_on<'a>(
        &self,
        pages: impl Iterator<Item = &'a Arc<Page>>,
        status: Status,
        outcome: impl AsRef<str>,
    ) -> Verdict {
        let size = count(self.pairs.len(), "page");
        let message = format!("the sample of {size} {}", outcome.as_ref());
        Verdict::new(status, message).also_at(pages.map(|page| &page.source.url))
    }

    /// There is nothing to judge, unless it is on a page that was not read.
    pub(super) fn lacks(&self, thing: &str) -> Verdict {
        self.verdict(Status::Na, format!("has no {thing}")).unless(self.doubt.as_ref())
    }
}

/// The sample, unless trouble kept a page from it that might have changed any verdict.
fn whole_sample<'a>(seen: &Evidence<'a>) -> Result<&'a Sample, Missing> {
    let sample = seen.sample();
    sample.doubt.as_ref().and_then(Miss::if_troubled).map_or(Ok(sample), Err).or_skip()
}

pub(super) fn tables(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    let ragged = sample.markdown().find_map(|(page, outline)| Some((page, outline.ragged_row?)));
    Ok(match (ragged, sample.markdown().map(|(_, outline)| outline.tables).sum()) {
        (Some((page, line)), _) => page.source.warn(RAGGED_ROW).at(format!("line {line}")),
        (None, 0) => sample.lacks("Markdown with a table"),
        (None, tables) => {
            let tables = count(tables, "Markdown table");
            sample.verdict(Status::Pass, format!("has {tables}, and no ragged row"))
        }
    })
}

pub(super) fn fences(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    let open = sample.markdown().find_map(|(page, outline)| Some((page, outline.unclosed_fence?)));
    Ok(match (open, sample.markdown().map(|(_, outline)| outline.fences).sum()) {
        (Some((page, line)), _) => {
            page.source.warn("has a code fence that is never closed").at(format!("line {line}"))
        }
        (None, 0) => sample.lacks("Markdown with a code fence"),
        (None, fences) => {
            let fences = count(fences, "code fence");
            sample.verdict(Status::Pass, format!("has {fences}, and none is left open"))
        }
    })
}

pub(super) fn images(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    let total = |of: fn(&Outline) -> usize| sample.pages().filter_map(|it| it.html()).map(of).sum();
    let (images, described): (usize, usize) =
        (total(|page| page.images), total(|page| page.described_images));
    if images == 0 {
        return Ok(sample.lacks("image that is more than decoration"));
    }
    let has = format!("has alt text in words on {described} of {}", count(images, "image"));
    Ok(if described * 10 >= images * 9 {
        sample.verdict(Status::Pass, has)
    } else {
        let lacks_some =
            |page: &&Arc<Page>| page.html().is_some_and(|it| it.described_images < it.images);
        sample.verdict_on(
            sample.pages().filter(lacks_some),
            Status::Warn,
            format!("{has}, and 90% is the least"),
        )
    })
}

pub(super) fn policies(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    let stated = sample.pairs.iter().map(|(page, markdown)| {
        (page, markdown.iter().fold(page.signs.policies, |own, it| own.and(it.signs.policies)))
    });
    let stated: Vec<_> = stated.filter(|(_, policies)| *policies != Policies::default()).collect();
    if stated.len() < 2 {
        return Ok(sample.lacks("two that state a policy on refunds or rate limits"));
    }
    let together = stated.iter().fold(Policies::default(), |all, (_, own)| all.and(*own));
    let (status, outcome) = match together.clash() {
        Some(clash) => (Status::Warn, format!("states {clash}")),
        None => (Status::Pass, format!("has {} with a policy, and no known clash", stated.len())),
    };
    Ok(sample.verdict_on(stated.iter().map(|(page, _)| *page), status, outcome))
}

pub(super) fn pagination(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    let neighbours = match seen.pagination() {
        Pagination::Unmarked { page, part } => {
            let fault = "links to more of itself, but has no link with rel next or prev";
            return Ok(page.warn(fault).at(seen.site.show(part)));
        }
        Pagination::Marked(neighbours) => neighbours,
    };
    if neighbours.is_empty() {
        return Ok(sample.lacks("page that goes on in another"));
    }
    let mut doubts = Vec::new();
    for (page, link) in neighbours {
        match link {
            LinkCheck::Resolves => {}
            LinkCheck::Broken(miss) if miss.clone().doubt().is_none() => {
                let fault = format!("has a broken link with rel next or prev: {}", miss.explain());
                return Ok(page.warn(fault).also_at(&miss.url));
            }
            LinkCheck::Broken(miss) | LinkCheck::LeftOut(miss) => doubts.push(miss.clone()),
        }
    }
    Miss::all(doubts).map_or(Ok(()), Err).or_skip()?;
    let pages = count(neighbours.len(), "paginated page");
    Ok(sample
        .verdict(Status::Pass, format!("has {pages}, each with a rel next or prev that resolves")))
}

pub(super) fn relative_links(seen: &Evidence) -> Judgement {
    let sample = whole_sample(seen)?;
    Ok(match (seen.relative_links(), sample.markdown().next()) {
        (RelativeLinks::AboveRoot { page, href }, _) => {
            page.warn(format!("has the link {}, which climbs above the root", quote(href)))
        }
        (RelativeLinks::Followed(followed), Some((first, _))) if !followed.is_empty() => {
            let asked = "the sample's Markdown".into();
            let source = Citation { asked, url: first.source.url.clone() };
            links::resolve(&source, followed, Miss::undecided_if_faulty)
        }
        _ => sample.lacks("Markdown with a relative link"),
    })
}

pub(super) fn plain_text(seen: &Evidence) -> Judgement {
    whole_sample(seen)?;
    let source = seen.plain_text().clone().map_err(Miss::undecided_if_faulty).or_warn()?;
    Ok(source.pass("gave the page as UTF-8 text"))
}
