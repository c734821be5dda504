//! A folder on disk: what is in it, whose a file is, and writes that are whole and stay inside.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, seal};

/// Files are named by their path within it, with `/` between the parts.
#[derive(Clone, Debug)]
pub(crate) struct Folder(pub(crate) PathBuf);

#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// Regular files that no symbolic link leads to.
    pub(crate) files: BTreeSet<String>,
    pub(crate) links: Vec<String>,
    /// Names that are not UTF-8, as well as they can be shown.
    pub(crate) unnamed: Vec<String>,
}

pub(crate) enum Owner {
    Nobody,
    /// With the file's content.
    Ars(Vec<u8>),
    /// Also for a name at or behind a symbolic link, and for what is no regular file.
    SomeoneElse,
}

impl Folder {
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(crate) fn list(&self) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        let is_site = |entry: &walkdir::DirEntry| {
            !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
        };
        for entry in WalkDir::new(&self.0).min_depth(1).into_iter().filter_entry(is_site) {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(&self.0).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into());
                Error::Read { path, cause }
            })?;
            let within = entry.path().strip_prefix(&self.0).unwrap_or(entry.path());
            match within.to_str().map(|name| name.replace(std::path::MAIN_SEPARATOR, "/")) {
                Some(name) if entry.path_is_symlink() => listing.links.push(name),
                Some(name) => listing.files.extend(entry.file_type().is_file().then_some(name)),
                None => listing.unnamed.push(within.display().to_string()),
            }
        }
        Ok(listing)
    }

    /// At most `limit` bytes from the start of a file.
    pub(crate) fn read(&self, name: &str, limit: usize) -> Result<Vec<u8>, Error> {
        let (path, mut bytes) = (self.path(name), Vec::new());
        let read = File::open(&path).and_then(|it| it.take(limit as u64).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(Error::reading(&path))
    }

    pub(crate) fn owner(&self, name: &str) -> Result<Owner, Error> {
        let path = self.path(name);
        match self.look_at(name).map_err(Error::reading(&path))? {
            Found::Nothing => Ok(Owner::Nobody),
            Found::File(_) if seal::may_be_sealed(&self.read(name, seal::REACH)?) => {
                let content = fs::read(&path).map_err(Error::reading(&path))?;
                let is_own = seal::is_sealed(name, &content);
                Ok(if is_own { Owner::Ars(content) } else { Owner::SomeoneElse })
            }
            Found::File(_) | Found::Obstacle => Ok(Owner::SomeoneElse),
        }
    }

    /// The content of a file that is about to be replaced, if it still has this checksum.
    pub(crate) fn unchanged(&self, name: &str, checksum: u32) -> io::Result<Vec<u8>> {
        let is_file = matches!(self.look_at(name)?, Found::File(_));
        let content = is_file.then(|| fs::read(self.path(name))).transpose()?;
        content.filter(|it| crc32fast::hash(it) == checksum).ok_or_else(changed_meanwhile)
    }

    /// Puts the whole file in place by a rename. One that is replaced keeps its permissions.
    pub(crate) fn write(&self, name: &str, content: &[u8], replaces: bool) -> io::Result<()> {
        let permissions = match (self.look_at(name)?, replaces) {
            (Found::Nothing, false) => None,
            (Found::File(permissions), true) => Some(permissions),
            _ => return Err(changed_meanwhile()),
        };
        let path = self.path(name);
        let parent = path.parent().unwrap_or(&self.0);
        fs::create_dir_all(parent)?;
        // A plain new file has the usual permissions, where a temporary one is its owner's alone.
        let mut file = tempfile::Builder::new()
            .prefix(".ars-fix-")
            .make_in(parent, |it| File::create_new(it))?;
        file.write_all(content)?;
        match permissions {
            Some(permissions) => {
                file.as_file().set_permissions(permissions)?;
                file.persist(&path)?
            }
            None => file.persist_noclobber(&path)?,
        };
        Ok(())
    }

    /// Removes a file, and the folders that held nothing else.
    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.path(name))?;
        for (slash, _) in name.rmatch_indices('/') {
            if fs::remove_dir(self.path(&name[..slash])).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Goes down to a name one part at a time, so that no link is followed.
    fn look_at(&self, name: &str) -> io::Result<Found> {
        let folders = name.match_indices('/').map(|(slash, _)| &name[..slash]);
        for part in folders.chain([name]) {
            match self.path(part).symlink_metadata() {
                Ok(it) if part == name && it.is_file() => return Ok(Found::File(it.permissions())),
                Ok(it) if it.is_dir() => {}
                Ok(_) => break,
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
                Err(error) => return Err(error),
            }
        }
        Ok(Found::Obstacle)
    }
}

enum Found {
    Nothing,
    File(fs::Permissions),
    Obstacle,
}

fn changed_meanwhile() -> io::Error {
    io::Error::other("something else changed it after the plan was made")
}

/// Whether `path`, which need not exist, is `folder` or lies in it, however links and `..` lead.
pub(crate) fn is_inside(path: &Path, folder: &Path) -> io::Result<bool> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real.starts_with(folder.canonicalize()?))
}
