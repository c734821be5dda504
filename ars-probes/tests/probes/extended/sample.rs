//! The choice of the sample, and the five checks over it.

use ars_probes::Status::{Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe};

use crate::web::{Answer, HOME, Web, header, html, markdown, outages, status, text, typed};

const PAGINATION: CheckId = CheckId::PAGINATION_REL_LINKS;
const TABLES: CheckId = CheckId::MARKDOWN_TABLE_SYNTAX;
const RELATIVE: CheckId = CheckId::RELATIVE_LINK_RESOLUTION;
const IMAGES: CheckId = CheckId::IMAGE_ALT_PROSE;
const PLAIN: CheckId = CheckId::PLAIN_TEXT_ACCESSIBLE;

/// A site whose sample is a bare homepage and `page`, at `/docs/a`.
pub(crate) fn site_with(page: Answer) -> Web {
    Web::default()
        .with("/", html("<h1>Acme</h1>"))
        .with("/llms.txt", text("# Acme\n[A](/docs/a)"))
        .with("/docs/a", page)
}

async fn sampled(web: Web) -> String {
    let web = web.with("/", html("<img alt='A van'>")).with("/p*", html("<h1>A page</h1>"));
    let seen = web.scan(Probe::Sample).await;
    let pages = seen.finding(IMAGES).locations.iter().map(|it| it.url.replace(HOME, "/"));
    pages.collect::<Vec<_>>().join(", ")
}

fn sitemap(root: &str, paths: &[&str]) -> Answer {
    let entries =
        paths.iter().map(|path| format!("<url><loc>https://acme.example{path}</loc></url>"));
    typed("application/xml", format!("<{root}>{}</{root}>", entries.collect::<String>()))
}

#[tokio::test(start_paused = true)]
async fn the_sample_is_the_first_four_own_pages_of_llms_txt_whichever_answers_first() {
    let index = "[](/) [](https://other.example/p) [](/p.pdf) [](/llms-full.txt) [](/p4) \
        [](/p4#again) [](/p3) [](/p2) [](/p1) [](/p0)";
    let web = Web::default().with("/llms.txt", text(index));
    assert_eq!(sampled(web.clone()).await, "/, /p4, /p3, /p2, /p1");
    let slow = html("<h1>A page</h1>").after_ms(2_000);
    assert_eq!(sampled(web.with("/p4", slow)).await, "/, /p4, /p3, /p2, /p1");
}

#[tokio::test(start_paused = true)]
async fn without_pages_in_llms_txt_the_sitemap_gives_them() {
    let pages = sitemap("urlset", &["/", "/p1", "/p2"]);
    let web = Web::default().with("/llms.txt", text("[Elsewhere](https://other.example/)"));
    assert_eq!(sampled(web.clone().with("/sitemap.xml", pages.clone())).await, "/, /p1, /p2");
    let web = web.with("/sitemap.xml", sitemap("sitemapindex", &["/a.xml"])).with("/a.xml", pages);
    assert_eq!(sampled(web).await, "/, /p1, /p2");
}

#[tokio::test(start_paused = true)]
async fn a_page_that_could_not_be_read_leaves_na_in_doubt_but_one_that_is_gone_does_not() {
    for (page, expected) in outages().map(|it| (it, Skip)).into_iter().chain([(status(404), Na)]) {
        let seen = site_with(page).scan(Probe::Sample).await;
        for check in [PAGINATION, TABLES, RELATIVE, IMAGES] {
            seen.gives(check, expected, if expected == Skip { "GET /docs/a" } else { "1 page" });
        }
    }
    let findings = Web::default().scan(Probe::Sample).await.observations.findings;
    assert_eq!(findings.iter().map(|finding| finding.status).collect::<Vec<_>>(), [Skip; 7]);
}

#[tokio::test(start_paused = true)]
async fn a_paginated_page_needs_a_rel_link_that_resolves() {
    for (page, expected, words) in [
        (html("<link rel=next href=/more>"), Pass, "1 paginated page"),
        (html("<a href='?page=2'>2</a>").header("link", "</more>; rel=prev"), Pass, ""),
        (html("<a href='?page=2'>2</a>"), Warn, "no link with rel"),
        (html("<a href='/docs/a?x=1&cursor=abc'>More</a>"), Warn, "no link with rel"),
        (html("<a href='/docs/a/page/2/'>2</a>"), Warn, "no link with rel"),
        (html("<a rel=next href=/gone>2</a>"), Warn, "GET /gone gave 404"),
        (html("<a rel=next href=/busy>2</a>"), Skip, "GET /busy gave 503"),
        (html("<a href='/blog?page=2'>Blog</a><a href='?per_page=5'>Five</a>"), Na, ""),
    ] {
        let web = site_with(page).with("/more", html("More")).with("/busy", status(503));
        web.scan(Probe::Sample).await.gives(PAGINATION, expected, words);
    }
}

