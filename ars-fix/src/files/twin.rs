//! The Markdown twin of each page.

use crate::draft::Draft;
use crate::page::Page;
use crate::site::Site;
use crate::{Error, Kind, seal};

/// For each page, the file of its twin if it has one that works.
pub(crate) fn plan(site: &Site<'_>, draft: &mut Draft) -> Result<Vec<Option<String>>, Error> {
    site.pages.iter().map(|page| plan_one(site, page, draft)).collect()
}

fn plan_one(site: &Site<'_>, page: &Page, draft: &mut Draft) -> Result<Option<String>, Error> {
    let usual = format!("{}.md", page.file.rsplit_once('.').map_or(&*page.file, |it| it.0));
    let advertised = page.twin_link.as_ref().and_then(|url| site.file_at(url));
    let name = match advertised.filter(|name| *name != usual) {
        Some(name) => name.to_owned(),
        None if draft.put(Kind::Twin, &usual, text(site, page))? => return Ok(Some(usual)),
        None => usual,
    };
    let is_theirs =
        site.listing.files.contains(&name) && !draft.may_write(&name)? && !draft.derives(&name);
    if is_theirs && is_markdown(&site.folder.read(&name, seal::REACH)?) {
        let message = "The site has these twins already. They are linked to and left as they are; \
            delete one to have it made from its page.";
        draft.leave("twin-kept", message, Some(&name));
        return Ok(Some(name));
    }
    let message = "Delete or rename these files. Each stands where a page's twin belongs, but is \
        blank, HTML, no regular file or another page's twin.";
    draft.leave("twin-blocked", message, Some(&name));
    Ok(None)
}

fn is_markdown(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start).to_ascii_lowercase();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    !text.is_empty() && !text.starts_with("<!doctype") && !text.starts_with("<html")
}

fn text(site: &Site<'_>, page: &Page) -> String {
    let fields = [
        ("title", Some(&page.title)),
        ("description", page.description.as_ref()),
        ("url", Some(&page.url)),
    ];
    // A JSON string is a YAML string too.
    let line = |(key, value): (&str, Option<&String>)| {
        Some(format!("{key}: {}\n", serde_json::Value::from(value?.as_str())))
    };
    format!(
        "---\ngenerator: \"{}\"\n{}---\n\n> Index of this site: [llms.txt]({})\n\n{}\n",
        seal::BLANK,
        fields.into_iter().filter_map(line).collect::<String>(),
        site.address.of(super::index::NAME),
        page.markdown
    )
}
