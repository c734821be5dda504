//! Works out where a built site is published, from what its own files say.

use url::Url;

use crate::fetcher::folder::Folder;
use crate::parse::{html, sitemap};
use crate::site::{folder_of, names_html, policy, with_path};

const SAMPLED_LOCATIONS: usize = 1_000;

/// The URL, and what it was taken from.
pub(crate) fn infer_public_url(folder: &Folder) -> Option<(Url, &'static str)> {
    let read = |name: &str| Folder::read(&folder.locate_file(folder.site_root().join(name))?).ok();
    let (_, page) = html::read(&String::from_utf8_lossy(&read("index.html")?), true).ok()?;
    let public = |href: &str| Url::parse(href).ok().filter(|url| policy::check(url).is_ok());
    let canonical =
        page.links.iter().find(|link| link.is("canonical")).and_then(|it| public(&it.href));
    let in_sitemap = || {
        let file = ["sitemap.xml", "sitemap-0.xml"]
            .into_iter()
            .find_map(|name| sitemap::parse(&read(name)?, SAMPLED_LOCATIONS))?;
        let urls =
            file.locations.iter().filter(|_| !file.is_index).filter_map(|it| public(&it.href));
        urls.min_by_key(|url| url.path().len())
    };
    let (url, source) = canonical
        .map(|url| (url, "canonical link"))
        .or_else(|| Some((in_sitemap()?, "sitemap")))?;
    let path = match folder_of(&url) {
        path if names_html(path) => path.rsplit_once('/')?.0,
        path => path,
    };
    // The part of the path that is in the folder, such as `/en`, is no prefix of the folder.
    let is_inside =
        |rest: &str| !rest.is_empty() && folder.locate(folder.site_root().join(rest)).is_some();
    let inside =
        path.match_indices('/').map(|(start, _)| start).find(|start| is_inside(&path[start + 1..]));
    Some((with_path(&url, &format!("{}/", &path[..inside.unwrap_or(path.len())])), source))
}
