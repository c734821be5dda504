//! The guard, with a stub resolver. Every name leads to a listener that the test opened.

use std::io;
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::dns::Resolve;

use super::guard::Lookup;
use super::*;
use crate::fetcher::{Routes, check_contract};
use crate::{Finding, Probe, Prober, Settings};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// Only ever handed to the guard alone, which opens no socket.
const PUBLIC: IpAddr = IpAddr::V4(Ipv4Addr::new(93, 184, 216, 34));

fn answer(addresses: Vec<IpAddr>) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
    Box::pin(std::future::ready(Ok(addresses)))
}

fn fetcher() -> HttpFetcher {
    HttpFetcher { resolver: Resolver::new(|_| answer(vec![LOOPBACK])), ..HttpFetcher::new() }
}

/// A port on which connections queue up, to be counted.
struct Trap(TcpListener);

impl Trap {
    fn open() -> Self {
        let listener = TcpListener::bind((LOOPBACK, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn url(&self, host: &str) -> String {
        format!("http://{host}:{}/", self.0.local_addr().unwrap().port())
    }

    fn connections(&self) -> usize {
        self.0.incoming().map_while(Result::ok).count()
    }
}

fn guard(lookup: Lookup) -> Guard {
    Guard { resolver: Resolver::new(lookup), names: Arc::default(), allow_private: false }
}

async fn resolve(guard: &Guard) -> Option<Vec<IpAddr>> {
    let addresses = guard.resolve("acme.example".parse().unwrap()).await.ok()?;
    Some(addresses.map(|address| address.ip()).collect())
}

#[tokio::test]
async fn it_keeps_the_contract() {
    check_contract(&fetcher()).await.unwrap();
}

#[tokio::test]
async fn the_contract_test_finds_a_fetcher_with_no_guard() {
    struct Trusting(HttpFetcher);
    impl Fetcher for Trusting {
        fn fetch(&self, mut request: Request) -> Fetching<'_> {
            request.extensions_mut().insert(AllowPrivate);
            self.0.fetch(request)
        }
    }
    let breach = check_contract(&Trusting(fetcher())).await.unwrap_err();
    assert!(breach.to_string().contains("must refuse 127.0.0.1"));
}

#[tokio::test]
async fn a_private_address_gets_no_connection_by_any_name() {
    let trap = Trap::open();
    for host in ["acme.example", "127.0.0.1", "[::ffff:127.0.0.1]"] {
        let request = http::Request::get(trap.url(host)).body(Bytes::new()).unwrap();
        assert!(fetcher().fetch(request).await.unwrap_err().is_refused(), "{host}");
    }
    assert_eq!(trap.connections(), 0);
}

const INSIDE: &str = "inside.acme.example";

/// Plays a public site, and leaves [`INSIDE`] to the real fetcher. The URL policy would refuse the
/// trap's port before the guard saw it, so the port is added here.
struct Internet {
    site: Routes,
    trap_url: String,
    real: HttpFetcher,
}

impl Fetcher for Internet {
    fn fetch(&self, mut request: Request) -> Fetching<'_> {
        if request.uri().host() != Some(INSIDE) {
            return self.site.fetch(request);
        }
        *request.uri_mut() = self.trap_url.parse().unwrap();
        self.real.fetch(request)
    }
}

#[tokio::test]
async fn no_target_redirect_link_or_card_reaches_a_private_address() {
    let inside = format!("http://{INSIDE}/");
    let llms_txt = format!("# Acme\n\n> {}\n\n## Docs\n\n- [A]({inside})\n", "Anvils. ".repeat(12));
    let site = Routes::new()
        .file("/llms.txt", "text/plain", llms_txt)
        .file("/mcp.json", "application/json", format!(r#"{{"name": "a", "url": "{inside}"}}"#))
        .handle("/robots.txt", move |_| {
            let redirect = http::Response::builder().status(302).header("location", &inside);
            redirect.body("".into()).unwrap()
        });
    let trap = Trap::open();
    let internet = Internet { site, trap_url: trap.url(INSIDE), real: fetcher() };
    let prober = Prober::new(internet, Settings::default()).unwrap();

    let error = prober.run(INSIDE, &[Probe::Homepage]).await.unwrap_err();
    assert_eq!(error.code(), "SSRF_BLOCKED");
    for probe in [Probe::Robots, Probe::LlmsTxt, Probe::Mcp] {
        let seen = prober.run("https://acme.example", &[probe]).await.unwrap();
        let is_refusal = |it: &Finding| it.message.contains("its address is private");
        assert!(seen.findings.iter().any(is_refusal), "{probe:?}: {:?}", seen.findings);
    }
    assert_eq!(trap.connections(), 0);
}

#[tokio::test]
async fn one_private_address_among_public_ones_refuses_the_name() {
    assert_eq!(resolve(&guard(|_| answer(vec![PUBLIC, LOOPBACK]))).await, None);
}

#[tokio::test]
async fn a_name_that_is_rebound_keeps_the_address_that_was_checked() {
    static LOOKUPS: AtomicUsize = AtomicUsize::new(0);
    let rebinding: Lookup =
        |_| answer(vec![if LOOKUPS.fetch_add(1, SeqCst) == 0 { PUBLIC } else { LOOPBACK }]);
    let kept = guard(rebinding);
    assert_eq!(resolve(&kept).await, Some(vec![PUBLIC]));
    assert_eq!(resolve(&kept).await, Some(vec![PUBLIC]));
    assert_eq!(resolve(&guard(rebinding)).await, None);
}

#[tokio::test]
async fn a_failed_look_up_is_our_own_only_if_a_known_name_fails_too() {
    static LOOKUPS_OF_KNOWN: AtomicUsize = AtomicUsize::new(0);
    let guard = guard(|host| {
        if host == "acme.example" && LOOKUPS_OF_KNOWN.fetch_add(1, SeqCst) < 2 {
            return answer(vec![PUBLIC]);
        }
        Box::pin(std::future::ready(Err(io::Error::other("Temporary failure in name resolution"))))
    });
    resolve(&guard).await.unwrap();
    for words in ["the look-up of its name failed", "the resolver is down"] {
        let error = guard.resolve("other.example".parse().unwrap()).await.err().unwrap();
        assert_eq!(error.to_string(), words);
    }
}

#[test]
fn a_bad_proxy_or_certificate_is_named() {
    let proxy = HttpFetcher::new().proxy("127.0.0.1:8080").unwrap_err();
    assert!(proxy.to_string().starts_with("the proxy must be a URL"));
    assert!(HttpFetcher::new().trust(b"no PEM").unwrap_err().to_string().contains("certificate"));
}
