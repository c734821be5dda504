//! Reads the well-known documents of ACP, UCP and AP2.

use crate::parse::json::Json;
use crate::text::pattern;

/// The names of what a document offers, or the first thing that it lacks to be valid.
pub(crate) type Profile = Result<Vec<String>, &'static str>;

/// By section 4.2 of `rfcs/rfc.discovery.md` in agentic-commerce-protocol/agentic-commerce-protocol.
pub(crate) fn acp_services(document: Json<'_>) -> Profile {
    let [protocol, base_url, transports, capabilities] =
        document.fields(["protocol", "api_base_url", "transports", "capabilities"]);
    let [name, version, versions] = protocol.fields(["name", "version", "supported_versions"]);
    require([
        (name.is("acp"), "\"acp\" as protocol.name"),
        (is_date(version), "a date as protocol.version"),
        (versions.is_filled_list(), "a list of protocol.supported_versions"),
        (base_url.filled_text().is_some(), "an api_base_url"),
        (transports.is_filled_list(), "a list of transports"),
    ])?;
    Ok(texts(capabilities.get("services").items()))
}

/// By `business_schema` in `source/schemas/ucp.json` of Universal-Commerce-Protocol/ucp.
pub(crate) fn ucp_capabilities(document: Json<'_>) -> Profile {
    let [ucp, payment] = document.fields(["ucp", "payment"]);
    let [version, services, handlers, capabilities] =
        ucp.fields(["version", "services", "payment_handlers", "capabilities"]);
    // The first version kept its handlers outside, and its capabilities in a list.
    let has_old_handlers = version.is("2026-01-11") && payment.get("handlers").is_list();
    require([
        (is_date(version), "a date as ucp.version"),
        (services.is_object() && services.is_filled(), "an entry in ucp.services"),
        (handlers.is_object() || has_old_handlers, "an object of ucp.payment_handlers"),
    ])?;
    let mut names = texts(capabilities.items().map(|capability| capability.get("name")));
    capabilities.each_member(|name, _| names.push(name.into_owned()));
    Ok(names)
}

/// The extensions of an A2A agent card, as `merchant_agent/agent.json` among the samples of
/// google-agentic-commerce/AP2 declares them.
pub(crate) fn agent_extensions(card: Json<'_>) -> Profile {
    Ok(texts(card.get("capabilities").get("extensions").items().map(|entry| entry.get("uri"))))
}

/// UCP's extension for AP2 mandates has moved from the first name to the second.
pub(crate) fn is_ap2_capability(name: &str) -> bool {
    matches!(name, "dev.ucp.shopping.ap2_mandate" | "dev.ucp.common.payment.ap2_mandate")
}

pub(crate) fn is_ap2_extension(uri: &str) -> bool {
    uri.to_ascii_lowercase().starts_with("https://github.com/google-agentic-commerce/ap2/")
}

fn require<const N: usize>(needs: [(bool, &'static str); N]) -> Result<(), &'static str> {
    needs.into_iter().find(|(is_met, _)| !is_met).map_or(Ok(()), |(_, need)| Err(need))
}

fn is_date(value: Json<'_>) -> bool {
    value.text().is_some_and(|text| pattern!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$").is_match(&text))
}

fn texts<'a>(values: impl Iterator<Item = Json<'a>>) -> Vec<String> {
    values.filter_map(Json::text).map(String::from).collect()
}
