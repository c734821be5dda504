//! Judges what was kept of a site's pages. The findings change no status and no score.

mod page;
mod site;

use std::collections::{BTreeMap, BTreeSet};

use url::Url;

use crate::evidence::pages::{Body, Crawl, PageFacts, Twin};
use crate::pages::{PageCheck, PageFinding, PageReport, PageSize, Severity};
use crate::site::Site;
use crate::text::count;

/// From this many pages on, a defect that nine in ten of them have is the site's.
const MANY: usize = 5;
/// These are the site's even if it has fewer pages, provided that all of them lack the thing.
const CONVENIENCES: [PageCheck; 6] = [
    PageCheck::MARKDOWN_TWIN_MISSING,
    PageCheck::MARKDOWN_NOT_NEGOTIATED,
    PageCheck::MARKDOWN_VARY_MISSING,
    PageCheck::MARKDOWN_NOT_ADVERTISED,
    PageCheck::INDEX_NOT_SIGNPOSTED,
    PageCheck::PAGE_SOFT_404,
];

/// A finding, before it is put in the report's terms.
struct Defect<'a> {
    check: PageCheck,
    severity: Severity,
    url: &'a Url,
    subject: Option<&'a Url>,
    message: String,
    site_wide: bool,
    /// The document to change and its line, if that is not the start of the one at `url`.
    source: (Option<&'a Url>, Option<usize>),
}

impl<'a> Defect<'a> {
    fn new(check: PageCheck, url: &'a Url, message: impl Into<String>) -> Self {
        Self {
            check,
            severity: check.severity,
            url,
            subject: None,
            message: message.into(),
            site_wide: false,
            source: (None, None),
        }
    }

    fn with(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// A fail if it `is_grave`, and else a warn.
    fn grave(self, is_grave: bool) -> Self {
        self.with(if is_grave { Severity::Fail } else { Severity::Warn })
    }

    fn at(self, document: &'a Url, line: impl Into<Option<usize>>) -> Self {
        Self { source: (Some(document), line.into()), ..self }
    }
}

/// What is too long for some agents is a warn, and what is too long for most a fail.
fn too_long<'a>(check: PageCheck, url: &'a Url, thing: &str, chars: usize) -> Option<Defect<'a>> {
    let message =
        || format!("{thing} {chars} characters; many agents stop at 50,000, and most at 100,000");
    (chars > 50_000).then(|| Defect::new(check, url, message()).grave(chars > 100_000))
}

/// `file_of` gives the file behind a URL, in a folder.
pub(crate) fn report(
    site: &Site,
    crawl: &Crawl,
    file_of: impl Fn(&Url) -> Option<String>,
) -> PageReport {
    let has_twins = crawl.pages.iter().any(|page| matches!(page.twin, Twin::Sound));
    let of_pages = crawl
        .pages
        .iter()
        .flat_map(|it| page::defects(site, it, has_twins, !crawl.indexes.is_empty()));
    let robots = site.at("/robots.txt");
    let mut defects: Vec<_> = of_pages.chain(site::defects(site, crawl, &robots)).collect();
    defects.sort_by_key(|it| (it.check.id, it.url, it.subject, it.source.1));
    defects.dedup_by_key(|it| (it.check.id, it.url, it.subject));

    let failing: BTreeSet<_> =
        defects.iter().filter(|it| it.severity == Severity::Fail).map(|it| it.url).collect();
    let readable = crawl.pages.iter().filter(|page| !failing.contains(&page.url)).count();
    let mut by_check = BTreeMap::<_, Vec<_>>::new();
    defects
        .into_iter()
        .for_each(|defect| by_check.entry(defect.check.id).or_default().push(defect));
    let defects = by_check.into_values().flat_map(|alike| merged(site, crawl, alike));
    let finding = |Defect { check, severity, url, subject, message, site_wide, source }| {
        let file = file_of(source.0.unwrap_or(url));
        PageFinding {
            id: check.id,
            severity,
            url: site.show(url),
            subject: subject.map(|url| site.show(url)),
            message,
            site_wide,
            advice: check.advice.to_owned(),
            line: file.as_ref().map(|_| source.1.unwrap_or(1)),
            file,
        }
    };
    let mut sizes: Vec<_> = crawl.pages.iter().map(|page| size(site, page)).collect();
    sizes.sort_by(|a, b| a.url.cmp(&b.url));
    PageReport {
        found: crawl.found,
        read: crawl.pages.len(),
        readable,
        findings: defects.map(finding).collect(),
        unknown: BTreeSet::from_iter(crawl.unknown.iter().map(|url| site.show(url)))
            .into_iter()
            .collect(),
        left_out: crawl.left_out.clone(),
        sizes,
    }
}

/// The defects of one kind, as one at the target if they are the whole site's.
fn merged<'a>(site: &'a Site, crawl: &Crawl, mut alike: Vec<Defect<'a>>) -> Vec<Defect<'a>> {
    let (check, with_markdown) =
        (alike[0].check, crawl.pages.iter().filter(|it| it.markdown.is_some()).count());
    let of = match check {
        PageCheck::LINK_BROKEN => return alike,
        PageCheck::PAGE_SOFT_404 => crawl.not_found_trials.len(),
        PageCheck::PAGE_DISALLOWED => crawl.found,
        PageCheck::MARKDOWN_NOT_NEGOTIATED
        | PageCheck::MARKDOWN_VARY_MISSING
        | PageCheck::MARKDOWN_NOT_ADVERTISED
        | PageCheck::MARKDOWN_LINKS_RELATIVE
        | PageCheck::CACHE_TOO_LONG => with_markdown,
        _ => crawl.pages.len(),
    };
    let is_everywhere = CONVENIENCES.contains(&check) && alike.len() >= of;
    if !is_everywhere && (alike.len() < MANY || alike.len() * 10 < of * 9) {
        return alike;
    }
    let (all, severity) =
        (alike.len(), alike.iter().map(|it| it.severity).max().unwrap_or(check.severity));
    let first = alike.swap_remove(0);
    let places = if check == PageCheck::PAGE_SOFT_404 { "section" } else { "page" };
    let message = format!(
        "on {} of {}; at {}, {}",
        all.min(of),
        count(of, places),
        site.label(first.url),
        first.message
    );
    vec![Defect {
        url: &site.url,
        site_wide: true,
        message,
        severity,
        source: (first.source.0.or(Some(first.url)), first.source.1),
        ..first
    }]
}

fn size(site: &Site, page: &PageFacts) -> PageSize {
    let markdown_chars = page.markdown.as_ref().map(|markdown| markdown.chars);
    let chars =
        if let Body::Html(html) = &page.body { html.chars } else { markdown_chars.unwrap_or(0) };
    PageSize { url: site.show(&page.url), section: page.section.clone(), chars, markdown_chars }
}
