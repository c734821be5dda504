//! What is known of the site's URLs so far: which are pages, who links to them, and what they gave.

use std::collections::HashMap;

use url::Url;

use super::scope::{Scope, names_markdown};
use crate::evidence::pages::BrokenLink;

/// Of all pages together. A site past this has its remaining links read, but not remembered.
const MOST_REMEMBERED_LINKS: usize = 5_000_000;

pub(super) type LinkId = u32;
pub(super) type PlaceId = u32;

/// What a URL gave.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Fate {
    Untried,
    Resolves,
    Broken(String),
    Troubled,
}

/// Who has a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Index,
    Sitemap,
    Content,
    Menu,
}

pub(super) struct Link {
    pub(super) url: Url,
    pub(super) fate: Fate,
    /// Whether any document links to it.
    pub(super) is_held: bool,
    pub(super) is_in_sitemap_only: bool,
    place: Option<PlaceId>,
    /// A menu is on every page, so its link is reported once.
    has_menu_holder: bool,
}

/// One page, under all its URLs.
#[derive(Default)]
pub(super) struct Place {
    pub(super) key: String,
    /// Its URLs other than Markdown's, in the order in which they were seen.
    pub(super) urls: Vec<LinkId>,
    /// The Markdown that an index lists for it.
    pub(super) twin: Option<LinkId>,
    pub(super) is_in_index: bool,
    pub(super) is_in_sitemap: bool,
    pub(super) is_linked: bool,
    pub(super) is_reachable: bool,
    pub(super) is_taken: bool,
    /// What it links to, kept only until it is reachable itself.
    leads_to: Vec<PlaceId>,
}

impl Place {
    pub(super) fn is_listed(&self) -> bool {
        self.is_in_index || self.is_in_sitemap
    }
}

pub(super) struct Map<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) links: Vec<Link>,
    pub(super) places: Vec<Place>,
    pub(super) most_links: usize,
    /// Whether anything was dropped for a limit.
    pub(super) is_full: bool,
    link_ids: HashMap<String, LinkId>,
    place_ids: HashMap<String, PlaceId>,
    holders: Vec<(Url, bool)>,
    /// The holder, the link and its line.
    held: Vec<[u32; 3]>,
    remembered: usize,
}

impl<'a> Map<'a> {
    pub(super) fn new(scope: Scope<'a>, most_links: usize) -> Self {
        let (links, places, link_ids, place_ids, holders, held) = Default::default();
        Self {
            scope,
            most_links,
            is_full: false,
            remembered: 0,
            links,
            places,
            link_ids,
            place_ids,
            holders,
            held,
        }
    }

    /// Makes the target the first place, whatever its URL looks like.
    pub(super) fn add_target(&mut self) {
        let home = self.scope.home.clone();
        let mut bare = home.clone();
        bare.set_query(None);
        let key = self.scope.key(&bare).unwrap_or_default();
        self.place_ids.insert(key.clone(), 0);
        let urls = self.intern(&home).into_iter().collect();
        self.places.push(Place {
            key,
            urls,
            is_reachable: true,
            is_linked: true,
            ..Place::default()
        });
        self.links[0].place = Some(0);
    }

    pub(super) fn link(&self, id: LinkId) -> &Link {
        &self.links[id as usize]
    }

    pub(super) fn place(&mut self, id: PlaceId) -> &mut Place {
        &mut self.places[id as usize]
    }

    pub(super) fn find_place(&self, url: &Url) -> Option<PlaceId> {
        self.place_ids.get(&self.scope.key(url)?).copied()
    }

    /// The place of a URL, which becomes one if it `may_be_page` and is in the scope.
    pub(super) fn place_of(&mut self, url: &Url, may_be_page: bool) -> Option<PlaceId> {
        let id = self.intern(url)?;
        self.locate(id, may_be_page)
    }

    fn intern(&mut self, url: &Url) -> Option<LinkId> {
        if let Some(id) = self.link_ids.get(url.as_str()) {
            return Some(*id);
        }
        self.is_full |= self.links.len() == self.most_links;
        let id = (self.links.len() < self.most_links).then_some(self.links.len() as LinkId)?;
        self.link_ids.insert(url.as_str().to_owned(), id);
        self.links.push(Link {
            url: url.clone(),
            fate: Fate::Untried,
            is_held: false,
            is_in_sitemap_only: true,
            place: None,
            has_menu_holder: false,
        });
        Some(id)
    }

