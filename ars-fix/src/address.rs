//! Where the folder is published: from the name of a file to its URL, and back.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use crate::Error;

/// All but what means nothing in a path, a Markdown link, an XML text or an HTML attribute.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'+')
    .remove(b',')
    .remove(b'=')
    .remove(b'@');

/// The public URL of the folder. Its path ends in a slash.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    url: Url,
    /// The URL's path without escapes.
    prefix: String,
}

impl Address {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && (url.username(), url.password()) == ("", None)
                && (url.query(), url.fragment()) == (None, None)
                && url.host_str().is_some_and(|host| !host.contains(['"', '&', '(', ')']))
        };
        let Some(mut url) = Url::parse(text).ok().filter(is_plain) else {
            return Err(Error::Usage(
                "the public URL must be where the folder is served, such as \
                 https://example.com/docs/, with no password, query or fragment"
                    .into(),
            ));
        };
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let folder = path.strip_suffix("/index.html").unwrap_or(&path);
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        url.set_path(&utf8_percent_encode(&prefix, ESCAPED).to_string());
        Ok(Self { url, prefix })
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    /// Whether the folder is the whole host, so that its robots.txt and `.well-known` count.
    pub(crate) fn is_root(&self) -> bool {
        self.prefix == "/"
    }

    pub(crate) fn of(&self, file: &str) -> String {
        format!("{}{}", self.url, utf8_percent_encode(file, ESCAPED))
    }

    /// As [`of`](Self::of), from the path on.
    pub(crate) fn path_of(&self, file: &str) -> String {
        format!("{}{}", self.url.path(), utf8_percent_encode(file, ESCAPED))
    }

    /// The URL of a page, which for `index.html` is its folder's.
    pub(crate) fn of_page(&self, file: &str) -> String {
        self.of(if name_of(file) == "index.html" { folder_of(file) } else { file })
    }

    /// The part of a URL that lies in the folder, without escapes.
    pub(crate) fn within(&self, url: &Url) -> Option<String> {
        let path = percent_decode_str(url.path()).decode_utf8().ok()?;
        let is_top = path == self.prefix.trim_end_matches('/');
        let rest = if is_top { "" } else { path.strip_prefix(&self.prefix)? };
        (url.origin() == self.url.origin()).then(|| rest.to_owned())
    }
}

/// The files that a static host tries for a path within the folder.
pub(crate) fn files_for(path: &str) -> [String; 3] {
    let slash = if path.is_empty() || path.ends_with('/') { "" } else { "/" };
    [path.to_owned(), format!("{path}.html"), format!("{path}{slash}index.html")]
}

/// Up to and with the last slash.
pub(crate) fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

pub(crate) fn name_of(file: &str) -> &str {
    &file[folder_of(file).len()..]
}

pub(crate) fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.')
        .is_some_and(|(_, own)| extensions.iter().any(|it| it.eq_ignore_ascii_case(own)))
}
