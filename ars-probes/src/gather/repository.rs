//! Reads what a folder holds beside its site.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::evidence::repository::{RULE_FILES, Repository};
use crate::fetcher::folder::Folder;
use crate::parse::json::Json;
use crate::text::is_one_of;

const PROJECT_MARKS: &str = ".git package.json deno.json Cargo.toml pyproject.toml setup.py go.mod \
    Gemfile composer.json pom.xml build.gradle build.gradle.kts";
/// Folders of other people's code, which say nothing about this project.
const NOT_WALKED: [&str; 4] = ["node_modules", "target", "vendor", "venv"];
const MAX_WALKED: usize = 50_000;

pub(crate) fn read_repository(folder: &Folder) -> Repository {
    let text = |name: &str| {
        Some(
            encoding_rs::UTF_8
                .decode(&Folder::read(&folder.locate_file(name)?).ok()?)
                .0
                .into_owned(),
        )
    };
    let has_entries =
        |name: &str| folder.locate(name).and_then(|path| path.read_dir().ok()?.next()).is_some();
    let package_text = text("package.json").unwrap_or_default();
    let package = Json::parse(&package_text).filter(|package| package.is_object());
    let depends_on_stripe = |package: Json<'_>| {
        let lists = package.fields([
            "dependencies",
            "devDependencies",
            "peerDependencies",
            "optionalDependencies",
        ]);
        lists.iter().flat_map(|list| list.fields(["stripe", "@stripe/stripe-js"])).any(Json::exists)
    };
    let site_root = folder.site_root();
    let published = folder
        .locate_file(site_root.join("index.html"))
        .and(site_root.strip_prefix(folder.top()).ok());
    let files = walk(folder.top());
    Repository {
        is_built: folder.locate_file("index.html").is_some()
            && PROJECT_MARKS.split(' ').all(|name| folder.locate(name).is_none()),
        rules: RULE_FILES.into_iter().find(|name| {
            has_entries(name) || text(name).is_some_and(|text| !text.trim().is_empty())
        }),
        has_plugin: text("plugin.json")
            .is_some_and(|text| Json::parse(&text).is_some_and(Json::is_object)),
        is_public_package: package
            .map(|package| package.get("name").is_set() && !package.get("private").is_set()),
        has_commerce: package.is_some_and(depends_on_stripe)
            || files.iter().any(|file| is_commerce_route(file, published)),
        is_docs: files.iter().any(|file| is_docs_page(file))
            && !files.iter().any(|file| is_openapi(file)),
    }
}

/// The files under `top`, relative to it and shallowest first. No link is followed.
fn walk(top: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders, mut seen) = (Vec::new(), VecDeque::from([PathBuf::new()]), 0);
    while let Some(folder) = folders.pop_front().filter(|_| seen < MAX_WALKED) {
        let mut entries: Vec<_> =
            top.join(&folder).read_dir().into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(std::fs::DirEntry::file_name);
        seen += entries.len();
        for entry in entries {
            let name = entry.file_name();
            let is_hidden = name.as_encoded_bytes().starts_with(b".") && name != ".well-known";
            let is_walked = !is_hidden && !NOT_WALKED.iter().any(|skipped| name == *skipped);
            match entry.file_type() {
                Ok(kind) if kind.is_file() => files.push(folder.join(name)),
                Ok(kind) if kind.is_dir() && is_walked => folders.push_back(folder.join(name)),
                _ => {}
            }
        }
    }
    files
}

/// The names in a path, the last without its extension.
fn segments(file: &Path) -> impl Iterator<Item = &str> {
    file.parent().into_iter().flatten().chain(file.file_stem()).filter_map(|name| name.to_str())
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .and_then(|extension| extension.to_str())
        .is_some_and(|extension| is_one_of(extension, extensions))
}

/// A route is a published page, or a file where web frameworks keep theirs.
fn is_commerce_route(file: &Path, published: Option<&Path>) -> bool {
    let is_page =
        published.is_some_and(|root| file.starts_with(root)) && has_extension(file, &["html"]);
    let mut route = segments(file)
        .skip_while(|name| !is_page && !is_one_of(name, &["app", "pages", "routes", "api"]));
    route.any(|name| is_one_of(name, &["checkout", "cart", "billing"]))
}

fn is_docs_page(file: &Path) -> bool {
    let top_folder = file.parent().and_then(|folder| folder.iter().next()?.to_str());
    has_extension(file, &["md", "mdx", "markdown"])
        && top_folder.is_some_and(|name| is_one_of(name, &["docs", "content", "documentation"]))
}

fn is_openapi(file: &Path) -> bool {
    has_extension(file, &["json", "yaml", "yml"])
        && segments(file).last().is_some_and(|name| is_one_of(name, &["openapi", "swagger"]))
}
