//! What is kept of a site's pages once each has been read.

use std::time::Duration;

use url::Url;

use crate::parse::html::Refresh;

/// A page with fewer characters of content than this may be nothing but a stub or a shell.
pub(crate) const THIN: usize = 200;

#[derive(Default)]
pub(crate) struct Crawl {
    pub(crate) found: usize,
    pub(crate) pages: Vec<PageFacts>,
    /// llms.txt, and the indexes below it.
    pub(crate) indexes: Vec<Index>,
    /// The pages that the indexes ought to list, and those of them that they leave out.
    pub(crate) coverage: Option<(usize, Vec<Url>)>,
    pub(crate) broken_links: Vec<BrokenLink>,
    pub(crate) shut_out: Vec<ShutOut>,
    /// One page of each section, and whether a made-up path beside it gave a success.
    pub(crate) not_found_trials: Vec<(Url, bool)>,
    pub(crate) unknown: Vec<Url>,
    pub(crate) left_out: Vec<String>,
}

pub(crate) struct PageFacts {
    pub(crate) url: Url,
    pub(crate) section: String,
    /// Whether llms.txt or a sitemap lists it.
    pub(crate) is_listed: bool,
    pub(crate) is_orphan: bool,
    pub(crate) bytes: usize,
    pub(crate) body: Body,
    /// Its twin, else what negotiation gave, or the page itself if that is Markdown.
    pub(crate) markdown: Option<MarkdownFacts>,
    pub(crate) twin: Twin,
    pub(crate) negotiation: Negotiation,
    /// The agents that were refused, each with its status.
    pub(crate) refused: Vec<(&'static str, u16)>,
}

pub(crate) enum Body {
    Html(Box<HtmlFacts>),
    Markdown,
    /// What came in place of the page.
    Wall(String),
    /// Where it redirects to.
    OnAnotherHost(String),
    OverTheCap,
}

pub(crate) struct HtmlFacts {
    pub(crate) chars: usize,
    /// The characters before its content.
    pub(crate) content_start: usize,
    /// The characters of its content, headings aside.
    pub(crate) body_chars: usize,
    /// Set if it has next to no content, and scripts that would make some. It may know their line.
    pub(crate) shell: Option<Option<usize>>,
    pub(crate) refresh: Option<Refresh>,
    pub(crate) tab_chars: usize,
    pub(crate) tab_line: usize,
    /// The headings in tabs, and how many of them are in several.
    pub(crate) tab_headings: (usize, usize),
    pub(crate) bulk_chars: usize,
    pub(crate) advertises_markdown: bool,
    pub(crate) names_index: bool,
}

pub(crate) struct MarkdownFacts {
    pub(crate) url: Url,
    pub(crate) chars: usize,
    pub(crate) unclosed_fence: Option<usize>,
    /// How many lines of the page were looked for in it, and how many are missing.
    pub(crate) drift: (usize, usize),
    /// The first link that is not absolute, with its line. One relative to the path goes first.
    pub(crate) relative_link: Option<(String, usize)>,
    pub(crate) part: Option<Part>,
    pub(crate) names_index: bool,
    pub(crate) cache_life: Option<Duration>,
}

/// The sign that some Markdown is one part of several.
pub(crate) struct Part {
    /// The link to the next part, and its line unless it is in a header.
    pub(crate) next: Option<(Url, Option<usize>)>,
    /// Whether that link is absolute, and near the start.
    pub(crate) is_plain_to_see: bool,
    pub(crate) next_works: bool,
}

pub(crate) enum Twin {
    Sound,
    Missing,
    Broken {
        url: Url,
        fault: &'static str,
        /// Whether the site itself named that URL.
        is_declared: bool,
    },
    /// It was not looked for, or trouble hid it.
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) enum Negotiation {
    Markdown { is_typed: bool, varies: bool },
    Refused,
    Unknown,
}

pub(crate) struct Index {
    pub(crate) url: Url,
    pub(crate) chars: usize,
    pub(crate) is_html: bool,
    pub(crate) has_title: bool,
    pub(crate) links: usize,
    /// Its links to pages of the site, and how many of them lead to HTML that has a twin.
    pub(crate) page_links: (usize, usize),
    pub(crate) cache_life: Option<Duration>,
}

pub(crate) struct BrokenLink {
    pub(crate) holder: Url,
    pub(crate) line: usize,
    pub(crate) is_in_index: bool,
    pub(crate) target: Url,
    pub(crate) fault: String,
}

/// Something that the site lists, and that robots.txt keeps from agents.
pub(crate) struct ShutOut {
    pub(crate) page: Url,
    /// The page itself, or its twin.
    pub(crate) blocked: Url,
    pub(crate) agents: Vec<&'static str>,
    pub(crate) line: usize,
}
