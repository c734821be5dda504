//! The site as a whole: which of its files are pages, their order, and what it calls itself.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use ars_probes::RobotsTxt;
use url::Url;

use crate::address::{Address, files_for, has_extension, name_of};
use crate::draft::Draft;
use crate::folder::{Folder, Listing};
use crate::page::{self, Page, Reading, Source};
use crate::{Error, order, parallel};

/// A longer page that is named for a status explains it, and is not shown for it.
const ERROR_PAGE_BYTES: usize = 500;
/// Crawlers read 500 KiB of robots.txt.
const ROBOTS_BYTES: usize = 512_000;

pub(crate) struct Site<'a> {
    pub(crate) folder: &'a Folder,
    pub(crate) listing: &'a Listing,
    pub(crate) address: &'a Address,
    excluded: &'a [String],
    /// In the site's own order.
    pub(crate) pages: Vec<Page>,
    /// HTML documents that get nothing, and so lose the links that they once got.
    pub(crate) others: Vec<(&'a str, Source)>,
    pub(crate) robots: RobotsTxt,
    pub(crate) name: String,
    pub(crate) summary: Option<String>,
}

impl<'a> Site<'a> {
    pub(crate) fn read(
        folder: &'a Folder,
        listing: &'a Listing,
        address: &'a Address,
        excluded: &'a [String],
        draft: &mut Draft,
    ) -> Result<Self, Error> {
        let has_robots = address.is_root() && folder.path("robots.txt").is_file();
        let robots = has_robots.then(|| folder.read("robots.txt", ROBOTS_BYTES)).transpose()?;
        let robots = RobotsTxt::parse(&String::from_utf8_lossy(&robots.unwrap_or_default()));
        let (pages, others, name) = (Vec::new(), Vec::new(), String::new());
        let mut site =
            Self { folder, listing, address, excluded, pages, others, robots, name, summary: None };
        site.read_pages(draft)?;
        site.pages = order::by_the_site(std::mem::take(&mut site.pages));
        site.name = site_name(&site.pages)
            .unwrap_or_else(|| address.url().host_str().unwrap_or_default().to_owned());
        site.summary = take_summary(&mut site.pages);
        site.note_another_address(draft);
        Ok(site)
    }

    /// Whether a file is neither hidden nor excluded.
    pub(crate) fn publishes(&self, file: &str) -> bool {
        let is_under = |path: &String| {
            file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        !file.split('/').any(|part| part.starts_with('.') && part != ".well-known")
            && !self.excluded.iter().any(is_under)
    }

    /// The file that a URL leads to.
    pub(crate) fn file_at(&self, url: &Url) -> Option<&'a str> {
        file_at(self.listing, self.address, url)
    }

    /// Whether robots.txt keeps a crawler from a page that it would get in llms-full.txt.
    fn is_disallowed(&self, page: &Page, crawlers: &[&str]) -> bool {
        let origin = self.address.url().as_str().trim_end_matches('/');
        let path = page.url.strip_prefix(origin).unwrap_or(&page.url);
        crawlers.iter().any(|crawler| !self.robots.allows(crawler, path))
    }

