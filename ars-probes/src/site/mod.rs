//! The site under scan: the name that it goes by, and the place that it is served from.
//!
//! Probes see only its public name. The client alone turns that into the place, and back.

pub(crate) mod address;
mod archetype;
pub(crate) mod domain;
pub(crate) mod policy;
pub(crate) mod query;
pub(crate) mod secrets;
mod spelling;

use ars_registry::Archetype;
use url::{Position, Url};

use self::domain::Suffixes;
use self::policy::{Refusal, same_origin};
use crate::ScanError;
use crate::text::clip;

/// Stands for a folder that has no public URL. It is never shown, and can name no real host.
const NAMELESS: &str = "https://invalid/";

const MOST_PLACES: usize = 6;

#[derive(Clone)]
pub(crate) struct Site {
    /// The public URL if there is one, else the target, with any token in its query hidden.
    pub(crate) url: Url,
    /// The target.
    pub(crate) served: Url,
    /// Whether the target is private by its name alone.
    pub(crate) is_private: bool,
    is_nameless: bool,
    domain: Option<String>,
    suffixes: Suffixes,
}

impl Site {
    pub(crate) fn new(
        typed: &str,
        public: Option<&Url>,
        allow_private: bool,
        suffixes: Suffixes,
    ) -> Result<Self, ScanError> {
        let served = policy::normalise(typed)?;
        let refusal = policy::check(&served).err();
        if let Some(refusal) = refusal.filter(|_| !allow_private) {
            return Err(refusal.error(&served));
        }
        let is_private = matches!(refusal, Some(Refusal::PrivateHost | Refusal::NoDot));
        let url = query::hidden(public.unwrap_or(&served));
        let domain = suffixes.domain_of(&url).map(str::to_owned);
        Ok(Self { url, served, is_private, is_nameless: false, domain, suffixes })
    }

    pub(crate) fn of_folder(public: Option<&Url>, suffixes: Suffixes) -> Self {
        let url = public
            .map(query::hidden)
            .unwrap_or_else(|| Url::parse(NAMELESS).expect("a literal URL is valid"));
        let domain = suffixes.domain_of(&url).map(str::to_owned);
        Self {
            served: url.clone(),
            url,
            is_private: true,
            is_nameless: public.is_none(),
            domain,
            suffixes,
        }
    }

    pub(crate) fn archetype(&self) -> Archetype {
        archetype::of(&self.url)
    }

    pub(crate) fn domain(&self) -> Option<&str> {
        self.domain.as_deref()
    }

    pub(crate) fn brand(&self) -> Option<&str> {
        self.domain()?.split('.').next()
    }

    /// Whether it is served from somewhere other than its public origin.
    pub(crate) fn is_renamed(&self) -> bool {
        !same_origin(&self.url, &self.served)
    }

    pub(crate) fn on_origin(&self, url: &Url) -> bool {
        same_origin(url, &self.url)
    }

    /// Whether `url` is on the site's host or its registrable domain.
    pub(crate) fn owns(&self, url: &Url) -> bool {
        url.host() == self.url.host()
            || (self.domain.is_some() && self.suffixes.domain_of(url) == self.domain())
    }

    /// A path on the origin.
    pub(crate) fn at(&self, path: &str) -> Url {
        with_path(&self.url, path)
    }

    /// Where a link leads, under the site's public name, if it is http or https.
    pub(crate) fn resolve(&self, base: &Url, href: &str) -> Option<Url> {
        let mut url =
            base.join(href).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        url.set_fragment(None);
        Some(self.to_public(url))
    }

    pub(crate) fn to_served(&self, url: Url) -> Url {
        let has_hidden_query =
            url.query().is_some() && url.query() == self.url.query() && self.on_origin(&url);
        let mut served = moved(url, &self.url, &self.served);
        if has_hidden_query {
            served.set_query(self.served.query());
        }
        served
    }

    pub(crate) fn to_public(&self, url: Url) -> Url {
        if self.is_renamed() { moved(url, &self.served, &self.url) } else { url }
    }

    /// A name that no site has, and the same on every scan.
    pub(crate) fn made_up_name(&self) -> String {
        format!("ars-probe-{:016x}", fnv(self.url.as_str()))
    }

    /// A URL as evidence gives it.
    pub(crate) fn show(&self, url: &Url) -> String {
        if *url == self.served && url.query().is_some() {
            return clip(query::hidden(url).as_str(), 500);
        }
        clip(&shown(url, self.is_nameless && self.on_origin(url)), 500)
    }

