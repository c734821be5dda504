//! A page, whether it is HTML or Markdown, and whether it is the homepage or any other.

use std::sync::Arc;

use url::Url;

use super::signs::Signs;
use super::{Citation, Found, Miss};
use crate::client::Head;
use crate::parse::html::{self, CodeBlocks, Link, Outline, Summary};
use crate::parse::link_header;
use crate::parse::markdown::MarkdownOutline;
use crate::site::Site;

pub(crate) struct Page {
    pub(crate) source: Citation,
    /// Where the redirects led.
    pub(crate) url: Url,
    pub(crate) summary: Summary,
    pub(crate) signs: Signs,
    /// The links of its `Link` header.
    pub(crate) header: Vec<Link>,
    body: Body,
}

enum Body {
    Html(Outline),
    Markdown(MarkdownOutline),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Html,
    Markdown,
}

/// Where a page's links to its Markdown lead, if it has any.
pub(crate) type Alternate = Option<Found<Citation>>;

/// The Markdown forms of one page.
pub(crate) struct Markdown {
    pub(crate) negotiated: Found<Arc<Page>>,
    /// The answer to the request for Markdown, whether or not it was Markdown.
    pub(crate) answer: Found<(Citation, Head)>,
    pub(crate) twin: Found<Arc<Page>>,
}

impl Markdown {
    /// The negotiated Markdown, else the twin.
    pub(crate) fn best(&self) -> Found<&Arc<Page>> {
        Miss::first_of([&self.negotiated, &self.twin].map(Result::as_ref))
    }
}

impl Page {
    pub(crate) fn read(
        source: Citation,
        url: Url,
        head: &Head,
        text: &str,
        format: Format,
    ) -> Found<Self> {
        let (summary, outline) = html::read(text, format == Format::Html)
            .map_err(|limit| source.unverified(limit.to_string()))?;
        let body = match format {
            Format::Html => Body::Html(outline),
            Format::Markdown => Body::Markdown(MarkdownOutline::read(text)),
        };
        let header = link_header::parse(&head.header("link").unwrap_or_default());
        Ok(Self { source, url, summary, signs: Signs::read(text), header, body })
    }

    pub(crate) fn html(&self) -> Option<&Outline> {
        if let Body::Html(outline) = &self.body { Some(outline) } else { None }
    }

    pub(crate) fn markdown(&self) -> Option<&MarkdownOutline> {
        if let Body::Markdown(outline) = &self.body { Some(outline) } else { None }
    }

    pub(crate) fn code(&self) -> &CodeBlocks {
        match &self.body {
            Body::Html(outline) => &outline.code,
            Body::Markdown(outline) => &outline.code,
        }
    }

    /// What its links are relative to.
    pub(crate) fn base(&self) -> Url {
        let base = self.html().and_then(|outline| self.url.join(outline.base.as_ref()?).ok());
        base.unwrap_or_else(|| self.url.clone())
    }

    /// Where the `wanted` http(s) links of its body lead.
    pub(crate) fn links(&self, site: &Site, wanted: impl Fn(&Link) -> bool) -> Vec<Url> {
        let links = match &self.body {
            Body::Html(outline) => &outline.links,
            Body::Markdown(outline) => &outline.links,
        };
        resolve(site, &self.base(), links, wanted)
    }

    /// Where the `wanted` links of its `Link` header lead.
    pub(crate) fn header_links(&self, site: &Site, wanted: impl Fn(&Link) -> bool) -> Vec<Url> {
        resolve(site, &self.url, &self.header, wanted)
    }

    /// The targets of any of these relations, from its `Link` header and then its body.
    pub(crate) fn related(&self, site: &Site, relations: &[&str]) -> Vec<Url> {
        let wanted = |link: &Link| relations.iter().any(|relation| link.is(relation));
        [self.header_links(site, wanted), self.links(site, wanted)].concat()
    }
}

fn resolve(site: &Site, base: &Url, links: &[Link], wanted: impl Fn(&Link) -> bool) -> Vec<Url> {
    let links = links.iter().filter(|link| wanted(link));
    links.filter_map(|link| site.resolve(base, &link.href)).collect()
}
