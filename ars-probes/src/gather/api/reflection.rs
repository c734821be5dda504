//! Asks a gRPC server to list its services.
//!
//! The messages follow `src/proto/grpc/reflection/v1/reflection.proto` in grpc/grpc.

use url::Url;

use crate::client::Ask;
use crate::evidence::Found;
use crate::evidence::api::Reflection;
use crate::gather::Scan;
use crate::site::with_path;

const TIMEOUT_MS: u64 = 4_000;
/// An uncompressed frame of two bytes: field 7, `list_services`, as an empty string.
const LIST_SERVICES: &[u8] = &[0, 0, 0, 0, 2, 0x3a, 0];
const LIST_SERVICES_RESPONSE: u64 = 6;

pub(super) async fn list_services(scan: &Scan, endpoint: &Url) -> Found<Reflection> {
    match ask(scan, endpoint, "v1").await? {
        reflection if reflection.is_unimplemented() => ask(scan, endpoint, "v1alpha").await,
        reflection => Ok(reflection),
    }
}

async fn ask(scan: &Scan, endpoint: &Url, version: &str) -> Found<Reflection> {
    let path = format!("/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo");
    let ask = Ask::post(with_path(endpoint, &path), TIMEOUT_MS, "application/grpc", LIST_SERVICES);
    let ask = Ask { is_grpc: true, callers_choice: true, ..ask.header("te", "trailers") };
    let doc = scan.send_plain(ask).await.any()?;
    if doc.answer.status() != 200 {
        return Err(doc.unwanted_status());
    }
    let is_own = |name: &&[u8]| !name.is_empty() && !name.starts_with(b"grpc.reflection.");
    let service = services(&doc.answer.binary).find(is_own);
    Ok(Reflection {
        service: service.map(|name| String::from_utf8_lossy(name).into_owned()),
        status: doc.answer.head.header("grpc-status"),
        source: doc.source,
    })
}

/// The names in the first frame of an answer.
fn services(frames: &[u8]) -> impl Iterator<Item = &[u8]> {
    let message = frames.split_first_chunk().and_then(|(head, rest): (&[u8; 5], _)| {
        let [is_compressed, length @ ..] = head;
        rest.get(..usize::try_from(u32::from_be_bytes(*length)).ok()?)
            .filter(|_| *is_compressed == 0)
    });
    field(message.unwrap_or_default(), LIST_SERVICES_RESPONSE)
        .flat_map(|list| field(list, 1))
        .flat_map(|service| field(service, 1))
}

/// Each value of a field, in a Protobuf message whose fields are all strings or messages.
fn field(mut message: &[u8], number: u64) -> impl Iterator<Item = &[u8]> {
    const LENGTH_DELIMITED: u64 = 2;
    let fields = std::iter::from_fn(move || {
        let tag = varint(&mut message).filter(|tag| tag & 7 == LENGTH_DELIMITED)?;
        let length = usize::try_from(varint(&mut message)?).ok()?;
        Some((tag >> 3, message.split_off(..length)?))
    });
    fields.filter_map(move |(own, value)| (own == number).then_some(value))
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(9).position(|byte| *byte < 0x80)?;
    let digits = bytes.split_off(..=last)?.iter().rev();
    Some(digits.fold(0, |value, digit| value << 7 | u64::from(digit & 0x7f)))
}
