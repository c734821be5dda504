//! A page as bytes: where its head ends, the links that ars once added, and whether it is safe to
//! build a tree of it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// Marks the links that ars adds, so that a later run can bring them up to date.
pub(crate) const MARK: &str = "data-ars";
/// Building a tree takes time that grows with the square of each of these.
pub(super) const MAX_DEPTH: usize = 256;
const MAX_ATTRIBUTES: usize = 256;

const IN_HEAD: &str = "html head title base link meta style script noscript template";
/// Elements without content, and those whose end tag may be left out.
const NOT_NESTING: &str = "area base br col embed hr img input link meta param source track wbr \
    html head body p li dt dd tr td th thead tbody tfoot caption colgroup option optgroup rp rt";

#[derive(Debug, Default)]
pub(crate) struct Source {
    pub(crate) checksum: u32,
    /// Just after the head's last element. Minified pages have no `</head>` to look for.
    head_end: usize,
    own_links: Vec<Range<usize>>,
    own_text: Vec<u8>,
}

pub(super) struct Survey {
    /// None for a fragment, which has no head to speak of.
    pub(super) source: Option<Source>,
    pub(super) encoding: &'static Encoding,
    pub(super) is_too_complex: bool,
}

#[derive(Default)]
struct Reader {
    source: Source,
    is_past_head: bool,
    is_document: bool,
    is_too_complex: bool,
    encoding: Option<&'static Encoding>,
    open: Vec<Vec<u8>>,
    tag: Tag,
}

#[derive(Default)]
struct Tag {
    name: Vec<u8>,
    start: usize,
    attributes: usize,
    last_attribute: Vec<u8>,
    is_own: bool,
}

pub(super) fn survey(bytes: &[u8]) -> Survey {
    let mut reader = Reader::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        reader.see(event, span);
        reader.is_too_complex.then_some(())
    });
    emitter.naively_switch_states(true);
    // The only token is the one that says to stop.
    let is_too_complex = Tokenizer::new_with_emitter(bytes, emitter).next().is_some();
    let Reader { mut source, is_document, encoding, .. } = reader;
    source.checksum = crc32fast::hash(bytes);
    source.own_text = source.own_links.iter().flat_map(|it| &bytes[it.clone()]).copied().collect();
    let encoding = encoding.map_or(UTF_8, Encoding::output_encoding);
    Survey { source: is_document.then_some(source), encoding, is_too_complex }
}

impl Reader {
    fn see(&mut self, event: CallbackEvent<'_>, span: Span<usize>) {
        match event {
            CallbackEvent::Doctype { .. } => {
                self.is_document |= !self.is_past_head;
                self.extend_head(span.end);
            }
            CallbackEvent::OpenStartTag { name } => {
                self.is_past_head |= self.open.is_empty() && !is_among(name, IN_HEAD);
                self.is_document |= !self.is_past_head && is_among(name, "html head title");
                self.tag.name.clear();
                self.tag.name.extend(name);
                (self.tag.start, self.tag.attributes, self.tag.is_own) = (span.start, 0, false);
            }
            CallbackEvent::AttributeName { name } => {
                self.tag.attributes += 1;
                self.tag.is_own |= name == MARK.as_bytes();
                self.tag.last_attribute.clear();
                self.tag.last_attribute.extend(name);
                self.is_too_complex |= self.tag.attributes > MAX_ATTRIBUTES;
            }
            CallbackEvent::AttributeValue { value } if self.tag.name == b"meta" => {
                let label = match &self.tag.last_attribute[..] {
                    b"charset" => Some(value),
                    b"content" if value.starts_with(b"text/html") => {
                        value.rsplit(|it| *it == b'=').next()
                    }
                    _ => None,
                };
                self.encoding = self.encoding.or(label.and_then(Encoding::for_label));
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                self.open_element(self_closing, span.end)
            }
            CallbackEvent::EndTag { name } => {
                self.tag.attributes = 0;
                match self.open.iter().rposition(|open| open == name) {
                    Some(depth) => {
                        self.open.truncate(depth);
                        self.extend_head(span.end);
                    }
                    None => self.is_past_head |= self.open.is_empty() && name == b"head",
                }
            }
            CallbackEvent::String { value } if self.open.is_empty() => {
                let text = value.strip_prefix("\u{feff}".as_bytes()).unwrap_or(value);
                self.is_past_head |= !text.trim_ascii().is_empty();
            }
            _ => {}
        }
    }

    fn open_element(&mut self, self_closing: bool, end: usize) {
        let name = &self.tag.name;
        let is_foreign = || self.open.iter().chain([name]).any(|it| it == b"svg" || it == b"math");
        if !(is_among(name, NOT_NESTING) || (self_closing && is_foreign())) {
            self.open.push(name.clone());
            self.is_too_complex |= self.open.len() > MAX_DEPTH;
        }
        if self.tag.is_own && name == b"link" && !self.is_past_head && self.open.is_empty() {
            self.source.own_links.push(self.tag.start..end);
        }
        self.extend_head(end);
    }

    fn extend_head(&mut self, end: usize) {
        if !self.is_past_head && self.open.is_empty() {
            self.source.head_end = end;
        }
    }
}

fn is_among(name: &[u8], names: &str) -> bool {
    // The most frequent tags by far are spared the search.
    !matches!(name, b"span" | b"div" | b"a") && names.split(' ').any(|it| it.as_bytes() == name)
}

/// Puts new links in the place of those that ars added before. No other byte changes.
#[derive(Debug)]
pub(crate) struct HeadEdit {
    removed: Vec<Range<usize>>,
    at: usize,
    links: String,
}

impl HeadEdit {
    /// None if the page has just these links already.
    pub(crate) fn new(source: &Source, links: String) -> Option<Self> {
        let edit = Self { removed: source.own_links.clone(), at: source.head_end, links };
        (source.own_text != edit.links.as_bytes()).then_some(edit)
    }

    pub(crate) fn apply(&self, page: &[u8]) -> Vec<u8> {
        let (mut edited, mut kept_from) = (Vec::with_capacity(page.len() + self.links.len()), 0);
        for removed in &self.removed {
            edited.extend(&page[kept_from..removed.start]);
            kept_from = removed.end;
        }
        edited.extend(&page[kept_from..self.at]);
        edited.extend(self.links.as_bytes());
        edited.extend(&page[self.at..]);
        edited
    }
}
