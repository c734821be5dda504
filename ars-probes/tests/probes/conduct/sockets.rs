//! The HTTP fetcher against servers on loopback: what it reads, whom it trusts, what it opens.
#![cfg(feature = "reqwest")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ars_probes::Status::Pass;
use ars_probes::fetcher::{AllowPrivate, Bytes, Fetcher, HttpFetcher, http};
use ars_probes::{CheckId, Settings};
use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, KeyPair};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

use super::run;
use crate::settings;

#[derive(Default)]
struct Counts {
    accepted: AtomicUsize,
    open: AtomicUsize,
    most_open: AtomicUsize,
}

/// Hands each connection to `serve`, and gives the port.
async fn listen<F>(serve: impl Fn(TcpStream) -> F + Send + 'static) -> (u16, Arc<Counts>)
where
    F: Future<Output = Option<()>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let port = listener.local_addr().expect("its address").port();
    let counts = Arc::new(Counts::default());
    let own = Arc::clone(&counts);
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (counts, serving) = (Arc::clone(&own), serve(stream));
            counts.accepted.fetch_add(1, SeqCst);
            counts.most_open.fetch_max(counts.open.fetch_add(1, SeqCst) + 1, SeqCst);
            tokio::spawn(async move {
                serving.await;
                counts.open.fetch_sub(1, SeqCst);
            });
        }
    });
    (port, counts)
}

/// Answers each request with the start of a head and a body, which `answer` makes of its target.
async fn http1(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    answer: impl Fn(&str) -> (String, String),
) -> Option<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            stream.read_line(&mut head).await.ok().filter(|read| *read > 0)?;
        }
        let length =
            head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream.read_exact(&mut vec![0; length.unwrap_or(0)]).await.ok()?;
        let (head, body) = answer(head.split(' ').nth(1)?);
        let whole = format!("HTTP/1.1 {head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        stream.write_all(whole.as_bytes()).await.ok()?;
        stream.flush().await.ok()?;
    }
}

fn not_found(_: &str) -> (String, String) {
    ("404 Not Found".to_owned(), "Not found".to_owned())
}

fn local() -> Settings {
    settings(|it| it.allow_private = true)
}

/// A certificate as `openssl req -x509 -subj /CN=localhost` makes it, in PEM, and its server.
fn self_signed(protocol: &[u8], change: fn(&mut CertificateParams)) -> (String, TlsAcceptor) {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, "localhost");
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    change(&mut params);
    let key = KeyPair::generate().expect("a key");
    let certificate = params.self_signed(&key).expect("a certificate");
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    let config = ServerConfig::builder_with_provider(Arc::new(
        tokio_rustls::rustls::crypto::aws_lc_rs::default_provider(),
    ));
    let config = config.with_safe_default_protocol_versions().expect("TLS").with_no_client_auth();
    let mut config = config.with_single_cert(vec![certificate.der().clone()], key).expect("a pair");
    config.alpn_protocols = vec![protocol.to_vec()];
    (certificate.pem(), Arc::new(config).into())
}

async fn listen_with_tls(acceptor: TlsAcceptor) -> (u16, Arc<Counts>) {
    listen(move |stream| {
        let accepting = acceptor.accept(stream);
        async move { http1(accepting.await.ok()?, not_found).await }
    })
    .await
}

fn trusting(pem: &str) -> HttpFetcher {
    HttpFetcher::new().trust(pem.as_bytes()).expect("a certificate")
}

/// The status of one GET, or why it has none.
async fn get(fetcher: HttpFetcher, port: u16) -> String {
    let request = http::Request::get(format!("https://localhost:{port}/")).extension(AllowPrivate);
    let answer = fetcher.fetch(request.body(Bytes::new()).expect("a request")).await;
    answer.map_or_else(|error| error.to_string(), |answer| answer.status().to_string())
}

#[tokio::test]
async fn a_self_signed_certificate_is_trusted_if_it_is_given_valid_and_for_this_host() {
    type Change = fn(&mut CertificateParams);
    let cases: [(Change, &str); 5] = [
        (|_| (), "404"),
        (|it| it.is_ca = IsCa::ExplicitNoCa, "404"),
        (|it| it.not_after = rcgen::date_time_ymd(2001, 1, 1), "has expired"),
        (|it| it.distinguished_name.push(DnType::CommonName, "other"), "does not name this host"),
        (
            |it| it.subject_alt_names = vec![rcgen::SanType::IpAddress([192, 0, 2, 1].into())],
            "does not name",
        ),
    ];
    for (change, words) in cases {
        let (pem, acceptor) = self_signed(b"http/1.1", change);
        let outcome = get(trusting(&pem), listen_with_tls(acceptor).await.0).await;
        assert!(outcome.contains(words), "{outcome}");
    }
}

