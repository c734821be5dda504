//! Tries one candidate: as an endpoint, and as a card that points to endpoints.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use tokio::sync::{OnceCell, SetOnce};
use url::Url;

use super::candidates;
use super::handshake::initialize_legacy;
use super::rpc::{BOTH_TYPES, step_of};
use crate::client::{Ask, Until};
use crate::evidence::mcp::{Hit, HitKind, Pointer, Step};
use crate::evidence::{Citation, Miss};
use crate::fetcher::Failure;
use crate::gather::reply::Reply;
use crate::gather::{Scan, not_found, oauth};
use crate::lock;
use crate::site::folder_of;

/// What one candidate gave. With neither a hit nor a miss, it is a guess that this scan does not make.
#[derive(Clone, Default)]
pub(super) struct Tried {
    pub(super) hits: Vec<Hit>,
    pub(super) miss: Option<Miss>,
    pub(super) lookalike: Option<Citation>,
}

/// What a URL gave as an endpoint, and its answer to a GET.
type Knock = Option<(Tried, Reply)>;

/// The attempts of one search. No URL is tried twice, or it would open a second session.
pub(super) struct Attempts<'a> {
    scan: &'a Scan,
    knocks: Mutex<HashMap<Url, Arc<OnceCell<Knock>>>>,
    /// Set once the search has its result. Only a handshake that is under way then goes on.
    pub(super) settled: SetOnce<()>,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(scan: &'a Scan) -> Self {
        Self { scan, knocks: Mutex::default(), settled: SetOnce::new() }
    }

    pub(super) async fn guess(&self, url: Url) -> Tried {
        let Some((tried, reply)) = self.knock(&url, true).await else { return Tried::default() };
        if reply.failure() == Some(&Failure::Elsewhere) {
            return Tried::default();
        }
        if tried.hits.is_empty()
            && candidates::may_be_card(&url)
            && let Ok((source, Some(card))) = reply.read_object(Pointer::read).await
        {
            let base = reply.answer().map_or(&url, |answer| &answer.url);
            let urls = card.endpoints.iter().filter_map(|it| self.scan.site().resolve(base, it));
            let followed = self.follow(source, card.tools, urls.collect()).await;
            return Tried { lookalike: tried.lookalike, ..followed };
        }
        // That a guessed host does not exist says little.
        let is_own = self.scan.site().on_origin(&url);
        Tried {
            miss: tried.miss.map(|it| if is_own { it } else { it.absent_if_faulty() }),
            ..tried
        }
    }

    pub(super) async fn catalog_card(&self) -> Tried {
        match self.scan.catalog_card().await {
            Ok(card) => {
                let urls =
                    card.remotes.iter().filter_map(|it| self.scan.site().resolve(&card.base, it));
                self.follow(card.source.clone(), None, urls.collect()).await
            }
            Err(miss) => Tried { miss: miss.if_troubled().cloned(), ..Tried::default() },
        }
    }

    /// A card is a pointer, and no server.
    async fn follow(&self, card: Citation, tools: Option<usize>, urls: Vec<Url>) -> Tried {
        let knocks = join_all(urls.iter().map(|url| self.knock(url, false))).await;
        let (mut hits, mut misses) = (Vec::new(), Vec::new());
        for (tried, reply) in knocks.into_iter().flatten() {
            hits.extend(
                tried.hits.into_iter().map(|hit| Hit { card: Some((card.clone(), tools)), ..hit }),
            );
            let is_refused = reply.was_refused();
            misses.extend(
                tried
                    .miss
                    .map(|it| if is_refused { it.undecided() } else { it.absent_if_faulty() }),
            );
        }
        let miss = match Miss::all(misses) {
            _ if !hits.is_empty() => None,
            Some(miss) if miss.is_unverified() => Some(miss),
            Some(miss) => {
                Some(card.malformed("gave a card whose server does not answer").and(miss))
            }
            None => Some(card.malformed("gave a card that names no server")),
        };
        Tried { hits, miss, lookalike: None }
    }

    async fn knock(&self, url: &Url, is_guess: bool) -> Knock {
        let known = Arc::clone(lock(&self.knocks).entry(url.clone()).or_default());
        known.get_or_init(|| Box::pin(self.send(url, is_guess))).await.clone()
    }

    async fn send(&self, url: &Url, is_guess: bool) -> Knock {
        let scan = self.scan;
        if self.settled.initialized() {
            return None;
        }
        let adjust = |ask| if is_guess { candidates::as_guess(scan.site(), ask) } else { ask };
        let get = async {
            tokio::select! {
                biased;
                reply = get(scan, url, adjust) => Some((step_of(scan, &reply, |_| None).await, reply)),
                _ = self.settled.wait() => None,
            }
        };
        let (got, legacy) = tokio::join!(get, initialize_legacy(scan, url, 3_000, adjust));
        let (got, reply): (Step<()>, _) = got?;
        let opens_with_endpoint = reply.answer().is_some_and(|answer| {
            answer.status() == 200
                && answer.event.as_ref().is_some_and(|event| event.name == "endpoint")
        });
        let may_be_bare_gate =
            scan.fetching().ranks_mcp_endpoints && legacy.is_gated() && !legacy.is_rpc;
        let (kind, source) = if opens_with_endpoint {
            (HitKind::LegacySse, got.source)
        } else if got.is_refusal {
            (HitKind::RefusedGet(Box::new(got.clone())), got.source)
        } else if legacy.is_refusal || (may_be_bare_gate && is_protected_resource(scan, url).await)
        {
            (HitKind::RefusedPost, legacy.source.clone())
        } else if legacy.is_rpc {
            (HitKind::JsonRpc, legacy.source.clone())
        } else {
            let no_envelope = || legacy.source.malformed("gave no JSON-RPC envelope");
            let posted = legacy.outcome.clone().err().unwrap_or_else(no_envelope);
            // The GET is worth a mention only if it leaves doubt.
            let doubt = got.outcome.err().filter(|miss| miss.is_unanswered());
            let miss = Some(doubt.into_iter().fold(posted, Miss::and));
            let lookalike = looks_like_mcp(&reply).then(|| reply.source.clone());
            return Some((Tried { hits: Vec::new(), miss, lookalike }, reply));
        };
        let hit = Hit { kind, source, endpoint: url.clone(), card: None, legacy };
        Some((Tried { hits: vec![hit], ..Tried::default() }, reply))
    }
}

async fn get(scan: &Scan, url: &Url, adjust: impl Fn(Ask) -> Ask) -> Reply {
    let ask = Ask::get(url.clone(), 2_500).accept(BOTH_TYPES).until(Until::FirstEvent);
    // A server may hold a stream open with nothing to say, but a card is a file like any other.
    let ask = if candidates::may_be_card(url) { ask } else { ask.silence_is_an_answer() };
    let reply = scan.send_plain(adjust(ask)).await;
    if candidates::may_be_card(url) || scan.settings().inventory {
        not_found::unmask(scan, reply).await
    } else {
        reply
    }
}

/// Whether RFC 9728 metadata names this very endpoint, which makes a bare 401 an MCP gate.
async fn is_protected_resource(scan: &Scan, url: &Url) -> bool {
    let documents = oauth::resource_urls_of(url).map(|it| oauth::fetch_document(scan, it));
    let mut named = join_all(documents).await.into_iter().filter_map(|metadata| {
        scan.site().resolve(url, &metadata.ok()?.resource.filter(|name| name.contains("://"))?)
    });
    named.any(|it| it.origin() == url.origin() && folder_of(&it) == folder_of(url))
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
