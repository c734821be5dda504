//! `llms-full.txt`: every page in one file.

use crate::draft::Draft;
use crate::site::Site;
use crate::{Error, Kind, order};

pub(super) const NAME: &str = "llms-full.txt";

/// Whether the site will have the file. It takes the pages' Markdown, to need no second copy.
pub(crate) fn plan(site: &mut Site<'_>, draft: &mut Draft) -> Result<bool, Error> {
    if site.pages.is_empty() || !draft.may_write(NAME)? {
        return Ok(!site.pages.is_empty());
    }
    let mut text = super::preamble(site, None);
    // Translations and other versions would say everything again, and some of it differently.
    let is_main: Vec<_> = order::editions(&site.pages).iter().map(Option::is_none).collect();
    for (page, _) in site.pages.iter_mut().zip(is_main).filter(|(_, is_main)| *is_main) {
        let markdown = std::mem::take(&mut page.markdown);
        text.extend(["\n---\n\nSource: <", &page.url, ">\n\n", &markdown, "\n"]);
    }
    draft.put(Kind::FullText, NAME, text)
}
