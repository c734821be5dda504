//! The flags that name a NATS server, for `ars batch` and `ars worker`.

use std::path::PathBuf;

use ars_core::batch::{Queue, QueueError, QueueOptions};
use clap::ValueHint;

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Queue")]
pub(crate) struct QueueFlags {
    /// The NATS server with JetStream that joins a batch and its workers: nats://HOST or
    /// tls://HOST, with any USER:PASSWORD@ or TOKEN@
    // It is parsed later, since the parser's errors quote the value.
    #[arg(long, value_name = "URL", env = "ARS_QUEUE", hide_env_values = true)]
    queue: Option<String>,

    /// Sign in to that server with this .creds file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_QUEUE_CREDS")]
    queue_creds: Option<PathBuf>,

    /// Trust the authorities in this PEM file for that server, in place of the system's
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_QUEUE_CACERT")]
    queue_cacert: Option<PathBuf>,

    /// Show that server the client certificate in this PEM file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_QUEUE_CERT")]
    #[arg(requires = "queue_key")]
    queue_cert: Option<PathBuf>,

    /// The PEM file with that certificate's key
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, env = "ARS_QUEUE_KEY")]
    #[arg(requires = "queue_cert")]
    queue_key: Option<PathBuf>,
}

impl QueueFlags {
    /// Connects, if a server is named.
    pub(crate) async fn connect(&self) -> Result<Option<Queue>, Failure> {
        let Some(url) = &self.queue else { return Ok(None) };
        let mut options = QueueOptions::default();
        options.credentials = self.queue_creds.clone();
        options.authority = self.queue_cacert.clone();
        options.identity = self.queue_cert.clone().zip(self.queue_key.clone());
        Ok(Some(Queue::connect(url, &options).await?))
    }
}

impl From<QueueError> for Failure {
    fn from(error: QueueError) -> Self {
        match error {
            QueueError::BadSetting(_) => Self::usage(error),
            QueueError::WorkerFailed(_) => Self::new(Exit::NoResult, "RUN_FAILED", error),
            _ => Self::new(Exit::NoResult, "QUEUE_UNAVAILABLE", error),
        }
    }
}
