//! The elements that are open at a point of the page, closed much as HTML parsing closes them.

use html5ever::tokenizer::Tag;
use html5ever::{LocalName, local_name};

/// Deeper elements are not followed, which bounds the search for each end tag.
const MAX_DEPTH: usize = 256;

#[derive(Default)]
pub(super) struct OpenElements {
    /// Each element's name, and whether it is SVG's rather than HTML's.
    stack: Vec<(LocalName, bool)>,
    /// How many elements are around the outermost `svg`.
    svg_at: Option<usize>,
}

impl OpenElements {
    pub(super) fn depth(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn in_svg(&self) -> bool {
        self.svg_at.is_some()
    }

    /// Closes what a start tag ends by implication.
    pub(super) fn make_room_for(&mut self, tag: &Tag) {
        if leaves_svg(&tag.name) {
            self.leave_svg();
        }
        while self.stack.last().is_some_and(|(open, _)| ends(&tag.name, open)) {
            self.truncate(self.depth() - 1);
        }
    }

    pub(super) fn open(&mut self, tag: &Tag) {
        let is_svg = tag.name == local_name!("svg") || self.expects_svg();
        let is_empty = if is_svg { tag.self_closing } else { is_void(&tag.name) };
        if !is_empty && self.depth() < MAX_DEPTH {
            self.svg_at = self.svg_at.or(is_svg.then_some(self.depth()));
            self.stack.push((tag.name.clone(), is_svg));
        }
    }

    pub(super) fn close(&mut self, name: &LocalName) {
        if matches!(*name, local_name!("p") | local_name!("br")) {
            self.leave_svg();
        }
        if let Some(depth) = self.stack.iter().rposition(|(open, _)| open == name) {
            self.truncate(depth);
        }
    }

    /// Whether a new element would be SVG's. A few of SVG's elements hold HTML.
    fn expects_svg(&self) -> bool {
        self.stack.last().is_some_and(|(name, is_svg)| {
            *is_svg && !matches!(&**name, "foreignobject" | "desc" | "title")
        })
    }

    fn leave_svg(&mut self) {
        while self.expects_svg() {
            self.truncate(self.depth() - 1);
        }
    }

    fn truncate(&mut self, depth: usize) {
        self.stack.truncate(depth);
        self.svg_at = self.svg_at.filter(|at| *at < depth);
    }
}

/// Whether a name is one of these.
macro_rules! is_named {
    ($name:expr, $($names:tt)|+) => {
        matches!(*$name, $(html5ever::local_name!($names))|+)
    };
}
pub(super) use is_named;

#[rustfmt::skip]
fn is_void(name: &LocalName) -> bool {
    is_named!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link"
        | "meta" | "param" | "source" | "track" | "wbr")
}

/// Whether an element starts a line of its own.
#[rustfmt::skip]
pub(super) fn is_block(name: &LocalName) -> bool {
    is_named!(name, "address" | "article" | "aside" | "blockquote" | "dd" | "details" | "dialog"
        | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1"
        | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hr" | "li" | "main" | "menu" | "nav" | "ol"
        | "p" | "pre" | "section" | "summary" | "table" | "tr" | "ul")
}

/// The start tags that HTML's rules for foreign content take as the end of an `svg`.
#[rustfmt::skip]
fn leaves_svg(name: &LocalName) -> bool {
    is_named!(name, "b" | "big" | "blockquote" | "body" | "br" | "center" | "code" | "dd" | "div"
        | "dl" | "dt" | "em" | "embed" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "head" | "hr"
        | "i" | "img" | "li" | "listing" | "menu" | "meta" | "nobr" | "ol" | "p" | "pre" | "ruby"
        | "s" | "small" | "span" | "strong" | "strike" | "sub" | "sup" | "table" | "tt" | "u"
        | "ul" | "var")
}

/// Whether a start tag ends an element whose own end tag may be left out.
fn ends(start: &LocalName, open: &LocalName) -> bool {
    match *open {
        local_name!("p") => is_block(start) || is_named!(start, "td" | "th"),
        local_name!("dt") | local_name!("dd") => is_named!(start, "dt" | "dd"),
        local_name!("td") | local_name!("th") => is_named!(start, "td" | "th" | "tr"),
        local_name!("head") => is_block(start) || is_named!(start, "body"),
        _ => start == open && is_named!(open, "li" | "tr" | "option"),
    }
}
