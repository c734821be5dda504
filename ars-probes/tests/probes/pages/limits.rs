//! A site without end stops at a limit, which the report names. `benches/many_pages.py` has the
//! same sites at full size.

use ars_probes::fetcher::Request;

use super::*;

fn number(request: &Request) -> usize {
    request.uri().path().matches(char::is_numeric).collect::<String>().parse().unwrap_or(0)
}

async fn left_out(web: Web) -> String {
    let report = read(&web, Pages::all().limit(30)).await;
    assert!(report.read <= 30, "{}", report.read);
    report.left_out.join(" ")
}

#[tokio::test(start_paused = true)]
async fn a_maze_of_links() {
    let room = |request: &Request| {
        let doors =
            (1..4).map(|door| format!("<a href=/room/{}>On</a>", number(request) * 4 + door));
        html(&format!(
            "<main><h1>Room</h1>{}{}</main>",
            lines("").concat(),
            doors.collect::<String>()
        ))
    };
    let said = left_out(Web::default().handle("/", room).handle("/room/*", room)).await;
    assert!(said.contains("the limit of 30 pages"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn a_sitemap_that_is_too_long() {
    let long = sitemap("urlset", (0..2_000).map(|n| format!("/{n}")));
    let said = left_out(clean_site().with("/sitemap.xml", long)).await;
    assert!(said.contains("or 500 URLs"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn indexes_that_name_each_other_and_one_more() {
    let index = |request: &Request| {
        text(&format!("# Acme\n- [Back](/llms.txt)\n- [On](/n/{}/llms.txt)", number(request) + 1))
    };
    let sitemaps = |request: &Request| {
        sitemap(
            "sitemapindex",
            ["/sitemap.xml".to_owned(), format!("/s/{}.xml", number(request) + 1)],
        )
    };
    let web = clean_site().handle("/llms.txt", index).handle("/n/*", index);
    let said = left_out(web.handle("/sitemap.xml", sitemaps).handle("/s/*", sitemaps)).await;
    assert!(said.contains("500 files") && said.contains("50 files"), "{said}");
}

#[tokio::test(start_paused = true)]
async fn a_gzip_bomb() {
    let bomb = html(&" ".repeat(11_000_000)).gzipped();
    let report = read(&clean_site().with(PAGE, bomb), Pages::all()).await;
    assert_eq!(found(&report), ["page-too-heavy /guides/b"]);
}
