//! How an agent signs in: auth.md, and OAuth metadata.

use super::{Citation, Found};
use crate::parse::json::Json;

/// auth.md.
pub(crate) struct Guide {
    pub(crate) source: Citation,
    pub(crate) stages: Vec<Stage>,
}

/// A part of auth.md, which is told by its keywords.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Discover,
    Methods,
    Register,
    Claim,
    Exchange,
    Use,
    Errors,
    Revocation,
}

impl Stage {
    pub(crate) const ALL: [Self; 8] = [
        Self::Discover,
        Self::Methods,
        Self::Register,
        Self::Claim,
        Self::Exchange,
        Self::Use,
        Self::Errors,
        Self::Revocation,
    ];

    /// Any one of them shows the stage.
    pub(crate) fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Discover => &["discover", "well-known", "oauth-protected-resource"],
            Self::Methods => &["bearer", "api_key", "service_auth", "id-jag", "pick a method"],
            Self::Register => &["register", "client_id"],
            Self::Claim => &["claim", "verification_uri"],
            Self::Exchange => &["exchange", "grant_type", "token_endpoint"],
            Self::Use => &["authorization: bearer", "bearer <token>"],
            Self::Errors => &["error", "invalid_claim_token", "claimed_or_in_flight"],
            Self::Revocation => &["revoke", "revocation", "secevent"],
        }
    }

    pub(crate) fn all_in(text: &str) -> Vec<Self> {
        let text = text.to_ascii_lowercase();
        let has = |keywords: &[&str]| keywords.iter().any(|keyword| text.contains(keyword));
        let shown = Self::ALL.into_iter().filter(|stage| has(stage.keywords()));
        shown.filter(|stage| *stage != Self::Register || has(&["curl", "post"])).collect()
    }
}

pub(crate) struct OAuth {
    /// Of a protected resource (RFC 9728).
    pub(crate) resource: Found<Metadata>,
    /// Of an authorization server (RFC 8414).
    pub(crate) server: Found<Metadata>,
}

/// A metadata document of either kind, valid or not.
pub(crate) struct Metadata {
    pub(crate) source: Citation,
    /// Set in valid resource metadata.
    pub(crate) resource: Option<String>,
    pub(crate) issuer: Option<String>,
    /// The first two of resource metadata's `authorization_servers`.
    pub(crate) issuers: Vec<String>,
    pub(crate) is_server: bool,
    pub(crate) takes_header_token: bool,
    pub(crate) has_scopes: bool,
}

impl Metadata {
    pub(crate) fn read(source: Citation, json: Json<'_>) -> Self {
        let [resource, issuer, token, authorization] =
            json.fields(["resource", "issuer", "token_endpoint", "authorization_endpoint"]);
        let [methods, scopes, issuers] =
            json.fields(["bearer_methods_supported", "scopes_supported", "authorization_servers"]);
        Self {
            source,
            resource: resource.is_set().then(|| resource.text().unwrap_or_default().into_owned()),
            issuer: issuer.text().map(String::from),
            issuers: issuers.items().filter_map(Json::text).take(2).map(String::from).collect(),
            is_server: issuer.is_set() && token.or(authorization).is_set(),
            takes_header_token: methods.items().any(|method| method.is("header")),
            has_scopes: scopes.is_filled_list(),
        }
    }
}

impl OAuth {
    pub(crate) fn valid_resource(&self) -> Found<&Citation> {
        let Metadata { source, resource, .. } = self.resource.as_ref()?;
        resource
            .as_ref()
            .map(|_| source)
            .ok_or_else(|| source.malformed("gave JSON with no resource"))
    }

    pub(crate) fn valid_server(&self) -> Found<&Citation> {
        let Metadata { source, is_server, .. } = self.server.as_ref()?;
        let invalid = || source.malformed("gave JSON with no issuer, or no endpoint");
        is_server.then_some(source).ok_or_else(invalid)
    }

    /// Both documents, valid or not.
    pub(crate) fn documents(&self) -> [&Found<Metadata>; 2] {
        [&self.resource, &self.server]
    }
}
