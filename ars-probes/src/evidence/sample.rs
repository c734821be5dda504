//! A sample of the site's pages: the homepage, and the first few that llms.txt or the sitemap lists.

use std::sync::Arc;

use super::Miss;
use super::page::{Markdown, Page};
use crate::parse::markdown::MarkdownOutline;

#[derive(Default)]
pub(crate) struct Sample {
    /// Each page that could be read, with the Markdown that is served beside it.
    pub(crate) pairs: Vec<(Arc<Page>, Option<Arc<Page>>)>,
    /// The requests that might have added to it.
    pub(crate) doubt: Option<Miss>,
}

impl Sample {
    pub(crate) fn add(&mut self, page: Arc<Page>, markdown: Option<&Markdown>) {
        let form = markdown.filter(|_| page.html().is_some()).map(Markdown::best).transpose();
        let form = form.unwrap_or_else(|miss| {
            self.miss(miss);
            None
        });
        self.pairs.push((page, form.cloned()));
    }

    pub(crate) fn miss(&mut self, miss: Miss) {
        self.doubt = Miss::all(self.doubt.take().into_iter().chain(miss.doubt()));
    }

    /// The pages as a browser gets them.
    pub(crate) fn pages(&self) -> impl Iterator<Item = &Arc<Page>> {
        self.pairs.iter().map(|(page, _)| page)
    }

    /// Each page, and then its Markdown.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Arc<Page>> {
        self.pairs.iter().flat_map(|(page, markdown)| [Some(page), markdown.as_ref()]).flatten()
    }

    pub(crate) fn markdown(&self) -> impl Iterator<Item = (&Arc<Page>, &MarkdownOutline)> {
        self.documents().filter_map(|page| Some((page, page.markdown()?)))
    }
}
