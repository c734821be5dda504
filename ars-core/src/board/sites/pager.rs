//! The ranking's pages, and the links between them.

/// With the longest names and commands, a page of this many stays well under 1 MB.
pub(super) const SITES_A_PAGE: usize = 250;

#[derive(Clone, Copy)]
pub(super) struct Pager {
    /// Counted from 1.
    pub(super) page: usize,
    pub(super) pages: usize,
}

impl Pager {
    /// The page's path in the board.
    pub(super) fn path(page: &usize) -> String {
        if *page == 1 { "index.html".to_owned() } else { format!("ranking/{page}.html") }
    }

    /// The way from this page to the top of the board.
    pub(super) fn root(&self) -> &'static str {
        if self.page == 1 { "" } else { "../" }
    }

    /// The pages to link to: the ends, the neighbours, and steps of ten, a hundred and a thousand.
    pub(super) fn near(&self) -> Vec<usize> {
        let steps = [0, 1, 2, 10, 100, 1_000].into_iter();
        let around = steps.flat_map(|step| [self.page.saturating_sub(step), self.page + step]);
        let mut near: Vec<_> = around.chain([1, self.pages]).collect();
        near.retain(|page| (1..=self.pages).contains(page));
        near.sort_unstable();
        near.dedup();
        near
    }

    pub(super) fn is_at(&self, page: &usize) -> bool {
        self.page == *page
    }

    /// Whether the links leave out the page before this one.
    pub(super) fn skips_before(&self, page: &usize) -> bool {
        *page > 1 && !self.near().contains(&(page - 1))
    }
}
