//! The order in which a site shows its pages, and which pages repeat others.

use std::collections::{HashMap, HashSet};

use crate::page::Page;

/// From the homepage, along "next" links; then by the links on the pages so far; then by name.
pub(crate) fn by_the_site(pages: Vec<Page>) -> Vec<Page> {
    let places: HashMap<_, _> = pages.iter().map(|it| it.file.as_str()).zip(0_usize..).collect();
    let place_of = |file: &str| places.get(file).copied();
    let next: Vec<_> = pages.iter().map(|page| place_of(page.next.as_deref()?)).collect();
    let mut previous = vec![None; pages.len()];
    for (page, next) in next.iter().enumerate().filter_map(|(page, next)| Some((page, (*next)?))) {
        previous[next].get_or_insert(page);
    }

    let mut chains = Chains { next, previous, ranks: vec![None; pages.len()], order: Vec::new() };
    chains.follow(place_of("index.html"));
    let mut explored = 0;
    for unlinked in 0..pages.len() {
        while let Some(&page) = chains.order.get(explored) {
            pages[page].links.iter().filter_map(|it| place_of(it)).for_each(|it| chains.join(it));
            explored += 1;
        }
        chains.join(unlinked);
    }
    let mut ranked: Vec<_> = chains.ranks.into_iter().zip(pages).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, page)| page).collect()
}

struct Chains {
    next: Vec<Option<usize>>,
    previous: Vec<Option<usize>>,
    ranks: Vec<Option<usize>>,
    order: Vec<usize>,
}

impl Chains {
    /// Adds the whole chain that a page is in, since a link may lead into its middle.
    fn join(&mut self, page: usize) {
        if self.ranks[page].is_some() {
            return;
        }
        let mut first = page;
        // A page has one next page, so a ring that is walked backwards ends where it began.
        while let Some(it) = self.previous[first].filter(|it| self.ranks[*it].is_none()) {
            first = it;
            if first == page {
                break;
            }
        }
        self.follow(Some(first));
    }

    fn follow(&mut self, mut page: Option<usize>) {
        while let Some(it) = page.filter(|it| self.ranks[*it].is_none()) {
            self.ranks[it] = Some(self.order.len());
            self.order.push(it);
            page = self.next[it];
        }
    }
}

/// For each page, the folder of the translation or the other version that it belongs to.
///
/// Such a folder repeats most of its files from the folder above, and is named like a version or
/// is in another language.
pub(crate) fn editions(pages: &[Page]) -> Vec<Option<&str>> {
    let by_file: HashMap<_, _> = pages.iter().map(|page| (page.file.as_str(), page)).collect();
    let mut counts = HashMap::<&str, (usize, usize)>::new();
    for page in pages {
        for (above, folder) in folders(&page.file) {
            let original = by_file.get(format!("{above}{}", &page.file[folder.len()..]).as_str());
            let name = folder[above.len()..].trim_end_matches('/');
            let repeats =
                original.is_some_and(|it| it.language != page.language || is_version(name));
            let (all, repeated) = counts.entry(folder).or_default();
            (*all, *repeated) = (*all + 1, *repeated + usize::from(repeats));
        }
    }
    counts.retain(|_, (all, repeated)| *repeated > 1 && *repeated * 2 > *all);
    let editions: HashSet<_> = counts.into_keys().collect();
    let innermost = |file| folders(file).map(|it| it.1).filter(|it| editions.contains(it)).last();
    pages.iter().map(|page| innermost(&page.file)).collect()
}

/// Each folder on the way to a file, after the folder above it.
fn folders(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = file.match_indices('/').map(|(slash, _)| slash + 1);
    ends.scan(0, |above, end| Some((&file[..std::mem::replace(above, end)], &file[..end])))
}

fn is_version(name: &str) -> bool {
    let number = name.strip_prefix('v').unwrap_or(name);
    (number.starts_with(|it: char| it.is_ascii_digit()) && (number != name || name.contains('.')))
        || matches!(name, "next" | "dev" | "nightly")
}
