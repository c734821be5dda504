//! Whether the origins that a view declares cover what its HTML loads.

use url::Url;

use crate::evidence::Citation;
use crate::evidence::mcp::{Csp, View};
use crate::rules::verdict::{Judgement, Missing, Verdict};
use crate::text::{pattern, quote};

/// Each origin is compared with each thing that is loaded.
const MAX_ORIGINS: usize = 200;

pub(super) fn covers_loads(source: &Citation, view: &View) -> Verdict {
    compare(source, view).unwrap_or_else(|Missing(verdict)| verdict)
}

fn compare(source: &Citation, view: &View) -> Judgement {
    let Some(Csp { lists: [connections, bases, resources, frames] }) = &view.csp else {
        return Ok(source.warn("gave a view with no _meta.ui.csp"));
    };
    origins(source, connections)?;
    origins(source, bases)?;
    let (resources, frames) = (origins(source, resources)?, origins(source, frames)?);
    let loads = view.loads.as_ref().map_err(|limit| Missing(source.skip(limit.to_string())))?;
    for load in loads {
        let listed = if load.is_frame { &frames } else { &resources };
        if let Some(url) = elsewhere(&load.url)
            && !listed.iter().any(|origin| covers(origin, &url))
        {
            let origin = quote(&url.origin().ascii_serialization());
            let outcome = format!("gave a view that loads {origin}, which its CSP does not list");
            return Ok(source.warn(outcome));
        }
    }
    Ok(source.pass("gave a view whose CSP covers what it loads"))
}

/// The origins in one list.
fn origins(
    source: &Citation,
    (field, texts): &(&str, Option<Vec<String>>),
) -> Result<Vec<String>, Missing> {
    let form =
        pattern!(r"^(?:https?|wss?)://(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::(?:[0-9]+|\*))?$");
    let origin = |text: &String| {
        Some(text.trim_end_matches('/').to_ascii_lowercase()).filter(|it| form.is_match(it))
    };
    let origins = texts.as_ref().and_then(|it| it.iter().map(origin).collect::<Option<Vec<_>>>());
    Err(Missing(match origins {
        Some(origins) if origins.len() <= MAX_ORIGINS => return Ok(origins),
        Some(_) => source.skip(format!("gave {field} past the limit of {MAX_ORIGINS}")),
        None => source.warn(format!("gave a view whose {field} is not a list of origins")),
    }))
}

/// The URL, if it names an http or https host.
fn elsewhere(href: &str) -> Option<Url> {
    let scheme = if href.starts_with("//") { "https:" } else { "" };
    let url = Url::parse(&format!("{scheme}{href}")).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

fn covers(origin: &str, url: &Url) -> bool {
    let Some((scheme, rest)) = origin.split_once("://") else { return false };
    let (host, port) = rest.split_once(':').map_or((rest, None), |(host, port)| (host, Some(port)));
    let own = url.host_str().unwrap_or_default();
    let port_fits = port.map_or(url.port().is_none(), |port| {
        port == "*" || port.parse().ok() == url.port_or_known_default()
    });
    url.scheme().starts_with(scheme)
        && port_fits
        && host.strip_prefix('*').map_or(host == own, |ending| own.ends_with(ending))
}
