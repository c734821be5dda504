//! Why a scan gave no result, and why settings were refused.

use std::path::PathBuf;

/// Why a scan gave no score. The message names the cause and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScanError {
    /// The target is not a URL that can be scanned.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidUrl {
        /// What is wrong with it, and what to do.
        reason: String,
    },
    /// The target is, or resolves to, a private address.
    #[error(
        "{host} is a private host; if it is your own, scan it with --allow-private (in Rust, `allow_private(true)`)"
    )]
    #[non_exhaustive]
    SsrfBlocked {
        /// The host that was refused.
        host: String,
    },
    /// The homepage gave no answer.
    #[error("{url} could not be reached: {cause}; check the address and that the site is up")]
    #[non_exhaustive]
    TargetUnreachable {
        /// The homepage.
        url: String,
        /// What happened instead of an answer.
        cause: String,
    },
    /// The scan's own machine or network failed it, so the site is not to blame.
    #[error("the scan could not be made: {cause}; this is no fault of the site, so try again")]
    #[non_exhaustive]
    LocalFailure {
        /// What failed: no file descriptor was left, or the proxy or the resolver is down.
        cause: String,
    },
    /// The folder to scan is missing, or is no folder.
    #[error("the folder {} cannot be read: {cause}; check the path, and that the site is built", path.display())]
    #[non_exhaustive]
    FolderUnreadable {
        /// The folder as it was given.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A probe, or the caller's fetcher, broke.
    #[error(
        "the scan failed: {cause}; unless a fetcher of your own did this, please report it as a bug in ars"
    )]
    #[non_exhaustive]
    ProbesFailed {
        /// What broke.
        cause: String,
    },
}

impl ScanError {
    /// `INVALID_URL`, `SSRF_BLOCKED`, `TARGET_UNREACHABLE`, `LOCAL_FAILURE` or `PROBES_FAILED`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidUrl { .. } => "INVALID_URL",
            Self::SsrfBlocked { .. } => "SSRF_BLOCKED",
            Self::TargetUnreachable { .. } | Self::FolderUnreadable { .. } => "TARGET_UNREACHABLE",
            Self::LocalFailure { .. } => "LOCAL_FAILURE",
            Self::ProbesFailed { .. } => "PROBES_FAILED",
        }
    }

    /// A [`ProbesFailed`](Self::ProbesFailed) error, for code that runs probes.
    pub fn probes_failed(cause: impl Into<String>) -> Self {
        Self::ProbesFailed { cause: cause.into() }
    }
}

/// A setting that cannot be used. The message names it, and never shows a secret.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{setting} {problem}")]
pub struct SettingsError {
    setting: String,
    problem: String,
}

impl SettingsError {
    /// An error that reads as `setting`, then `problem`, for code with settings of its own.
    pub fn new(setting: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { setting: setting.into(), problem: problem.into() }
    }
}
