//! The links in a page's head.

use std::fs;

use crate::site::{Site, apply, page, titled};

const LINKS: &str = "\
    <link rel=\"alternate\" type=\"text/markdown\" href=\"https://acme.example/a.md\" data-ars=\"\"/>\
    <link rel=\"describedby\" href=\"https://acme.example/llms.txt\" data-ars=\"\"/>\
    <link rel=\"canonical\" href=\"https://acme.example/a.html\" data-ars=\"\"/>";

#[test]
fn no_other_byte_of_a_page_changes() {
    let pages: [(&[u8], &[u8]); 5] = [
        (
            b"\xef\xbb\xbf<!DOCTYPE html>\r\n<HEAD>\r\n<TITLE>\xc3\xa9</TITLE>",
            b"\r\n</HEAD>\r\n<P>\xc3\xa9",
        ),
        (b"<!doctype html><meta charset=utf-8><title>a</title>", b"<p>\xc3\xa9"),
        (b"<head><script>'</head>'</script>", b"<!-- </head> --></head><p>\xc3\xa9"),
        (b"<head><meta charset=iso-8859-1><title>\xe9</title>", b"</head><p>\xe9"),
        (b"<html><head>", b"</head><body>\xc3\xa9\xff"),
    ];
    for (start, rest) in pages {
        let site = Site::new();
        site.write("a.html", [start, rest].concat()).fix();
        let fixed = fs::read(site.path("a.html")).unwrap();
        assert_eq!(fixed, [start, LINKS.as_bytes(), rest].concat(), "{}", fixed.escape_ascii());
        assert!(site.read("a.md").contains('é'));
    }
}

#[test]
fn a_link_that_is_there_is_not_repeated() {
    let head = "<link rel=canonical href=/a><link rel=alternate type=text/markdown href=a.md>\
                <link rel=help href=/llms.txt>";
    let site = Site::new();
    site.write("a.html", page(head, "Text")).fix();
    assert_eq!(site.read("a.html"), page(head, "Text"));
    assert!(site.read("a.md").contains("url: \"https://acme.example/a\"\n"));
}

#[test]
fn the_links_follow_a_new_address_and_go_when_the_page_is_excluded() {
    let site = Site::new();
    site.write("a.html", titled("A"));
    apply(site.fixer_at("https://old.example/docs"));
    assert!(site.read("a.html").contains("https://old.example/docs/a.md"));
    site.fix();
    assert_eq!(site.read("a.html").replace(LINKS, ""), titled("A"));
    apply(site.fixer().exclude("./a.html"));
    assert_eq!(site.read("a.html"), titled("A"));
    assert!(!site.has("a.md") && !site.read("llms-full.txt").contains("# A\n"));
}
