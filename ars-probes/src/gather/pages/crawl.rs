//! Goes from page to page. Results are taken in the order of their requests, so that every scan of
//! an unchanged site makes the same choices.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::stream::{self, FuturesOrdered};
use futures_util::{FutureExt, StreamExt};
use url::{Position, Url};

use super::links::try_link;
use super::map::{Fate, Map, PlaceId};
use super::sample::spread;
use super::visit::{Visit, visit};
use crate::evidence::pages::{Body, PageFacts};
use crate::gather::Scan;
use crate::parse::robots::RobotsTxt;

/// After so many troubled requests in a row, the site is left alone.
const HOPELESS: usize = 50;

pub(super) struct Crawler<'a> {
    pub(super) scan: &'a Scan,
    pub(super) map: Map<'a>,
    /// The rules to obey. A folder's are only judged.
    pub(super) robots: Option<&'a RobotsTxt>,
    pub(super) pages: Vec<(PlaceId, PageFacts)>,
    pub(super) unknown: Vec<Url>,
    /// The places that are to be read, or that a sample may take.
    pub(super) wanted: Vec<PlaceId>,
    pub(super) other_editions: usize,
    pub(super) disallowed: usize,
    pub(super) untried_links: usize,
    pub(super) has_met_limit: bool,
    /// How many places have been sorted into those.
    considered: usize,
    language: Option<String>,
    troubled_in_a_row: usize,
}

