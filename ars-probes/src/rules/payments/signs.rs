//! Takes the answer at a protocol's usual path for a sign of it, as the methodology does.

use crate::evidence::payments::challenges::names_a_method;
use crate::evidence::{Citation, Evidence, Found, Miss};
use crate::rules::verdict::{Judgement, Sought};

pub(crate) fn checkout(seen: &Evidence) -> Judgement {
    answers_as_api(&seen.payment_signs().or_skip()?.checkout)
}

pub(crate) fn delegation(seen: &Evidence) -> Judgement {
    answers_as_api(&seen.payment_signs().or_skip()?.delegation)
}

fn answers_as_api(answer: &Found<(Citation, u16)>) -> Judgement {
    let (source, status) = answer.or_warn()?;
    Ok(source.pass(format!("gave {status}, and not as an HTML page")))
}

pub(crate) fn ucp(seen: &Evidence) -> Judgement {
    Ok(seen.payment_signs().or_skip()?.ucp.as_ref().or_warn()?.pass("gave a ucp object"))
}

pub(crate) fn ap2(seen: &Evidence) -> Judgement {
    Ok(seen.payment_signs().or_skip()?.ap2.as_ref().or_warn()?.pass("gave a JSON object"))
}

pub(crate) fn x402(seen: &Evidence) -> Judgement {
    let (source, _) = seen.payment_signs().or_skip()?.payment_required.as_ref().or_warn()?;
    Ok(source.pass("gave 402 Payment Required"))
}

pub(crate) fn x402_unless_mpp(seen: &Evidence) -> Judgement {
    match &seen.payment_signs().or_skip()?.payment_required {
        Ok((source, true)) => Ok(source.warn("gave 402 with a Payment challenge, which is MPP")),
        _ => x402(seen),
    }
}

pub(crate) fn mpp(seen: &Evidence) -> Judgement {
    let challenged =
        seen.payment_signs().or_skip()?.payment_required.clone().and_then(|it| match it {
            (source, true) => Ok(source.pass("gave 402 with a Payment challenge")),
            (source, false) => Err(source.absent("gave 402 with no Payment challenge")),
        });
    let declared = seen.openapi().as_ref().map_err(Miss::clone).and_then(|spec| {
        match spec.facts.as_ref()?.payments.payment_offers.iter().any(|it| names_a_method(it)) {
            true => Ok(spec.source.pass("has an x-payment-info offer beside a 402")),
            false => Err(spec.source.absent("has no x-payment-info offer beside a 402")),
        }
    });
    Miss::first_of([challenged, declared]).or_warn()
}
