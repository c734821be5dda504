//! The `Link` header, by RFC 8288.

use super::header_lexer::Lexer;
use super::html::Link;

/// Every link in the header. What is not a link is passed over.
pub(crate) fn parse(header: &str) -> Vec<Link> {
    let mut lexer = Lexer::new(header);
    let mut links = Vec::new();
    while lexer.peek().is_some() {
        let target = lexer.eat('<').then(|| lexer.take_until(|c| c == '>').trim().to_owned());
        lexer.eat('>');
        let (mut relations, mut media_type) = (None, None);
        while !lexer.eat(',') && lexer.peek().is_some() {
            lexer.eat(';');
            // Any `rel` or `type` after the first is to be ignored.
            let (name, Some(value)) = lexer.parameter() else { continue };
            if name.eq_ignore_ascii_case("rel") {
                relations.get_or_insert_with(|| {
                    value.split_whitespace().map(str::to_ascii_lowercase).collect()
                });
            } else if name.eq_ignore_ascii_case("type") {
                media_type.get_or_insert(value);
            }
        }
        links.extend(target.map(|target| Link {
            relations: relations.unwrap_or_default(),
            ..Link::to(&target).typed(media_type.as_deref())
        }));
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(header: &str) -> Vec<String> {
        parse(header)
            .into_iter()
            .map(|link| format!("{} {}", link.href, link.relations.join("+")))
            .collect()
    }

    #[test]
    fn commas_in_targets_and_quotes_part_nothing() {
        let header = r#"</a,b>; title="x, <y>; rel=next"; REL="Preload canonical"; rel=prev, </c> ; rel = next"#;
        assert_eq!(read(header), ["/a,b preload+canonical", "/c next"]);
    }

    #[test]
    fn a_type_is_read_without_its_parameters() {
        let links = parse(r#"</a.md>; type="text/markdown; charset=utf-8"; rel=alternate"#);
        assert!(links[0].is_markdown_alternate());
    }

    #[test]
    fn what_is_no_link_is_passed_over() {
        assert_eq!(read(r#"junk; rel=next, , </a>;;=; rel=up, <open"#), ["/a up", "open "]);
    }
}
