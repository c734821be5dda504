//! Runs a scan in the caller's own task: plans its rules, gathers what they need, and judges.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use ars_registry::Archetype;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tracing::Instrument;

use crate::client::{Client, Manners};
use crate::fetcher::Fetcher;
use crate::fetcher::folder::{Folder, FolderFetcher};
use crate::gather::{self, Scan};
use crate::inventory::Surface;
use crate::offload::blocking;
use crate::rules::Plan;
use crate::settings::Checked;
use crate::site::Site;
use crate::site::secrets::Secrets;
use crate::text::clip;
use crate::{Finding, Location, Probe, Progress, ScanError, Settings, SettingsError, Target};

/// Runs probes. It is cheap to clone, and all its clones share one limit for each host.
#[derive(Clone)]
pub struct Prober {
    fetcher: Arc<dyn Fetcher>,
    settings: Arc<Checked>,
    manners: Arc<Manners>,
}

/// What the probes saw of one target.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Observations {
    /// The normalised URL, the public URL if there is one, or the folder's name.
    pub target: String,
    /// The kind of site that it was probed as.
    pub archetype: Archetype,
    /// Whether the caller chose that.
    pub archetype_overridden: bool,
    /// One for each check of the probes that ran, in the rubric's order.
    pub findings: Vec<Finding>,
    /// Whether the homepage was fetched and could be read.
    pub homepage_readable: bool,
    /// Where the homepage ended, if that is on another registrable domain.
    pub redirected_to: Option<String>,
    /// The site's surfaces, if [`Settings::inventory`] asked for them.
    pub inventory: Option<Vec<Surface>>,
}

impl Prober {
    /// A prober that reaches sites through `fetcher`.
    ///
    /// # Errors
    ///
    /// If a setting cannot be used.
    pub fn new(fetcher: impl Fetcher + 'static, settings: Settings) -> Result<Self, SettingsError> {
        let manners = Arc::new(Manners::new(settings.requests_per_host));
        Ok(Self {
            fetcher: Arc::new(fetcher),
            settings: Arc::new(Checked::new(settings)?),
            manners,
        })
    }

    /// Runs `probes` against a site. It needs a tokio runtime, and dropping it stops all its work.
    ///
    /// # Errors
    ///
    /// If the target is refused, a probe or the fetcher panics, or [`Probe::Homepage`] gets no answer.
    pub async fn run(
        &self,
        target: impl Into<Target>,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        catching_panics(self.observe_site(target.into(), probes).boxed()).await
    }

    /// Runs `probes` against a built site or a codebase on disk. No request is sent.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or a probe panics.
    pub async fn run_dir(
        &self,
        folder: impl AsRef<Path>,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        catching_panics(self.observe_folder(folder.as_ref().to_owned(), probes).boxed()).await
    }

    async fn observe_site(
        &self,
        target: Target,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        let (Target { url, archetype, mut headers }, settings) = (target, &self.settings);
        let site = Site::new(
            &url,
            settings.public.as_ref(),
            settings.allow_private,
            settings.suffixes.clone(),
        )?;
        headers.extend(settings.headers.iter().cloned());
        let chosen = archetype.or(settings.archetype);
        let (name, archetype) = (site.url.to_string(), chosen.unwrap_or_else(|| site.archetype()));
        let client = Client::new(
            site,
            headers,
            Arc::clone(&self.fetcher),
            Arc::clone(settings),
            Arc::clone(&self.manners),
        );
        let plan = Plan::new(settings.rubric, probes);
        let scan = Scan::new(client, archetype, None, plan.needs(probes));
        observe(&scan, &plan, name, chosen.is_some(), probes).await
    }

    async fn observe_folder(
        &self,
        path: std::path::PathBuf,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        let settings = &self.settings;
        let site = Site::of_folder(settings.public.as_ref(), settings.suffixes.clone());
        let url = site.url.clone();
        let (name, repository, fetcher) = blocking(move || {
            let folder =
                Folder::open(&path).map_err(|cause| ScanError::FolderUnreadable { path, cause })?;
            let name = clip(&folder.top().file_name().unwrap_or_default().to_string_lossy(), 200);
            Ok::<_, ScanError>((
                name,
                gather::read_repository(&folder),
                FolderFetcher::new(folder, &url),
            ))
        })
        .await?;
        let (name, guess) = match &settings.public {
            Some(public) => (public.to_string(), site.archetype()),
            None => (name, repository.archetype()),
        };
        let client = Client::new(
            site,
            Vec::new(),
            Arc::new(fetcher),
            Arc::clone(settings),
            Arc::clone(&self.manners),
        );
        let (plan, archetype) =
            (Plan::new(settings.rubric, probes), settings.archetype.unwrap_or(guess));
        let scan = Scan::new(client, archetype, Some(repository), plan.needs(probes));
        observe(&scan, &plan, name, settings.archetype.is_some(), probes).await
    }
}

