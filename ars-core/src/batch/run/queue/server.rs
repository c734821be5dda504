//! The connection to a NATS server.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::context::RequestErrorKind;
use async_nats::jetstream::response::Response;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, jetstream};
use percent_encoding::percent_decode_str;
use serde::de::IgnoredAny;
use url::Url;

use super::layout;

const ANSWER_TIME: Duration = Duration::from_secs(5);
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);

/// A NATS server with JetStream, through which a [`Run`](crate::batch::Run) reaches its
/// [`Worker`](super::Worker)s. It connects again by itself whenever the connection is lost.
#[derive(Clone)]
pub struct Queue {
    pub(super) client: Client,
    pub(super) jetstream: jetstream::Context,
    /// Without credentials.
    address: String,
}

/// The files that a server may ask for, beyond what its URL holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueueOptions {
    /// A `.creds` file, with a user's JWT and key.
    pub credentials: Option<PathBuf>,
    /// A PEM file of the authorities to trust in place of the system's. TLS is then required.
    pub authority: Option<PathBuf>,
    /// The PEM files of a client certificate and its key. TLS is then required.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// Why a queue cannot be used. The message shows no credentials.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueueError {
    /// Its URL or one of its files is wrong.
    #[error("{0}")]
    BadSetting(String),
    /// The server is missing, refuses this client, or has no JetStream.
    #[error("{0}")]
    Unavailable(String),
    /// A worker's own network stayed down.
    #[error("the worker gave up: {0}")]
    WorkerFailed(String),
}

impl Queue {
    /// Connects to `nats://HOST[:PORT]`, or to `tls://HOST[:PORT]` to insist on TLS. The URL may
    /// hold `USER:PASSWORD@` or `TOKEN@`.
    ///
    /// # Errors
    ///
    /// If the URL or a file is wrong, or the server is missing, refuses us or has no JetStream.
    pub async fn connect(url: &str, options: &QueueOptions) -> Result<Self, QueueError> {
        let (address, connecting) = take_apart(url).ok_or_else(|| {
            QueueError::BadSetting(
                "the queue must be a URL such as nats://127.0.0.1:4222, with any password in it \
                 percent-encoded"
                    .to_owned(),
            )
        })?;
        let connecting = (options.add_to(connecting).await?)
            .name("ars")
            .request_timeout(Some(ANSWER_TIME))
            .reconnect_delay_callback(|tries| RECONNECT_PAUSE * u32::from(tries > 1));
        let unavailable = |why| QueueError::Unavailable(format!("the queue at {address} {why}"));
        let client = connecting.connect(&address).await.map_err(|error| {
            unavailable(match error.kind() {
                ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => {
                    "refuses these credentials; give them in its URL or with --queue-creds".into()
                }
                _ if error.kind() == ConnectErrorKind::Tls
                    || error.to_string().to_lowercase().contains("certificate") =>
                {
                    format!("fails in TLS ({error}); see --queue-cacert and --queue-cert")
                }
                _ => format!("cannot be reached ({error}); `nats-server -js` starts one"),
            })
        })?;
        let jetstream = jetstream::new(client.clone());
        // The client's own `query_account` cannot read the answer of a server before 2.10.
        let account = jetstream.request("INFO", &()).await.map_err(|error| error.kind());
        match account {
            Ok(Response::Ok(IgnoredAny)) => {}
            Ok(Response::Err { .. }) | Err(RequestErrorKind::NoResponders) => {
                return Err(unavailable(
                    "has no JetStream; start it with `nats-server -js`".into(),
                ));
            }
            Err(_) => return Err(unavailable("does not let this user ask JetStream".into())),
        }
        let refusal = |error| unavailable(format!("cannot hold the jobs ({error})"));
        layout::jobs(&jetstream).await.map_err(refusal)?;
        Ok(Self { client, jetstream, address })
    }

    /// Saves the time-out that a request would take to show the same.
    pub(super) fn require_connected(&self) -> Result<(), async_nats::Error> {
        let is_connected = self.client.connection_state() == State::Connected;
        if is_connected { Ok(()) } else { Err("the connection is lost".into()) }
    }

    pub(super) fn trouble(&self, cause: impl Display) -> String {
        format!("the queue at {} is not working ({cause})", self.address)
    }
}

/// The server's address, without credentials.
impl Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.address)
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(&self.address).finish()
    }
}

impl QueueOptions {
    async fn add_to(&self, mut connecting: ConnectOptions) -> Result<ConnectOptions, QueueError> {
        let unreadable = |path: &PathBuf, cause: &dyn Display| {
            QueueError::BadSetting(format!("cannot read {}: {cause}", path.display()))
        };
        let identity = self.identity.iter().flat_map(|(certificate, key)| [certificate, key]);
        for path in self.credentials.iter().chain(&self.authority).chain(identity) {
            std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
        }
        if let Some(path) = &self.credentials {
            let read = connecting.credentials_file(path).await;
            connecting = read.map_err(|_| unreadable(path, &"it is no NATS credentials file"))?;
        }
        if let Some(path) = self.authority.clone() {
            connecting = connecting.add_root_certificates(path).require_tls(true);
        }
        if let Some((certificate, key)) = self.identity.clone() {
            connecting = connecting.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(connecting)
    }
}

/// The address and the credentials, apart, so that no error about the first can quote the second.
fn take_apart(url: &str) -> Option<(String, ConnectOptions)> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "nats" | "tls"))?;
    // After a `/`, `?` or `#` in a password, its start would pass for the host and the port.
    if url.path().len() > 1 || url.query().or(url.fragment()).is_some() {
        return None;
    }
    let address = format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port().unwrap_or(4222));
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let connecting = match (url.username(), url.password()) {
        ("", None) => ConnectOptions::new(),
        (token, None) => ConnectOptions::with_token(decoded(token)),
        (user, Some(word)) => ConnectOptions::with_user_and_password(decoded(user), decoded(word)),
    };
    Some((address, connecting))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_has_no_part_of_a_credential() {
        let address = |url| super::take_apart(url).map(|it| it.0);
        for url in ["nats://q", "nats://token@q:4222/", "nats://me:p%2Fw@q", "nats://me:a@b@q"] {
            assert_eq!(address(url).as_deref(), Some("nats://q:4222"), "{url}");
        }
        for url in ["nats://me:12/34@q", "nats://to#ken@q", "nats://to?ken@q", "http://q", "q:1"] {
            assert_eq!(address(url), None, "{url}");
        }
    }
}
