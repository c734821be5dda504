//! The reports that CI systems read, each of which points at files.

use std::path::{Path, PathBuf};

use ars_gate::{Export, Sheet, Subject};
use percent_encoding::percent_decode_str;

use super::Report;
use super::inert::web_url;

impl Report<'_> {
    /// A SARIF 2.1.0 log with a result for each problem that can be mended, as GitHub takes it.
    pub fn sarif(&self) -> String {
        Export::new(&self.sheet_with_files(), self.verdict).sarif()
    }

    /// JUnit XML with a suite for each layer. Its failures are those of the
    /// [verdict](Self::verdict), or without one, every warn and fail that can be mended.
    pub fn junit(&self) -> String {
        Export::new(&self.sheet_with_files(), self.verdict).junit()
    }

    /// The commands with which a step of GitHub Actions shows the [verdict](Self::verdict) as
    /// annotations, or without one, the gravest problems.
    pub fn annotations(&self) -> String {
        Export::new(&self.sheet_with_files(), self.verdict).annotations()
    }

    fn sheet_with_files(&self) -> Sheet<'_> {
        let (mut sheet, root) = (self.card.sheet(), self.folder.map(ars_probes::site_root));
        for item in sheet.items.iter_mut().filter(|item| item.file.is_none()) {
            let path = path_in_site(&self.card.target, item.url.unwrap_or_default());
            item.file = Some(file(root.as_deref(), &path));
        }
        if let Some(folder) = self.folder {
            sheet.place_in_repository(folder);
        }
        sheet
    }
}

/// A URL's path below the target. The target's host is left out, as a preview's keeps changing.
fn path_in_site(target: &str, url: &str) -> String {
    let path = match (web_url(target), web_url(url)) {
        (Some(target), Some(url)) if target.origin() == url.origin() => {
            let folder = target.path().trim_end_matches('/');
            let below = url.path().strip_prefix(folder);
            let below = below.filter(|rest| rest.is_empty() || rest.starts_with('/'));
            below.unwrap_or(url.path()).to_owned()
        }
        (_, Some(url)) => format!("{}{}", url.host_str().unwrap_or_default(), url.path()),
        (_, None) => url.to_owned(),
    };
    percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy().into_owned()
}

/// The file that a static host would serve for a path, whether or not it exists yet.
fn file(root: Option<&Path>, path: &str) -> PathBuf {
    let base = root.unwrap_or(Path::new(""));
    let name = path.rsplit('/').next().unwrap_or_default();
    let page = base.join(format!("{path}.html"));
    if name.contains('.') || path.starts_with(".well-known/") {
        base.join(path)
    } else if root.is_some() && page.is_file() {
        page
    } else {
        base.join(path).join("index.html")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_url_becomes_the_file_that_would_serve_it() {
        for (url, file) in [
            ("https://a.example/docs", "index.html"),
            ("https://a.example/docs/llms.txt?v=1", "llms.txt"),
            ("https://a.example/docs/my%20page/", "my page/index.html"),
            ("https://a.example/docs-old/a.md", "docs-old/a.md"),
            ("https://a.example/.well-known/ucp", ".well-known/ucp"),
            ("https://api.a.example:8443/openapi.json", "api.a.example/openapi.json"),
            ("robots.txt", "robots.txt"),
            ("", "index.html"),
        ] {
            let path = super::path_in_site("https://a.example/docs/", url);
            assert_eq!(super::file(None, &path), std::path::Path::new(file), "{url}");
        }
    }
}
