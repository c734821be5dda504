//! Any bytes in any answer give a finding for every check, or an error that is no panic.

use std::collections::HashSet;
use std::io::Read;
use std::time::Duration;

use ars_probes::fetcher::http::{HeaderMap, HeaderValue, StatusCode};
use ars_probes::fetcher::{Body, Bytes, FetchError, Fetcher, Fetching, Request, Response};
use ars_probes::{Observations, OptIn, Probe, Prober, Rubric, ScanError, Settings, Status};
use fastrand::Rng;
use flate2::read::GzDecoder;
use serde_json::json;

use super::{garbling, one_in, pick, seeds};
use crate::exemplary;
use crate::web::{Answer, HOME, Web, extended, header, json, text, texts_of};

const STATUSES: [u16; 20] = [
    100, 200, 200, 200, 202, 204, 206, 301, 304, 307, 400, 401, 402, 403, 404, 405, 429, 500, 503,
    999,
];

/// A site that would lead every probe to its end, with some of its answers spoilt.
struct Garbled {
    site: Web,
    seed: u64,
    /// One in so many answers is spoilt.
    rarity: usize,
}

impl Fetcher for Garbled {
    fn fetch(&self, request: Request) -> Fetching<'_> {
        // Seeded by the request, so that the order of the requests changes nothing.
        let line = format!("{} {} {}", request.method(), request.uri(), header(&request, "accept"));
        let mix = |seed: u64, byte: &u8| Rng::with_seed(seed ^ u64::from(*byte)).u64(..);
        let seed = line.as_bytes().iter().chain(request.body()).fold(self.seed << 8, mix);
        Box::pin(async move {
            let (mut rng, response) = (Rng::with_seed(seed), self.site.fetch(request).await?);
            if one_in(&mut rng, self.rarity) { spoil(rng, response).await } else { Ok(response) }
        })
    }
}

async fn spoil(mut rng: Rng, response: Response) -> Result<Response, FetchError> {
    let (mut head, _) = response.into_parts();
    let mut body = head.extensions.get::<Answer>().map_or(Vec::new(), |it| it.body.to_vec());
    if !one_in(&mut rng, 4) && head.headers.remove("content-encoding").is_some() {
        let packed = std::mem::take(&mut body);
        GzDecoder::new(&*packed).read_to_end(&mut body).expect("the site packs with gzip");
    }
    match rng.u8(..40) {
        0 => return Err(FetchError::no_answer("closed")),
        1 => tokio::time::sleep(Duration::from_secs(3_600)).await,
        2..12 => head.status = StatusCode::from_u16(pick(&mut rng, &STATUSES)).expect("a status"),
        _ => {}
    }
    while one_in(&mut rng, if head.status == 200 { 4 } else { 2 }) {
        spoil_header(&mut rng, &mut head.headers);
    }
    let body = garbling::body(&mut rng, &body);
    let chunks = body.chunks(rng.usize(1..2_000)).map(|chunk| Ok(Bytes::copy_from_slice(chunk)));
    let chunks: Vec<_> = chunks.chain(one_in(&mut rng, 20).then_some(Err("cut short"))).collect();
    Ok(Response::from_parts(head, Body::from_stream(futures_util::stream::iter(chunks))))
}

fn spoil_header(rng: &mut Rng, headers: &mut HeaderMap) {
    let (name, values) = pick(rng, garbling::HEADERS);
    let usual = pick(rng, values).as_bytes();
    let mut value = if rng.bool() { usual.to_vec() } else { garbling::bytes(rng, usual) };
    // HTTP cannot carry these.
    value.retain(|byte| !byte.is_ascii_control());
    if rng.bool() {
        headers.remove(name);
    }
    headers.append(name, HeaderValue::from_bytes(&value).expect("a header"));
}

