//! The site's MCP server: how it was found, and how the exchange with it went.

mod card;
mod handshake;
mod outcome;
mod step;
mod tools;
mod view;

use url::Url;

pub(crate) use self::card::{CARD_TYPE, Pointer, ServerCard};
pub(crate) use self::handshake::{Capability, Greeting, MODERN_VERSION, Opening, SKILLS_EXTENSION};
pub(crate) use self::outcome::{Kind as OutcomeKind, ToolOutcome};
pub(crate) use self::step::{RpcError, Step};
pub(crate) use self::tools::{Listing, Menu, Tool};
pub(crate) use self::view::{Csp, VIEW_TYPE, View};
use super::{Citation, Found, Miss};
use crate::parse::challenge::{self, Challenge};

pub(crate) struct Server {
    pub(crate) hit: Hit,
    pub(crate) session: Session,
    pub(crate) sign_in: Option<SignIn>,
    /// A request, of the search or the exchange, whose answer might have shown more.
    pub(crate) doubt: Option<Miss>,
    /// The other endpoints that answered, if all were tried.
    pub(crate) others: Vec<String>,
}

pub(crate) struct NoServer {
    pub(crate) miss: Miss,
    /// A candidate that answered like an MCP server, though with no proof of one.
    pub(crate) lookalike: Option<Citation>,
}

/// An endpoint that answered as MCP.
#[derive(Clone)]
pub(crate) struct Hit {
    pub(crate) kind: HitKind,
    pub(crate) source: Citation,
    pub(crate) endpoint: Url,
    /// The card that named the endpoint, and how many named tools that lists, if it has a list.
    pub(crate) card: Option<(Citation, Option<usize>)>,
    /// The endpoint's answer to the legacy `initialize`.
    pub(crate) legacy: Step<Greeting>,
}

#[derive(Clone)]
pub(crate) enum HitKind {
    LegacySse,
    RefusedGet(Box<Step<()>>),
    RefusedPost,
    JsonRpc,
}

impl Hit {
    /// Whether it opened a conversation or asked for credentials.
    pub(crate) fn works(&self) -> bool {
        self.legacy.outcome.is_ok()
            || matches!(self.kind, HitKind::RefusedGet(_) | HitKind::RefusedPost)
    }
}

pub(crate) struct Session {
    pub(crate) opening: Opening,
    pub(crate) listing: Listing,
}

/// A server's demand for credentials, or its mere offer to take them.
pub(crate) struct SignIn {
    pub(crate) source: Citation,
    pub(crate) endpoint: Url,
    pub(crate) is_required: bool,
    pub(crate) challenges: Vec<Challenge>,
}

impl Server {
    /// The tools, if their list was accepted.
    pub(crate) fn listed(&self) -> Found<(&Citation, &[Tool])> {
        let listing = &self.session.listing;
        let page = listing.first_page();
        page.outcome.clone().map(|()| (&page.source, &listing.tools[..]))
    }

    /// The handshakes and the preferred one's request, if one was accepted.
    pub(crate) fn opened(&self) -> Found<(&Citation, &Opening)> {
        let opening = &self.session.opening;
        let preferred = opening.accepted().next().map(|(step, _)| Ok(&step.source));
        let all = opening.steps().map(|step| step.outcome.as_ref().map(|_| &step.source));
        Ok((Miss::first_of(preferred.into_iter().chain(all))?, opening))
    }

    /// Its demand for credentials, if it is gated.
    pub(crate) fn required_sign_in(&self) -> Option<&SignIn> {
        self.sign_in.as_ref().filter(|sign_in| sign_in.is_required)
    }
}

impl Session {
    /// The handshakes and the listing: the requests whose refusal means that the server is gated.
    pub(crate) fn steps(&self) -> Vec<Step<()>> {
        self.opening.steps().map(Step::bare).chain(self.listing.pages.iter().cloned()).collect()
    }

    pub(crate) fn sign_in(&self, hit: &Hit) -> Option<SignIn> {
        let steps = self.steps();
        let refused_get = match &hit.kind {
            HitKind::RefusedGet(step) if !self.opening.is_accepted() => Some(&**step),
            _ => None,
        };
        let gated = || steps.iter().filter(|step| step.is_gated()).chain(refused_get);
        let handshakes = steps.iter().take(self.opening.steps().count());
        let step =
            gated().chain(handshakes).find(|step| step.challenge.is_some()).or(gated().next())?;
        Some(SignIn {
            source: step.source.clone(),
            endpoint: self.opening.endpoint.clone(),
            is_required: gated().next().is_some(),
            challenges: challenge::parse(step.challenge.as_deref().unwrap_or_default()),
        })
    }
}
