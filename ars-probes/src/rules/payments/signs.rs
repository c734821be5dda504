//! Takes the answer at a protocol's usual path for a sign of it, as the methodology does.

use crate::evidence::{Citation, Evidence, Found};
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
    let source = seen.payment_signs().or_skip()?.payment_required.as_ref().or_warn()?;
    Ok(source.pass("gave 402 Payment Required"))
}