#[tokio::test(start_paused = true)]
async fn each_row_of_a_table_has_the_cells_of_its_header() {
    for (page, expected) in [
        ("| a | b |\n|---|---|\n| x \\| y | z |\n", Pass),
        ("| a | b |\r\n|---|---|\r\n| x | y |\r\n", Pass),
        ("| a | b |\n|---|---|\n| x | y | z |\n", Warn),
        ("| a | b |\n|---|\n", Warn),
        ("```\n| a | b |\n|---|---|\n| x |\n```\nEither a | b.", Na),
    ] {
        site_with(markdown(page)).scan(Probe::Sample).await.gives(TABLES, expected, "table");
    }
    let twin = markdown("# A\n\na | b\n--|--\n| 1 |\n");
    let seen = site_with(html("<h1>A</h1>")).with("/docs/a.md", twin).scan(Probe::Sample).await;
    let finding = seen.gives(TABLES, Warn, "GET /docs/a.md").finding(TABLES);
    assert_eq!(finding.locations[0].detail.as_deref(), Some("line 5"));
}

#[tokio::test(start_paused = true)]
async fn four_in_five_relative_links_resolve_and_none_climbs_above_the_root() {
    for (page, expected, words) in [
        ("[](ok1) [](./ok2) [](../docs/ok3) [](/docs/ok4) [](/gone)", Pass, "4 of 5"),
        ("[](ok1) [](ok2) [](ok3) [](/gone)", Warn, "GET /gone gave 404"),
        ("[](ok1) [](../../docs/ok2)", Warn, "climbs above the root"),
        ("[](ok1) [](/busy)", Skip, "GET /busy gave 503"),
        ("[](#top) [](https://acme.example/gone) [](//other.example) <help@acme.example>", Na, ""),
    ] {
        let web =
            site_with(markdown(page)).with("/docs/ok*", text("Yes")).with("/busy", status(503));
        web.scan(Probe::Sample).await.gives(RELATIVE, expected, words);
    }
}

#[tokio::test(start_paused = true)]
async fn relative_links_start_from_where_the_page_ended_and_only_eight_are_followed() {
    let links: String = (0..20).map(|number| format!("[]({number}) ")).collect();
    let web = site_with(status(301).header("location", "/v2/a")).with("/v2/a", markdown(&links));
    let seen = web.clone().with("/v2/*", text("Yes")).scan(Probe::Sample).await;
    seen.gives(RELATIVE, Pass, "8 of 8");
    let seen = web.with("/*", html("<div id=app></div>")).scan(Probe::Sample).await;
    seen.gives(RELATIVE, Warn, "as a made-up path");
}

#[tokio::test(start_paused = true)]
async fn nine_in_ten_images_are_described_in_words() {
    let described = |images| "<img alt='A van'>".repeat(images);
    for (page, expected, words) in [
        (described(9) + "<img>", Pass, "9 of 10"),
        (described(8) + "<img alt=Image><img alt=van.PNG>", Warn, "8 of 10"),
        ("<img alt=''><img role=none><img aria-hidden=true><img width=1 height=1>".into(), Na, ""),
    ] {
        site_with(html(&page)).scan(Probe::Sample).await.gives(IMAGES, expected, words);
    }
}

#[tokio::test(start_paused = true)]
async fn plain_text_comes_by_negotiation_or_as_a_twin() {
    let words = "é".repeat(200);
    let site = site_with(html("<h1>A</h1>"));
    site.scan(Probe::Sample).await.gives(PLAIN, Warn, "gave an HTML page");
    for (url, answer, expected, words) in [
        ("/docs/a.txt", text(&words), Pass, "GET /docs/a.txt"),
        ("/index.md", markdown(&format!("\u{feff}{words}")), Pass, "GET /index.md"),
        ("/docs/a.txt", text(&words[2..]), Warn, "199 characters"),
        ("/docs/a.txt", typed("application/octet-stream", &words), Warn, "type other than"),
        ("/docs/a.txt", typed("text/plain; charset=latin1", [0xe9; 200]), Warn, "not UTF-8"),
        ("/docs/a.txt", typed("text/plain", [0xe9; 200]), Warn, "not UTF-8"),
        ("/*", text(&words), Warn, "as a made-up path"),
        ("/docs/a.txt", status(500), Skip, "gave 500"),
    ] {
        site.clone().with(url, answer).scan(Probe::Sample).await.gives(PLAIN, expected, words);
    }
    let negotiating = site.handle("/", move |request| match header(request, "accept") {
        "text/plain" => text(&words),
        _ => html("<h1>Acme</h1>"),
    });
    negotiating.scan(Probe::Sample).await.gives(PLAIN, Pass, "GET / (Accept: text/plain)");
}
