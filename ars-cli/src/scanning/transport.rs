//! The flags that choose a fetcher.

use std::path::{Path, PathBuf};

use ars_core::ScannerBuilder;
use ars_core::fetcher::{HttpFetcher, Recorder, Replay};
use clap::ValueHint;

use crate::failure::{Exit, Failure};
use crate::input;

#[derive(clap::Args)]
pub(crate) struct Transport {
    /// Send every request through this HTTP proxy; HTTP_PROXY and its like are never read
    #[arg(long, value_name = "URL", env = "ARS_PROXY", hide_env_values = true)]
    proxy: Option<String>,

    /// Also trust the certificates in this PEM file: authorities, or the site's own
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_CACERT")]
    cacert: Option<PathBuf>,

    /// Write every exchange to a HAR file, without your headers, tokens or any cookie
    #[arg(long, value_name = "FILE.har", value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,

    /// Take every answer from a HAR file, and send nothing
    #[arg(long, value_name = "FILE.har", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "record")]
    replay: Option<PathBuf>,
}

/// The exchanges so far, if they were asked for, and the file that they go to.
#[must_use]
pub(crate) struct Recording<'a>(Option<(Recorder, &'a Path)>);

impl Transport {
    pub(crate) fn uses_a_recording(&self) -> bool {
        self.record.is_some() || self.replay.is_some()
    }

    pub(crate) fn records(&self) -> bool {
        self.record.is_some()
    }

    pub(crate) fn add_to_scanner(
        &self,
        builder: ScannerBuilder,
    ) -> Result<(ScannerBuilder, Recording<'_>), Failure> {
        Ok(match (&self.record, &self.replay) {
            (Some(path), _) => {
                if path.is_dir() || !path.with_file_name(".").is_dir() {
                    let problem = "it must be a file in a folder that exists";
                    return Err(Failure::cannot_write(path.display(), problem));
                }
                let recorder = Recorder::new(self.network()?);
                (builder.fetcher(recorder.clone()), Recording(Some((recorder, path))))
            }
            (None, Some(path)) => {
                (builder.fetcher(Replay::open(path).map_err(Failure::bad_file)?), Recording(None))
            }
            (None, None) => (builder.fetcher(self.network()?), Recording(None)),
        })
    }

    fn network(&self) -> Result<HttpFetcher, Failure> {
        let mut fetcher = HttpFetcher::new();
        if let Some(url) = &self.proxy {
            fetcher = fetcher.proxy(url)?;
        }
        if let Some(path) = &self.cacert {
            let trusting = fetcher.trust(input::read(path, 16)?.as_bytes());
            fetcher = trusting.map_err(|error| Failure::cannot_read(path, error))?;
        }
        Ok(fetcher)
    }
}

impl Recording<'_> {
    pub(crate) fn would_replace_a_file(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, path)| path.exists())
    }

    pub(crate) fn save(self) -> Result<(), Failure> {
        let saved = self.0.map_or(Ok(()), |(recorder, path)| recorder.save(path));
        saved.map_err(|error| Failure::new(Exit::NoResult, "WRITE_FAILED", error))
    }
}
