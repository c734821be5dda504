//! The Poppy discovery document.

use super::catalogs::has_words;
use super::{Citation, Found};
use crate::parse::json::Json;
use crate::text::pattern;

pub(crate) struct Poppy {
    pub(crate) source: Citation,
    /// The first thing that it lacks to be valid.
    pub(crate) fault: Option<&'static str>,
    /// The metadata of the issuer that it names, if that agrees.
    pub(crate) issuer: Option<Found<Citation>>,
}

/// The issuer that a valid document names, if any.
pub(crate) fn read(document: Json<'_>, host: &str) -> Result<Option<String>, &'static str> {
    let [version, organization, agent, apis, web, auth, feedback] = document.fields([
        "protocol_version",
        "organization",
        "agent",
        "apis",
        "web",
        "auth",
        "feedback",
    ]);
    let (session, issuer) = (web.get("browser_session_endpoint"), auth.get("issuer"));
    let is_https = |url: Json<'_>| {
        url.text().is_some_and(|url| pattern!(r"(?i)^https://[^/\s]").is_match(&url))
    };
    let is_api = |api: Json<'_>| {
        (api.get("type").is("openapi") || api.get("type").is("mcp")) && is_https(api.get("url"))
    };
    let is_own = organization.get("domain").text().is_some_and(|it| it.eq_ignore_ascii_case(host));
    let needs = [
        (
            version.text().is_some_and(|it| pattern!(r"^[0-9]+\.[0-9]+$").is_match(&it)),
            "a protocol_version such as 0.1",
        ),
        (has_words(organization.get("name")), "an organization.name"),
        (is_own, "this host as organization.domain"),
        (agent.or(apis).or(web).is_set(), "one of agent, apis and web"),
        (auth.is_set() || ![agent, apis, feedback, session].into_iter().any(Json::is_set), "auth"),
        (!auth.is_set() || is_https(issuer), "an https auth.issuer"),
        (!session.is_set() || is_https(session), "an https web.browser_session_endpoint"),
        (
            !apis.is_set() || (apis.is_list() && apis.items().all(is_api)),
            "a type and an https url for each of apis",
        ),
    ];
    match needs.into_iter().find(|(is_met, _)| !is_met) {
        Some((_, need)) => Err(need),
        None => Ok(issuer.text().map(String::from)),
    }
}
