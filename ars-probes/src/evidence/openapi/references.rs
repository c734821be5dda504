//! Follows local `$ref`s, within a budget that references to references cannot multiply past.

use std::borrow::Cow;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::parse::json::{Json, MAX_ITEMS};

const MAX_HOPS: usize = 6;
/// How many times over its own size a document may make us read.
const WORK_FACTOR: usize = 8;

/// The limit that a document is past, as in "past the limit of …".
pub(super) type Limit = &'static str;

pub(super) struct References<'a> {
    root: Json<'a>,
    /// The members of each object or list that a pointer has gone through, by its place in the text.
    indexes: HashMap<usize, HashMap<Cow<'a, str>, Json<'a>>>,
    indexed: usize,
    work_left: usize,
}

/// Where a value that may be a reference leads.
pub(super) enum Resolved<'a> {
    Nowhere,
    /// To another file, or through too many hops. It is there, but declares nothing.
    Unread,
    Object(Json<'a>),
}

impl<'a> References<'a> {
    pub(super) fn new(root: Json<'a>) -> Self {
        Self {
            root,
            indexes: HashMap::new(),
            indexed: 0,
            work_left: root.raw().len() * WORK_FACTOR + 1_000_000,
        }
    }

    pub(super) fn spend(&mut self, on: Json<'_>) -> Result<(), Limit> {
        self.work_left = self
            .work_left
            .checked_sub(on.raw().len())
            .ok_or("on work: its references repeat it too many times over")?;
        Ok(())
    }

    /// Follows `reference`, and any reference that it leads to.
    pub(super) fn follow(&mut self, reference: &str) -> Result<Resolved<'a>, Limit> {
        let mut reference = Cow::Borrowed(reference);
        for _ in 0..MAX_HOPS {
            let Some(pointer) = reference.strip_prefix("#/") else { break };
            let target = self.look_up(pointer)?;
            self.spend(target)?;
            match target.get("$ref").text() {
                Some(next) => reference = next,
                None => {
                    return Ok(if target.is_object() {
                        Resolved::Object(target)
                    } else {
                        Resolved::Nowhere
                    });
                }
            }
        }
        Ok(Resolved::Unread)
    }

    fn look_up(&mut self, pointer: &str) -> Result<Json<'a>, Limit> {
        let mut place = self.root;
        for token in pointer.split('/') {
            let key =
                percent_decode_str(token).decode_utf8_lossy().replace("~1", "/").replace("~0", "~");
            let address = place.raw().as_ptr().addr();
            if !self.indexes.contains_key(&address) {
                let index = self.index(place)?;
                self.indexes.insert(address, index);
            }
            let Some(next) = self.indexes[&address].get(key.as_str()) else {
                return Ok(Json::default());
            };
            place = *next;
        }
        Ok(place)
    }

    fn index(&mut self, container: Json<'a>) -> Result<HashMap<Cow<'a, str>, Json<'a>>, Limit> {
        self.spend(container)?;
        let items = container
            .items()
            .enumerate()
            .map(|(position, item)| (Cow::Owned(position.to_string()), item));
        let members: Vec<_> = container.members().into_iter().chain(items).collect();
        self.indexed += members.len() + 1;
        if self.indexed > MAX_ITEMS {
            Err("of 100,000 components")
        } else {
            Ok(members.into_iter().collect())
        }
    }
}