impl<'a> Crawler<'a> {
    pub(super) fn new(scan: &'a Scan, map: Map<'a>, robots: Option<&'a RobotsTxt>) -> Self {
        let (pages, unknown, wanted, language, has_met_limit) = Default::default();
        let [other_editions, disallowed, untried_links, considered, troubled_in_a_row] = [0; 5];
        Self {
            scan,
            map,
            robots,
            pages,
            unknown,
            wanted,
            other_editions,
            disallowed,
            untried_links,
            has_met_limit,
            considered,
            language,
            troubled_in_a_row,
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.troubled_in_a_row >= HOPELESS
    }

    fn may_ask(&self, url: &Url) -> bool {
        let robots = self.robots.filter(|_| url.origin() == self.map.scope.home.origin());
        robots.is_none_or(|robots| robots.allows("ars", &url[Position::BeforePath..]))
    }

    /// Reads pages until there are `most`, or none is left. The first place is the target.
    pub(super) async fn read_pages(&mut self, most: usize, report: impl Fn(usize, usize)) {
        let (scan, is_sample) = (self.scan, self.map.scope.wanted.sample.is_some());
        let site = Arc::new(scan.site().clone());
        let (mut queue, mut running) = (VecDeque::from([0]), FuturesOrdered::new());
        // Markdown is a page of its own only if no HTML page turns up for it.
        let (mut only_markdown, mut is_markdown_due) = (Vec::new(), is_sample);
        // What is no page uses up no place in a sample, but the search for pages must end too.
        let mut visits_left = 2 * most + 100;
        while !self.has_given_up() {
            if self.considered > 0 && (!is_sample || (queue.is_empty() && running.is_empty())) {
                let new = self.consider_new_places();
                queue.extend(if is_sample { spread(&self.map, new) } else { new });
            }
            while running.len() < scan.settings().requests_per_host
                && self.pages.len() + self.unknown.len() + running.len() < most
                && visits_left > 0
            {
                if queue.is_empty() && running.is_empty() && self.considered > 0 {
                    queue.extend(only_markdown.drain(..));
                    is_markdown_due = true;
                }
                let Some(id) = queue.pop_front() else { break };
                let place = &self.map.places[id as usize];
                let url_of = |id| self.map.link(id).url.clone();
                let untried =
                    place.urls.iter().copied().find(|id| self.map.link(*id).fate == Fate::Untried);
                let twin = place.twin.map(url_of).filter(|url| self.may_ask(url));
                if untried.is_none() && !is_markdown_due {
                    only_markdown.push(id);
                    continue;
                }
                let Some(url) = untried.map(url_of).or(twin.clone()).filter(|_| !place.is_taken)
                else {
                    continue;
                };
                if !self.may_ask(&url) {
                    self.disallowed += 1;
                    continue;
                }
                (self.map.place(id).is_taken, visits_left) = (true, visits_left - 1);
                let visiting = visit(scan, &site, url, twin);
                running.push_back(visiting.map(move |visit| (id, visit)).boxed());
            }
            match running.next().await {
                Some((id, visit)) => queue.extend(self.take(id, visit)),
                None if self.considered > 0 => break,
                None => {}
            }
            self.considered = self.considered.max(1);
            report(
                self.pages.len(),
                if is_sample { most.min(self.wanted.len() + 1) } else { self.wanted.len() + 1 },
            );
        }
        let mut left = queue.into_iter().chain(only_markdown).chain(self.consider_new_places());
        self.has_met_limit = !self.has_given_up() && left.any(|id| !self.map.place(id).is_taken);
    }

    /// Those of the places found since the last call that the caller wants.
    fn consider_new_places(&mut self) -> Vec<PlaceId> {
        let new =
            std::mem::replace(&mut self.considered, self.map.places.len())..self.map.places.len();
        let repeats: Vec<_> = new.clone().map(|id| self.map.is_repeat(id)).collect();
        let mut wanted = Vec::new();
        for (id, is_repeat) in new.zip(repeats) {
            let (place, scope) = (&self.map.places[id], &self.map.scope);
            let url = place.urls.first().copied().or(place.twin).map(|id| &self.map.link(id).url);
            if is_repeat || scope.is_in_other_edition(&place.key) {
                self.other_editions += 1;
            } else if url.is_some_and(|url| scope.wanted.admits(url.as_str())) {
                wanted.push(id as PlaceId);
            }
        }
        self.wanted.extend(&wanted);
        wanted
    }

    /// Gives the place back if its URL was broken and it has another.
    fn take(&mut self, asked: PlaceId, visit: Visit) -> Option<PlaceId> {
        let Visit { page, fates, links, language, is_troubled } = visit;
        let (url, fate) = fates.first().cloned()?;
        self.count_trouble(is_troubled);
        self.unknown.extend(is_troubled.then_some(url));
        fates.into_iter().for_each(|(url, fate)| self.map.settle(&url, fate));
        if let Fate::Broken(_) = fate {
            let place = &self.map.places[asked as usize];
            let has_other = place.urls.iter().any(|id| self.map.link(*id).fate == Fate::Untried);
            self.map.place(asked).is_taken = !has_other;
            return has_other.then_some(asked);
        }
        let ended = links.first().map(|it| &it.0).or(page.as_ref().map(|page| &page.url))?;
        let id = if asked == 0 { 0 } else { self.map.place_of(ended, true)? };
        self.map.settle(ended, Fate::Resolves);
        if id != asked {
            self.map.connect(asked, vec![id]);
            let is_in_index = self.map.place(asked).is_in_index;
            self.map.place(id).is_in_index |= is_in_index;
            if std::mem::replace(&mut self.map.place(id).is_taken, true) {
                return None;
            }
        }
        if id == 0 {
            self.language = language;
        } else if let Some(language) = language.filter(|it| Some(it) != self.language.as_ref())
            && self.map.scope.names_language(&self.map.places[id as usize].key, &language)
        {
            self.other_editions += 1;
            return None;
        }
        for (document, links) in links {
            let places = self.map.add_links(&document, links);
            self.map.connect(id, places);
        }
        let is_shut =
            |page: &PageFacts| matches!(page.body, Body::Wall(_) | Body::OnAnotherHost(_));
        let place = &self.map.places[id as usize];
        // A link to an app or to another site is not a page that went missing.
        let is_expected = |page: &PageFacts| match &page.body {
            Body::Wall(_) => !super::scope::is_for_accounts(&place.key),
            Body::OnAnotherHost(url) => {
                Url::parse(url).is_ok_and(|url| self.scan.site().owns(&url))
            }
            _ => true,
        };
        let page =
            page.filter(|page| id == 0 || !is_shut(page) || place.is_listed() || is_expected(page));
        self.pages.extend(page.map(|page| (id, page)));
        None
    }

    fn count_trouble(&mut self, is_troubled: bool) {
        self.troubled_in_a_row = if is_troubled { self.troubled_in_a_row + 1 } else { 0 };
    }

    /// Tries each link that no page's visit has tried, up to `most`. A sitemap's come last.
    pub(super) async fn try_links(&mut self, most: usize) {
        let is_due = |link: &&super::map::Link| {
            let is_other_edition = || {
                self.map
                    .scope
                    .key(&link.url)
                    .is_none_or(|key| self.map.scope.is_in_other_edition(&key))
            };
            link.fate == Fate::Untried
                && link.is_held
                && self.may_ask(&link.url)
                && !(link.is_in_sitemap_only && is_other_edition())
        };
        let mut due: Vec<_> = self.map.links.iter().filter(is_due).collect();
        due.sort_by_key(|link| link.is_in_sitemap_only);
        self.untried_links = due.len();
        let (scan, urls) = (self.scan, due.into_iter().take(most).map(|link| link.url.clone()));
        let trying = stream::iter(urls.collect::<Vec<_>>())
            .map(move |url: Url| async move { (try_link(scan, url.clone()).await, url) }.boxed());
        let mut trying = trying.boxed().buffered(scan.settings().requests_per_host);
        while !self.has_given_up()
            && let Some((fate, url)) = trying.next().await
        {
            self.untried_links -= 1;
            self.count_trouble(fate == Fate::Troubled);
            self.unknown.extend((fate == Fate::Troubled).then(|| url.clone()));
            self.map.settle(&url, fate);
        }
    }
}
