//! A page as Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::site::{Site, left, page, titled};

/// The twin of a page with this content, after its title.
fn markdown(content: &str) -> String {
    let site = Site::new();
    site.write("guide/a.html", page("", &format!("<main><h1>T</h1>{content}</main>"))).fix();
    let twin = site.read("guide/a.md");
    twin.split_once("\n# T\n").expect("a title").1.trim().to_owned()
}

#[test]
fn a_twin_names_its_page_and_the_index() {
    let site = Site::new();
    let head = r#"<title>Set up | Acme</title><meta name=description content='Say "a: b"'>"#;
    site.write("a/index.html", page(head, "<nav>Menu</nav><p>Text</p><footer>Legal</footer>"));
    site.fix();
    let twin = site.read("a/index.md");
    assert_eq!(
        twin.splitn(3, '\n').last().unwrap(),
        "title: \"Set up | Acme\"\ndescription: \"Say \\\"a: b\\\"\"\n\
         url: \"https://acme.example/a/\"\n---\n\n\
         > Index of this site: [llms.txt](https://acme.example/llms.txt)\n\n\
         # Set up | Acme\n\nText\n"
    );
}

#[test]
fn every_tab_stands_under_its_label() {
    let themes = [
        "<ul role=tablist><li role=tab>A<li role=tab>B</ul>\
         <div role=tabpanel>one</div><div role=tabpanel hidden>two</div>",
        "<div class=tabbed-set><div class=tabbed-labels><label>A</label><label>B</label></div>\
         <div class=tabbed-block>one</div><div class=tabbed-block>two</div></div>",
        "<div class=sd-tab-set><input type=radio><label>A</label><div>one</div>\
         <input type=radio><label>B</label><div>two</div></div>",
        "<div class=vp-code-group><div class=tabs><label>A</label><label>B</label></div>\
         <div class=blocks><div>one</div><div>two</div></div></div>",
        "<details><summary>A</summary>one</details><details><summary>B</summary>two</details>",
    ];
    for html in themes {
        assert_eq!(markdown(html), "**A**\n\none\n\n**B**\n\ntwo", "{html}");
    }
}

#[test]
fn code_keeps_its_lines_and_its_language() {
    let themes = [
        "<pre><code class=language-py>if a_b &lt; 1:\n  go()\n</code><button>Copy</button></pre>",
        "<div class=highlight-py><div class=highlight><pre><span class=linenos>1</span>\
         if a_b &lt; 1:\n  go()</pre></div></div>",
        "<pre data-language=py><code><div>if a_b &lt; 1:</div><div>  go()</div></code></pre>",
        "<pre class=language-py><code><span>if a_b &lt; 1:<br></span><span>  go()<br></span></code></pre>",
    ];
    for html in themes {
        assert_eq!(markdown(html), "```py\nif a_b < 1:\n  go()\n```", "{html}");
    }
    assert_eq!(markdown("<pre>```\na\n```</pre>"), "````\n```\na\n```\n````");
}

#[test]
fn a_table_is_a_grid_even_with_spans() {
    let html = "<table><tr><th>A<th>B<tr><td rowspan=2>x|y<td><p>1<p>2<tr><td>3\
                <tr><td colspan=2>wide</table>";
    let rows = "| A | B |\n| - | - |\n| x\\|y | 1 2 |\n| x\\|y | 3 |\n| wide |   |";
    assert_eq!(markdown(html), rows);
}

#[test]
fn a_callout_is_a_quote_and_a_formula_is_code() {
    let callout = "<div class=admonition><p class=admonition-title>Note<p>Mind it.</div>";
    assert_eq!(markdown(callout), "> **Note**\n> \n> Mind it.");
    assert_eq!(markdown(r"<span class=math>\(a_i\)</span>"), r"`\(a_i\)`");
}

