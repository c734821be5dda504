//! Serves a folder as a static host would.

use std::io::Read;
use std::path::{Path, PathBuf};

use http::header::{CONTENT_TYPE, HeaderValue};
use percent_encoding::percent_decode_str;
use url::Url;
use walkdir::WalkDir;

use super::routes::not_found;
use super::{Failure, FetchError, Fetcher, Fetching, Medium, Request, Response};
use crate::fetcher::LARGEST_CAP;
use crate::offload::blocking;
use crate::site::{folder_of, names_html, with_path};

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

/// The part of `folder` that a scan takes for the site, such as `dist`, by the caller's own path.
pub fn site_root(folder: &Path) -> PathBuf {
    let below = Folder::open(folder)
        .ok()
        .and_then(|opened| Some(opened.site_root().strip_prefix(opened.top()).ok()?.to_owned()));
    folder.join(below.unwrap_or_default())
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

    /// The file that is served for a path.
    fn locate(&self, path: &str) -> Result<Option<PathBuf>, FetchError> {
        let below =
            path.strip_prefix(&self.prefix).filter(|it| it.is_empty() || it.starts_with('/'));
        let below = below.ok_or(FetchError(Failure::Elsewhere))?;
        let name = percent_decode_str(below.trim_matches('/')).decode_utf8_lossy();
        let named = self.root.join(&*name);
        let names =
            [named.clone(), named.join("index.html"), self.root.join(format!("{name}.html"))];
        // Most guesses are no file, which one call shows.
        let mut files = names.iter().filter(|name| !is_climbing(name) && name.is_file());
        Ok(files.find_map(|name| self.folder.locate_file(name)))
    }

    /// The file behind a URL, from the top of the folder.
    pub(crate) fn file_of(&self, url: &Url) -> Option<PathBuf> {
        Some(self.locate(url.path()).ok()??.strip_prefix(self.folder.top()).ok()?.to_owned())
    }

    /// The URLs of the first `limit` HTML files, by name. No link is followed.
    pub(crate) fn pages(&self, public: &Url, limit: usize) -> Vec<Url> {
        let is_published = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            entry.depth() == 0 || !(name.starts_with(b".") || name == b"node_modules")
        };
        let files = WalkDir::new(&self.root)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_published)
            .flatten();
        let url_of = |file: walkdir::DirEntry| {
            let path = file.path().strip_prefix(&self.root).ok()?;
            let mut names: Vec<_> = path.iter().map(|name| name.to_str()).collect::<Option<_>>()?;
            let last =
                names.last_mut().filter(|name| file.file_type().is_file() && names_html(name))?;
            *last = if *last == "index.html" { "" } else { last };
            let mut url = with_path(public, &self.prefix);
            url.path_segments_mut().ok()?.pop_if_empty().extend(names);
            Some(url)
        };
        files.filter_map(url_of).take(limit).collect()
    }

    fn serve(&self, path: &str) -> Result<Response, FetchError> {
        let Some(file) = self.locate(path)? else { return Ok(not_found()) };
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
