//! A view of MCP Apps, in which a tool shows its results.
//!
//! It follows `specification/2026-01-26/apps.mdx` in modelcontextprotocol/ext-apps.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::evidence::catalogs::has_words;
use crate::parse::html::{self, Load, TooManyAttributes};
use crate::parse::json::Json;

pub(crate) const VIEW_TYPE: &str = "text/html;profile=mcp-app";
const LISTS: [&str; 4] = ["connectDomains", "baseUriDomains", "resourceDomains", "frameDomains"];

pub(crate) struct View {
    /// Whether the answer has contents with the URI that was asked for.
    pub(crate) has_contents: bool,
    /// Whether it has those or any others, which are then the ones that are read.
    pub(crate) has_item: bool,
    pub(crate) is_blank: bool,
    /// Whether its CSP has any of the four lists.
    pub(crate) has_csp_list: bool,
    pub(crate) has_view_type: bool,
    pub(crate) is_html: bool,
    pub(crate) csp: Option<Csp>,
    pub(crate) loads: Result<Vec<Load>, TooManyAttributes>,
}

/// Each list of `_meta.ui.csp` with its name. One that is no list of texts is `None`.
pub(crate) struct Csp {
    pub(crate) lists: [(&'static str, Option<Vec<String>>); 4],
}

impl View {
    pub(crate) fn read(result: Json<'_>, uri: &str) -> Option<Self> {
        let contents = result.is_object().then(|| result.get("contents"))?;
        let asked_for = contents.items().find(|content| content.get("uri").is(uri));
        let content = asked_for.or(contents.items().next()).unwrap_or_default();
        let [mime_type, text, blob, meta] = content.fields(["mimeType", "text", "blob", "_meta"]);
        let decoded = || BASE64_STANDARD.decode(&*blob.text()?).ok();
        let html = text.filled_text().map(String::from).unwrap_or_else(|| {
            String::from_utf8_lossy(&decoded().unwrap_or_default()).into_owned()
        });
        let mime_type = mime_type.text().unwrap_or_default().replace([' ', '"'], "");
        let csp = meta.get("ui").get("csp");
        Some(Self {
            has_contents: asked_for.is_some(),
            has_item: content.exists(),
            is_blank: !has_words(text) && !has_words(blob),
            has_csp_list: csp.fields(LISTS).into_iter().any(Json::is_list),
            has_view_type: mime_type.eq_ignore_ascii_case(VIEW_TYPE),
            is_html: html::is_html(html.trim_start_matches('\u{feff}')),
            csp: Csp::read(csp).filter(|_| asked_for.is_some()),
            loads: html::read(&html, true).map(|(_, outline)| outline.loads),
        })
    }
}

impl Csp {
    fn read(csp: Json<'_>) -> Option<Self> {
        let list = |field| {
            let listed = csp.get(field);
            let items = (listed.is_list() || !listed.is_set()).then(|| listed.items());
            (field, items.and_then(|items| items.map(|it| it.text().map(String::from)).collect()))
        };
        csp.is_object().then(|| Self { lists: LISTS.map(list) })
    }
}
