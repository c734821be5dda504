//! `llms.txt`, and the nested indexes that keep it short.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{full_text, preamble};
use crate::draft::Draft;
use crate::sections::Sections;
use crate::site::Site;
use crate::text::{clipped, markdown};
use crate::{Error, Kind, order};

pub(super) const NAME: &str = "llms.txt";
/// The length up to which ARS passes an llms.txt. Agents cut off later.
const MAX_CHARS: usize = 30_000;
const HEADING_CHARS: usize = 200;
const LOOSE_PAGES: &str = "Pages";
/// The heading under which llms.txt lists what an agent may skip.
const OPTIONAL: &str = "Optional";

struct Entry {
    heading: String,
    line: String,
}

/// Entries that move into nested indexes together.
struct Group {
    folder: String,
    title: String,
    entries: Vec<Entry>,
    /// A translation or another version, which never stands in llms.txt itself.
    is_edition: bool,
}

/// Whether the site will have an llms.txt.
pub(crate) fn plan(
    site: &Site<'_>,
    twins: &[Option<String>],
    apis: &[&str],
    has_full_text: bool,
    draft: &mut Draft,
) -> Result<bool, Error> {
    if !draft.may_write(NAME)? {
        let message = "The site has its own llms.txt, which is left as it is. Delete it to have \
            one made that lists every page.";
        draft.leave("index-kept", message, Some(NAME));
        return Ok(true);
    }
    if site.pages.is_empty() {
        return Ok(false);
    }
    if site.summary.is_none() {
        let message = "Give the homepage a <meta name=\"description\">. llms.txt has no summary \
            until then, since ars makes none up.";
        draft.leave("no-description", message, None);
    }
    let start = preamble(site, None);
    let room = MAX_CHARS.saturating_sub(start.chars().count());
    let (editions, mut groups): (Vec<_>, _) =
        groups(site, &Sections::read(site)?, twins).into_iter().partition(|it| it.is_edition);
    let api = |file: &&str| entry("API", file, &site.address.of(file), Some("OpenAPI document"));
    groups.push(Group::of("API", apis.iter().map(api).collect()));
    let mut optional = Vec::new();
    for edition in &editions {
        optional.extend(nest(site, edition, OPTIONAL, draft)?);
    }
    if has_full_text {
        let url = site.address.of(full_text::NAME);
        optional.push(entry(OPTIONAL, full_text::NAME, &url, Some("The pages in one file")));
    }
    groups.push(Group::of(OPTIONAL, optional));
    let entries = shortened(site, groups, room, draft)?;
    draft.put(Kind::Index, NAME, start + &list(&entries))
}

/// Nests the largest groups until the rest fits, or all of them as one if they are too many.
fn shortened(
    site: &Site<'_>,
    mut groups: Vec<Group>,
    room: usize,
    draft: &mut Draft,
) -> Result<Vec<Entry>, Error> {
    let mut total: usize = groups.iter().map(|group| length(&group.entries)).sum();
    // A link to a nested index is about this long, with its heading.
    let link_chars = site.address.url().as_str().len() + 120;
    if groups.len() * link_chars <= room {
        let mut largest_first: Vec<_> = groups.iter_mut().collect();
        largest_first.sort_by_cached_key(|group| Reverse(length(&group.entries)));
        for group in largest_first {
            if total <= room || group.entries.len() < 2 {
                continue;
            }
            total -= length(&group.entries);
            group.entries = nest(site, group, &group.title, draft)?;
            total += length(&group.entries);
        }
    }
    let mut entries: Vec<_> = groups.into_iter().flat_map(|group| group.entries).collect();
    while length(&entries) > room {
        let all = Group::of(LOOSE_PAGES, entries);
        entries = nest(site, &all, LOOSE_PAGES, draft)?;
        if entries.len() >= all.entries.len() {
            break;
        }
    }
    Ok(entries)
}

