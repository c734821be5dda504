//! The folders that are sections of a site, and what the site calls them.

use std::collections::{HashMap, HashSet};

use crate::address::{folder_of, name_of};
use crate::page::{self, MenuGroup, Page};
use crate::site::Site;
use crate::{Error, parallel};

/// A theme may unfold only the section that a page is in, so one page of each is read again.
const MAX_MENUS: usize = 100;
/// mdBook keeps its menu in a file of its own.
const MENU_FILE: &str = "toc.html";

pub(crate) struct Sections<'a> {
    /// For each folder with an index page and more in it, the title of that page.
    indexed: HashMap<&'a str, &'a str>,
    /// For other folders, the label under which a menu lists their pages.
    labels: HashMap<&'a str, String>,
}

impl<'a> Sections<'a> {
    pub(crate) fn read(site: &'a Site<'_>) -> Result<Self, Error> {
        let mut sections = Self { indexed: indexed(&site.pages), labels: HashMap::new() };
        let (mut sizes, mut with_menus) = (HashMap::<&str, usize>::new(), Vec::new());
        for page in &site.pages {
            let size = sizes.entry(sections.of(&page.file)).or_default();
            *size += 1;
            with_menus.extend((*size == 1).then_some(page.file.as_str()));
        }
        with_menus.truncate(MAX_MENUS);
        with_menus.extend(site.others.iter().map(|it| it.0).find(|it| *it == MENU_FILE));
        let menus = parallel::map(&with_menus, |file| {
            let bytes = site.folder.read(file, page::MAX_BYTES)?;
            Ok::<_, Error>(page::read_menu(file, &bytes, site.address, &|url| site.file_at(url)))
        });
        for menu in menus {
            for MenuGroup { label, files } in menu? {
                let Some(section) = files.first().map(|it| sections.of(it)) else { continue };
                let own = files.iter().take_while(|it| sections.of(it) == section);
                if Some(&own.collect::<HashSet<_>>().len()) == sizes.get(section) {
                    sections.labels.entry(section).or_insert(label);
                }
            }
        }
        sections.labels.remove("");
        // A lone label is that of the whole menu, such as "Contents".
        if sections.labels.len() == 1 {
            sections.labels.clear();
        }
        Ok(sections)
    }

    /// The folder of a page's section. One that holds only its own index.html is no section.
    pub(crate) fn of<'f>(&self, file: &'f str) -> &'f str {
        match folder_of(file) {
            folder if self.indexed.contains_key(folder) || name_of(file) != "index.html" => folder,
            folder => folder_of(folder.trim_end_matches('/')),
        }
    }

    pub(crate) fn title<'s>(&'s self, folder: &'s str) -> &'s str {
        let label = || self.labels.get(folder).map(String::as_str);
        let own = self.indexed.get(folder).copied().or_else(label);
        own.unwrap_or(name_of(folder.trim_end_matches('/')))
    }
}

fn indexed(pages: &[Page]) -> HashMap<&str, &str> {
    let mut counts = HashMap::<&str, usize>::new();
    for page in pages {
        for (slash, _) in page.file.match_indices('/') {
            *counts.entry(&page.file[..=slash]).or_default() += 1;
        }
    }
    let indexes = pages.iter().filter(|page| name_of(&page.file) == "index.html");
    let titles = indexes.map(|page| (folder_of(&page.file), page.title.as_str()));
    titles.filter(|(folder, _)| counts.get(folder).is_some_and(|count| *count > 1)).collect()
}
