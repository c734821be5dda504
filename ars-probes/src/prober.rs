//! Runs a scan in the caller's own task: plans its rules, gathers what they need, and judges.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ars_registry::Archetype;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tracing::Instrument;

use crate::client::{Client, Manners, SharedRates};
use crate::evidence::Need;
use crate::fetcher::Fetcher;
use crate::fetcher::folder::{Folder, FolderFetcher};
use crate::gather::{self, Scan};
use crate::inventory::Surface;
use crate::offload::blocking;
use crate::pages::{PageReport, PageText, Pages};
use crate::rules::{self, Plan};
use crate::settings::Checked;
use crate::site::Site;
use crate::site::secrets::Secrets;
use crate::text::clip;
use crate::{
    Finding, Header, Location, Probe, Progress, ScanError, Settings, SettingsError, Target,
};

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
    /// What reading the site's pages found, if [`Settings::pages`] asked for that.
    pub pages: Option<PageReport>,
    /// What a folder's public URL was taken from, if none was given: `canonical link` or `sitemap`.
    pub public_url_from: Option<&'static str>,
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

    /// A prober with other settings, which shares this one's fetcher and its limits for each host.
    ///
    /// # Errors
    ///
    /// If a setting cannot be used.
    pub fn with(&self, settings: Settings) -> Result<Self, SettingsError> {
        Ok(Self { settings: Arc::new(Checked::new(settings)?), ..self.clone() })
    }

    /// A prober like this one, which keeps to outside services' rates together with other processes.
    #[must_use]
    pub fn sharing_rates(&self, rates: impl SharedRates + 'static) -> Self {
        let manners = Manners::new(self.settings.requests_per_host).sharing(Box::new(rates));
        Self { manners: Arc::new(manners), ..self.clone() }
    }

    /// Whether large bodies are waiting for memory, so that more scans at once would not help.
    pub fn is_short_of_memory(&self) -> bool {
        self.manners.is_short_of_memory()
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

    /// Fetches one page as an agent's fetch tool does.
    ///
    /// # Errors
    ///
    /// If the target is refused, or gives no page.
    pub async fn read(&self, target: impl Into<Target>) -> Result<PageText, ScanError> {
        let scan = self.scan_of(target.into(), Vec::new())?;
        catching_panics(
            async { scan.client.watch(gather::pages::read_target(&scan)).await? }.boxed(),
        )
        .await
    }

    fn scan_of(&self, target: Target, needs: Vec<Need>) -> Result<Scan, ScanError> {
        let (Target { url, archetype, mut headers }, settings) = (target, &self.settings);
        let site = Site::new(
            &url,
            settings.public.as_ref(),
            settings.allow_private,
            settings.suffixes.clone(),
        )?;
        headers.extend(settings.headers.iter().cloned());
        let archetype = archetype.or(settings.archetype).unwrap_or_else(|| site.archetype());
        Ok(Scan::new(self.client(site, headers, Arc::clone(&self.fetcher)), archetype, None, needs))
    }

    fn client(&self, site: Site, headers: Vec<Header>, fetcher: Arc<dyn Fetcher>) -> Client {
        Client::new(site, headers, fetcher, Arc::clone(&self.settings), Arc::clone(&self.manners))
    }

    async fn observe_site(
        &self,
        target: Target,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        let is_chosen = target.archetype.or(self.settings.archetype).is_some();
        let plan = Plan::new(self.settings.rubric, probes);
        let scan = self.scan_of(target, plan.needs(probes))?;
        let name = scan.site().url.to_string();
        let seen = observe(&scan, &plan, name, probes, None).await?;
        Ok(Observations { archetype_overridden: is_chosen, ..seen })
    }

    async fn observe_folder(
        &self,
        path: PathBuf,
        probes: &[Probe],
    ) -> Result<Observations, ScanError> {
        let (settings, given) = (Arc::clone(&self.settings), path.clone());
        let (site, name, repository, fetcher, public_url_from) = blocking(move || {
            let folder =
                Folder::open(&path).map_err(|cause| ScanError::FolderUnreadable { path, cause })?;
            let inferred =
                settings.public.is_none().then(|| gather::infer_public_url(&folder)).flatten();
            let (inferred, source) = inferred.unzip();
            let public = settings.public.as_ref().or(inferred.as_ref());
            let site = Site::of_folder(public, settings.suffixes.clone());
            let name = match public {
                Some(_) => site.url.to_string(),
                None => clip(&folder.top().file_name().unwrap_or_default().to_string_lossy(), 200),
            };
            let (repository, fetcher) =
                (gather::read_repository(&folder), FolderFetcher::new(folder, &site.url));
            Ok::<_, ScanError>((site, name, repository, fetcher, source))
        })
        .await?;
        let settings = &self.settings;
        let guess =
            if settings.public.is_some() { site.archetype() } else { repository.archetype() };
        let client = self.client(site, Vec::new(), Arc::new(fetcher.clone()));
        let plan = Plan::new(settings.rubric, probes);
        let scan = Scan::new(
            client,
            settings.archetype.unwrap_or(guess),
            Some(repository),
            plan.needs(probes),
        );
        let seen = observe(&scan, &plan, name, probes, Some((&given, &fetcher))).await?;
        Ok(Observations {
            archetype_overridden: settings.archetype.is_some(),
            public_url_from,
            ..seen
        })
    }
}

