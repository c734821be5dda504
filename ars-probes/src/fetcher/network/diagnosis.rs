//! Says in words why a request failed, and whether the fault is the scanner's own.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, UdpSocket};

use rustls::CertificateError;

use super::guard::Unresolved;
use crate::fetcher::FetchError;

/// `EMFILE` and `ENFILE`, or Windows' `WSAEMFILE`.
const OUT_OF_DESCRIPTORS: &[i32] = if cfg!(windows) { &[10_024] } else { &[23, 24] };

pub(super) fn lacks_descriptors(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| OUT_OF_DESCRIPTORS.contains(&code))
}

pub(super) fn explain(error: reqwest::Error, is_direct: bool, addresses: &[IpAddr]) -> FetchError {
    let error = error.without_url();
    let causes: Vec<_> = std::iter::successors(Some(&error as &(dyn Error + 'static)), |&cause| {
        // The `source` of an I/O error passes over the error that it wraps.
        match cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as &(dyn Error + 'static)),
            None => cause.source(),
        }
    })
    .collect();
    // The innermost cause is the one that says what happened.
    let cause = *causes.last().unwrap_or(&(&error as &dyn Error));
    let system = cause.downcast_ref::<io::Error>();
    // hyper's errors for these steps are not public types.
    let failed_at = |step: &str| causes.iter().any(|cause| cause.to_string().contains(step));

    if system.is_some_and(lacks_descriptors) {
        return FetchError::local(Unresolved::NoDescriptor);
    }
    if !is_direct && (cause.is::<Unresolved>() || failed_at("tcp connect error")) {
        return FetchError::local(format!("the proxy cannot be reached ({cause})"));
    }
    if failed_at("proxy authorization required") {
        return FetchError::local("the proxy wants a user name and password (407)");
    }
    if let Some(tls) = causes.iter().find_map(|cause| cause.downcast_ref()) {
        return FetchError::no_answer(explain_tls(tls));
    }
    match (cause.downcast_ref(), system.map(io::Error::kind)) {
        (Some(Unresolved::Private), _) => FetchError::refused(),
        (Some(Unresolved::ResolverDown | Unresolved::NoDescriptor), _) => FetchError::local(cause),
        (_, Some(ErrorKind::NetworkDown | ErrorKind::NetworkUnreachable))
            if has_no_route(addresses) =>
        {
            FetchError::local("this machine's network is down")
        }
        _ if failed_at("tunnel error") => {
            FetchError::no_answer("the proxy could not connect to it")
        }
        _ => FetchError::no_answer(cause),
    }
}

/// Whether this machine has no way to an IPv4 address of the host. Many have none to any IPv6
/// address, and a far router can report a network as unreachable too. Nothing is sent.
fn has_no_route(addresses: &[IpAddr]) -> bool {
    addresses.iter().find(|address| address.is_ipv4()).is_some_and(|&address| {
        UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))
            .is_ok_and(|socket| socket.connect((address, 443)).is_err())
    })
}

fn explain_tls(error: &rustls::Error) -> String {
    const CACERT: &str = "if you trust it, give its PEM file with --cacert";
    let certificate = match error {
        rustls::Error::InvalidCertificate(certificate) => certificate,
        rustls::Error::InvalidMessage(_) => {
            return "it does not speak TLS on this port (try http://)".to_owned();
        }
        rustls::Error::PeerIncompatible(_)
        | rustls::Error::AlertReceived(rustls::AlertDescription::ProtocolVersion) => {
            return "it offers no version or cipher of TLS that is still safe".to_owned();
        }
        other => return format!("the TLS handshake failed ({other})"),
    };
    match certificate {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => format!(
            "its TLS certificate comes from no authority that this machine trusts, or its chain is incomplete ({CACERT})"
        ),
        own if super::pinned::is_an_authority(own) => {
            format!("its TLS certificate is self-signed ({CACERT})")
        }
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => {
            "its TLS certificate has expired".to_owned()
        }
        CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => {
            "its TLS certificate is not valid yet, by this machine's clock".to_owned()
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            "its TLS certificate does not name this host".to_owned()
        }
        CertificateError::Revoked => "its TLS certificate has been revoked".to_owned(),
        other => format!("its TLS certificate is not valid ({other})"),
    }
}
