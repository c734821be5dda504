//! What a gate lets through, why, and for how long.

use std::path::Path;
use std::str::FromStr;

use ars_registry::anc::Requirement;
use ars_registry::pages::PageCheck;
use ars_registry::{Rubric, wildcard};
use jiff::civil::Date;
use percent_encoding::percent_decode_str;
use toml::{Table, Value};

use crate::sheet::{Item, Kind, Level, Sheet};
use crate::text::suggestion;

/// The `[waivers]` table of an `ars.toml`.
///
/// ```
/// let waivers: ars_gate::Waivers = r#"
///     [waivers]
///     llms-txt-exists = "Comes back with the new docs build"
///     sitemap-xml-present = { reason = "Moves to the CDN", until = 2027-03-31 }
///     page-too-long = { reason = "It is generated", url = "/changelog/*" }
/// "#
/// .parse()?;
/// # Ok::<(), ars_gate::WaiverError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Waivers(pub(crate) Vec<Waiver>);

/// Waivers cannot be read. The message names the key and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WaiverError(String);

#[derive(Clone, Debug)]
pub(crate) struct Waiver {
    pub(crate) id: String,
    pub(crate) reason: String,
    /// The pages or the commands that it is confined to.
    pub(crate) pattern: Option<String>,
    /// The last day on which it holds.
    pub(crate) until: Option<Date>,
    about: About,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum About {
    Site,
    Page,
    Tool,
}

impl Waivers {
    /// Reads the waivers of a file such as `ars.toml`, and none of its other settings.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not TOML, or has a waiver that is wrong.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, WaiverError> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path).map_err(|error| WaiverError(error.to_string()));
        text.and_then(|text| text.parse())
            .map_err(|error| WaiverError(format!("{}: {error}", path.display())))
    }
}

/// Reads the text of an `ars.toml`.
impl FromStr for Waivers {
    type Err = WaiverError;

    fn from_str(text: &str) -> Result<Self, WaiverError> {
        // The parser's whole message quotes the line, which may hold a secret.
        let file = text.parse::<Table>().map_err(|error| WaiverError(error.message().into()));
        let table = match file?.remove("waivers") {
            None => Table::new(),
            Some(Value::Table(table)) => table,
            Some(_) => {
                return Err(WaiverError("`waivers` must be a table, under [waivers]".into()));
            }
        };
        let mut waivers = Vec::new();
        for (id, value) in &table {
            for entry in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let waiver = Waiver::read(id, entry);
                waivers.push(waiver.map_err(|it| WaiverError(format!("`waivers.{id}` {it}")))?);
            }
        }
        Ok(Self(waivers))
    }
}

impl Waiver {
    /// The error goes on from the waiver's key.
    fn read(id: &str, entry: &Value) -> Result<Self, String> {
        let about = About::of(id)?;
        let keys = match about {
            About::Site => &["reason", "until"][..],
            About::Page => &["reason", "until", "url"],
            About::Tool => &["reason", "until", "command"],
        };
        let mut given = entry.as_table().into_iter().flat_map(Table::keys);
        if let Some(key) = given.find(|key| !keys.contains(&key.as_str())) {
            return Err(format!("cannot have `{key}`; it takes {}", keys.join(", ")));
        }
        let reason = entry.get("reason").unwrap_or(entry).as_str().map(str::trim);
        let Some(reason) = reason.filter(|reason| !reason.is_empty()) else {
            return Err(format!("needs a reason, as in {id} = \"why it may regress\""));
        };
        let pattern = match (entry.get("url"), entry.get("command")) {
            (None, None) => None,
            (Some(Value::String(url)), _) if url.starts_with(['/', '*']) || url.contains("://") => {
                Some(url.clone())
            }
            (Some(_), _) => return Err("needs a `url` such as \"/changelog/*\"".into()),
            (_, Some(Value::String(command))) => Some(command.clone()),
            (_, Some(_)) => return Err("needs a `command` such as \"cache clear\"".into()),
        };
        let until = entry.get("until").map(date).transpose()?;
        Ok(Self { id: id.to_owned(), reason: reason.to_owned(), pattern, until, about })
    }

