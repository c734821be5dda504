//! Whom TLS connections trust. Reading the system's roots is slow, so it happens once and late.

use std::sync::{Arc, LazyLock};

use rustls::client::WantsClientCert;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};
use rustls_platform_verifier::Verifier;
use tokio::sync::OnceCell;

use super::pinned::Pinned;
use crate::SettingsError;
use crate::offload::blocking;

static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    CryptoProvider::get_default()
        .cloned()
        .unwrap_or_else(|| Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
});

#[derive(Default)]
pub(super) struct Trust {
    extra_roots: Vec<CertificateDer<'static>>,
    config: OnceCell<ClientConfig>,
}

impl Trust {
    pub(super) fn system() -> Arc<Self> {
        static SYSTEM: LazyLock<Arc<Trust>> = LazyLock::new(Arc::default);
        Arc::clone(&SYSTEM)
    }

    pub(super) fn with(&self, pem: &[u8]) -> Result<Arc<Self>, SettingsError> {
        let roots: Vec<_> =
            CertificateDer::pem_slice_iter(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem))
                .flatten()
                .collect();
        let (valid, invalid) = RootCertStore::empty().add_parsable_certificates(roots.clone());
        if valid == 0 || invalid > 0 {
            return Err(SettingsError::new(
                "the certificate file",
                "must hold valid PEM certificates (BEGIN CERTIFICATE)",
            ));
        }
        Ok(Arc::new(Self {
            extra_roots: [self.extra_roots.clone(), roots].concat(),
            config: OnceCell::new(),
        }))
    }

    pub(super) fn has_extra_roots(&self) -> bool {
        !self.extra_roots.is_empty()
    }

    pub(super) async fn config(&self) -> Result<&ClientConfig, rustls::Error> {
        let load = || {
            let roots = self.extra_roots.clone();
            blocking(move || {
                // The generator's first use may be slow, and would hold up the runtime in a handshake.
                PROVIDER.secure_random.fill(&mut [0])?;
                let usual = Verifier::new_with_extra_roots(roots.clone(), Arc::clone(&PROVIDER))?;
                let verifier = Pinned { own: roots, usual };
                Ok(finish(
                    start()?.dangerous().with_custom_certificate_verifier(Arc::new(verifier)),
                ))
            })
        };
        self.config.get_or_try_init(load).await
    }

    /// A configuration that accepts no certificate, for clients that make no TLS connection.
    pub(super) fn nobody() -> Result<&'static ClientConfig, rustls::Error> {
        static NOBODY: LazyLock<Result<ClientConfig, rustls::Error>> =
            LazyLock::new(|| Ok(finish(start()?.with_root_certificates(RootCertStore::empty()))));
        NOBODY.as_ref().map_err(Clone::clone)
    }
}

fn start() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, rustls::Error> {
    ClientConfig::builder_with_provider(Arc::clone(&PROVIDER)).with_safe_default_protocol_versions()
}

fn finish(builder: ConfigBuilder<ClientConfig, WantsClientCert>) -> ClientConfig {
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    config
}
