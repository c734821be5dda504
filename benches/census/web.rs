//! A proxy on loopback that is every site itself, over TLS.
//!
//! `census-web FOLDER h2|http/1.1 DELAY_MS` serves the sites of `FOLDER/sites.json`, writes its
//! authority to `FOLDER/ca.pem` and prints its port. The host `KIND-N.example` is a site of that
//! kind, and no other host exists. A plain GET gives the counts since the last one.

use std::collections::HashMap;
use std::convert::Infallible;
use std::error::Error;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs};

use bytes::Bytes;
use http_body_util::Full;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// By path. `*` answers for every other path.
type Site = HashMap<String, File>;

#[derive(serde::Deserialize)]
struct File {
    headers: HashMap<String, String>,
    /// The name of the file with its body, in which `{host}` stands for the host.
    file: String,
    #[serde(skip)]
    body: Bytes,
}

struct Web {
    sites: HashMap<String, Site>,
    protocol: String,
    delay: Duration,
    authority: CertifiedIssuer<'static, KeyPair>,
    /// A host keeps its own for a while, so that TLS sessions resume.
    acceptors: Mutex<HashMap<String, TlsAcceptor>>,
    connections: AtomicU64,
    refusals: AtomicU64,
    requests: AtomicU64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible<()> {
    let [_, folder, protocol, delay] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: census-web FOLDER h2|http/1.1 DELAY_MS".into());
    };
    let web = Web::new(Path::new(folder), protocol, Duration::from_millis(delay.parse()?))?;
    let web: &Web = Box::leak(Box::new(web));
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let listener = socket.listen(4_096)?;
    println!("{}", listener.local_addr()?.port());
    loop {
        tokio::spawn(web.serve(listener.accept().await?.0));
    }
}

impl Web {
    fn new(folder: &Path, protocol: &str, delay: Duration) -> Fallible<Self> {
        let mut sites: HashMap<String, Site> =
            serde_json::from_slice(&fs::read(folder.join("sites.json"))?)?;
        for file in sites.values_mut().flat_map(HashMap::values_mut) {
            file.body = fs::read(folder.join(&file.file))?.into();
        }
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "The benchmark's authority");
        let authority = CertifiedIssuer::self_signed(params, KeyPair::generate()?)?;
        fs::write(folder.join("ca.pem"), authority.pem())?;
        let (acceptors, connections, refusals, requests) = Default::default();
        let protocol = protocol.to_owned();
        Ok(Self { sites, protocol, delay, authority, acceptors, connections, refusals, requests })
    }

    async fn serve(&'static self, mut stream: TcpStream) -> Fallible<()> {
        stream.set_nodelay(true)?;
        let mut head = Vec::with_capacity(512);
        while !head.ends_with(b"\r\n\r\n") && stream.read_buf(&mut head).await? > 0 {}
        let Some(target) = str::from_utf8(&head)?.strip_prefix("CONNECT ") else {
            let counts = [&self.connections, &self.refusals, &self.requests];
            let counts = counts.map(|count| count.swap(0, Relaxed));
            stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{counts:?}").as_bytes()).await?;
            return Ok(());
        };
        let host: Arc<str> = target.split(':').next().unwrap_or_default().into();
        self.wait().await;
        let Some(site) = host.split_once('-').and_then(|(kind, _)| self.sites.get(kind)) else {
            self.refusals.fetch_add(1, Relaxed);
            return Ok(stream.write_all(b"HTTP/1.1 502 Bad Gateway\r\n\r\n").await?);
        };
        self.connections.fetch_add(1, Relaxed);
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        let stream = TokioIo::new(self.acceptor(&host)?.accept(stream).await?);
        let service = service_fn(move |request| {
            let file = site.get(request.uri().path()).or(site.get("*"));
            self.answer(file, Arc::clone(&host))
        });
        if self.protocol == "h2" {
            http2::Builder::new(TokioExecutor::new()).serve_connection(stream, service).await?;
        } else {
            http1::Builder::new().serve_connection(stream, service).await?;
        }
        Ok(())
    }

    fn acceptor(&self, host: &str) -> Fallible<TlsAcceptor> {
        let mut acceptors = self.acceptors.lock().expect("nothing panics");
        if let Some(known) = acceptors.get(host) {
            return Ok(known.clone());
        }
        if acceptors.len() > 2_000 {
            acceptors.clear();
        }
        let key = KeyPair::generate()?;
        let leaf = CertificateParams::new([host.to_owned()])?.signed_by(&key, &self.authority)?;
        let key = PrivateKeyDer::try_from(key.serialize_der())?;
        let mut config = ServerConfig::builder_with_provider(default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![leaf.into()], key)?;
        config.alpn_protocols = vec![self.protocol.clone().into()];
        Ok(acceptors.entry(host.to_owned()).or_insert(Arc::new(config).into()).clone())
    }

    async fn answer(
        &self,
        file: Option<&File>,
        host: Arc<str>,
    ) -> Result<Response<Full<Bytes>>, Infallible> {
        self.requests.fetch_add(1, Relaxed);
        self.wait().await;
        let response = match file {
            None => Response::builder().status(StatusCode::NOT_FOUND).body(Full::default()),
            Some(File { headers, body, .. }) => {
                let text = Some(body).filter(|it| it.len() < 2_000).map(|it| str::from_utf8(it));
                let body = match text {
                    Some(Ok(text)) => text.replace("{host}", &host).into(),
                    _ => body.clone(),
                };
                let head = Response::builder();
                headers.iter().fold(head, |head, it| head.header(it.0, it.1)).body(Full::new(body))
            }
        };
        Ok(response.expect("the headers are valid"))
    }

    async fn wait(&self) {
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
    }
}
