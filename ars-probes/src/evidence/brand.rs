//! What outside services know of the site's brand.

use url::Url;

use super::{Citation, Found};

pub(crate) struct WikidataItem {
    pub(crate) source: Citation,
    /// `None` if the search found no item.
    pub(crate) official_sites: Option<Vec<Url>>,
}

pub(crate) struct NpmPackage {
    pub(crate) source: Citation,
    pub(crate) name: String,
    /// Each field of its manifest that holds a link. `None` if there is no such package.
    pub(crate) links: Option<Vec<(&'static str, String)>>,
}

/// An entry of this brand in a directory.
pub(crate) struct Listing {
    pub(crate) source: Citation,
    pub(crate) name: String,
}

pub(crate) struct Searches {
    pub(crate) engine: String,
    /// How many of the best hits were read.
    pub(crate) top: usize,
    /// Each query, and the pages that it found in order of rank.
    pub(crate) results: Vec<(String, Found<Vec<Url>>)>,
}
