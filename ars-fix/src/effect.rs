//! The measured effect of a plan: a scan of the folder, and one of a copy with the changes made.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use ars_core::pages::{PageFinding, Pages};
use ars_core::{Diff, ScannerBuilder, Scorecard};
use serde::Serialize;

use crate::{Change, Error, Kind, Plan, parallel};

/// How the scans before and after a fix differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// Both scores, and the checks that changed.
    pub checks: Diff,
    /// The page findings that the fix removes.
    pub gone: Vec<PageFinding>,
    /// Those that it leaves as they were.
    pub remaining: Vec<PageFinding>,
    /// Those that show only afterwards, such as a broken link of a page that is now in its twin too.
    pub new: Vec<PageFinding>,
}

impl Effect {
    fn between(before: &Scorecard, after: &Scorecard) -> Self {
        let findings = |card: &Scorecard| {
            card.pages.iter().flat_map(|it| &it.findings).cloned().collect::<Vec<_>>()
        };
        let key = |it: &PageFinding| (it.id, it.url.clone(), it.subject.clone());
        let (mut gone, later) = (findings(before), findings(after));
        let [old, now] = [&gone, &later].map(|all| all.iter().map(key).collect::<HashSet<_>>());
        gone.retain(|it| !now.contains(&key(it)));
        let (remaining, new) = later.into_iter().partition(|it| old.contains(&key(it)));
        Self { checks: before.diff(after).expect("one scanner made both"), gone, remaining, new }
    }
}

impl Plan {
    /// Scans every page of the folder as it is, and as it would be. Call it before
    /// [`write`](Self::write). `scanner` gives the rubric and the archetype.
    ///
    /// No request is sent, and the folder stays as it is. It needs a tokio runtime with time
    /// enabled, and blocks while it lays out the changed site in the temporary folder.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or the temporary one cannot be written.
    pub async fn measure(&self, scanner: ScannerBuilder) -> Result<Effect, Error> {
        let scanner = scanner.pages(Pages::all()).public_url(self.address.url().as_str()).build();
        let scanner = scanner.map_err(|error| Error::Usage(error.to_string()))?;
        let before = scanner.scan_dir(&self.folder.0).await?;
        if self.site_changes().next().is_none() {
            return Ok(Effect::between(&before, &before));
        }
        let copy = tempfile::tempdir().map_err(Error::writing(&std::env::temp_dir()))?;
        self.lay_out(copy.path())?;
        let mut after = scanner.scan_dir(copy.path()).await?;
        let findings = after.pages.iter_mut().flat_map(|it| &mut it.findings);
        for file in findings.filter_map(|it| it.file.as_mut()) {
            if let Ok(name) = Path::new(file).strip_prefix(copy.path()) {
                *file = self.folder.0.join(name).display().to_string();
            }
        }
        Ok(Effect::between(&before, &after))
    }

    fn site_changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.kind != Kind::HostConfig)
    }

    fn lay_out(&self, copy: &Path) -> Result<(), Error> {
        let changed: HashSet<_> = self.site_changes().map(|change| &change.name).collect();
        let kept = self.listing.files.iter().filter(|name| !changed.contains(name));
        let files = kept.map(|name| (name, None));
        let files: Vec<_> =
            files.chain(self.site_changes().map(|it| (&it.name, Some(it)))).collect();
        let laid = parallel::map(&files, |(name, change)| {
            let (from, to) = (self.folder.path(name), copy.join(name));
            lay_file(&from, &to, *change).map_err(Error::writing(&to))
        });
        laid.into_iter().collect::<Result<(), _>>()?;
        #[cfg(unix)]
        self.lay_links(copy).map_err(Error::writing(copy))?;
        Ok(())
    }

    /// A scan follows only those links that stay in the folder.
    #[cfg(unix)]
    fn lay_links(&self, copy: &Path) -> io::Result<()> {
        let top = self.folder.0.canonicalize()?;
        for name in &self.listing.links {
            if let Ok(real) = self.folder.path(name).canonicalize()
                && let Ok(within) = real.strip_prefix(&top)
            {
                make_parent(&copy.join(name))?;
                std::os::unix::fs::symlink(copy.join(within), copy.join(name))?;
            }
        }
        Ok(())
    }
}

fn lay_file(from: &Path, to: &Path, change: Option<&Change>) -> io::Result<()> {
    make_parent(to)?;
    match change.map(Change::new_content).transpose()? {
        None => fs::hard_link(from, to).or_else(|_| {
            io::copy(&mut fs::File::open(from)?, &mut fs::File::create_new(to)?).map(drop)
        }),
        Some(Some(content)) => fs::File::create_new(to)?.write_all(&content),
        Some(None) => Ok(()),
    }
}

fn make_parent(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}
