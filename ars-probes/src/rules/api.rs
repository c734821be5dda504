//! What an API offers beyond its OpenAPI document: an SDK, GraphQL, gRPC and errors that help.

use ars_registry::Status;

use super::verdict::{Judgement, Missing, Sought, Verdict};
use crate::evidence::api::{GraphQl, IncompleteGet, Reflection};
use crate::evidence::mcp::Server;
use crate::evidence::sdk::{SdkPages, package_shown};
use crate::evidence::{Citation, Evidence, Found, Miss};
use crate::text::{list, quote};

pub(super) fn sdk(seen: &Evidence) -> Judgement {
    let (SdkPages { pages, doubt }, brand) = (seen.sdk_pages(), seen.site.brand());
    if let Some((page, package)) =
        pages.iter().find_map(|it| Some((it, package_shown(it, brand?)?)))
    {
        let package = quote(package);
        return Ok(page
            .source
            .pass(format!("has code that installs {package} and code that imports it")));
    }
    if let (Err(no_portal), Err(no_spec)) = (seen.portal(), seen.openapi()) {
        let miss = no_portal.clone().and(no_spec.clone());
        return Err(Missing::surface("no OpenAPI document or portal was found", &miss));
    }
    let why = "the site has no public domain, and so no brand for a package to be named after";
    let brand = quote(brand.ok_or_else(|| Miss::unasked(why)).or_skip()?);
    let read = list(pages.iter().map(|page| &page.source.asked));
    let message = format!(
        "no page has code that installs a package named after {brand} and code that imports it: {read}"
    );
    Ok(Verdict::new(Status::Warn, message).unless(doubt.as_ref()))
}

fn introspection((source, answer): &(Citation, GraphQl)) -> Verdict {
    match answer {
        GraphQl::QueryType => source.pass("gave the schema's query type"),
        GraphQl::SchemaFile => source.pass("gave a schema with a query root"),
        GraphQl::RefusedIntrospection => source.warn("gave an error that refuses introspection"),
    }
}

pub(super) fn graphql_by_post(seen: &Evidence) -> Judgement {
    Ok(introspection(seen.graphql_post().or_na()?))
}

pub(super) fn graphql(seen: &Evidence) -> Judgement {
    let attempts = seen.graphql();
    let first = Miss::first_of(attempts.iter().map(Result::as_ref));
    let first = first.map_err(Miss::undecided_if_faulty).or_na()?;
    let troubled = attempts.iter().find_map(|attempt| attempt.as_ref().err()?.if_troubled());
    Ok(attempts
        .iter()
        .flatten()
        .map(introspection)
        .fold(introspection(first), more_telling)
        .unless(troubled))
}

pub(super) fn grpc(seen: &Evidence) -> Judgement {
    let linked = settled(proto_file(seen));
    Ok(match &seen.grpc().reflection {
        Some(answer) => more_telling(settled(reflection(answer)), linked),
        None => linked,
    })
}

fn proto_file(seen: &Evidence) -> Judgement {
    let sample = seen.sample();
    let is_mentioned = sample.documents().any(|page| page.signs.mentions_grpc);
    match &seen.grpc().proto {
        Some(file) => {
            let if_absent = if is_mentioned { Status::Skip } else { Status::Na };
            let source = file.clone().map_err(Miss::undecided_if_faulty).or_else_is(if_absent)?;
            Ok(source.pass("declares a service with an rpc"))
        }
        None if is_mentioned => {
            let outcome = "mentions gRPC, but links to no .proto file";
            Ok(sample.verdict(Status::Skip, outcome).through(&sample.doubt))
        }
        None => Ok(sample.lacks("mention of gRPC, and no link to a .proto file")),
    }
}

fn reflection(answer: &Found<Reflection>) -> Judgement {
    let answer @ Reflection { source, service, status } = answer.or_skip()?;
    Ok(match (service, status.as_deref()) {
        (Some(name), _) => source.pass(format!("lists the service {}", quote(name))),
        _ if answer.is_unimplemented() => source.warn("is not implemented, and nor is v1"),
        (_, Some("0") | None) => source.skip("lists no service besides reflection"),
        (_, Some(code)) => source.skip(format!("gave the gRPC status {}", quote(code))),
    })
}

pub(super) fn errors(seen: &Evidence) -> Judgement {
    match (seen.openapi(), seen.mcp()) {
        (Ok(_), Ok(server)) => {
            Ok(more_telling(settled(http_error(seen)), settled(tool_error(seen, server))))
        }
        (Ok(_), Err(none)) => Ok(settled(http_error(seen)).unless(none.miss.if_troubled())),
        (Err(miss), Ok(server)) => Ok(settled(tool_error(seen, server)).unless(miss.if_troubled())),
        (Err(no_spec), Err(no_server)) => {
            let miss = no_spec.clone().and(no_server.miss.clone());
            Err(Missing::surface("no OpenAPI document or MCP server was found", &miss))
        }
    }
}

fn http_error(seen: &Evidence) -> Judgement {
    let IncompleteGet { source, status, left_out, named } = seen.incomplete_get().or_skip()?;
    Ok(match named {
        Some(name) => source.pass(format!("gave {status} and named {}", quote(name))),
        None => source.warn(format!("gave {status}, but no JSON that names {}", quote(left_out))),
    })
}

fn tool_error(seen: &Evidence, server: &Server) -> Judgement {
    let Some(call) = seen.incomplete_call() else {
        return Ok(server.hit.source.skip(
            "found a server, but no tool was called without arguments: that needs the opt-in, and \
             a read-only tool that requires some",
        ));
    };
    let (source, outcome) = (&call.source, call.outcome.as_ref().or_skip()?);
    Ok(match (call.status, &outcome.names) {
        (Some(status @ (401..=403 | 429 | 500..)), _) => {
            source.skip(format!("gave {status} before it read the arguments"))
        }
        _ if !outcome.is_error() => source.skip("gave no error for missing arguments"),
        (_, Some(name)) => source.pass(format!("gave an error that names {}", quote(name))),
        (_, None) => source.warn("gave an error that names no missing argument"),
    })
}

fn settled(judgement: Judgement) -> Verdict {
    judgement.unwrap_or_else(|Missing(verdict)| verdict)
}

/// Of two ways to decide one check, the one that saw more. The first wins a tie.
fn more_telling(first: Verdict, second: Verdict) -> Verdict {
    let place = |verdict: &Verdict| match verdict.status {
        Status::Pass => 0,
        // Its answer might have been a pass.
        _ if verdict.is_troubled() => 1,
        Status::Warn | Status::Fail => 2,
        Status::Skip => 3,
        Status::Na => 4,
    };
    std::cmp::min_by_key(first, second, place)
}
