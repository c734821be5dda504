//! Tries the candidates: hosts side by side, and four at a time on each.

use std::collections::BTreeMap;

use futures_util::stream::{self, SelectAll};
use futures_util::{FutureExt, StreamExt};
use url::Url;

use super::candidates;
use super::handshake::initialize_legacy;
use super::rpc::{BOTH_TYPES, step_of};
use crate::client::{Ask, Until};
use crate::evidence::mcp::{Hit, HitKind, NoServer, Step};
use crate::evidence::{Citation, Miss};
use crate::fetcher::Failure;
use crate::gather::reply::Reply;
use crate::gather::{Scan, not_found, oauth};
use crate::parse::json::Json;
use crate::site::folder_of;

const AT_ONCE: usize = 4;

struct Tried {
    /// A miss of `None` is a guess that this scan does not make.
    outcome: Result<Hit, Option<Miss>>,
    lookalike: Option<Citation>,
}

/// The earliest hit or, if `exhaustive`, all of them; and the earlier candidates that were not answered.
pub(super) async fn search(
    scan: &Scan,
    exhaustive: bool,
) -> Result<(Vec<Hit>, Option<Miss>), NoServer> {
    let mut by_host = BTreeMap::<_, Vec<_>>::new();
    let mut tried = Vec::new();
    for (place, url) in candidates::list(scan.site()).into_iter().enumerate() {
        tried.push(None);
        let host = url.host_str().unwrap_or_default().to_owned();
        by_host
            .entry(host)
            .or_default()
            .push(async move { (place, attempt(scan, url, exhaustive).await) }.boxed());
    }
    let mut hosts = SelectAll::new();
    for attempts in by_host.into_values() {
        // A host's search ends at its first hit, since its later candidates cannot win.
        hosts.push(Box::pin(stream::unfold(
            Some(stream::iter(attempts).buffered(AT_ONCE)),
            move |attempts| async move {
                let mut attempts = attempts?;
                let (place, result) = attempts.next().await?;
                let goes_on = exhaustive || result.outcome.is_err();
                Some(((place, result), goes_on.then_some(attempts)))
            },
        )));
    }

    while let Some((place, result)) = hosts.next().await {
        tried[place] = Some(result);
        let mut settled = tried.iter().map_while(Option::as_ref);
        if let Some(first_hit) =
            settled.position(|tried| tried.outcome.is_ok()).filter(|_| !exhaustive)
        {
            // Which later candidates have answered by now is a matter of luck.
            tried.truncate(first_hit + 1);
            break;
        }
    }

    let (mut hits, mut misses, mut lookalike) = (Vec::new(), Vec::new(), None);
    for tried in tried.into_iter().flatten() {
        lookalike = lookalike.or(tried.lookalike);
        match tried.outcome {
            Ok(hit) => hits.push(hit),
            Err(miss) => misses.extend(miss),
        }
    }
    let miss = Miss::all(misses);
    if hits.is_empty() {
        let miss =
            miss.unwrap_or_else(|| Miss::unasked("no place for an MCP server could be asked"));
        return Err(NoServer { miss, lookalike });
    }
    Ok((hits, miss.filter(|miss| miss.is_unanswered())))
}