    /// A URL as a message gives it.
    pub(crate) fn label(&self, url: &Url) -> String {
        clip(&shown(url, self.on_origin(url)), 120)
    }
}

/// FNV-1a, which is the same in every release.
pub(crate) fn fnv(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// The URL or only its path and query, and never a password.
fn shown(url: &Url, path_only: bool) -> String {
    if path_only {
        url[Position::BeforePath..].to_owned()
    } else {
        format!("{}://{}", url.scheme(), &url[Position::BeforeHost..])
    }
}

/// `url` on the origin of `to`, if it was on that of `from`. The one homepage becomes the other.
fn moved(url: Url, from: &Url, to: &Url) -> Url {
    if url == *from {
        return to.clone();
    }
    if same_origin(from, to)
        || !same_origin(&url, from)
        || policy::check(&url) == Err(Refusal::Credentials)
    {
        return url;
    }
    let mut moved = with_path(to, url.path());
    moved.set_query(url.query());
    moved
}

/// The URL's path as a folder, with no slash at its end. The root is empty.
pub(crate) fn folder_of(url: &Url) -> &str {
    url.path().trim_end_matches('/')
}

/// Where a file may be for a page: in its folder, then in each folder above that.
pub(crate) fn nearest_places(page: &Url, file: &str) -> Vec<Url> {
    let folders = std::iter::successors(Some(folder_of(page)), |it| Some(it.rsplit_once('/')?.0));
    let mut folders: Vec<_> = folders.skip_while(|folder| names_html(folder)).collect();
    // The root always stays, however deep the page lies.
    folders.drain(MOST_PLACES.min(folders.len()) - 1..folders.len() - 1);
    folders.iter().map(|folder| with_path(page, &format!("{folder}/{file}"))).collect()
}

pub(crate) fn names_html(path: &str) -> bool {
    path.ends_with(".html") || path.ends_with(".htm")
}

/// The path of a page, less the endings that hosts treat alike: a slash, `index` and `.html`.
pub(crate) fn page_path(path: &str) -> &str {
    let stem = path.strip_suffix(".html").or(path.strip_suffix(".htm")).unwrap_or(path);
    stem.strip_suffix("/index").unwrap_or(stem).trim_end_matches('/')
}

/// `path` on the origin of `url`. No path can change the host.
pub(crate) fn with_path(url: &Url, path: &str) -> Url {
    let mut url = url.clone();
    url.set_path(path);
    url.set_query(None);
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn a_public_url_names_the_site_and_its_links_are_read_from_the_target() {
        let site = Site::new(
            "http://127.0.0.1:3000",
            Some(&url("https://docs.acme.example")),
            true,
            Suffixes::default(),
        )
        .unwrap();
        assert_eq!((site.archetype(), site.brand()), (Archetype::Docs, Some("acme")));
        assert_eq!(
            site.to_served(url("https://docs.acme.example/a?b")),
            url("http://127.0.0.1:3000/a?b")
        );
        assert_eq!(site.to_served(url("https://acme.example/a")), url("https://acme.example/a"));
        assert_eq!(
            site.resolve(&site.url, "http://127.0.0.1:3000/a#b"),
            Some(url("https://docs.acme.example/a"))
        );
    }

    #[test]
    fn a_file_is_sought_from_the_page_s_folder_up() {
        let places = |page| -> Vec<_> {
            let places = nearest_places(&url(&format!("https://a.example{page}")), "f");
            places.iter().map(|it| it.path().to_owned()).collect()
        };
        assert_eq!(places("/"), ["/f"]);
        assert_eq!(places("/a/b/page.html"), ["/a/b/f", "/a/f", "/f"]);
        assert_eq!(places("/1/2/3/4/5/6/7/")[4..], ["/1/2/3/f", "/f"]);
    }

    #[test]
    fn own_urls_share_the_registrable_domain() {
        let site = Site::new("www.acme.example", None, false, Suffixes::default()).unwrap();
        assert!(site.owns(&url("http://api.acme.example")));
        assert!(
            !site.owns(&url("https://acme.example.other.example"))
                && !site.owns(&url("https://notacme.example"))
        );
    }

    #[test]
    fn a_password_in_a_link_is_never_shown() {
        let site = Site::new("acme.example", None, false, Suffixes::default()).unwrap();
        assert_eq!(
            site.show(&url("https://me:hunter2@other.example:8443/a?b")),
            "https://other.example:8443/a?b"
        );
    }
}