#[tokio::test]
async fn a_tls_failure_says_its_cause() {
    let (another, _) = self_signed(b"http/1.1", |_| ());
    for change in [(|_| ()) as fn(&mut CertificateParams), |it| it.is_ca = IsCa::ExplicitNoCa] {
        let (port, _) = listen_with_tls(self_signed(b"http/1.1", change).1).await;
        assert!(get(trusting(&another), port).await.contains("--cacert"));
    }
    let (port, _) = listen(async |mut stream| {
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").await.ok()?;
        stream.read_to_end(&mut Vec::new()).await.ok().map(drop)
    })
    .await;
    assert!(get(trusting(&another), port).await.contains("does not speak TLS"));
}

#[tokio::test]
async fn heads_that_browsers_read_are_read() {
    let answer = |_: &str| {
        let many = "link: </a.js>; rel=preload\r\n".repeat(990);
        let sloppy = "x bad: 1\r\nno colon\r\nx-folded: a\r\n b\r\netag : \"1\"";
        (format!("200 OK\r\n{many}{sloppy}"), "<!doctype html><h1>Acme</h1>".to_owned())
    };
    let (port, _) = listen(move |stream| http1(stream, answer)).await;
    let seen = run(HttpFetcher::new(), local(), format!("http://127.0.0.1:{port}")).await.unwrap();
    seen.gives(CheckId::ETAG_CACHING, Pass, "");
}

#[tokio::test]
async fn http1_connections_are_kept_and_http2_needs_one() {
    let (pem, acceptor) = self_signed(b"http/1.1", |_| ());
    let (port, counts) = listen_with_tls(acceptor).await;
    run(trusting(&pem), local(), format!("localhost:{port}")).await.unwrap();
    assert!(counts.accepted.load(SeqCst) <= 15, "{:?}", counts.accepted);

    let (pem, acceptor) = self_signed(b"h2", |_| ());
    let (port, counts) = listen(move |stream| {
        let accepting = acceptor.accept(stream);
        async move {
            let mut connection = h2::server::handshake(accepting.await.ok()?).await.ok()?;
            loop {
                let (_, mut respond) = connection.accept().await?.ok()?;
                let _ = respond
                    .send_response(http::Response::builder().status(404).body(()).ok()?, true);
            }
        }
    })
    .await;
    run(trusting(&pem), local(), format!("localhost:{port}")).await.unwrap();
    assert_eq!(counts.accepted.load(SeqCst), 1);
}

#[tokio::test]
async fn a_scan_of_many_hosts_keeps_within_its_descriptors() {
    // As a proxy, it sends each request on to a host of its own.
    let scatter = |url: &str| {
        static HOSTS: AtomicUsize = AtomicUsize::new(0);
        if url.contains("far") {
            return not_found(url);
        }
        let host = HOSTS.fetch_add(1, SeqCst);
        (format!("307 Temporary Redirect\r\nlocation: http://far{host}.example/"), String::new())
    };
    let (port, counts) = listen(move |stream| http1(stream, scatter)).await;
    let fetcher = HttpFetcher::new().proxy(&format!("http://127.0.0.1:{port}")).unwrap();
    let quiet = settings(|it| it.outside_services = false);
    let most = quiet.descriptors_per_scan();
    run(fetcher, quiet, "http://acme.example").await.unwrap();
    assert!(counts.accepted.load(SeqCst) > 2 * most);
    assert!(counts.most_open.load(SeqCst) <= most, "{:?}", counts.most_open);
}

#[tokio::test]
async fn a_proxy_that_is_down_is_no_fault_of_the_site() {
    // A port that is ours, and on which nothing listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let proxy = format!("http://{}", socket.local_addr().unwrap());
    let scan = |target| run(HttpFetcher::new().proxy(&proxy).unwrap(), Settings::default(), target);
    let (plain, secure) = tokio::join!(scan("http://acme.example"), scan("https://acme.example"));
    for error in [plain, secure].map(|outcome| outcome.err().unwrap()) {
        assert_eq!(error.code(), "LOCAL_FAILURE");
        assert!(error.to_string().contains("the proxy cannot be reached"), "{error}");
    }
}
