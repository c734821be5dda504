//! Plants secrets, has a site echo them in every spelling, and searches everything that is written.

use std::fmt::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};

use ars_core::fetcher::HttpFetcher;
use ars_core::{Scanner, Service, Target};
use axum::extract::{Request, State};
use axum::handler::Handler;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::json;
use tokio::runtime::Runtime;
use tracing::span::{Attributes, Id, Record};

use crate::common::{Run, Sandbox};

const TARGET: &str = "http://acme.example/?bypass=Qry7%2Ftok%2Ben1&lang=en";
const SERVICE: &str = "http://mirror.example/Pth5key0001?key=Svc9key0001";
/// The Basic credentials are `me:swordfish`.
const HEADERS: &str = "X-Key: Hdr3/va\"l+ue\nX-Short: k9z\nAuthorization: Basic bWU6c3dvcmRmaXNo\n\
    Cookie: theme=description; id=Cky8value";
/// A part of each secret that no spelling changes.
const TRACES: [&str; 8] = ["qry7", "pth5", "svc9", "hdr3", "k9z", "bwu6c3dv", "swordfish", "cky8"];

fn echoes() -> Vec<String> {
    let plain =
        ["Qry7/tok+en1", "Hdr3/va\"l+ue", "k9z", "bWU6c3dvcmRmaXNo", "swordfish", "Cky8value"];
    let spellings = plain.into_iter().flat_map(|secret| {
        let in_url = secret.replace('/', "%2f").replace('+', "%2B").replace('"', "%22");
        let in_json = secret.replace('/', "\\/").replace('"', "\\\"").replace('+', "\\u002B");
        let in_html = secret.replace('/', "&#x2F;").replace('"', "&quot;");
        [secret.to_owned(), in_url.replace('%', "%25"), in_url, in_json, in_html]
    });
    spellings.collect()
}

/// A proxy that is every host, and keeps the requests that it gets.
async fn echo(State(asked): State<Arc<Mutex<String>>>, request: Request) -> Response {
    let uri = request.uri().to_string();
    writeln!(asked.lock().expect("no panic"), "{uri} {:?}", request.headers()).expect("memory");
    let all = echoes().join(" ");
    let link =
        |echo: &String| format!("- [{echo}](/gone?from={})\n", echo.replace(['"', '\\'], ""));
    let (kind, body) = match (request.uri().host().unwrap_or_default(), request.uri().path()) {
        ("mirror.example", _) => {
            ("application/json", json!({"search": [], "self": uri}).to_string())
        }
        ("acme.example", "/") => {
            let head = "<!doctype html><meta name=\"description\" content=\"Anvils by post\">";
            (
                "text/html",
                format!("{head}<title>{all}</title><h1>{all}</h1><a href=\"{uri}\">a</a>"),
            )
        }
        ("acme.example", "/llms.txt") => {
            let links: String = echoes().iter().skip(2).step_by(5).map(link).collect();
            ("text/plain", format!("# {all}\n\n> {all}\n\n## Docs\n\n{links}"))
        }
        ("acme.example", "/docs") => {
            return Redirect::to("/in?next=Qry7%2Ftok%2Ben1").into_response();
        }
        ("acme.example", "/openapi.json") => {
            let get = json!({"description": all, "responses": {"200": {"description": "Fine"}}});
            let spec = json!({"openapi": "3.1.0", "paths": {"/k9z/Cky8value": {"get": get}}});
            ("application/json", spec.to_string())
        }
        _ => return (StatusCode::NOT_FOUND, [("x-echo", all)]).into_response(),
    };
    ([("content-type", kind)], body).into_response()
}

/// Keeps every field of every span and event of the scanner's own.
#[derive(Clone, Default)]
struct Trace(Arc<Mutex<String>>);

impl Trace {
    fn keep(&self, fields: &dyn std::fmt::Debug) {
        writeln!(self.0.lock().expect("no panic"), "{fields:?}").expect("memory");
    }
}

