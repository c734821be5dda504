//! Accepts a server's own self-signed certificate if the caller gave that very one, as curl does.
//!
//! `openssl req -x509` marks its certificate as an authority, and names the host only in the
//! subject. The usual verifier refuses both in a server's certificate.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;

/// Object identifiers 2.5.4.3 and 2.5.29.17, as DER writes them.
const COMMON_NAME: &[u8] = b"\x06\x03\x55\x04\x03";
const ALTERNATIVE_NAMES: &[u8] = b"\x06\x03\x55\x1d\x11";

#[derive(Debug)]
pub(super) struct Pinned {
    pub(super) own: Vec<CertificateDer<'static>>,
    pub(super) usual: Verifier,
}

/// Whether a server's certificate was refused for being an authority's. rustls has no name for it.
pub(super) fn is_an_authority(error: &CertificateError) -> bool {
    format!("{error:?}").contains("CaUsedAsEndEntity")
}

fn verify_own(own: &CertificateDer<'_>, host: &ServerName<'_>, now: UnixTime) -> Result<(), Error> {
    let parsed = ParsedCertificate::try_from(own)?;
    // With no authority this always fails, but it looks at the dates before anything else.
    match verify_server_cert_signed_by_trust_anchor(&parsed, &RootCertStore::empty(), &[], now, &[])
    {
        Err(Error::InvalidCertificate(error))
            if error == CertificateError::UnknownIssuer || is_an_authority(&error) => {}
        other => other?,
    }
    let has_alternative_names = memchr::memmem::find(own, ALTERNATIVE_NAMES).is_some();
    let is_named = |name: Vec<u8>| name.eq_ignore_ascii_case(host.to_str().as_bytes());
    if !has_alternative_names && common_name(own).is_some_and(is_named) {
        return Ok(());
    }
    verify_server_name(&parsed, host)
}

fn common_name(certificate: &CertificateDer<'_>) -> Option<Vec<u8>> {
    let mut store = RootCertStore::empty();
    store.add(certificate.clone()).ok()?;
    let subject = &store.roots.first()?.subject;
    let start = memchr::memmem::rfind(subject, COMMON_NAME)? + COMMON_NAME.len();
    let ([_string_type, length], rest) = subject[start..].split_first_chunk()?;
    rest.get(..usize::from(*length)).map(<[u8]>::to_vec)
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.own.iter().any(|own| own == certificate) {
            verify_own(certificate, host, now).map(|()| ServerCertVerified::assertion())
        } else {
            self.usual.verify_server_cert(certificate, chain, host, ocsp, now)
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
