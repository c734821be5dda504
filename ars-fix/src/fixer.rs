//! The settings of a fix, and the steps from a folder to a plan.

use std::path::PathBuf;

use crate::address::Address;
use crate::draft::Draft;
use crate::folder::{Folder, is_inside};
use crate::site::Site;
use crate::{Error, Host, Plan, files};

/// The settings of a fix.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fixer {
    folder: Folder,
    address: Address,
    host: Option<(Host, Folder)>,
    allows_ai_crawlers: bool,
    excluded: Vec<String>,
}

impl Fixer {
    /// For the built site in `folder`, which is served at `public_url`.
    ///
    /// # Errors
    ///
    /// If that is no plain http or https URL.
    pub fn new(folder: impl Into<PathBuf>, public_url: &str) -> Result<Self, Error> {
        Ok(Self {
            folder: Folder(folder.into()),
            address: Address::parse(public_url)?,
            host: None,
            allows_ai_crawlers: false,
            excluded: Vec::new(),
        })
    }

    /// Also writes what this host needs. What must not be served goes into `config_dir`.
    pub fn host(self, host: Host, config_dir: impl Into<PathBuf>) -> Self {
        Self { host: Some((host, Folder(config_dir.into()))), ..self }
    }

    /// Writes a robots.txt that allows every crawler, if the site has none.
    pub fn allow_ai_crawlers(self) -> Self {
        Self { allows_ai_crawlers: true, ..self }
    }

    /// Leaves out a file or a subfolder, given by its path within the site's folder.
    pub fn exclude(mut self, path: &str) -> Self {
        let parts = path.split(['/', std::path::MAIN_SEPARATOR]);
        let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
        self.excluded.push(parts.join("/"));
        self
    }

    /// Reads the site and works out what to change. It blocks, and uses every core.
    ///
    /// # Errors
    ///
    /// If the folder is no built site or cannot be read, or a setting does not fit it.
    pub fn plan(self) -> Result<Plan, Error> {
        self.check()?;
        let Self { folder, address, .. } = self;
        let listing = folder.list()?;
        let mut draft = Draft::new(folder.clone());
        let mut site = Site::read(&folder, &listing, &address, &self.excluded, &mut draft)?;

        let apis = files::catalog::plan(&site, &mut draft)?;
        let twins = files::twin::plan(&site, &mut draft)?;
        let has_full_text = files::full_text::plan(&mut site, &mut draft)?;
        let has_index = files::index::plan(&site, &twins, &apis, has_full_text, &mut draft)?;
        let sitemap = files::sitemap::plan(&site, &mut draft)?;
        files::robots::plan(&site, self.allows_ai_crawlers, sitemap.as_deref(), &mut draft)?;
        files::head::plan(&site, &twins, has_index, &mut draft);
        files::host::plan(&site, self.host.as_ref(), has_index, &mut draft)?;
        files::remove_stale(&listing, &mut draft)?;

        let (pages, Draft { mut changes, unchanged, left, .. }) = (site.pages.len(), draft);
        changes.sort_by(|a, b| (a.stage(), &a.name).cmp(&(b.stage(), &b.name)));
        Ok(Plan { pages, changes, unchanged, left, folder, listing, address })
    }

    fn check(&self) -> Result<(), Error> {
        let (top, shown) = (&self.folder.0, self.folder.0.display());
        top.read_dir().map_err(Error::reading(top))?;
        // Anything else may be a project's sources, whose HTML is not ours to edit.
        if !self.folder.path("index.html").is_file() {
            return Err(Error::Usage(format!(
                "{shown} has no index.html; name the folder that the site's build fills, such as \
                 dist, build or site"
            )));
        }
        // A mistyped exclusion would publish what it was meant to keep out.
        if let Some(path) = self.excluded.iter().find(|path| {
            path.is_empty()
                || path.split('/').any(|it| it == "..")
                || !self.folder.path(path).exists()
        }) {
            return Err(Error::Usage(format!(
                "cannot exclude \"{path}\", which is no file or subfolder of {shown}"
            )));
        }
        match &self.host {
            Some((host, config))
                if is_inside(&config.path(host.config_file()), top)
                    .map_err(Error::reading(top))? =>
            {
                Err(Error::Usage(format!(
                    "{} would be served with the site; choose a config folder outside {shown}",
                    config.path(host.config_file()).display()
                )))
            }
            _ => Ok(()),
        }
    }
}
