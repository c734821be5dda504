//! A plan in the making. The rules on whose files may change are kept here.

use std::collections::HashSet;

use crate::folder::{Folder, Owner};
use crate::page::{HeadEdit, Source};
use crate::plan::Content;
use crate::{Action, Change, Error, Kind, Task, seal};

pub(crate) struct Draft {
    site: Folder,
    pub(crate) changes: Vec<Change>,
    pub(crate) unchanged: usize,
    pub(crate) left: Vec<Task>,
    /// The names in the site's folder that this run derives.
    derived: HashSet<String>,
}

impl Draft {
    pub(crate) fn new(site: Folder) -> Self {
        Self { site, changes: Vec::new(), unchanged: 0, left: Vec::new(), derived: HashSet::new() }
    }

    /// Whether ars may write a file of this name in the site's folder.
    pub(crate) fn may_write(&self, name: &str) -> Result<bool, Error> {
        Ok(!self.derived.contains(name) && !matches!(self.site.owner(name)?, Owner::SomeoneElse))
    }

    pub(crate) fn derives(&self, name: &str) -> bool {
        self.derived.contains(name)
    }

    /// Plans a file of the site, whose text holds a blank seal. False if the name is taken.
    pub(crate) fn put(&mut self, kind: Kind, name: &str, text: String) -> Result<bool, Error> {
        let is_put = !self.derives(name) && self.put_in(&self.site.clone(), kind, name, text)?;
        self.derived.extend(is_put.then(|| name.to_owned()));
        Ok(is_put)
    }

    pub(crate) fn put_in(
        &mut self,
        folder: &Folder,
        kind: Kind,
        name: &str,
        text: String,
    ) -> Result<bool, Error> {
        let text = seal::sealed(name, text);
        match folder.owner(name)? {
            Owner::SomeoneElse => return Ok(false),
            Owner::Nobody => self.change(folder, kind, name, None, Content::Text(text)),
            Owner::Ars(old)
                if old.iter().filter(not_cr).eq(text.as_bytes().iter().filter(not_cr)) =>
            {
                self.unchanged += 1;
            }
            Owner::Ars(old) => {
                self.change(folder, kind, name, Some(crc32fast::hash(&old)), Content::Text(text));
            }
        }
        Ok(true)
    }

    /// Plans that these are the links that ars adds to a page's head.
    pub(crate) fn link(&mut self, name: &str, source: &Source, links: String) {
        let has_links = !links.is_empty();
        match HeadEdit::new(source, links) {
            Some(edit) => {
                let (site, was) = (self.site.clone(), Some(source.checksum));
                self.change(&site, Kind::Page, name, was, Content::Head(edit));
            }
            None => self.unchanged += usize::from(has_links),
        }
    }

    /// Plans to remove a file if ars wrote it, and this run does not derive it.
    pub(crate) fn remove_if_stale(&mut self, kind: Kind, name: &str) -> Result<(), Error> {
        if !self.derives(name)
            && let Owner::Ars(old) = self.site.owner(name)?
        {
            self.change(&self.site.clone(), kind, name, Some(crc32fast::hash(&old)), Content::Gone);
        }
        Ok(())
    }

    /// Leaves something to a person. Files with the same message share one task.
    pub(crate) fn leave(&mut self, id: &'static str, message: &str, file: Option<&str>) {
        let file = file.map(str::to_owned);
        match self.left.iter_mut().find(|task| task.id == id && task.message == message) {
            Some(task) => task.files.extend(file),
            None => {
                self.left.push(Task { id, message: message.into(), files: Vec::from_iter(file) })
            }
        }
    }

    fn change(
        &mut self,
        folder: &Folder,
        kind: Kind,
        name: &str,
        was: Option<u32>,
        content: Content,
    ) {
        let action = match (&content, was) {
            (Content::Gone, _) => Action::Remove,
            (_, Some(_)) => Action::Update,
            (_, None) => Action::Create,
        };
        let (path, folder, name) = (folder.path(name), folder.clone(), name.to_owned());
        self.changes.push(Change { path, action, kind, folder, name, was, content });
    }
}

fn not_cr(byte: &&u8) -> bool {
    **byte != b'\r'
}