    fn locate(&mut self, id: LinkId, may_be_page: bool) -> Option<PlaceId> {
        let link = &mut self.links[id as usize];
        if link.place.is_some() || !may_be_page {
            return link.place;
        }
        let key = self.scope.key(&link.url)?;
        let place = *self.place_ids.entry(key).or_insert_with_key(|key| {
            self.places.push(Place { key: key.clone(), ..Place::default() });
            self.places.len() as PlaceId - 1
        });
        link.place = Some(place);
        let known = &mut self.places[place as usize];
        if names_markdown(&link.url) {
            known.twin = known.twin.or(Some(id))
        } else {
            known.urls.push(id)
        }
        link.place
    }

    /// Takes in the links of one document, and gives the pages among them.
    pub(super) fn add_links(
        &mut self,
        document: &Url,
        links: Vec<(Url, usize, Holder)>,
    ) -> Vec<PlaceId> {
        let is_index =
            links.first().is_some_and(|it| matches!(it.2, Holder::Index | Holder::Sitemap));
        let number = self.holders.len() as u32;
        self.holders.push((document.clone(), is_index));
        let mut places = Vec::new();
        for (url, line, holder) in links {
            let Some(id) = self.intern(&url) else { continue };
            let link = &mut self.links[id as usize];
            link.is_held = true;
            link.is_in_sitemap_only &= holder == Holder::Sitemap;
            let is_news =
                holder != Holder::Menu || !std::mem::replace(&mut link.has_menu_holder, true);
            if is_news && link.fate != Fate::Resolves && self.held.len() < MOST_REMEMBERED_LINKS {
                self.held.push([number, id, line as u32]);
            }
            // A query chooses a view of a page, and Markdown is a page only if an index says so.
            let may_be_page = is_index || (url.query().is_none() && !names_markdown(&url));
            let Some(place) = self.locate(id, may_be_page) else { continue };
            let known = self.place(place);
            known.is_in_index |= holder == Holder::Index;
            known.is_in_sitemap |= holder == Holder::Sitemap;
            known.is_linked |= !is_index;
            places.push(place);
        }
        places
    }

    pub(super) fn settle(&mut self, url: &Url, fate: Fate) {
        if let Some(id) = self.intern(url) {
            self.links[id as usize].fate = fate;
        }
    }

    /// Notes that an agent who is at `from` gets to `places`.
    pub(super) fn connect(&mut self, from: PlaceId, mut places: Vec<PlaceId>) {
        if self.place(from).is_reachable {
            return self.reach(places);
        }
        places.retain(|id| !self.places[*id as usize].is_reachable);
        self.remembered += places.len();
        self.is_full |= self.remembered > MOST_REMEMBERED_LINKS;
        if !self.is_full {
            self.place(from).leads_to.extend(places);
        }
    }

    pub(super) fn reach(&mut self, mut places: Vec<PlaceId>) {
        while let Some(id) = places.pop() {
            let place = self.place(id);
            place.is_reachable = true;
            places.append(&mut place.leads_to);
        }
    }

    /// Whether the place repeats a page of the target's own locale and version.
    pub(super) fn is_repeat(&mut self, id: usize) -> bool {
        self.scope.note_edition(&self.places[id].key, |other| self.place_ids.contains_key(other))
    }

    pub(super) fn broken_links(&self) -> Vec<BrokenLink> {
        let broken = |&[holder, link, line]: &[u32; 3]| {
            let (Link { url, fate: Fate::Broken(fault), .. }, (holder, is_in_index)) =
                (self.link(link), &self.holders[holder as usize])
            else {
                return None;
            };
            Some(BrokenLink {
                holder: holder.clone(),
                line: line as usize,
                is_in_index: *is_in_index,
                target: url.clone(),
                fault: fault.clone(),
            })
        };
        self.held.iter().filter_map(broken).collect()
    }
}
