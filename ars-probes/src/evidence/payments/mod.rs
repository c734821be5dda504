//! What a shop shows of the agent payment protocols.

pub(crate) mod challenges;
pub(crate) mod profiles;

use self::challenges::Demand;
use super::openapi::PaymentFacts;
use super::{Citation, Found};

/// The answers at the paths that the methodology names.
pub(crate) struct Signs {
    /// The status of ACP's checkout path, if it is one that an API would give.
    pub(crate) checkout: Found<(Citation, u16)>,
    pub(crate) delegation: Found<(Citation, u16)>,
    pub(crate) ucp: Found<Citation>,
    pub(crate) ap2: Found<Citation>,
    /// The 402 of the usual path, and whether it has a `Payment` challenge.
    pub(crate) payment_required: Found<(Citation, bool)>,
}

/// A valid well-known document, and the names of what it offers.
pub(crate) type Offers = Found<(Citation, Vec<String>)>;

/// Each protocol's own documents and challenges.
pub(crate) struct Proofs {
    pub(crate) acp: Offers,
    pub(crate) ucp: Offers,
    pub(crate) agent_card: Offers,
    /// `None` if the site has no OpenAPI document.
    pub(crate) openapi: Option<Found<(Citation, PaymentFacts)>>,
    /// The 402 answers of the usual path, and of the GETs that the OpenAPI document says are paid.
    pub(crate) demands: Vec<Found<(Citation, Demand)>>,
}
