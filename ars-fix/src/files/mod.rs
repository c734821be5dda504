//! The files that are derived from a site. Each module has a `plan`, which adds to the draft.

pub(crate) mod catalog;
pub(crate) mod full_text;
pub(crate) mod head;
pub(crate) mod host;
pub(crate) mod index;
pub(crate) mod robots;
pub(crate) mod sitemap;
pub(crate) mod twin;

use crate::address::name_of;
use crate::draft::Draft;
use crate::folder::Listing;
use crate::site::Site;
use crate::text::markdown;
use crate::{Error, Kind, seal};

/// What was written on request, robots.txt and a host's files, stays when the request is left out.
pub(crate) fn remove_stale(listing: &Listing, draft: &mut Draft) -> Result<(), Error> {
    for file in &listing.files {
        let kind = match name_of(file) {
            full_text::NAME => Kind::FullText,
            _ if file == catalog::NAME => Kind::ApiCatalog,
            name if name.ends_with(".md") => Kind::Twin,
            name if name.starts_with("llms") && name.ends_with(".txt") => Kind::Index,
            name if name.starts_with("sitemap") && name.ends_with(".xml") => Kind::Sitemap,
            _ => continue,
        };
        draft.remove_if_stale(kind, file)?;
    }
    Ok(())
}

/// How an index or the full text begins. The seal is here, where llms.txt allows free text.
fn preamble(site: &Site<'_>, part: Option<&str>) -> String {
    let part = part.map(|it| format!(": {it}")).unwrap_or_default();
    let title = markdown(&format!("{}{part}", site.name));
    let summary = site.summary.as_ref().map(|it| format!("> {}\n\n", markdown(it)));
    format!("# {title}\n\n{}<!-- {} -->\n", summary.unwrap_or_default(), seal::BLANK)
}