    fn read_pages(&mut self, draft: &mut Draft) -> Result<(), Error> {
        let (folder, listing, address) = (self.folder, self.listing, self.address);
        let is_html = |file: &&String| has_extension(file, &["html", "htm"]);
        let files: Vec<_> = listing.files.iter().filter(is_html).collect();
        let readings = parallel::map(&files, |file| {
            let bytes = folder.read(file, page::MAX_BYTES + 1)?;
            Ok::<_, Error>(page::read(file, &bytes, address, &|url| file_at(listing, address, url)))
        });
        let crawlers: HashSet<_> = self.robots.agents().collect();
        let crawlers = crawlers.into_iter().filter(|it| self.robots.allows(it, "/llms-full.txt"));
        let crawlers: Vec<_> = crawlers.collect();
        let (mut pages, mut others) = (Vec::new(), Vec::new());
        for (file, reading) in files.into_iter().zip(readings) {
            let reading = reading?;
            let is_wanted = self.publishes(file) && !is_generated_extra(file, &reading);
            match reading {
                Reading::Fragment => {}
                Reading::Refused(reason) if is_wanted => {
                    draft.leave("page-not-read", reason, Some(file));
                }
                Reading::Refused(_) => {}
                Reading::Page(page) if is_wanted && self.is_disallowed(&page, &crawlers) => {
                    let message = "robots.txt keeps a crawler from these pages, so they get no \
                        twin and are not listed: a copy would get around the rule.";
                    draft.leave("page-disallowed", message, Some(file));
                    others.push((file.as_str(), page.source));
                }
                Reading::Page(page) if is_wanted => pages.push(*page),
                Reading::Page(page) => others.push((file, page.source)),
                Reading::Blank(source) if is_wanted => {
                    let message = "Render these pages when the site is built. Without scripts \
                        they have no text, so there is nothing to make a twin from.";
                    draft.leave("page-has-no-text", message, Some(file));
                    others.push((file, source));
                }
                Reading::Blank(source) | Reading::NoPage(source) => others.push((file, source)),
            }
        }
        for file in listing.links.iter().chain(&listing.unnamed).filter(is_html) {
            let message = "These pages are symbolic links or have names that are not UTF-8, so \
                they were left alone. Make them ordinary files to include them.";
            draft.leave("page-not-read", message, Some(file));
        }
        (self.pages, self.others) = (pages, others);
        Ok(())
    }

    /// A wrong public URL would put a wrong link into every file.
    fn note_another_address(&self, draft: &mut Draft) {
        let Some(home) = self.pages.first() else { return };
        if let Some(own) = home.canonical.as_ref().filter(|it| self.file_at(it).is_none()) {
            let message = format!(
                "Check the public URL. By {}, this page is at {}, but it names {own} as its own \
                 address.",
                self.address.url(),
                home.url
            );
            draft.leave("other-address", &message, Some(&home.file));
        }
    }
}

fn file_at<'a>(listing: &'a Listing, address: &Address, url: &Url) -> Option<&'a str> {
    files_for(&address.within(url)?).iter().find_map(|it| listing.files.get(it)).map(String::as_str)
}

/// What generators add to a site that is no content: error pages, and indexes of words.
fn is_generated_extra(file: &str, reading: &Reading) -> bool {
    let is_short =
        !matches!(reading, Reading::Page(page) if page.markdown.len() > ERROR_PAGE_BYTES);
    let stem = file.rsplit_once('.').map_or(file, |it| it.0);
    let stem = stem.strip_suffix("/index").unwrap_or(stem);
    match name_of(stem) {
        "404" | "500" | "50x" => stem == "404" || is_short,
        name => matches!(name, "genindex" | "py-modindex"),
    }
}

/// The name that most pages give the site, else the first page's title.
fn site_name(pages: &[Page]) -> Option<String> {
    let mut votes = BTreeMap::<&str, usize>::new();
    for name in pages.iter().filter_map(|page| page.site_name.as_deref()) {
        *votes.entry(name).or_default() += 1;
    }
    let winner = votes.into_iter().min_by_key(|(_, count)| Reverse(*count));
    let winner = winner.filter(|(_, count)| count * 2 >= pages.len()).map(|(name, _)| name);
    winner.or(pages.first().map(|page| page.title.as_str())).map(str::to_owned)
}

/// Generators repeat the site's description on pages that have none, where it says nothing.
fn take_summary(pages: &mut [Page]) -> Option<String> {
    let mut uses = HashMap::<&String, usize>::new();
    for description in pages.iter().filter_map(|page| page.description.as_ref()) {
        *uses.entry(description).or_default() += 1;
    }
    let repeated = uses.into_iter().find(|(_, count)| *count > 1 && count * 2 > pages.len());
    let home = pages.first().filter(|page| page.file == "index.html");
    let summary = repeated.map(|(text, _)| text).or(home.and_then(|it| it.description.as_ref()));
    let summary = summary.cloned();
    for page in pages.iter_mut().filter(|it| it.file != "index.html" && it.description == summary) {
        page.description = None;
    }
    summary
}