impl std::fmt::Debug for Prober {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prober").field("settings", &**self.settings).finish_non_exhaustive()
    }
}

async fn catching_panics<T>(
    scan: impl Future<Output = Result<T, ScanError>>,
) -> Result<T, ScanError> {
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
    probes: &[Probe],
    folder: Option<(&Path, &FolderFetcher)>,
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
    let pages = match &scan.settings().pages {
        Some(wanted) => {
            Some(scan.client.watch(read_pages(scan, wanted, &target, folder).boxed()).await?)
        }
        None => None,
    };
    let homepage = scan.store.homepage.get();
    let homepage_readable = homepage.is_some_and(|homepage| homepage.page.is_ok());
    let redirected_to = homepage.and_then(|homepage| homepage.redirected_away.clone());
    let seen = Observations {
        target,
        archetype: scan.archetype,
        archetype_overridden: false,
        findings,
        homepage_readable,
        redirected_to,
        inventory,
        pages,
        public_url_from: None,
    };
    Ok(seen.without(&scan.client.secrets))
}

/// It comes after the probes, so that it can change none of their verdicts.
async fn read_pages(
    scan: &Scan,
    wanted: &Pages,
    target: &str,
    folder: Option<(&Path, &FolderFetcher)>,
) -> PageReport {
    let (site, limit) = (scan.site(), wanted.limit);
    let (files, url) = (folder.map(|(_, files)| files.clone()), site.url.clone());
    let files =
        blocking(move || files.map_or(Vec::new(), |files| files.pages(&url, 2 * limit))).await;
    let report = |read, found| {
        let (finished, total) = (Probe::ALL.len(), Probe::ALL.len());
        let progress =
            Progress { target, probe: None, finished, total, pages: Some((read, found)) };
        scan.settings().on_progress.iter().for_each(|listener| listener(&progress));
    };
    let crawl = gather::pages::crawl(scan, wanted, files, report).await;
    let file_of = |url: &url::Url| {
        let (given, files) = folder.filter(|_| site.on_origin(url))?;
        Some(clip(&given.join(files.file_of(url)?).to_string_lossy(), 500))
    };
    rules::pages::report(site, &crawl, file_of)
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
        let progress = Progress { target, probe, finished: total - left, total, pages: None };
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
        if let Some(PageReport { findings, unknown, sizes, .. }) = &mut self.pages {
            let texts = findings
                .iter_mut()
                .flat_map(|it| it.subject.iter_mut().chain([&mut it.url, &mut it.message]));
            let urls = sizes.iter_mut().map(|size| &mut size.url).chain(unknown);
            texts.chain(urls).for_each(|text| secrets.mask(text));
        }
        self.redirected_to.iter_mut().for_each(|text| secrets.mask(text));
        self
    }
}