async fn attempt(scan: &Scan, url: Url, exhaustive: bool) -> Tried {
    let guessed = |ask| candidates::as_guess(scan.site(), ask);
    let (reply, legacy) =
        tokio::join!(get(scan, &url), initialize_legacy(scan, &url, 3_000, guessed));
    if reply.failure() == Some(&Failure::Elsewhere) {
        return Tried { outcome: Err(None), lookalike: None };
    }
    let got: Step<()> = step_of(&reply, |_| None).await;
    let card = if candidates::may_be_card(&url) { read_card(scan, &reply).await } else { None };
    let opens_with_endpoint = reply.answer().is_some_and(|answer| {
        answer.status() == 200
            && answer.event.as_ref().is_some_and(|event| event.name == "endpoint")
    });

    let (kind, source, endpoint) = if opens_with_endpoint {
        (HitKind::LegacySse, got.source, Some(url.clone()))
    } else if got.is_refusal {
        (HitKind::RefusedGet(got.clone()), got.source, Some(url.clone()))
    } else if let Some((tools, endpoint)) = card {
        (HitKind::Card { tools }, got.source, endpoint)
    } else if legacy.is_refusal
        || (exhaustive
            && legacy.is_gated()
            && !legacy.is_rpc
            && is_protected_resource(scan, &url).await)
    {
        (HitKind::RefusedPost, legacy.source.clone(), Some(url.clone()))
    } else if legacy.is_rpc {
        (HitKind::JsonRpc, legacy.source.clone(), Some(url.clone()))
    } else {
        let posted = legacy
            .outcome
            .err()
            .unwrap_or_else(|| legacy.source.malformed("gave no JSON-RPC envelope"));
        // The GET is worth a mention only if it leaves doubt.
        let miss = got
            .outcome
            .err()
            .filter(|miss| miss.is_unanswered())
            .into_iter()
            .fold(posted, Miss::and);
        // That a guessed host does not exist says little.
        let miss = if scan.site().on_origin(&url) { miss } else { miss.absent_if_faulty() };
        return Tried {
            outcome: Err(Some(miss)),
            lookalike: looks_like_mcp(&reply).then_some(reply.source),
        };
    };
    let legacy = (endpoint.as_ref() == Some(&url)).then_some(legacy);
    let is_declared = matches!(kind, HitKind::Card { .. });
    Tried { outcome: Ok(Hit { kind, source, endpoint, is_declared, legacy }), lookalike: None }
}

async fn get(scan: &Scan, url: &Url) -> Reply {
    let ask = Ask::get(url.clone(), 2_500).accept(BOTH_TYPES).until(Until::FirstEvent);
    // A server may hold a stream open with nothing to say, but a card is a file like any other.
    let ask = if candidates::may_be_card(url) { ask } else { ask.silence_is_an_answer() };
    let reply = scan.send_plain(candidates::as_guess(scan.site(), ask)).await;
    if candidates::may_be_card(url) || scan.settings().inventory {
        not_found::unmask(scan, reply).await
    } else {
        reply
    }
}

/// The number of tools that a card lists, and the endpoint that it names.
async fn read_card(scan: &Scan, reply: &Reply) -> Option<(Option<usize>, Option<Url>)> {
    let read = |card: Json<'_>| {
        let fields @ [.., tools] =
            card.fields(["name", "serverInfo", "capabilities", "mcpServers", "tools"]);
        let [url, endpoint, remotes, transport, servers] =
            card.fields(["url", "endpoint", "remotes", "transport", "servers"]);
        let named = [
            url,
            endpoint,
            remotes.first().get("url"),
            transport.get("url"),
            servers.first().get("url"),
        ];
        let href = named.into_iter().find_map(Json::filled_text).map(String::from);
        fields
            .into_iter()
            .any(Json::is_set)
            .then(|| (tools.is_list().then(|| tools.items().len()), href))
    };
    let (tools, href) = reply.read_object(read).await.ok()?.1?;
    let base = &reply.answer()?.url;
    Some((tools, href.and_then(|href| scan.site().resolve(base, &href))))
}

/// Whether RFC 9728 metadata names this very endpoint, which makes a bare 401 an MCP gate.
async fn is_protected_resource(scan: &Scan, url: &Url) -> bool {
    let metadata = oauth::fetch_document(scan, oauth::resource_url_of(url)).await.ok();
    let resource = metadata.and_then(|metadata| {
        scan.site().resolve(url, &metadata.resource.filter(|name| name.contains("://"))?)
    });
    resource.is_some_and(|resource| {
        resource.origin() == url.origin() && folder_of(&resource) == folder_of(url)
    })
}

fn looks_like_mcp(reply: &Reply) -> bool {
    reply.telling().is_ok_and(|doc| {
        let head = &doc.answer.head;
        let has_header = head.headers.keys().any(|name| name.as_str().starts_with("mcp-"));
        (head.status.is_success() || head.status == 401)
            && (has_header
                || head.is_typed("application/json")
                || head.is_typed("text/event-stream"))
    })
}
