//! Asks a shop about the agent payment protocols. Nothing is ever paid.

use ars_registry::Archetype;
use futures_util::future::join_all;
use url::Url;

use super::Scan;
use super::reply::Doc;
use crate::client::Ask;
use crate::evidence::openapi::Spec;
use crate::evidence::payments::challenges::Demand;
use crate::evidence::payments::profiles::{self, Profile};
use crate::evidence::payments::{Offers, Proofs, Signs};
use crate::evidence::{Citation, Found, Miss};
use crate::parse::challenge;
use crate::parse::json::Json;
use crate::site::with_path;

const TIMEOUT_MS: u64 = 2_500;
const UCP_PATH: &str = "/.well-known/ucp";
const PAYMENT_PATH: &str = "/api/payment";

fn require_shop(scan: &Scan) -> Found<()> {
    let has_commerce = scan.repository.as_ref().is_some_and(|repository| repository.has_commerce);
    if scan.archetype == Archetype::Ecommerce || has_commerce {
        return Ok(());
    }
    Err(Miss::unasked("nothing was asked: payments are probed only on an ecommerce site"))
}

pub(super) async fn signs(scan: &Scan) -> Found<Signs> {
    require_shop(scan)?;
    let (checkout, delegation, ucp, ap2, payment_required) = tokio::join!(
        api_status(scan, "/checkout_sessions", TIMEOUT_MS),
        api_status(scan, "/agentic_commerce/delegate_payment", 2_000),
        ucp_object(scan),
        any_object(scan, "/.well-known/ap2", 2_000),
        scan.send(Ask::get(scan.site().at(PAYMENT_PATH), TIMEOUT_MS).live()),
    );
    let payment_required = payment_required.telling().and_then(only_402).map(|doc| {
        let challenges =
            challenge::parse(&doc.answer.head.header("www-authenticate").unwrap_or_default());
        (doc.source, challenges.iter().any(|it| it.scheme == "payment"))
    });
    Ok(Signs { checkout, delegation, ucp, ap2, payment_required })
}

async fn api_status(scan: &Scan, path: &str, timeout_ms: u64) -> Found<(Citation, u16)> {
    let ask = Ask::get(scan.site().at(path), timeout_ms).accept("application/json").live();
    let doc = scan.send(ask).await.telling()?;
    let status @ (200 | 400 | 401) = doc.answer.status() else { return Err(doc.unwanted_status()) };
    Ok((doc.not_html_by_any_sign()?.source, status))
}

async fn any_object(scan: &Scan, path: &str, timeout_ms: u64) -> Found<Citation> {
    Ok(scan.get(path, timeout_ms).await.read_object(|_| ()).await?.0)
}

async fn ucp_object(scan: &Scan) -> Found<Citation> {
    let reply = scan.get(UCP_PATH, TIMEOUT_MS).await;
    match reply.read_object(|profile| profile.get("ucp").is_object()).await? {
        (source, true) => Ok(source),
        (source, false) => Err(source.malformed("gave JSON with no ucp object")),
    }
}

fn only_402(doc: Doc) -> Found<Doc> {
    match doc.answer.status() {
        402 => Ok(doc),
        status @ 200..300 => Err(doc.source.absent(format!("gave {status}, not 402"))),
        _ => Err(doc.unwanted_status()),
    }
}

pub(super) async fn proofs(scan: &Scan) -> Found<Proofs> {
    require_shop(scan)?;
    let (acp, ucp, agent_card, spec, demands) = tokio::join!(
        offers(scan, "/.well-known/acp.json", profiles::acp_services),
        offers(scan, UCP_PATH, profiles::ucp_capabilities),
        offers(scan, "/.well-known/agent-card.json", profiles::agent_extensions),
        scan.openapi(),
        demands(scan),
    );
    let openapi = match spec {
        Ok(Spec { source, facts: Ok(facts), .. }) => {
            Some(Ok((source.clone(), facts.payments.clone())))
        }
        Ok(Spec { facts: Err(miss), .. }) => Some(Err(miss.clone())),
        Err(miss) => miss.is_unanswered().then(|| Err(miss.clone())),
    };
    Ok(Proofs { acp, ucp, agent_card, openapi, demands })
}

async fn offers(scan: &Scan, path: &str, read: fn(Json<'_>) -> Profile) -> Offers {
    let reply = scan.get(path, TIMEOUT_MS).await;
    let (source, profile) = reply.read_object(read).await?;
    let names =
        profile.map_err(|field| source.malformed(format!("gave JSON that lacks {field}")))?;
    let answer = reply.any()?.answer;
    // The whole site may have moved, as to `www`.
    let landing = if answer.redirected { scan.homepage().await.landing.as_ref() } else { None };
    let is_in_place = landing.is_some_and(|page| with_path(page, path) == answer.url);
    if path == UCP_PATH && answer.redirected && !is_in_place {
        return Err(source.malformed("redirected, which UCP forbids"));
    }
    Ok((source, names))
}

async fn demands(scan: &Scan) -> Vec<Found<(Citation, Demand)>> {
    let usual = scan.site().at(PAYMENT_PATH);
    let declared = async {
        let Ok(spec @ Spec { facts: Ok(facts), .. }) = scan.openapi().await else {
            return Vec::new();
        };
        let urls = facts.payments.paid_gets.iter().filter_map(|it| spec.own_url(scan.site(), it));
        let urls: Vec<_> = urls.filter(|url| *url != usual).collect();
        join_all(urls.into_iter().map(|url| demand(scan, url))).await
    };
    let (first, mut demands) = tokio::join!(demand(scan, usual.clone()), declared);
    demands.insert(0, first);
    demands
}

async fn demand(scan: &Scan, url: Url) -> Found<(Citation, Demand)> {
    // A valid challenge proves itself, even from a paywall that gives it for every path.
    let reply = scan.send_plain(Ask::get(url, TIMEOUT_MS).accept("application/json").live()).await;
    let doc = reply.whole(only_402(reply.any()?)?)?;
    let head = doc.answer.head.clone();
    let demand = doc.read(move |body| Demand::read(&head, body)).await;
    Ok((doc.source, demand))
}
