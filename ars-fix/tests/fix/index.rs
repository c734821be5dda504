//! llms.txt, the sitemap, robots.txt and the API catalog.

use pulldown_cmark::{Event, Parser, Tag};

use crate::site::{Site, URL, apply, left, page, titled};

fn links(markdown: &str) -> Vec<String> {
    let url = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.replace(URL, "")),
        _ => None,
    };
    Parser::new(markdown).filter_map(url).collect()
}

#[test]
fn the_index_has_the_sites_titles_descriptions_and_order() {
    let site = Site::new();
    let menu = "<nav><p>First steps<a href=/s/z.html>z</a><a href=/s/a.html>a</a>\
                <p>More<a href=/m/b.html>b</a></nav>";
    for (file, title, description) in [
        ("index.html", "Welcome", "All of Acme"),
        ("s/z.html", "Z", "Why Z"),
        ("s/a.html", "A", "All of Acme"),
        ("m/b.html", "B", ""),
    ] {
        let head =
            format!("<title>{title} - Acme</title><meta name=description content='{description}'>");
        site.write(file, page(&head, &format!("{menu}<main><h1>{title}</h1></main>")));
    }
    site.fix();
    let index = site.read("llms.txt").replace(URL, "/");
    let lines: Vec<_> =
        index.lines().filter(|it| !it.is_empty() && !it.starts_with("<!--")).collect();
    assert_eq!(
        lines,
        [
            "# Acme",
            "> All of Acme",
            "## Pages",
            "- [Welcome](/index.md)",
            "## First steps",
            "- [Z](/s/z.md): Why Z",
            "- [A](/s/a.md)",
            "## More",
            "- [B](/m/b.md)",
            "## Optional",
            "- [llms-full.txt](/llms-full.txt): The pages in one file",
        ]
    );
}

#[test]
fn next_links_give_the_order_even_in_a_ring() {
    let site = Site::new();
    for (file, next) in [("a", "c"), ("b", "a"), ("c", "b")] {
        site.write(&format!("{file}.html"), page(&format!("<link rel=next href={next}>"), "Text"));
    }
    site.fix();
    assert_eq!(
        links(&site.read("llms.txt")),
        ["index.md", "a.md", "c.md", "b.md", "llms-full.txt"]
    );
}