/// Writes a group into as many indexes as it needs, and gives the entries that lead to them.
fn nest(
    site: &Site<'_>,
    group: &Group,
    heading: &str,
    draft: &mut Draft,
) -> Result<Vec<Entry>, Error> {
    let start = preamble(site, Some(&group.title));
    let parts = split(&group.entries, MAX_CHARS.saturating_sub(start.chars().count()));
    let mut names = (1..).map(|number| match number {
        1 => format!("{}{NAME}", group.folder),
        _ => format!("{}llms-{number}.txt", group.folder),
    });
    let mut links = Vec::new();
    for (part, number) in parts.iter().zip(1..) {
        let text = start.clone() + &list(part);
        for name in names.by_ref().filter(|name| name != NAME) {
            if draft.put(Kind::Index, &name, text.clone())? {
                let title = match parts.len() {
                    1 => group.title.clone(),
                    all => format!("{}, part {number} of {all}", group.title),
                };
                let note = format!("An index of {} links", part.len());
                links.push(entry(heading, &title, &site.address.of(&name), Some(&note)));
                break;
            }
        }
    }
    Ok(links)
}

fn split(mut entries: &[Entry], room: usize) -> Vec<&[Entry]> {
    let mut parts = Vec::new();
    while !entries.is_empty() {
        let mut used = 0;
        let fitting = lines(entries).take_while(|line| {
            used += line.chars().count();
            used <= room
        });
        let (part, rest) = entries.split_at(fitting.count().max(1));
        parts.push(part);
        entries = rest;
    }
    parts
}

/// A group for each folder at the top of the site, with a heading for each folder of pages in it.
fn groups(site: &Site<'_>, sections: &Sections<'_>, twins: &[Option<String>]) -> Vec<Group> {
    let (mut groups, mut group_places) = (Vec::<Group>::new(), HashMap::new());
    let (mut ranks, mut ranked) = (HashMap::new(), Vec::new());
    for ((page, twin), edition) in site.pages.iter().zip(twins).zip(order::editions(&site.pages)) {
        let section = sections.of(&page.file);
        let within = edition.and_then(|it| section.strip_prefix(it)).unwrap_or(section);
        let ends = within.match_indices('/').map(|(slash, _)| section.len() - within.len() + slash);
        let path: Vec<_> = ends.map(|slash| sections.title(&section[..=slash])).collect();
        let heading = if path.is_empty() { LOOSE_PAGES.to_owned() } else { path.join(" / ") };
        let folder = edition.unwrap_or(&section[..section.find('/').map_or(0, |slash| slash + 1)]);
        let place = *group_places.entry(folder).or_insert_with(|| {
            let title = match (edition, path.first()) {
                (Some(edition), _) => edition.trim_end_matches('/'),
                (None, first) => first.copied().unwrap_or(LOOSE_PAGES),
            };
            groups.push(Group {
                folder: folder.into(),
                is_edition: edition.is_some(),
                ..Group::of(title, Vec::new())
            });
            groups.len() - 1
        });
        let url = twin.as_ref().map_or_else(|| page.url.clone(), |twin| site.address.of(twin));
        let next_rank = ranks.len();
        let rank = *ranks.entry(section).or_insert(next_rank);
        let note = page.description.as_deref().filter(|it| Some(*it) != site.summary.as_deref());
        ranked.push((rank, place, entry(&heading, &page.title, &url, note)));
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    ranked.into_iter().for_each(|(_, place, entry)| groups[place].entries.push(entry));
    groups
}

impl Group {
    fn of(title: &str, entries: Vec<Entry>) -> Self {
        let title = clipped(&crate::text::one_line(title), HEADING_CHARS);
        Self { folder: String::new(), title, entries, is_edition: false }
    }
}

fn entry(heading: &str, title: &str, url: &str, note: Option<&str>) -> Entry {
    let inert = |text| markdown(&crate::text::one_line(text));
    let note = note.map(|it| format!(": {}", inert(it))).unwrap_or_default();
    let line = format!("- [{}]({url}){note}\n", inert(title));
    Entry { heading: inert(&clipped(heading, HEADING_CHARS)), line }
}

/// Each entry's line, after its heading if that is new.
fn lines(entries: &[Entry]) -> impl Iterator<Item = String> {
    entries.iter().scan(None, |last, Entry { heading, line }| {
        let is_new = last.replace(heading) != Some(heading);
        Some(if is_new { format!("\n## {heading}\n\n{line}") } else { line.clone() })
    })
}

fn list(entries: &[Entry]) -> String {
    lines(entries).collect()
}

fn length(entries: &[Entry]) -> usize {
    lines(entries).map(|line| line.chars().count()).sum()
}