    fn names(&self, item: &Item) -> bool {
        self.id == item.id || self.id == item.audit
    }

    pub(crate) fn covers(&self, item: &Item) -> bool {
        self.names(item)
            && self.pattern.as_deref().is_none_or(|pattern| match item.subject() {
                Some(url) if item.kind == Kind::Page => matches_url(pattern, url),
                Some(command) => wildcard::matches(pattern, command),
                None => false,
            })
    }

    pub(crate) fn holds_on(&self, day: Date) -> bool {
        self.until.is_none_or(|last| day <= last)
    }

    /// Whether a run that had no use for it shows that no run has. One file can serve a site and a
    /// tool, and a job with a baseline and a job without.
    pub(crate) fn is_idle(&self, sheet: &Sheet, had_baseline: bool) -> bool {
        let mut items = sheet.items.iter();
        match self.about {
            About::Site | About::Tool => {
                had_baseline && items.any(|item| self.names(item) && item.level != Level::Unknown)
            }
            About::Page => {
                let saw_all = sheet.read_pages && sheet.unknown_pages.is_empty();
                saw_all && !items.any(|item| item.level.is_miss() && self.covers(item))
            }
        }
    }
}

impl About {
    fn of(id: &str) -> Result<Self, String> {
        let checks = Rubric::ALL.iter().flat_map(|rubric| rubric.checks()).map(|it| it.id.as_str());
        let findings = PageCheck::ALL.iter().map(|it| it.id.as_str());
        if checks.clone().any(|check| check == id) {
            Ok(Self::Site)
        } else if findings.clone().any(|finding| finding == id) {
            Ok(Self::Page)
        } else if Requirement::find(id).is_some() {
            Ok(Self::Tool)
        } else {
            let known = checks.chain(findings).chain(Requirement::ALL.iter().map(|it| it.id));
            Err(format!("names no check{}", suggestion(id, known)))
        }
    }
}

/// A TOML date, or the same in quotes.
fn date(value: &Value) -> Result<Date, &'static str> {
    let text = value.as_datetime().map(ToString::to_string).or(value.as_str().map(Into::into));
    text.and_then(|text| text.parse().ok()).ok_or("needs an `until` such as 2027-03-31")
}

/// A pattern is held against the URL's path, unless it names an origin too.
fn matches_url(pattern: &str, url: &str) -> bool {
    let place = match url.split_once("://") {
        Some(_) if pattern.contains("://") => url.to_owned(),
        Some((_, rest)) => rest.find('/').map_or("/", |at| &rest[at..]).to_owned(),
        None => format!("/{}", url.trim_start_matches('/')),
    };
    let [pattern, place] = [pattern, &place].map(|it| percent_decode_str(it).decode_utf8_lossy());
    wildcard::matches_path(&pattern, &place)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_is_read_as_people_type_it() {
        for (pattern, url, expected) in [
            ("/news/*", "https://a.example/news/2026/", true),
            ("/news/*", "https://a.example/news/", true),
            ("/news/*", "https://a.example/newsletter/", false),
            ("/news/*", "https://a.example/de/news/1", false),
            ("*/news/*", "https://a.example/de/news/1", true),
            ("/news/**", "news/1.html", true),
            ("/news", "https://a.example/news/", true),
            ("/news", "https://a.example/news/1", false),
            ("/a*a", "https://a.example/a", false),
            ("/über/*", "https://a.example/%C3%BCber/uns", true),
            ("https://a.example/*", "https://a.example/x", true),
            ("https://a.example/*", "https://b.example/x", false),
        ] {
            assert_eq!(super::matches_url(pattern, url), expected, "{pattern} {url}");
        }
    }
}
