//! A sitemap, for a site that has none. It has no dates, since a build's are not the content's.

use crate::draft::Draft;
use crate::page::Page;
use crate::site::Site;
use crate::text::markup;
use crate::{Error, Kind, seal};

const NAME: &str = "sitemap.xml";
const USUAL_NAMES: [&str; 5] =
    [NAME, "sitemap-index.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt"];
/// The protocol's limit for one file.
const MAX_URLS: usize = 50_000;

/// The file of the sitemap that the site will have, if it is known.
pub(crate) fn plan(site: &Site<'_>, draft: &mut Draft) -> Result<Option<String>, Error> {
    for name in USUAL_NAMES {
        if !draft.may_write(name)? {
            return Ok(Some(name.to_owned()));
        }
    }
    let own_url = site.address.of(NAME);
    let is_elsewhere = site.robots.sitemaps().iter().any(|url| *url != own_url)
        || site.pages.iter().any(|page| page.names_sitemap);
    let is_original = |page: &&Page| {
        page.canonical.as_ref().and_then(|it| site.file_at(it)).is_none_or(|it| it == page.file)
    };
    let urls: Vec<_> = site.pages.iter().filter(is_original).map(|it| it.url.clone()).collect();
    if is_elsewhere || urls.is_empty() {
        return Ok(None);
    }
    let text = if urls.len() <= MAX_URLS {
        xml("urlset", "url", &urls)
    } else {
        let (mut names, mut parts) =
            ((1..).map(|number| format!("sitemap-{number}.xml")), Vec::new());
        for part in urls.chunks(MAX_URLS) {
            for name in names.by_ref() {
                if draft.put(Kind::Sitemap, &name, xml("urlset", "url", part))? {
                    parts.push(site.address.of(&name));
                    break;
                }
            }
        }
        xml("sitemapindex", "sitemap", &parts)
    };
    Ok(draft.put(Kind::Sitemap, NAME, text)?.then(|| NAME.to_owned()))
}

fn xml(root: &str, item: &str, urls: &[String]) -> String {
    let items = urls.iter().map(|url| format!("<{item}><loc>{}</loc></{item}>\n", markup(url)));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {} -->\n\
         <{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</{root}>\n",
        seal::BLANK,
        items.collect::<String>()
    )
}
