//! gRPC: `.proto` files in memory, and reflection over HTTP/2 on loopback.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, OptIn, Probe};
use serde_json::json;

use crate::exemplary::PROTO;
use crate::web::{Answer, Seen, Web, extended_with, html, json, status, text, typed};

const GRPC: CheckId = CheckId::API_GRPC_REFLECTION;
const REFLECTION: &str = "grpc.reflection.v1.ServerReflection";

/// A Protobuf field that holds a string or a message.
fn field(number: u8, value: &[u8]) -> Vec<u8> {
    let length = match u8::try_from(value.len()) {
        Ok(short @ ..0x80) => vec![short],
        _ => vec![(value.len() % 0x80) as u8 | 0x80, (value.len() / 0x80) as u8],
    };
    [&[number << 3 | 2], &length[..], value].concat()
}

/// The frame of a `ServerReflectionResponse` that echoes its request and lists `services`.
fn listing(services: &[&str]) -> Vec<u8> {
    let list: Vec<_> = services.iter().flat_map(|it| field(1, &field(1, it.as_bytes()))).collect();
    let message = [field(2, &field(7, b"")), field(6, &list)].concat();
    [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat()
}

async fn reflect(v1: Answer, v1alpha: Answer) -> Seen {
    let url = |it| format!("https://rpc.example/grpc.reflection.{it}.ServerReflection/*");
    let web =
        Web::default().with("/", html("Acme")).with(&url("v1"), v1).with(&url("v1alpha"), v1alpha);
    let opt_in = OptIn::GrpcReflection("https://rpc.example".to_owned());
    web.scan_with(extended_with(|it| it.opt_ins = vec![opt_in]), &[Probe::ApiExtras]).await
}

#[tokio::test(start_paused = true)]
async fn a_linked_proto_file_declares_a_service() {
    let commented = format!("/* {PROTO} */ // service A {{ rpc B(C) }}");
    let with_path = format!("option (path) = \"/v1/*\";\n{PROTO}");
    for (page, proto, expected) in [
        ("<a href=/a.proto>Types</a>", PROTO, Pass),
        ("<a href=/a.proto>Types</a>", &with_path, Pass),
        ("<a href=https://code.example/acme/a.proto>Types</a>", PROTO, Pass),
        ("<a href=https://code.example/other/a.proto>Types</a>", PROTO, Na),
        ("<a href=/a.proto>Types</a>", "message Parcel {}", Na),
        ("<a href=/a.proto>gRPC</a>", &commented, Skip),
        ("We speak gRPC.", PROTO, Skip),
        ("We speak HTTP.", PROTO, Na),
    ] {
        let web = Web::default().with("/", html(page)).with("/a.proto", text(proto));
        let seen = web.with("https://code.example/*", text(proto)).scan(Probe::ApiExtras).await;
        assert_eq!(seen.gives(GRPC, expected, "").asked("reflection"), [""; 0]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_api_catalog_may_name_the_file() {
    let catalog = json!({"linkset": [{"service-desc": [{"href": "/a.proto"}]}]});
    let web = Web::default().with("/.well-known/api-catalog", json(&catalog));
    web.with("/a.proto", text(PROTO)).scan(Probe::ApiExtras).await.gives(GRPC, Pass, "/a.proto");
}

#[tokio::test(start_paused = true)]
async fn reflection_lists_a_service_in_either_version() {
    let ended = |code| typed("application/grpc", "").header("grpc-status", code);
    let lists = |services| typed("application/grpc", listing(services));
    let long_list = [REFLECTION, REFLECTION, REFLECTION, REFLECTION, "acme.Parcels"];
    reflect(lists(&long_list), status(500)).await.gives(GRPC, Pass, "acme.Parcels");
    reflect(ended("12"), lists(&["acme.Parcels"])).await.gives(GRPC, Pass, "v1alpha");
    reflect(ended("12"), ended("12")).await.gives(GRPC, Warn, "not implemented");
    reflect(ended("16"), ended("12")).await.gives(GRPC, Skip, "16");
    reflect(lists(&[REFLECTION]), ended("12")).await.gives(GRPC, Skip, "no service");
    reflect(status(404), ended("12")).await.gives(GRPC, Skip, "404");
}

#[tokio::test(start_paused = true)]
async fn a_broken_frame_lists_nothing() {
    let whole = listing(&["acme.Parcels"]);
    let endless_length = [&[0, 0, 0, 0, 12, 0x32][..], &[0xff; 11]].concat();
    let compressed = [&[1], &whole[1..]].concat();
    for frame in [&whole[..3], &whole[..whole.len() - 1], &endless_length, &compressed, &[0xff; 9]]
    {
        reflect(typed("application/grpc", frame), status(500)).await.gives(
            GRPC,
            Skip,
            "no service",
        );
    }
}

#[cfg(feature = "reqwest")]
#[tokio::test]
async fn reflection_is_asked_over_http2_and_its_trailers_are_read() {
    use ars_probes::Prober;
    use ars_probes::fetcher::HttpFetcher;
    use ars_probes::fetcher::http::{HeaderMap, HeaderValue, Response};

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let serve = |socket| async move {
        // The scan's other requests come over HTTP/1.1, and get no answer.
        let mut connection = h2::server::handshake(socket).await.ok()?;
        while let Some(Ok((mut request, mut respond))) = connection.accept().await {
            tokio::spawn(async move {
                assert_eq!(request.body_mut().data().await?.ok()?[..], [0, 0, 0, 0, 2, 0x3a, 0]);
                assert_eq!(request.headers()["content-type"], "application/grpc");
                assert_eq!(request.headers()["te"], "trailers");
                let mut stream = respond.send_response(Response::new(()), false).ok()?;
                let is_old = request.uri().path().contains("v1alpha");
                if is_old {
                    stream.send_data(listing(&["acme.Parcels"]).into(), false).ok()?;
                }
                let mut trailers = HeaderMap::new();
                trailers.insert("grpc-status", HeaderValue::from(if is_old { 0 } else { 12 }));
                stream.send_trailers(trailers).ok()
            });
        }
        Some(())
    };
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            tokio::spawn(serve(socket));
        }
    });

    let settings = extended_with(|settings| {
        (settings.allow_private, settings.outside_services) = (true, false);
        settings.opt_ins = vec![OptIn::GrpcReflection(url.clone())];
    });
    let prober = Prober::new(HttpFetcher::new(), settings).unwrap();
    let observations = prober.run(url.as_str(), &[Probe::ApiExtras]).await.unwrap();
    Seen { observations, requests: Vec::new() }.gives(GRPC, Pass, "acme.Parcels");
}
