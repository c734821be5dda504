//! The links in each page's head: to its twin, to llms.txt, and to itself.

use crate::draft::Draft;
use crate::page::MARK;
use crate::site::Site;
use crate::text::markup;

pub(crate) fn plan(site: &Site<'_>, twins: &[Option<String>], has_index: bool, draft: &mut Draft) {
    let index = site.address.of(super::index::NAME);
    for (page, twin) in site.pages.iter().zip(twins) {
        let advertised = page.twin_link.as_ref().and_then(|url| site.address.within(url));
        let twin = twin.as_ref().filter(|it| Some(*it) != advertised.as_ref());
        let links = [
            (r#"rel="alternate" type="text/markdown""#, twin.map(|it| site.address.of(it))),
            (r#"rel="describedby""#, (has_index && !page.names_index).then(|| index.clone())),
            (r#"rel="canonical""#, page.canonical.is_none().then(|| page.url.clone())),
        ];
        let tag = |(kind, url): (&str, Option<String>)| {
            Some(format!(r#"<link {kind} href="{}" {MARK}=""/>"#, markup(&url?)))
        };
        draft.link(&page.file, &page.source, links.into_iter().filter_map(tag).collect());
    }
    for (file, source) in &site.others {
        draft.link(file, source, String::new());
    }
    note_compressed_copies(site, draft);
}

fn note_compressed_copies(site: &Site<'_>, draft: &mut Draft) {
    let message = "Compress the site after the fix. These copies of pages lack the new links.";
    let changed = draft.changes.iter().filter(|it| it.kind == crate::Kind::Page);
    let copies =
        changed.flat_map(|page| ["gz", "br", "zst"].map(|it| format!("{}.{it}", page.name)));
    for copy in copies.filter(|it| site.listing.files.contains(it)).collect::<Vec<_>>() {
        draft.leave("compressed-copy", message, Some(&copy));
    }
}
