//! Fetches the Poppy document, and asks its issuer whether it agrees.

use url::Url;

use super::Scan;
use super::oauth::SERVER_PATH;
use crate::client::Ask;
use crate::evidence::poppy::{self, Poppy};
use crate::evidence::{Citation, Found, Miss};
use crate::parse::json::Json;
use crate::site::{folder_of, with_path};

fn ask(url: Url) -> Ask {
    Ask::get(url, 3_500).cap(200_000).accept("application/json").live()
}

pub(super) async fn fetch(scan: &Scan) -> Found<Poppy> {
    let doc = scan.send(ask(scan.site().at("/.well-known/poppy.json"))).await.file()?;
    let host = scan.site().url.host_str().unwrap_or_default().to_owned();
    let read = doc.read_json(move |json| poppy::read(json, &host)).await;
    let (fault, issuer) =
        match read.ok_or_else(|| doc.source.malformed("gave something other than JSON"))? {
            Ok(Some(issuer)) => (None, Some(agreeing_metadata(scan, &doc.source, issuer).await)),
            Ok(None) => (None, None),
            Err(fault) => (Some(fault), None),
        };
    Ok(Poppy { source: doc.source, fault, issuer })
}

async fn agreeing_metadata(scan: &Scan, document: &Citation, issuer: String) -> Found<Citation> {
    let url =
        Url::parse(&issuer).map_err(|_| document.malformed("names an issuer that is no URL"))?;
    let reply = scan.send(ask(with_path(&url, &format!("{SERVER_PATH}{}", folder_of(&url))))).await;
    let host = scan.site().url.host_str().unwrap_or_default().to_owned();
    let agrees = move |metadata: Json<'_>| {
        let mut domains = metadata.get("poppy_domains").items().filter_map(Json::text);
        metadata.get("issuer").is(&issuer) && domains.any(|it| it.eq_ignore_ascii_case(&host))
    };
    let is_down = reply.status().is_none_or(|status| status >= 500);
    let weigh = |miss: Miss| if is_down { miss.undecided_if_faulty() } else { miss };
    match reply.read_object(agrees).await.map_err(weigh)? {
        (source, true) => Ok(source),
        (source, false) => {
            Err(source.malformed("names another issuer, or lacks this domain in poppy_domains"))
        }
    }
}
