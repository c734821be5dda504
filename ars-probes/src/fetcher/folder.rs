//! Serves a folder as a static host would.

use std::io::Read;
use std::path::{Path, PathBuf};

use http::header::{CONTENT_TYPE, HeaderValue};
use percent_encoding::percent_decode_str;
use url::Url;

use super::routes::not_found;
use super::{Failure, FetchError, Fetcher, Fetching, Medium, Request, Response};
use crate::fetcher::LARGEST_CAP;
use crate::offload::blocking;
use crate::site::folder_of;

const SITE_ROOTS: [&str; 7] = ["dist", "build", "out", "_site", "site", "public", "static"];

/// A folder on disk, out of which no path or symbolic link leads.
#[derive(Debug, Clone)]
pub(crate) struct Folder {
    /// Canonical, so that other canonical paths can be compared with it.
    top: PathBuf,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> std::io::Result<Self> {
        let top = path.canonicalize()?;
        top.read_dir()?;
        Ok(Self { top })
    }

    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    /// The real place of `path`, if it exists and is inside the folder.
    pub(crate) fn locate(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.top.join(path).canonicalize().ok().filter(|real| real.starts_with(&self.top))
    }

    /// As [`locate`](Self::locate), for a regular file: a pipe or a device could block for ever.
    pub(crate) fn locate_file(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.locate(path).filter(|real| real.is_file())
    }

    /// The start of a file: one byte more than any probe reads, so that it can tell it is too long.
    pub(crate) fn read(file: &Path) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(file)?.take(LARGEST_CAP as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The part of the folder that would be published.
    pub(crate) fn site_root(&self) -> PathBuf {
        let built =
            || SITE_ROOTS.iter().filter_map(|name| self.locate(name)).find(|path| path.is_dir());
        self.locate_file("index.html")
            .is_none()
            .then(built)
            .flatten()
            .unwrap_or_else(|| self.top.clone())
    }
}

/// Answers for a public URL from the site root of a folder.
#[derive(Clone)]
pub(crate) struct FolderFetcher {
    folder: Folder,
    root: PathBuf,
    /// The public URL's path, which maps to the site root.
    prefix: String,
}

impl FolderFetcher {
    pub(crate) fn new(folder: Folder, public: &Url) -> Self {
        Self { root: folder.site_root(), folder, prefix: folder_of(public).to_owned() }
    }

    fn serve(&self, path: &str) -> Result<Response, FetchError> {
        let Some(below) =
            path.strip_prefix(&self.prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))
        else {
            return Err(FetchError(Failure::Elsewhere));
        };
        let name = percent_decode_str(below.trim_matches('/')).decode_utf8_lossy();
        let names = [
            self.root.join(&*name),
            self.root.join(&*name).join("index.html"),
            self.root.join(format!("{name}.html")),
        ];
        let Some(file) = names
            .iter()
            .filter(|name| !is_climbing(name))
            .find_map(|name| self.folder.locate_file(name))
        else {
            return Ok(not_found());
        };
        let bytes = Folder::read(&file).map_err(|error| {
            FetchError::cannot_know(format!("its file cannot be read ({})", error.kind()))
        })?;
        let mut response = Response::new(bytes.into());
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
            response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/html"));
        }
        Ok(response)
    }
}

/// Whether a URL's escapes hid a `..`, which no host would follow above its root.
fn is_climbing(name: &Path) -> bool {
    name.components().any(|part| part == std::path::Component::ParentDir)
}

impl Fetcher for FolderFetcher {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        let this = self.clone();
        Box::pin(blocking(move || this.serve(request.uri().path())))
    }

    fn medium(&self) -> Medium {
        Medium::FILES
    }
}