impl std::fmt::Debug for Prober {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prober").field("settings", &**self.settings).finish_non_exhaustive()
    }
}

async fn catching_panics(
    scan: impl Future<Output = Result<Observations, ScanError>>,
) -> Result<Observations, ScanError> {
    if tokio::runtime::Handle::try_current().is_err() {
        return Err(ScanError::probes_failed(
            "it ran outside a tokio runtime (`blocking::scan` needs none)",
        ));
    }
    // All that a panic could leave half done belongs to this scan, and is dropped with it.
    AssertUnwindSafe(scan).catch_unwind().await.unwrap_or_else(|panic| {
        let said = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(ScanError::probes_failed(format!(
            "a panic said \"{}\"",
            clip(said.unwrap_or_default(), 200)
        )))
    })
}

#[tracing::instrument(name = "scan", skip_all, fields(%target))]
async fn observe(
    scan: &Scan,
    plan: &Plan,
    target: String,
    archetype_overridden: bool,
    probes: &[Probe],
) -> Result<Observations, ScanError> {
    let gathering = async {
        let hanging_up = gather::hang_up_when_done(scan).map(Ok);
        tokio::try_join!(gather_for(scan, plan, &target, probes), hanging_up)
    };
    scan.client.watch(gathering.boxed()).await??;
    let findings = plan.judge(|needs| scan.evidence(needs));
    let inventory = match scan.settings().inventory {
        true => Some(scan.client.watch(gather::take_inventory(scan).boxed()).await?),
        false => None,
    };
    scan.client.watch(gather::hang_up(scan, None).boxed()).await?;
    let homepage = scan.store.homepage.get();
    let homepage_readable = homepage.is_some_and(|homepage| homepage.page.is_ok());
    let redirected_to = homepage.and_then(|homepage| homepage.redirected_away.clone());
    let seen = Observations {
        target,
        archetype: scan.archetype,
        archetype_overridden,
        findings,
        homepage_readable,
        redirected_to,
        inventory,
    };
    Ok(seen.without(&scan.client.secrets))
}

/// Gathers what the probes need, side by side, and tells the caller as each is done.
async fn gather_for(
    scan: &Scan,
    plan: &Plan,
    target: &str,
    probes: &[Probe],
) -> Result<(), ScanError> {
    let mut running = FuturesUnordered::new();
    for &probe in Probe::ALL.iter().filter(|probe| probes.contains(probe)) {
        let needs = join_all(plan.needs(&[probe]).into_iter().map(|need| scan.gather(need)));
        running.push(needs.map(move |_| probe).instrument(tracing::debug_span!("probe", ?probe)));
    }
    let total = running.len();
    let report = |probe, left: usize| {
        let progress = Progress { target, probe, finished: total - left, total };
        scan.settings().on_progress.iter().for_each(|listener| listener(&progress));
    };
    report(None, total);
    while let Some(probe) = running.next().await {
        if probe == Probe::Homepage {
            gather::require_answer(scan).await?;
        }
        report(Some(probe), running.len());
    }
    Ok(())
}

impl Observations {
    fn without(mut self, secrets: &Secrets) -> Self {
        for Finding { message, locations, .. } in &mut self.findings {
            let places = locations
                .iter_mut()
                .flat_map(|Location { url, detail }| [Some(url), detail.as_mut()]);
            places.flatten().chain([message]).for_each(|text| secrets.mask(text));
        }
        for Surface { url, description, .. } in self.inventory.iter_mut().flatten() {
            url.iter_mut().chain([description]).for_each(|text| secrets.mask(text));
        }
        self.redirected_to.iter_mut().for_each(|text| secrets.mask(text));
        self
    }
}
