//! Wants each protocol's own valid document or challenge. A status alone never passes.

use crate::evidence::openapi::PaymentFacts;
use crate::evidence::payments::challenges::{self, Demand};
use crate::evidence::payments::{Offers, Proofs, profiles};
use crate::evidence::{Citation, Evidence, Found, Miss};
use crate::rules::verdict::{Judgement, Sought, Verdict};

/// A pass, or why one way of showing a protocol gave none.
type Proof = Found<Verdict>;

pub(crate) fn checkout(seen: &Evidence) -> Judgement {
    let proofs = seen.payment_proofs().or_skip()?;
    either(
        offers(&proofs.acp, "the ACP service checkout", |name| name == "checkout"),
        declares(proofs, "POST /checkout_sessions and its /complete", |facts| {
            facts.creates_checkout && facts.completes_checkout
        }),
    )
}

pub(crate) fn delegation(seen: &Evidence) -> Judgement {
    let proofs = seen.payment_proofs().or_skip()?;
    either(
        offers(&proofs.acp, "the ACP service delegate_payment", |name| name == "delegate_payment"),
        declares(proofs, "POST /agentic_commerce/delegate_payment", |it| it.delegates_payment),
    )
}

pub(crate) fn ucp(seen: &Evidence) -> Judgement {
    let profile = seen.payment_proofs().or_skip()?.ucp.clone();
    either(profile.map(|(source, _)| source.pass("gave a valid UCP profile")), None)
}

pub(crate) fn ap2(seen: &Evidence) -> Judgement {
    let proofs = seen.payment_proofs().or_skip()?;
    either(
        offers(&proofs.ucp, "the capability for AP2 mandates", profiles::is_ap2_capability),
        Some(offers(&proofs.agent_card, "the AP2 extension", profiles::is_ap2_extension)),
    )
}

pub(crate) fn x402(seen: &Evidence) -> Judgement {
    either(demanded(seen.payment_proofs().or_skip()?, |demand| demand.x402), None)
}

pub(crate) fn mpp(seen: &Evidence) -> Judgement {
    let proofs = seen.payment_proofs().or_skip()?;
    either(
        demanded(proofs, |demand| demand.mpp),
        declares(proofs, "a valid x-payment-info beside a 402", |facts| {
            facts.payment_offers.iter().any(|info| challenges::is_mpp_offer(info))
        }),
    )
}

fn either(one: Proof, other: Option<Proof>) -> Judgement {
    Miss::first_of([one].into_iter().chain(other)).map_err(Miss::undecided_if_faulty).or_warn()
}

fn offers(document: &Offers, thing: &str, is_it: fn(&str) -> bool) -> Proof {
    let (source, names) = document.as_ref()?;
    shows(source, names.iter().any(|name| is_it(name)), thing)
}

/// `None` without an OpenAPI document.
fn declares(proofs: &Proofs, thing: &str, has: fn(&PaymentFacts) -> bool) -> Option<Proof> {
    let document = proofs.openapi.as_ref()?.as_ref().map_err(Miss::clone);
    Some(document.and_then(|(source, facts)| shows(source, has(facts), thing)))
}

fn demanded(proofs: &Proofs, read: fn(&Demand) -> Result<&'static str, &'static str>) -> Proof {
    Miss::first_of(proofs.demands.iter().map(|demand| -> Proof {
        let (source, demand) = demand.as_ref()?;
        let terms = read(demand).map_err(|lack| source.malformed(format!("gave 402 {lack}")))?;
        Ok(source.pass(format!("gave 402 with {terms}")))
    }))
}

fn shows(source: &Citation, has: bool, thing: &str) -> Proof {
    if has {
        Ok(source.pass(format!("has {thing}")))
    } else {
        Err(source.absent(format!("lacks {thing}")))
    }
}
