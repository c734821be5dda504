//! The pages that may show how to install an SDK, and how to read their code.

use std::sync::Arc;

use super::Miss;
use super::page::Page;
use crate::text::pattern;

/// A shorter brand is found inside too many other words.
const SHORTEST_INFIX: usize = 4;

/// The sample, the portal, and the pages about SDKs that these link to.
pub(crate) struct SdkPages {
    pub(crate) pages: Vec<Arc<Page>>,
    /// The requests that might have added to them.
    pub(crate) doubt: Option<Miss>,
}

/// The package of this brand that a page's code installs, if its code also imports it.
pub(crate) fn package_shown<'a>(page: &'a Page, brand: &str) -> Option<&'a str> {
    let lines = || page.code().iter().flat_map(str::lines);
    let package = lines().flat_map(installed).find(|package| is_named_after(package, brand))?;
    // A package and its module often differ, as `acme-sdk` and `acme` do.
    let mut modules = lines().filter(|line| installed(line).next().is_none()).flat_map(imported);
    modules.any(|module| is_named_after(module, brand)).then_some(package)
}

/// The packages that a line of shell installs.
fn installed(line: &str) -> impl Iterator<Item = &str> {
    let command = pattern!(
        r"(?x) (?-u:\b)
        (?: (?:npm|pnpm|yarn|bun) \s+ (?:i|install|add) | pip3? \s+ install
          | (?:uv|poetry|cargo|bundle) \s+ add | go \s+ get | gem \s+ install
          | composer \s+ require | dotnet \s+ add \s+ package )
        \s+ ([^;&|\#]+)"
    );
    let arguments = command.captures_iter(line).filter_map(|found| Some(found.get(1)?.as_str()));
    arguments.flat_map(str::split_whitespace).filter(|word| !word.starts_with(['-', '.', '/']))
}

/// The modules that a line of JavaScript, Python, Rust, Go, Ruby, PHP or C# imports.
fn imported(line: &str) -> impl Iterator<Item = &str> {
    let import = pattern!(
        r#"(?x)
          (?-u:\b) (?:from|import|require) [\s(]* ["']([^"'.][^"']*)["']
        | ^\s* (?:from|import|use|using) \s+ ([A-Za-z0-9_.:\\]+) \s* (?:$|[;,{]|import\s|as\s)
        | ^\s* (?:[a-z_]+\s+)? "([a-z0-9.-]+\.[a-z]+/[^"\s]+)" \s*$  # inside Go's import ( ) "#
    );
    import.captures_iter(line).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()))
}

fn is_named_after(name: &str, brand: &str) -> bool {
    let is_separator = |c: char| !c.is_ascii_alphanumeric();
    let (name, brand) = (name.to_ascii_lowercase(), brand.replace(is_separator, ""));
    name.split(is_separator).any(|word| word == brand)
        || (brand.len() >= SHORTEST_INFIX && name.replace(is_separator, "").contains(&brand))
}
