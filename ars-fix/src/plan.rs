//! What a fix would change, and carrying it out.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::address::Address;
use crate::folder::{Folder, Listing};
use crate::page::HeadEdit;
use crate::{Error, parallel};

/// What a fix would change. Making a plan changes nothing.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// How many pages the site has that agents are meant to read.
    pub pages: usize,
    /// The files to create, update or remove, in the order in which that is done.
    pub changes: Vec<Change>,
    /// How many files are already as they should be.
    pub unchanged: usize,
    /// What only a person can do.
    pub left: Vec<Task>,
    #[serde(skip)]
    pub(crate) folder: Folder,
    #[serde(skip)]
    pub(crate) listing: Listing,
    #[serde(skip)]
    pub(crate) address: Address,
}

/// One file that changes.
#[derive(Debug, Serialize)]
pub struct Change {
    /// The file, starting with the folder as the caller named it.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// What happens to it.
    pub action: Action,
    /// What it is.
    pub kind: Kind,
    #[serde(skip)]
    pub(crate) folder: Folder,
    #[serde(skip)]
    pub(crate) name: String,
    /// The checksum of what the file held when the plan was made.
    #[serde(skip)]
    pub(crate) was: Option<u32>,
    #[serde(skip)]
    pub(crate) content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(String),
    /// Pages are large, so they are read again and not kept.
    Head(HeadEdit),
    Gone,
}

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is new.
    Create,
    /// It is a file of ars that is out of date, or a page whose head gets links.
    Update,
    /// It is a file of ars that the site no longer needs.
    Remove,
}

/// What a file is. A file is written after the kinds that it links to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A page as Markdown.
    Twin,
    /// `llms-full.txt`.
    FullText,
    /// `llms.txt`, or an index that it links to.
    Index,
    /// A sitemap.
    Sitemap,
    /// `robots.txt`.
    Robots,
    /// `.well-known/api-catalog`.
    ApiCatalog,
    /// A page of the site, of which only links in the head change.
    Page,
    /// A file that the host reads from the site's folder.
    HostFile,
    /// A host's settings or function, outside the site's folder.
    HostConfig,
}

/// Something that is left for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Task {
    /// A stable name for programs, such as `no-description`.
    pub id: &'static str,
    /// What to do, and why ars did not.
    pub message: String,
    /// The files of the site that it is about.
    pub files: Vec<String>,
}

impl Plan {
    /// Makes the changes. Each file is put in place whole, by a rename.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or has changed since the plan was made. No file of a later
    /// [`Kind`] is then touched, and a new plan finishes the work.
    pub fn write(&self) -> Result<(), Error> {
        for stage in self.changes.chunk_by(|a, b| a.stage() == b.stage()) {
            let write = |it: &Change| it.write().map_err(Error::writing(&it.path));
            parallel::map(stage, write).into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }
}

impl Change {
    /// Removals come last, when nothing links to their files any more.
    pub(crate) fn stage(&self) -> (bool, Kind) {
        (self.action == Action::Remove, self.kind)
    }

    /// What the file will hold, if it stays.
    pub(crate) fn new_content(&self) -> io::Result<Option<Cow<'_, [u8]>>> {
        let old = self.was.map(|sum| self.folder.unchanged(&self.name, sum)).transpose()?;
        Ok(match &self.content {
            Content::Text(text) => Some(text.as_bytes().into()),
            Content::Head(edit) => old.map(|page| edit.apply(&page).into()),
            Content::Gone => None,
        })
    }

    fn write(&self) -> io::Result<()> {
        match self.new_content()? {
            Some(content) => self.folder.write(&self.name, &content, self.was.is_some()),
            None => self.folder.remove(&self.name),
        }
    }
}

fn lossy<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
