//! The parts of a page that the reader is inside of: menus, the main content, tabs, code.

use html5ever::local_name;
use html5ever::tokenizer::Tag;

use super::attribute;
use super::elements::is_named;
use crate::text::is_one_of;

/// Words of the classes and ids of what themes put around or into the content.
const FURNITURE: [&str; 23] = [
    "banner",
    "breadcrumb",
    "breadcrumbs",
    "copyright",
    "edit",
    "feedback",
    "footer",
    "headerlink",
    "lineno",
    "linenos",
    "menu",
    "navbar",
    "pager",
    "pagination",
    "related",
    "sidebar",
    "skip",
    "sphinxsidebar",
    "toc",
    "toolbar",
    "updated",
    "version",
    "outline",
];
const TAB_PANELS: [&str; 4] = ["sd-tab-content", "sphinx-tabs-panel", "tab-pane", "tabbed-block"];
/// The ids of the elements into which scripts render.
const MOUNTS: [&str; 11] = [
    "root",
    "app",
    "__next",
    "__nuxt",
    "___gatsby",
    "__docusaurus",
    "svelte",
    "q-app",
    "main-app",
    "swagger-ui",
    "redoc",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    /// What no reader sees.
    Unseen,
    /// A menu, a header, a footer, or a note for browsers without scripts.
    Frame,
    /// What is in the content, and no part of its text.
    Furniture,
    Main,
    Article,
    Tab,
    Mount,
    Heading,
    Link,
    Preformatted,
    Code,
    Table,
}

const ALL: [Region; 12] = {
    use Region::*;
    [Unseen, Frame, Furniture, Main, Article, Tab, Mount, Heading, Link, Preformatted, Code, Table]
};

/// For each region, the depth of the outermost open element that began it.
#[derive(Default)]
pub(super) struct Regions {
    depths: [usize; ALL.len()],
    deepest: usize,
}

impl Regions {
    pub(super) fn has(&self, region: Region) -> bool {
        self.depths[region as usize] > 0
    }

    /// Whether it began, as it does not inside another of its kind.
    pub(super) fn enter(&mut self, region: Region, depth: usize) -> bool {
        let is_new = !self.has(region);
        if is_new {
            (self.depths[region as usize], self.deepest) = (depth, depth);
        }
        is_new
    }

    pub(super) fn leave(&mut self, region: Region) {
        self.depths[region as usize] = 0;
    }

    /// The innermost region that has ended, now that only `depth` elements are open.
    pub(super) fn ended(&mut self, depth: usize) -> Option<Region> {
        if depth >= self.deepest {
            return None;
        }
        let innermost = ALL.into_iter().max_by_key(|region| self.depths[*region as usize])?;
        self.deepest = self.depths[innermost as usize];
        (self.deepest > depth).then_some(innermost)
    }

    /// The regions that an element begins.
    pub(super) fn begun_by(&self, tag: &Tag) -> impl Iterator<Item = Region> + use<> {
        let in_content = self.has(Region::Main) || self.has(Region::Article);
        let by_name = match tag.name {
            local_name!("title") | local_name!("template") | local_name!("iframe") => {
                Some(Region::Unseen)
            }
            local_name!("nav")
            | local_name!("footer")
            | local_name!("noscript")
            | local_name!("dialog") => Some(Region::Frame),
            local_name!("header") | local_name!("aside") if !in_content => Some(Region::Frame),
            local_name!("aside")
            | local_name!("button")
            | local_name!("label")
            | local_name!("form") => Some(Region::Furniture),
            local_name!("main") => Some(Region::Main),
            local_name!("article") => Some(Region::Article),
            local_name!("a") => Some(Region::Link),
            local_name!("pre") => Some(Region::Preformatted),
            local_name!("code") => Some(Region::Code),
            local_name!("table") => Some(Region::Table),
            _ => heading_level(tag).map(|_| Region::Heading),
        };
        // Highlighted code is most of many pages' elements, and none of them begins anything.
        let is_plain = tag.attrs.is_empty() || self.has(Region::Code);
        by_name.into_iter().chain((!is_plain).then(|| self.by_attributes(tag)).flatten())
    }

    fn by_attributes(&self, tag: &Tag) -> Option<Region> {
        let [role, class, id] = [local_name!("role"), local_name!("class"), local_name!("id")]
            .map(|name| attribute(tag, name).unwrap_or_default());
        let classes = || class.split_ascii_whitespace();
        match role {
            "main" => return Some(Region::Main),
            "tabpanel" => return Some(Region::Tab),
            "navigation" | "banner" | "contentinfo" | "search" => return Some(Region::Frame),
            "complementary" | "tablist" => return Some(Region::Furniture),
            _ => {}
        }
        if self.has(Region::Frame) || is_named!(&tag.name, "html" | "body" | "main" | "article") {
            return None;
        }
        let is_furniture = |name: &str| {
            matches!(name, "sr-only" | "visually-hidden")
                || name.split(['-', '_']).any(|word| is_one_of(word, &FURNITURE))
        };
        let is_left_out = |name: &str| {
            matches!(name, "aria-hidden" | "data-markdown-ignore" | "data-pagefind-ignore")
        };
        if classes().any(|name| TAB_PANELS.contains(&name)) {
            Some(Region::Tab)
        } else if classes().any(is_furniture)
            || tag.attrs.iter().any(|it| is_left_out(&it.name.local))
        {
            Some(Region::Furniture)
        } else {
            (tag.name == local_name!("div") && is_one_of(id, &MOUNTS)).then_some(Region::Mount)
        }
    }
}

pub(super) fn heading_level(tag: &Tag) -> Option<usize> {
    let is_heading = is_named!(&tag.name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
    is_heading.then(|| usize::from(tag.name.as_bytes()[1] - b'0'))
}
