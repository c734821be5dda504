//! Runs every probe, and scores what they saw.

mod builder;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ars_probes::{Probe, Prober};

pub use builder::ScannerBuilder;

use crate::batch::Batch;
use crate::pages::PageText;
use crate::scorecard::Source;
use crate::{ScanError, Scorecard, Target};

/// Scans a public site with the default settings. [`Scanner::builder`] has the others.
///
/// All calls share one limit for each host and for each outside service.
///
/// # Errors
///
/// As [`Scanner::scan`].
#[cfg(feature = "reqwest")]
pub async fn scan(target: impl Into<Target>) -> Result<Scorecard, ScanError> {
    static SHARED: std::sync::LazyLock<Scanner> = std::sync::LazyLock::new(|| {
        Scanner::builder().build().expect("the default settings are valid")
    });
    SHARED.scan(target).await
}

/// Scans sites and folders with one set of settings.
///
/// It is cheap to clone and safe to share between tasks. All its clones share one limit for each
/// host and for each outside service, so use one scanner for many scans.
#[derive(Clone, Debug)]
pub struct Scanner {
    pub(crate) prober: Prober,
    /// What it was built from.
    pub(crate) recipe: Arc<ScannerBuilder>,
}

impl Scanner {
    /// Starts from the default settings.
    pub fn builder() -> ScannerBuilder {
        ScannerBuilder::default()
    }

    /// Scans a site, given by its URL or its bare domain. The target is never taken for a path.
    ///
    /// It needs a tokio runtime with I/O and time enabled. Dropping the future stops the scan.
    ///
    /// # Errors
    ///
    /// If the target is no URL or is private, its homepage gives no answer, or the fetcher panics.
    /// Nothing that a site sends is an error.
    pub async fn scan(&self, target: impl Into<Target>) -> Result<Scorecard, ScanError> {
        let seen = self.prober.run(target, Probe::ALL).await?;
        Scorecard::from_observations(self.recipe.settings.rubric, Source::Url, seen)
    }

    /// Scans a built site or a codebase on disk. No request is sent, and what needs one is skip.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read.
    pub async fn scan_dir(&self, folder: impl AsRef<Path>) -> Result<Scorecard, ScanError> {
        let seen = self.prober.run_dir(folder, Probe::ALL).await?;
        Scorecard::from_observations(self.recipe.settings.rubric, Source::Folder, seen)
    }

    /// Fetches one page as an agent's fetch tool does, and gives its text.
    ///
    /// # Errors
    ///
    /// If the target is no URL or is private, or gives no page.
    pub async fn read(&self, target: impl Into<Target>) -> Result<PageText, ScanError> {
        self.prober.read(target).await
    }

    /// Scans many sites, at most `concurrency` at once, and gives each result as it is ready.
    ///
    /// A concurrency of 0 counts as 1. See [`Batch`] for an example.
    pub fn batch<I>(&self, targets: I, concurrency: usize) -> Batch<I::IntoIter>
    where
        I: IntoIterator<Item: Into<Target> + Clone>,
    {
        Batch::new(self.clone(), targets.into_iter(), concurrency.max(1))
    }

    /// A scanner with other settings, which shares this one's fetcher and limits.
    #[cfg(feature = "queue")]
    pub(crate) fn with(
        &self,
        settings: ars_probes::Settings,
    ) -> Result<Self, crate::SettingsError> {
        let mut recipe = ScannerBuilder::clone(&self.recipe);
        recipe.settings = settings.clone();
        Ok(Self { prober: self.prober.with(settings)?, recipe: Arc::new(recipe) })
    }

    /// How long the slowest outside service makes a batch wait for each site.
    pub fn service_time(&self) -> Duration {
        self.recipe.settings.service_time()
    }

    /// The file descriptors to set aside for each scan that runs at once.
    pub fn descriptors_per_scan(&self) -> usize {
        self.recipe.settings.descriptors_per_scan()
    }
}