#[test]
fn a_heading_loses_its_buttons_and_a_term_keeps_its_link() {
    let headings = "<h2>A<button>Copy</button><a href=#a>¶</a></h2><h2> <button>B</button></h2>";
    assert_eq!(markdown(headings), "## A\n\n## B");
    let terms = "<dl><dt><a href=#a>A</a><dd>one<dt><a href=/b>B</a><dd>two</dl>";
    assert_eq!(markdown(terms), "**A**\n\none\n\n[B](https://acme.example/b)\n\ntwo");
}

#[test]
fn links_are_absolute_and_scripts_are_no_links() {
    let html = "<a href='../b?x=1&amp;y=2#c'>b</a> <img alt=i src='p q.png'> <a href=javascript:go()>go</a>";
    assert_eq!(
        markdown(html),
        "[b](https://acme.example/b?x=1&y=2#c) ![i](https://acme.example/guide/p%20q.png) go"
    );
}

#[test]
fn only_what_markdown_would_misread_is_escaped() {
    let text = "R&D of max_size for $5 & more";
    assert_eq!(markdown(&text.replace('&', "&amp;")), text);
}

#[test]
fn a_pages_text_stays_text() {
    let texts = [
        "<script>x</script>",
        "[a](b)",
        "![a](b)",
        "_a_ *b* `c` ~~d~~",
        "&lt; &#60; &amp;",
        "# a",
        "1. a",
        "- a",
        "> a",
        "---",
        "===",
        "```",
        "<!-- a",
        "a\\",
        "[a]: b",
    ];
    for text in texts {
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
        // Highlighters and frameworks cut a text into pieces.
        let pieces = text.chars().map(|it| format!("<span>&#{};</span>", u32::from(it)));
        for html in [escaped, pieces.collect()] {
            let twin = markdown(&format!("<p>{html}</p>"));
            let read = Parser::new_ext(&twin, Options::ENABLE_STRIKETHROUGH).map(|it| match it {
                Event::Text(text) => text.to_string(),
                Event::Start(Tag::Paragraph) | Event::End(_) => String::new(),
                other => panic!("{twin} has {other:?}"),
            });
            assert_eq!(read.collect::<String>(), text, "{twin}");
        }
    }
    assert_eq!(markdown("a\u{fdd0}\u{1b}\u{202e}b<p>&\u{1}lt;"), "ab\n\n\\&lt;");
}

#[test]
fn what_is_no_page_gets_no_twin() {
    let site = Site::new();
    site.write("secret.html", page("<meta name=robots content=noindex>", "Text"))
        .write("moved.html", page("<meta http-equiv=refresh content='0;url=/'>", "Moved"))
        .write("404.html", titled("Lost"))
        .write("fr/404/index.html", titled("Perdu"))
        .write("errors/404.html", page("", &"What this status means. ".repeat(30)))
        .write("piece.html", "<p>Text</p>")
        .write(".hidden/a.html", titled("Hidden"))
        .write("app.html", page("", "<div id=root></div><script src=app.js></script>"));
    let plan = site.fix();
    assert!(plan.pages == 2 && site.has("errors/404.md"));
    assert_eq!(left(&plan, "page-has-no-text").unwrap(), ["app.html"]);
}

#[test]
fn a_page_over_a_limit_is_named_and_left_alone() {
    let attributes: String = (0..300).map(|number| format!(" a{number}")).collect();
    let utf16: Vec<_> =
        "\u{feff}<title>a</title>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let site = Site::new();
    site.write("deep.html", page("", &"<div>".repeat(100_000)))
        .write("large.html", page("", &"a".repeat(10_000_000)))
        .write("utf16.html", utf16)
        .write("wide.html", page("", &format!("<p{attributes}>a")))
        .write("within.html", page("", &("<blockquote>".repeat(250) + "a")));
    let plan = site.fix();
    let mut refused = left(&plan, "page-not-read").unwrap();
    refused.sort_unstable();
    assert_eq!(refused, ["deep.html", "large.html", "utf16.html", "wide.html"]);
    assert!(site.has("within.md"));
}
