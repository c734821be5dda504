//! The board of sites.

mod files;
mod findings;
mod pager;
mod scan;
mod site;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use askama::Template;

use self::files::Files;
use self::findings::Findings;
use self::pager::{Pager, SITES_A_PAGE};
use self::scan::{Scan, Texts};
use self::site::Site;
use super::output::Output;
use super::{Board, BoardError, Summary, Tally, ranks};
use crate::batch::Outcome;
use crate::report::Report;
use crate::{Layer, Rubric};

#[derive(Template)]
#[template(path = "board/sites.html")]
struct RankingPage<'a> {
    title: &'a str,
    rubric: Rubric,
    summary: &'a Summary,
    pager: Pager,
    ranked: &'a [Site],
    unranked: &'a [Site],
}

#[derive(Template)]
#[template(path = "board/site.html")]
struct SitePage<'a> {
    title: &'a str,
    rubric: Rubric,
    site: &'a Site,
    report: Report<'a>,
}

#[derive(Template)]
#[template(path = "board/findings.html")]
struct FindingsPage<'a> {
    title: &'a str,
    rubric: Rubric,
    summary: &'a Summary,
    findings: Findings,
}

/// Reads every scan once to rank it, and those that get a page once more.
pub(super) fn build(board: &Board, out: &Path, mut tally: Tally) -> Result<Summary, BoardError> {
    let title = board.title.as_deref().unwrap_or("Agent readiness of sites");
    let (files, rubric) = (Files::under(&board.folder), board.rubric);
    let mut sites = read(&files, rubric, &mut tally);
    if sites.is_empty() {
        return Err(BoardError::NoScorecards(board.folder.clone()));
    }
    let ranked = rank(&mut sites);
    let summary = Summary { ranked, unranked: sites.len() - ranked, ..tally.summary };

    let mut output = Output::open(out)?;
    for site in sites.iter_mut().take(board.details) {
        // A batch that ends meanwhile may move the lines of its file.
        let card = files.read_again(site.shown().place).filter(|card| card.target == site.target);
        if let Some(card) = card {
            site.has_page = true;
            let page = SitePage { title, rubric, site, report: Report::new(&card) };
            output.page(&site.page(), &page)?;
        }
    }
    for site in &sites {
        if let Some(badge) = &site.shown().badge {
            output.write(&format!("badge/{}.svg", site.slug), &**badge)?;
        }
    }
    let pages = sites.len().div_ceil(SITES_A_PAGE);
    for (sites, page) in sites.chunks(SITES_A_PAGE).zip(1..) {
        let (ranked, unranked) = sites.split_at(sites.partition_point(|it| it.rank.is_some()));
        let (pager, summary) = (Pager { page, pages }, &summary);
        let ranking = RankingPage { title, rubric, summary, pager, ranked, unranked };
        output.page(&Pager::path(&page), &ranking)?;
    }
    if let Some(findings) = Findings::of(&sites[..ranked], rubric) {
        output
            .page("findings.html", &FindingsPage { title, rubric, summary: &summary, findings })?;
    }
    output.csv(COLUMNS, sites.iter().map(row))?;
    output.finish()?;
    Ok(summary)
}

fn read(files: &Files, rubric: Rubric, tally: &mut Tally) -> Vec<Site> {
    let (mut by_target, mut texts) = (BTreeMap::<_, Vec<_>>::new(), Texts::default());
    files.for_each(|place, stored| match stored {
        Ok((time, Outcome::Scorecard(card))) => {
            let scan = Scan::new(place, time, &card, rubric, &mut texts);
            by_target.entry(card.target).or_insert_with(|| Vec::with_capacity(1)).push(scan);
        }
        Ok((_, Outcome::Error(_))) => tally.summary.failed_scans += 1,
        Err(problem) => tally.leave_off(problem),
    });
    by_target.into_iter().map(|(target, scans)| Site::new(target, scans)).collect()
}

/// Puts the sites that can rank first, the best at the top, and says how many they are.
fn rank(sites: &mut [Site]) -> usize {
    let score = |site: &Site| Some(site.shown()).filter(|it| it.bar.is_none()).map(|it| it.score);
    sites.sort_by_cached_key(|site| Reverse(score(site)));
    let scores: Vec<_> = sites.iter().map_while(score).collect();
    for (site, rank) in sites.iter_mut().zip(ranks(&scores)) {
        site.rank = Some(rank);
    }
    scores.len()
}

/// A count with its thousands set off.
fn grouped(count: &usize) -> String {
    match count / 1_000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(&thousands), count % 1_000),
    }
}

const COLUMNS: [&str; 12] = [
    "rank",
    "target",
    "score",
    "grade",
    "band",
    "archetype",
    "checks_measured",
    "checks_registered",
    "score_version",
    "scanned_at",
    "note",
    "page",
];

fn row(site: &Site) -> [String; COLUMNS.len()] {
    let scan = site.shown();
    let if_complete = |cell: String| if scan.range.is_none() { cell } else { String::new() };
    [
        site.rank.map(|rank| rank.to_string()).unwrap_or_default(),
        site.target.clone(),
        if_complete(scan.score.to_string()),
        if_complete(scan.grade.to_string()),
        if_complete(scan.grade.band().to_string()),
        scan.archetype.to_string(),
        scan.measured.to_string(),
        scan.registered.to_string(),
        scan.score_version.to_string(),
        format!("{:.0}", scan.time),
        scan.bar.map_or_else(|| scan.notes().join("; "), str::to_owned),
        if site.has_page { site.page() } else { String::new() },
    ]
}
