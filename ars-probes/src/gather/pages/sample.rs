//! The order in which a sample takes pages.

use std::collections::HashMap;

use super::map::{Map, PlaceId};
use crate::site::fnv;

/// One page of each section, then a second of each, and so on. Within a section a hash of the path
/// decides, so a page that is added displaces at most one.
pub(super) fn spread(map: &Map<'_>, mut places: Vec<PlaceId>) -> Vec<PlaceId> {
    let key = |id: &PlaceId| &map.places[*id as usize].key;
    places.sort_by_cached_key(|id| (fnv(key(id)), key(id)));
    let mut taken = HashMap::new();
    let mut ranked: Vec<_> = places
        .into_iter()
        .map(|id| {
            let section = map.scope.section_of_key(key(&id));
            let rank = *taken.entry(section).and_modify(|rank| *rank += 1).or_insert(0_usize);
            (rank, fnv(section), id)
        })
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., id)| id).collect()
}
