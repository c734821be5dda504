//! Reads how x402 and MPP ask for payment.
//!
//! x402 follows `specs/x402-specification-v1.md` and `specs/transports-v2/http.md` in coinbase/x402.
//! MPP follows `draft-httpauth-payment-00.md` and `draft-payment-discovery-01.md` in
//! tempoxyz/mpp-specs.

use base64::engine::GeneralPurpose;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};

use crate::client::Head;
use crate::parse::challenge::{self, Challenge};
use crate::parse::json::Json;
use crate::text::pattern;

/// What a 402 answer holds of each protocol, or how it falls short.
pub(crate) struct Demand {
    pub(crate) x402: Result<&'static str, &'static str>,
    pub(crate) mpp: Result<&'static str, &'static str>,
}

impl Demand {
    pub(crate) fn read(head: &Head, body: &str) -> Self {
        let header = |name| head.header(name).unwrap_or_default();
        let x402 = if is_x402_v2(&decode(&BASE64_STANDARD_NO_PAD, &header("payment-required"))) {
            Ok("valid x402 v2 terms in PAYMENT-REQUIRED")
        } else if is_x402_v1(body) {
            Ok("valid x402 v1 terms in its body")
        } else {
            Err("with valid x402 terms in neither PAYMENT-REQUIRED nor its body")
        };
        let mpp = if challenge::parse(&header("www-authenticate")).iter().any(is_mpp_challenge) {
            Ok("a valid Payment challenge")
        } else {
            Err("with no Payment challenge that has id, realm, method, intent and a JSON request")
        };
        Self { x402, mpp }
    }
}

fn is_x402_v1(terms: &str) -> bool {
    // The description must be there, but may be empty.
    has_x402_offers(Json::parse(terms).unwrap_or_default(), 1.0, |offer| {
        has_texts(offer, ["network", "maxAmountRequired", "resource"])
            && offer.get("description").text().is_some()
    })
}

fn is_x402_v2(terms: &str) -> bool {
    let terms = Json::parse(terms).unwrap_or_default();
    let caip2 = pattern!(r"^[-a-z0-9]{3,8}:[-_a-zA-Z0-9]{1,32}$");
    has_texts(terms.get("resource"), ["url"])
        && has_x402_offers(terms, 2.0, |offer| {
            has_texts(offer, ["amount"])
                && offer.get("network").text().is_some_and(|network| caip2.is_match(&network))
        })
}

fn has_x402_offers(terms: Json<'_>, version: f64, fits_version: impl Fn(Json<'_>) -> bool) -> bool {
    let [stated, offers] = terms.fields(["x402Version", "accepts"]);
    let is_valid = |offer| {
        has_texts(offer, ["scheme", "asset", "payTo"])
            && offer.get("maxTimeoutSeconds").number().is_some()
            && fits_version(offer)
    };
    stated.number() == Some(version) && offers.is_filled_list() && offers.items().all(is_valid)
}

fn is_mpp_challenge(challenge: &Challenge) -> bool {
    let has = |name| challenge.values(name).any(|value| !value.is_empty());
    let is_json = |request| Json::parse(&decode(&BASE64_URL_SAFE_NO_PAD, request)).is_some();
    challenge.scheme == "payment"
        && ["id", "realm", "method", "intent"].into_iter().all(has)
        && challenge.values("request").any(is_json)
}

/// Whether an operation's `x-payment-info` is a valid offer, or lists one.
pub(crate) fn is_mpp_offer(info: &str) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    offers(info).map(|offer| offer.get("amount")).any(|amount| {
        amount.raw() == "null" || amount.filled_text().is_some_and(|text| is_number(&text))
    })
}

/// As [`is_mpp_offer`], with or without an amount.
pub(crate) fn names_a_method(info: &str) -> bool {
    offers(info).next().is_some()
}

fn offers(info: &str) -> impl Iterator<Item = Json<'_>> {
    let info = Json::parse(info).unwrap_or_default();
    info.get("offers").items().chain([info]).filter(|offer| {
        let intent = offer.get("intent");
        (intent.is("charge") || intent.is("session")) && has_texts(*offer, ["method"])
    })
}

fn has_texts<const N: usize>(object: Json<'_>, keys: [&str; N]) -> bool {
    object.fields(keys).into_iter().all(|value| value.filled_text().is_some())
}

/// The text in base64, padded or not, or nothing if it is not that.
fn decode(alphabet: &GeneralPurpose, encoded: &str) -> String {
    let bytes = alphabet.decode(encoded.trim_end_matches('=')).unwrap_or_default();
    String::from_utf8(bytes).unwrap_or_default()
}
