//! The floor of a batch: a scan's requests, sent by a bare reqwest client that judges nothing.
//!
//! `census-floor SCAN.har LIST PROXY CA.pem` sends the recorded requests to each host of the list in
//! turn, 64 hosts and 12 requests at once as a batch does, and with a thread for each core. It reads
//! each body and drops it. A host that gave the scan no answer is tried once.

use std::error::Error;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::{env, fs};

use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::HeaderMap;
use reqwest::{Client, Method, Proxy, Url};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

struct Request {
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Option<String>,
    was_answered: bool,
}

struct Floor {
    /// The first is to the recorded site itself.
    requests: Vec<Request>,
    proxy: Proxy,
    tls: ClientConfig,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Fallible<()> {
    let [_, har, list, proxy, authority] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: census-floor SCAN.har LIST PROXY CA.pem".into());
    };
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(authority)?)?;
    let mut tls = ClientConfig::builder_with_provider(default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    let floor = Arc::new(Floor { requests: recorded(har)?, proxy: Proxy::all(proxy)?, tls });
    let start = |_| Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let cores = (0..available_parallelism()?.get()).map(start).collect::<Result<Vec<_>, _>>()?;
    let list = fs::read_to_string(list)?;
    let visits = list.lines().zip(cores.iter().cycle());
    let visits = visits.map(|(host, core)| core.spawn(Arc::clone(&floor).visit(host.to_owned())));
    let mut visits = stream::iter(visits).buffer_unordered(64);
    while let Some(visited) = visits.next().await {
        visited??;
    }
    drop(visits);
    cores.into_iter().for_each(Runtime::shutdown_background);
    Ok(())
}

fn recorded(har: &str) -> Fallible<Vec<Request>> {
    let har: Value = serde_json::from_slice(&fs::read(har)?)?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut requests = Vec::<Request>::new();
    for entry in har["log"]["entries"].as_array().ok_or("it is no recording")? {
        let asked = &entry["request"];
        let headers = asked["headers"].as_array().into_iter().flatten();
        let headers =
            headers.map(|it| Ok((text(&it["name"]).parse()?, text(&it["value"]).parse()?)));
        let request = Request {
            method: text(&asked["method"]).parse()?,
            url: text(&asked["url"]).parse()?,
            headers: headers.collect::<Fallible<_>>()?,
            body: asked["postData"]["text"].as_str().map(str::to_owned),
            was_answered: entry["response"]["status"] != 0,
        };
        if request.was_answered || requests.iter().all(|it| it.url.host() != request.url.host()) {
            requests.push(request);
        }
    }
    let first = requests.iter().position(|it| it.was_answered).ok_or("nothing was answered")?;
    requests.swap(0, first);
    Ok(requests)
}

impl Floor {
    async fn visit(self: Arc<Self>, host: String) -> Fallible<()> {
        let builder = Client::builder().tls_backend_preconfigured(self.tls.clone());
        let client = builder.proxy(self.proxy.clone()).pool_idle_timeout(None).build()?;
        // Alone, so that one connection serves them all if it speaks HTTP/2.
        self.send(&client, &self.requests[0], &host).await?;
        let rest = stream::iter(&self.requests[1..]).map(Ok);
        rest.try_for_each_concurrent(12, |request| self.send(&client, request, &host)).await
    }

    async fn send(&self, client: &Client, request: &Request, host: &str) -> Fallible<()> {
        let url = request.url.as_str().replace(self.requests[0].url.authority(), host);
        let sending = client.request(request.method.clone(), url).headers(request.headers.clone());
        let sending = request.body.clone().into_iter().fold(sending, |it, body| it.body(body));
        match sending.send().await {
            Ok(mut response) => while response.chunk().await?.is_some() {},
            Err(error) if request.was_answered => return Err(error.into()),
            Err(_) => {}
        }
        Ok(())
    }
}