/// The exemplary site, with the documents that it does without, and at times its second choices.
fn site(rng: &mut Rng) -> Web {
    let catalog =
        json!({"linkset": [{"anchor": HOME, "service-desc": [{"href": "/openapi.json"}]}]});
    let issuer = json!({"issuer": HOME, "token_endpoint": "/token", "scopes_supported": ["read"]});
    let acp = json!({
        "protocol": {"name": "acp", "version": "2026-04-17", "supported_versions": ["2026-04-17"]},
        "api_base_url": HOME, "transports": ["rest"], "capabilities": {"services": ["checkout"]},
    });
    let ucp =
        json!({"ucp": {"version": "2026-04-08", "services": {"a": []}, "payment_handlers": {}}});
    let x402 = json!({"x402Version": 1, "accepts": [{"scheme": "exact", "network": "base"}]});
    let yaml = "openapi: 3.1.0\ninfo: &a {title: Acme}\npaths:\n  /a:\n    get:\n      <<: *a\n      \
        responses: {400: {$ref: '#/info'}}\n";
    let sitemap = format!("<urlset><url><loc>{HOME}guide</loc></url></urlset>");
    let site = exemplary::web()
        .with("/.well-known/api-catalog", json(&catalog))
        .with("/.well-known/oauth-authorization-server", json(&issuer))
        .with("/.well-known/acp.json", json(&acp))
        .with("/.well-known/ucp", json(&ucp))
        .with("/api/payment", json(&x402).status(402))
        .with("/openapi.yaml", text(yaml))
        .with("/sitemap.xml", text(&sitemap));
    let mut first_choices = vec!["/openapi.json", "/llms.txt", "/graphql"];
    first_choices.retain(|_| one_in(rng, 3));
    site.without(&first_choices)
}

fn settings(rng: &mut Rng, rubric: Rubric) -> Settings {
    let mut settings = exemplary::settings();
    (settings.rubric, settings.inventory) = (rubric, true);
    let reflection = OptIn::GrpcReflection("https://grpc.acme.example".to_owned());
    settings.opt_ins = vec![OptIn::GraphQlPost, OptIn::ToolErrorCall, reflection];
    settings.opt_ins.retain(|_| rng.bool());
    settings
}

fn assert_whole(seen: &Observations, rubric: Rubric, seed: u64) {
    let checks: Vec<_> = seen.findings.iter().map(|finding| finding.check).collect();

    assert!(checks.into_iter().eq(rubric.checks().iter().map(|check| check.id)), "seed {seed}");
    let surfaces = seen.inventory.as_deref().unwrap_or_default();
    assert!(surfaces.len() >= 16, "seed {seed}");

    let of_findings = seen.findings.iter().flat_map(|it| texts_of(it).map(Some));
    let of_surfaces = surfaces.iter().flat_map(|it| [Some(&it.description), it.url.as_ref()]);
    for text in of_findings.chain(of_surfaces).flatten() {
        let steers = |c: char| c.is_control() || c == '\u{202e}';
        assert!(!text.is_empty() && !text.contains(steers), "seed {seed}: {text:?}");
    }
}

async fn scan_garbled_sites(rubric: Rubric) {
    let mut verdicts = HashSet::new();
    for seed in seeds(150) {
        let mut rng = Rng::with_seed(seed);
        let site = Garbled { site: site(&mut rng), seed, rarity: pick(&mut rng, &[1, 2, 4, 8]) };
        let prober = Prober::new(site, settings(&mut rng, rubric)).expect("usable settings");
        match prober.run(HOME, Probe::ALL).await {
            Ok(seen) => {
                assert_whole(&seen, rubric, seed);
                verdicts
                    .extend(seen.findings.iter().map(|it| (it.check, it.status == Status::Pass)));
            }
            Err(ScanError::TargetUnreachable { .. }) => {}
            Err(error) => panic!("seed {seed}: {error}"),
        }
    }
    let swayed = verdicts
        .iter()
        .filter(|(check, passed)| *passed && verdicts.contains(&(*check, false)))
        .count();
    assert!(swayed >= 80, "the garbling reached only {swayed} checks");
}

#[tokio::test(start_paused = true)]
async fn under_the_default_rubric() {
    scan_garbled_sites(Rubric::default()).await;
}

#[tokio::test(start_paused = true)]
async fn under_the_extended_rubric() {
    scan_garbled_sites(extended().rubric).await;
}

#[tokio::test(start_paused = true)]
async fn under_the_newest_rubric() {
    scan_garbled_sites("3.4".parse().unwrap()).await;
}
