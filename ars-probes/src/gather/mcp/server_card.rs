//! Looks for a Server Card: in the AI catalog, beside the endpoint, and at the old well-known path.

use futures_util::future::join_all;
use url::Url;

use super::candidates::CARD;
use crate::client::Ask;
use crate::evidence::mcp::{CARD_TYPE, ServerCard};
use crate::evidence::{Found, Miss};
use crate::gather::Scan;
use crate::parse::json::Json;
use crate::site::{folder_of, with_path};

const LISTED_CARDS: usize = 3;

pub(crate) async fn in_catalog(scan: &Scan) -> Found<ServerCard> {
    let reply = scan.get("/.well-known/ai-catalog.json", 3_500).await;
    let doc = reply.file()?;
    let (source, base) = (doc.source.clone(), doc.answer.url.clone());
    // Each entry holds its card, or else a link to it.
    let read = move |catalog: Json<'_>| -> Vec<Result<ServerCard, String>> {
        let entries =
            catalog.get("entries").items().filter(|entry| entry.get("type").is(CARD_TYPE));
        let card = |entry: Json<'_>| match entry.fields(["data", "url"]) {
            [data, _] if data.is_object() => {
                Some(Ok(ServerCard::read(source.clone(), base.clone(), data)))
            }
            [_, url] => Some(Err(url.filled_text()?.into_owned())),
        };
        entries.take(LISTED_CARDS).filter_map(card).collect()
    };
    let (source, entries) = reply.read_object(read).await?;
    let follow = async |entry: Result<ServerCard, String>| match entry {
        Ok(card) => Ok(card),
        Err(href) => match scan.site().resolve(&doc.answer.url, &href) {
            Some(url) => fetch(scan, url).await,
            None => Err(source.malformed("lists a card at something that is no URL")),
        },
    };
    let cards = join_all(entries.into_iter().map(follow).collect::<Vec<_>>()).await;
    best(cards.into_iter().chain([Err(source.absent("lists no other server card"))]))
}

pub(crate) async fn anywhere(scan: &Scan) -> Found<ServerCard> {
    if scan.repository.is_some() {
        return Err(Miss::unasked("a card belongs beside a live server, and a folder has none"));
    }
    let listed = scan.catalog_card().await.clone();
    if listed.as_ref().is_ok_and(|card| card.is_valid) {
        return listed;
    }
    let beside_endpoint = async {
        match scan.mcp().await {
            Ok(server) => {
                let endpoint = &server.hit.endpoint;
                Some(
                    fetch(
                        scan,
                        with_path(endpoint, &format!("{}/server-card", folder_of(endpoint))),
                    )
                    .await,
                )
            }
            Err(none) => none.miss.if_troubled().cloned().map(Err),
        }
    };
    let (beside_endpoint, old) = tokio::join!(beside_endpoint, fetch(scan, scan.site().at(CARD)));
    match best([listed].into_iter().chain(beside_endpoint)) {
        Err(miss) if miss.trouble.is_none() => old
            .map(|card| ServerCard { is_at_old_path: true, ..card })
            .map_err(|other| miss.and(other)),
        found => found,
    }
}

/// The first valid card, else any trouble, else the first card.
fn best(cards: impl Iterator<Item = Found<ServerCard>>) -> Found<ServerCard> {
    let rank = |card: &Found<ServerCard>| match card {
        Ok(card) if card.is_valid => 0,
        Err(miss) if miss.trouble.is_some() => 1,
        _ => 2,
    };
    let mut cards: Vec<_> = cards.collect();
    let least = cards.iter().map(rank).min();
    cards.retain(|card| Some(rank(card)) == least);
    Miss::first_of(cards)
}

async fn fetch(scan: &Scan, url: Url) -> Found<ServerCard> {
    let ask = Ask::get(url, 3_500).cap(200_000);
    let doc = scan
        .send(ask.accept("application/mcp-server-card+json, application/json;q=0.9"))
        .await
        .file()?;
    let (source, base) = (doc.source.clone(), doc.answer.url.clone());
    // A server may answer any path below its own with a JSON-RPC error.
    let read = |card: Json<'_>| {
        (!card.get("jsonrpc").exists()).then(|| ServerCard::read(source, base, card))
    };
    doc.read_json(read).await.flatten().ok_or_else(|| doc.source.malformed("gave no card in JSON"))
}
