//! What only some scans read of a page: its links, images, code and structured data.

use html5ever::local_name;
use html5ever::tokenizer::{Tag, TagKind};

use super::{attribute, has_word, is_json_ld};
use crate::parse::json::Json;
use crate::text::{is_one_of, pattern};

pub(crate) const MAX_LINKS: usize = 5_000;
const MAX_LABEL_BYTES: usize = 200;
const MAX_CODE_BLOCKS: usize = 500;
const MAX_CODE_BLOCK_BYTES: usize = 4_000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Link {
    pub(crate) href: String,
    pub(crate) label: String,
    /// In lower case.
    pub(crate) relations: Vec<String>,
    /// Its `type`, in lower case and without parameters.
    pub(crate) media_type: Option<String>,
}

impl Link {
    pub(crate) fn to(href: &str) -> Self {
        Self { href: href.to_owned(), ..Self::default() }
    }

    pub(crate) fn is(&self, relation: &str) -> bool {
        self.relations.iter().any(|own| own == relation)
    }

    pub(crate) fn typed(self, media_type: Option<&str>) -> Self {
        let name = |value: &str| value.split(';').next().map(|it| it.trim().to_ascii_lowercase());
        Self { media_type: media_type.and_then(name), ..self }
    }

    pub(crate) fn is_markdown_alternate(&self) -> bool {
        self.is("alternate") && self.media_type.as_deref() == Some("text/markdown")
    }

    pub(crate) fn label_with(&mut self, text: &str) {
        push_within(&mut self.label, text, MAX_LABEL_BYTES);
    }
}

/// The start of each of a page's first code blocks.
#[derive(Debug, Default)]
pub(crate) struct CodeBlocks(Vec<String>);

impl CodeBlocks {
    pub(crate) fn begin(&mut self) {
        if self.0.len() < MAX_CODE_BLOCKS {
            self.0.push(String::new());
        }
    }

    pub(crate) fn push(&mut self, text: &str) {
        if let Some(block) = self.0.last_mut() {
            push_within(block, text, MAX_CODE_BLOCK_BYTES);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

fn push_within(kept: &mut String, text: &str, limit: usize) {
    kept.push_str(&text[..text.floor_char_boundary(limit.saturating_sub(kept.len()))]);
}

/// Something that a page loads.
#[derive(Debug, Clone)]
pub(crate) struct Load {
    pub(crate) url: String,
    pub(crate) is_frame: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// From `a` and `link` elements.
    pub(crate) links: Vec<Link>,
    pub(crate) base: Option<String>,
    pub(crate) loads: Vec<Load>,
    pub(crate) code: CodeBlocks,
    /// Images that are not mere decoration.
    pub(crate) images: usize,
    pub(crate) images_with_alt: usize,
    /// Those whose `alt` is words, not a file's name.
    pub(crate) described_images: usize,
    /// The sources of scripts that are named or marked as WebMCP's.
    pub(crate) webmcp_scripts: Vec<String>,
    pub(crate) has_valid_json_ld: bool,
    in_link: bool,
    code_depth: usize,
    json_ld: Option<String>,
}

impl Outline {
    pub(super) fn text(&mut self, text: &str) {
        if let Some(link) = self.links.last_mut().filter(|_| self.in_link) {
            link.label_with(text);
        }
        if self.code_depth > 0 {
            self.code.push(text);
        }
    }

    pub(super) fn script_text(&mut self, text: &str) {
        self.json_ld.iter_mut().for_each(|json| json.push_str(text));
    }

    pub(super) fn tag(&mut self, tag: &Tag) {
        if let Some(json) = self.json_ld.take() {
            self.has_valid_json_ld |=
                Json::parse(&json).is_some_and(|json| json.is_object() || json.is_list());
        }
        match (tag.kind, &tag.name) {
            (TagKind::EndTag, &local_name!("a")) => self.in_link = false,
            (TagKind::EndTag, &local_name!("pre") | &local_name!("code")) => {
                self.code_depth = self.code_depth.saturating_sub(1)
            }
            (TagKind::EndTag, _) => {}
            (_, &local_name!("a")) => self.in_link = self.link(tag),
            (_, &local_name!("link")) => {
                self.in_link = false;
                self.link(tag);
                if ["stylesheet", "modulepreload", "preload"]
                    .iter()
                    .any(|word| has_word(tag, local_name!("rel"), word))
                {
                    self.load(attribute(tag, local_name!("href")), false);
                }
            }
            (_, &local_name!("base")) => {
                self.base =
                    self.base.take().or(attribute(tag, local_name!("href")).map(str::to_owned))
            }
            (_, &local_name!("pre") | &local_name!("code")) => {
                if self.code_depth == 0 {
                    self.code.begin();
                }
                self.code_depth += 1;
            }
            // Highlighters end a line of code with an element rather than a line break.
            (_, &local_name!("br") | &local_name!("div")) => self.text("\n"),
            (_, &local_name!("script")) => {
                self.json_ld = is_json_ld(tag).then(String::new);
                self.script(tag);
            }
            (_, &local_name!("iframe")) => self.load(attribute(tag, local_name!("src")), true),
            (_, &local_name!("img")) => self.image(tag),
            _ => {}
        }
    }

    fn link(&mut self, tag: &Tag) -> bool {
        let Some(href) =
            attribute(tag, local_name!("href")).filter(|_| self.links.len() < MAX_LINKS)
        else {
            return false;
        };
        let relations =
            attribute(tag, local_name!("rel")).unwrap_or_default().split_ascii_whitespace().take(8);
        self.links.push(Link {
            relations: relations.map(str::to_ascii_lowercase).collect(),
            ..Link::to(href).typed(attribute(tag, local_name!("type")))
        });
        true
    }

    fn load(&mut self, url: Option<&str>, is_frame: bool) {
        if let Some(url) =
            url.filter(|url| !url.starts_with("data:") && self.loads.len() < MAX_LINKS)
        {
            self.loads.push(Load { url: url.to_owned(), is_frame });
        }
    }

    fn script(&mut self, tag: &Tag) {
        let Some(source) = attribute(tag, local_name!("src")) else { return };
        self.load(Some(source), false);
        let is_marked =
            tag.attrs.iter().any(|own| matches!(&*own.name.local, "data-mcp-url" | "data-packs"));
        if (is_marked || source.to_ascii_lowercase().contains("webmcp"))
            && self.webmcp_scripts.len() < MAX_LINKS
        {
            self.webmcp_scripts.push(source.to_owned());
        }
    }

    fn image(&mut self, tag: &Tag) {
        self.load(attribute(tag, local_name!("src")), false);
        let is = |name, values: &[&str]| {
            attribute(tag, name).is_some_and(|value| is_one_of(value, values))
        };
        let is_decoration = is(local_name!("alt"), &[""])
            || is(local_name!("role"), &["presentation", "none"])
            || is(local_name!("aria-hidden"), &["true"])
            || (is(local_name!("width"), &["0", "0px", "1", "1px"])
                && is(local_name!("height"), &["0", "0px", "1", "1px"]));
        let is_prose = |alt: &str| {
            !pattern!(r"(?i)^(?:image|img)$|\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico|tiff?)$")
                .is_match(alt)
        };
        if !is_decoration {
            self.images += 1;
            self.images_with_alt += usize::from(attribute(tag, local_name!("alt")).is_some());
            self.described_images +=
                usize::from(attribute(tag, local_name!("alt")).is_some_and(is_prose));
        }
    }
}