impl tracing::Subscriber for Trace {
    fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
        metadata.target().starts_with("ars")
    }
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.keep(span.values());
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, values: &Record<'_>) {
        self.keep(values);
    }
    fn event(&self, event: &tracing::Event<'_>) {
        self.keep(event);
    }
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn trace_of_a_scan(runtime: &Runtime, proxy: &str) -> String {
    let builder = Scanner::builder()
        .fetcher(HttpFetcher::new().proxy(proxy).expect("a proxy"))
        .service_url(Service::Wikidata, SERVICE)
        .service_url(Service::NpmManifest, "http://mirror.example/{name}");
    let pairs = HEADERS.lines().filter_map(|line| line.split_once(": "));
    let target = pairs
        .fold(Target::new(TARGET), |it, (name, value)| it.header(name, value).expect("a header"));
    let (scanner, trace) = (builder.build().expect("a scanner"), Trace::default());
    trace.keep(&(&scanner, &target));
    tracing::subscriber::with_default(trace.clone(), || runtime.block_on(scanner.scan(target)))
        .expect("a scan");
    trace.0.lock().expect("no panic").clone()
}

/// The name and content of each file under `folder`.
fn files(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path());
    let read =
        |path: &Path| String::from_utf8_lossy(&std::fs::read(path).expect("a file")).into_owned();
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![format!("{}\n{}", name(&path), read(&path))]
            }
        })
        .collect()
}

#[test]
fn no_output_has_a_secret_in_any_spelling_and_masking_changes_no_verdict() {
    let (runtime, asked) = (Runtime::new().unwrap(), Arc::<Mutex<String>>::default());
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let proxy = format!("http://{}", listener.local_addr().unwrap());
    let app = echo.with_state(Arc::clone(&asked)).into_make_service();
    runtime.spawn(axum::serve(listener, app).into_future());

    let (inputs, sandbox) = (Sandbox::new(), Sandbox::new());
    inputs.write("list", format!("{TARGET}&t=Qry7a\n{TARGET}&t=Qry7b\nhttp://a b/?t=Qry7\n"));
    let flags = format!(
        "--proxy {proxy} --service-url wikidata={SERVICE} --no-latency-check --inventory \
         --service-url npm=http://mirror.example/{{name}} --header-origin http://acme.example"
    );
    let mut outputs = vec![trace_of_a_scan(&runtime, &proxy)];
    assert!(outputs[0].contains("robots.txt"));
    let mut ars = |arguments: String| {
        let run = Run::of(sandbox.command(&arguments).env("ARS_HEADER", HEADERS));
        outputs.extend([run.stdout.clone(), run.stderr.clone()]);
        run
    };

    let live = ars(format!("scan {TARGET} {flags} --json --record site.har")).json();
    assert!(live["target"].as_str().unwrap().ends_with("&lang=en"), "{live}");
    let replayed = ars(format!("scan {TARGET} {flags} --json --replay site.har")).json();
    let statuses = |card: &serde_json::Value| {
        card["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["status"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((statuses(&replayed), &replayed["score"]), (statuses(&live), &live["score"]));
    for format in ["text", "markdown", "html", "sarif", "junit", "badge"] {
        let run = ars(format!("scan {TARGET} {flags} --format {format} --replay site.har"));
        assert_eq!(run.code, 0, "{run:?}");
    }
    let secure = TARGET.replace("http:", "https:");
    assert_eq!(ars(format!("scan {secure} {flags} --json")).code, 3);
    assert_eq!(ars(format!("scan {TARGET} {flags} --service-url nobody={SERVICE}")).code, 2);
    ars(format!("batch {} --out scans/sites.jsonl {flags}", inputs.path("list").display()));
    assert_eq!(sandbox.read("scans/sites.jsonl").matches("\"results\"").count(), 2);
    assert_eq!(ars("board scans --out site".to_owned()).code, 0);

    let asked = asked.lock().unwrap();
    for sent in [TARGET, "/Pth5key0001/w/api.php?key=Svc9key0001", "k9z"] {
        assert!(asked.contains(sent), "{sent} was not sent");
    }
    assert!(!asked.contains("hidden-"));
    for output in outputs.into_iter().chain(files(&sandbox.path(""))).map(|it| it.to_lowercase()) {
        for trace in TRACES {
            let line = output.lines().find(|line| line.contains(trace));
            assert_eq!(line, None, "{trace} is in {:?}", output.lines().next());
        }
    }
}