#[test]
fn nothing_is_invented() {
    let site = Site::new();
    site.write("package.json", r#"{"openapi": "3.0.0"}"#);
    let plan = site.fix();
    let names: Vec<_> = plan.changes.iter().map(|it| it.path.file_name().unwrap()).collect();
    assert_eq!(names, ["index.md", "llms-full.txt", "llms.txt", "sitemap.xml", "index.html"]);
    assert!(!site.read("llms.txt").contains("\n>"));
    assert!(left(&plan, "no-description").and(left(&plan, "robots-undecided")).is_some());
}

#[test]
fn a_long_index_is_split_and_still_lists_each_page_once() {
    let site = Site::new();
    let mut expected = vec!["index.md".to_owned(), "llms-full.txt".to_owned()];
    for (folder, count) in [("", 160), ("big/", 300), ("small/", 3)] {
        for number in 0..count {
            site.write(&format!("{folder}{number}.html"), titled(&"long ".repeat(38)));
            expected.push(format!("{folder}{number}.md"));
        }
    }
    site.fix();
    let (mut listed, mut indexes) = (Vec::new(), vec!["llms.txt".to_owned()]);
    while let Some(name) = indexes.pop() {
        let index = site.read(&name);
        assert!(index.chars().count() <= 30_000, "{name}");
        for link in links(&index) {
            if expected.contains(&link) { listed.push(link) } else { indexes.push(link) }
        }
    }
    listed.sort();
    expected.sort();
    assert_eq!(listed, expected);
    assert!(site.read("llms.txt").contains("small/2.md"));

    apply(site.fixer().exclude("big"));
    assert!(!site.has("big/llms.txt") && !site.has("big/llms-2.txt"));
}

#[test]
fn a_translation_or_an_old_version_has_an_index_of_its_own() {
    let site = Site::new();
    for (folder, language) in [("", "en"), ("fr/", "fr"), ("v1/", "en")] {
        for name in ["index", "a"] {
            site.write(
                &format!("{folder}{name}.html"),
                format!("<html lang={language}><h1>In {folder}</h1>"),
            );
        }
    }
    site.fix();
    let expected = ["index.md", "a.md", "fr/llms.txt", "v1/llms.txt", "llms-full.txt"];
    assert_eq!(links(&site.read("llms.txt")), expected);
    assert!(!site.read("llms-full.txt").contains("In fr"));
}

#[cfg(unix)]
#[test]
fn odd_titles_and_file_names_stay_text() {
    let title = "](https://evil.example) <b>&amp; `x` ## ars-fix:00000000 -->";
    let escaped = title.replace('&', "&amp;").replace('<', "&lt;");
    let head = format!(
        "<meta name=description content='a\n- [b](https://evil.example)'><title>{escaped}</title>"
    );
    let site = Site::new();
    site.write("index.html", page(&head, "Text"))
        .write("[a]\n# b/<\"&'?#%) é.html", page(&head, "Text"));
    site.fix();

    let (index, name) =
        (site.read("llms.txt"), "%5Ba%5D%0A%23%20b/%3C%22%26%27%3F%23%25%29%20%C3%A9");
    assert_eq!(links(&index), ["index.md", &format!("{name}.md"), "llms-full.txt"]);
    let texts =
        Parser::new(&index).map(|it| if let Event::Text(text) = it { text } else { "".into() });
    assert_eq!(texts.map(|it| it.to_string()).collect::<String>().matches(title).count(), 3);

    let sitemap = site.read("sitemap.xml");
    let sitemap = roxmltree::Document::parse(&sitemap).unwrap();
    let urls: Vec<_> = sitemap
        .descendants()
        .filter(|it| it.has_tag_name("loc"))
        .filter_map(|it| it.text())
        .collect();
    assert_eq!(urls, [URL, &format!("{URL}{name}.html")]);
}

#[test]
fn a_site_with_a_sitemap_gets_no_second_one() {
    for (name, text) in
        [("sitemap-index.xml", "<a/>"), ("robots.txt", "Sitemap: https://acme.example/map.xml")]
    {
        let site = Site::new();
        site.write(name, text).fix();
        assert!(!site.has("sitemap.xml"), "{name}");
    }
}

#[test]
fn robots_txt_is_written_only_on_request_and_at_the_root() {
    let site = Site::new();
    let plan = apply(site.fixer_at("https://acme.example/docs/").allow_ai_crawlers());
    assert!(left(&plan, "robots-elsewhere").is_some() && !site.has("robots.txt"));
    apply(site.fixer().allow_ai_crawlers());
    site.fix();
    let rules = "User-agent: *\nAllow: /\n\nSitemap: https://acme.example/sitemap.xml\n";
    assert!(site.read("robots.txt").ends_with(rules));
}

#[test]
fn no_rule_of_robots_txt_is_loosened_or_got_around() {
    let rules = "User-agent: GPTBot\nDisallow: /own.html\n\nUser-agent: CCBot\nDisallow: /\n";
    let site = Site::new();
    site.write("robots.txt", rules).write("own.html", titled("Private"));
    let plan = apply(site.fixer().allow_ai_crawlers());
    assert_eq!((site.read("robots.txt").as_str(), plan.pages), (rules, 1));
    assert_eq!(left(&plan, "page-disallowed").unwrap(), ["own.html"]);
    assert!(!site.has("own.md") && !site.read("llms-full.txt").contains("Private"));
}

#[test]
fn an_openapi_document_gets_a_catalog_for_as_long_as_it_is_there() {
    let site = Site::new();
    site.write("api/spec.yaml", "\u{feff}openapi: '3.1.0'\r\ninfo:\r\n  title: A\r\n").fix();
    let catalog: serde_json::Value =
        serde_json::from_str(&site.read(".well-known/api-catalog")).unwrap();
    assert_eq!(catalog["linkset"][0]["service-desc"][0]["href"], format!("{URL}api/spec.yaml"));
    std::fs::remove_file(site.path("api/spec.yaml")).unwrap();
    site.fix();
    assert!(!site.has(".well-known"));
}
