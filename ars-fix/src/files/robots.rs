//! `robots.txt`, which is the owner's decision.

use crate::draft::Draft;
use crate::site::Site;
use crate::{Error, Kind, seal};

const NAME: &str = "robots.txt";

pub(crate) fn plan(
    site: &Site<'_>,
    is_asked_for: bool,
    sitemap: Option<&str>,
    draft: &mut Draft,
) -> Result<(), Error> {
    let exists = site.folder.path(NAME).exists();
    if !site.address.is_root() {
        if is_asked_for {
            let message = "Allow AI crawlers in the robots.txt at the root of the host. This \
                folder is served under a path, where crawlers do not look for one.";
            draft.leave("robots-elsewhere", message, None);
        }
    } else if is_asked_for || (exists && draft.may_write(NAME)?) {
        // One group is enough. A group that names a crawler would free it from rules added later.
        let sitemap = sitemap.map(|it| format!("\nSitemap: {}\n", site.address.of(it)));
        let text =
            format!("# {}\nUser-agent: *\nAllow: /\n{}", seal::BLANK, sitemap.unwrap_or_default());
        if !draft.put(Kind::Robots, NAME, text)? {
            let message = "The site's own robots.txt is left as it is. It already allows what it \
                does not forbid, and only you may loosen a rule.";
            draft.leave("robots-kept", message, Some(NAME));
        }
    } else if !exists {
        let message = "Decide whether AI crawlers may read the site. If they may, \
            `--ai-crawlers allow` writes a robots.txt that says so.";
        draft.leave("robots-undecided", message, None);
    }
    Ok(())
}
