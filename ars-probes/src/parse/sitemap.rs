//! Sitemaps and their indexes, as XML with any namespace prefix, gzipped or not.

use std::io::{BufRead, BufReader, Read};

use flate2::read::MultiGzDecoder;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

/// The protocol's own limit on one file, unpacked.
pub(crate) const MAX_BYTES: usize = 50 << 20;
/// The protocol's own limit on one URL.
const MAX_URL_BYTES: usize = 2_048;
const MAX_DEPTH: usize = 32;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Sitemap {
    /// Whether it lists other sitemaps rather than pages.
    pub(crate) is_index: bool,
    pub(crate) locations: Vec<Location>,
    /// Whether it was read to its end: no limit, cut or syntax error stopped that.
    pub(crate) is_whole: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) href: String,
    pub(crate) line: usize,
}

/// The first `limit` locations, unless the root is neither a `urlset` nor a `sitemapindex`.
pub(crate) fn parse(bytes: &[u8], limit: usize) -> Option<Sitemap> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        read(BufReader::new(MultiGzDecoder::new(bytes).take(MAX_BYTES as u64)), limit)
    } else {
        read(bytes, limit)
    }
}

fn read(source: impl BufRead, limit: usize) -> Option<Sitemap> {
    let mut reader = Reader::from_reader(source);
    // Crawlers forgive a bare `&` in a URL, which templates often leave.
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut sitemap, mut location) = (None::<Sitemap>, None::<Location>);
    let (mut buffer, mut depth, mut line) = (Vec::new(), 0, 1);
    while let Ok(event) = reader.read_event_into(&mut buffer) {
        let mut add = |text: &str| {
            if let Some(Location { href, .. }) = &mut location {
                let room = (MAX_URL_BYTES + 1).saturating_sub(href.len());
                let text = if href.is_empty() { text.trim_start() } else { text };
                href.extend(text.chars().take(room));
            }
        };
        match (event, &mut sitemap) {
            (Event::Start(root), None) => {
                let is_index = match root.local_name().as_ref() {
                    "urlset" => false,
                    "sitemapindex" => true,
                    _ => return None,
                };
                (sitemap, depth) = (Some(Sitemap { is_index, ..Sitemap::default() }), 1);
            }
            (Event::Text(text), None) if !text.trim().is_empty() => return None,
            (Event::Start(element), Some(sitemap)) => {
                depth += 1;
                // An image's or a video's `loc` lies deeper.
                let is_location = depth == 3 && element.local_name().as_ref() == "loc";
                if depth > MAX_DEPTH || (is_location && sitemap.locations.len() >= limit) {
                    break;
                }
                location = is_location.then(|| Location { href: String::new(), line });
            }
            (Event::End(_), Some(sitemap)) => {
                if let Some(Location { mut href, line }) = location.take() {
                    href.truncate(href.trim_end().len());
                    if (1..=MAX_URL_BYTES).contains(&href.len()) {
                        sitemap.locations.push(Location { href, line });
                    }
                }
                depth -= 1;
                if depth == 0 {
                    sitemap.is_whole = true;
                    break;
                }
            }
            (Event::Text(text), _) => add(&text),
            (Event::CData(text), _) => add(&text),
            (Event::GeneralRef(name), _) => match name.resolve_char_ref() {
                Ok(Some(c)) => add(c.encode_utf8(&mut [0; 4])),
                _ => add(resolve_xml_entity(&name).unwrap_or(&format!("&{};", &*name))),
            },
            (Event::Eof, _) => break,
            _ => {}
        }
        line += memchr::memchr_iter(b'\n', &buffer).count();
        buffer.clear();
    }
    sitemap
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn hrefs(xml: &str) -> Vec<String> {
        parse(xml.as_bytes(), 9).unwrap().locations.into_iter().map(|it| it.href).collect()
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn locations_are_read_as_xml_with_any_prefix() {
        let xml = "\u{feff}\n<?xml version='1.0'?><!-- <loc>/no</loc> --><s:urlset xmlns:s='x'>\
            <s:url><s:loc>\n /a?b&amp;c&#61;d&e </s:loc><i:image><i:loc>/no</i:loc></i:image></s:url>\
            <s:url><s:loc><![CDATA[/f&g]]></s:loc></s:url><s:url><s:loc/></s:url></s:urlset>";
        assert_eq!(hrefs(xml), ["/a?b&c=d&e", "/f&g"]);
    }

    #[test]
    fn a_gzipped_index_is_read_with_its_lines() {
        let xml = b"<sitemapindex>\n<sitemap>\n<loc>/a.xml</loc></sitemap></sitemapindex>";
        let locations = vec![Location { href: "/a.xml".into(), line: 3 }];
        assert_eq!(
            parse(&gzip(xml), 9),
            Some(Sitemap { is_index: true, locations, is_whole: true })
        );
    }

    #[test]
    fn only_the_root_makes_a_sitemap() {
        for text in ["", "<html><urlset>", "Use <urlset>", "<!-- <urlset> -->", "\u{1f}"] {
            assert_eq!(parse(text.as_bytes(), 9), None, "{text}");
        }
        assert!(parse(b"<urlset/>", 9).unwrap().is_whole);
    }

    #[test]
    fn a_cut_or_a_limit_keeps_what_came_before() {
        let xml = format!("<urlset>{}</urlset>", "<url><loc>/a</loc></url>".repeat(3));
        let seen = |bytes: &[u8], limit| {
            parse(bytes, limit).map(|it| (it.locations.len(), it.is_whole)).unwrap()
        };
        assert_eq!(seen(&xml.as_bytes()[..44], 9), (1, false));
        assert_eq!((seen(xml.as_bytes(), 2), seen(xml.as_bytes(), 3)), ((2, false), (3, true)));
    }

    #[test]
    fn a_gzip_bomb_ends_at_the_protocols_limit() {
        let member = gzip(format!("<!--{}-->", " ".repeat(1 << 20)).as_bytes());
        let end = gzip(b"<url><loc>/a</loc></url></urlset>");
        let bomb = parse(&[gzip(b"<urlset>"), member.repeat(1_000), end].concat(), 9).unwrap();
        assert_eq!((bomb.locations.len(), bomb.is_whole), (0, false));
    }
}
