use ars_probes::Status::{Fail, Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe, Settings};
use serde_json::json;

use crate::web::{Web, header, html, json, markdown, silence, status, text};
use crate::{bare_site, scan};

fn llms_txt(links: &[&str]) -> String {
    let links: String = links.iter().map(|url| format!("- [A page]({url})\n")).collect();
    format!("# Acme\n\n> {}\n\n## Docs\n\nRead these.\n\n{links}", "Anvils. ".repeat(12))
}

#[tokio::test(start_paused = true)]
async fn a_made_up_path_must_be_a_404() {
    for (answer, verdict) in [(status(410), Pass), (html("App"), Fail), (silence(), Skip)] {
        let seen = scan(&bare_site().with("/*", answer), Probe::NotFound).await;
        seen.gives(CheckId::ANTI_SPA_404, verdict, "GET /ars-probe-");
    }
}

#[tokio::test(start_paused = true)]
async fn a_catch_all_is_never_the_thing_asked_for() {
    let echo = bare_site().handle("/*", |request| text(&format!("# No {}", request.uri().path())));
    echo.scan_with(Settings::default(), Probe::ALL)
        .await
        .gives(CheckId::LLMS_TXT_EXISTS, Warn, "the same body as a made-up path")
        .gives(CheckId::DEVELOPER_PORTAL, Warn, "the same body as a made-up path")
        .gives(CheckId::MARKDOWN_URL_FALLBACK, Na, "the same body as a made-up path")
        .gives(CheckId::AUTH_MD_STRUCTURE, Na, "the same body as a made-up path");
}

#[tokio::test(start_paused = true)]
async fn a_portal_is_a_page_that_is_really_there() {
    let about_errors = format!("<h1>Errors</h1>page not found {}", "word ".repeat(80));
    for (page, verdict) in [("<h1>Page not found</h1>", Warn), (&about_errors, Pass)] {
        let seen = scan(&bare_site().with("/docs", html(page)), Probe::Portal).await;
        seen.gives(CheckId::DEVELOPER_PORTAL, verdict, "/docs");
    }
}

#[tokio::test(start_paused = true)]
async fn llms_txt_is_found_under_the_target_s_path() {
    let site = Web::default()
        .with("/guide/", html("<a href=LLMS.txt>For agents</a>"))
        .with("/guide/llms.txt", text(&llms_txt(&["start_(1).md"])))
        .with("/guide/start_(1).md", text("Start"))
        .with("/guide/llms-full.txt", text(&"a".repeat(3_000_000)));
    let seen =
        site.scan_at("https://acme.example/guide/", Settings::default(), &[Probe::LlmsTxt]).await;
    assert_eq!(seen.observations.findings.len(), 5);
    assert!(seen.observations.findings.iter().all(|finding| finding.status == Pass));
}

#[tokio::test(start_paused = true)]
async fn four_in_five_links_must_resolve_of_those_that_can_be_checked() {
    let cases: [(&[&str], _); 5] = [
        (&["/ok/1", "/ok/2", "/ok/3", "/ok/4", "/gone"], Pass),
        (&["/ok/1", "/ok/2", "/ok/3", "/gone"], Warn),
        (&["/ok/1", "https://walled.example/"], Pass),
        (&["https://walled.example/"], Skip),
        (&[], Warn),
    ];
    for (links, verdict) in cases {
        let site = bare_site()
            .with("/llms.txt", text(&llms_txt(links)))
            .with("/ok/*", text("Here"))
            .with("https://walled.example/", status(403));
        scan(&site, Probe::LlmsTxt).await.gives(CheckId::LLMS_TXT_LINKS_RESOLVE, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_missing_llms_txt_is_penalised_once() {
    scan(&bare_site(), Probe::LlmsTxt)
        .await
        .gives(CheckId::LLMS_TXT_EXISTS, Warn, "GET /llms.txt gave 404")
        .gives(CheckId::LLMS_TXT_FORMATTING, Na, "")
        .gives(CheckId::LLMS_TXT_LINKS_RESOLVE, Na, "")
        .gives(CheckId::LLMS_TXT_GRAPH_REACHABILITY, Na, "");
}

#[tokio::test(start_paused = true)]
async fn negotiation_is_judged_apart_from_the_twin() {
    let negotiating = Web::default().handle("/", |request| {
        if header(request, "accept").starts_with("text/markdown") {
            markdown("Acme\n```\nping\n```").header("vary", "Origin, accept")
        } else {
            html("<pre>ping</pre>")
        }
    });
    let with_twin = Web::default()
        .with("/", html("<pre>ping</pre>\n# Acme").header("vary", "Accept-Encoding"))
        .with("/index.html.md", text("# Acme"));
    for (site, [negotiation, vary, twin, parity]) in
        [(negotiating, [Pass, Pass, Na, Pass]), (with_twin, [Warn, Na, Pass, Warn])]
    {
        scan(&site, Probe::Markdown)
            .await
            .gives(CheckId::MARKDOWN_NEGOTIATION, negotiation, "")
            .gives(CheckId::MARKDOWN_NEGOTIATION_VARY, vary, "")
            .gives(CheckId::MARKDOWN_URL_FALLBACK, twin, "")
            .gives(CheckId::MARKDOWN_HTML_PARITY, parity, "");
    }
}

#[tokio::test(start_paused = true)]
async fn robots_txt_may_name_sitemaps_on_any_host() {
    let robots =
        "Sitemap: https://other.example/map.xml\nSitemap: https://cdn.acme.example/map.xml";
    let site = bare_site()
        .with("/robots.txt", text(robots))
        .with("https://cdn.acme.example/map.xml", text("<sitemapindex>"));
    let seen = scan(&site, Probe::Sitemap).await;
    seen.gives(CheckId::SITEMAP_XML_PRESENT, Pass, "cdn.acme.example");
    assert_eq!(seen.asked("other.example").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn well_known_files_need_their_required_field() {
    let cases = [
        ("CONTACT: mailto:a@acme.example", json!({"linkset": []}), Pass),
        ("Expires: 2030 # Contact: nobody", json!({"links": []}), Na),
    ];
    for (security, catalog, verdict) in cases {
        bare_site()
            .with("/.well-known/security.txt", text(security))
            .with("/.well-known/api-catalog", json(&catalog))
            .scan_with(Settings::default(), &[Probe::SecurityTxt, Probe::ApiCatalog])
            .await
            .gives(CheckId::SECURITY_TXT_RFC9116, verdict, "")
            .gives(CheckId::API_CATALOG_RFC9727, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn only_a_code_block_needs_a_fence_in_the_twin() {
    for (code, verdict) in [("<code>--quiet</code>", Pass), ("<pre>acme send</pre>", Warn)] {
        let site =
            Web::default().with("/", html(code)).with("/index.md", text("# Acme\n\n`--quiet`"));
        scan(&site, Probe::Markdown).await.gives(CheckId::MARKDOWN_HTML_PARITY, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn markdown_that_llms_txt_links_to_is_a_twin_only_beside_its_page() {
    let site = bare_site()
        .with("/llms.txt", text("[Start](/start.md)"))
        .with("/start.md", text("# Start"));
    let check = CheckId::MARKDOWN_URL_FALLBACK;
    scan(&site, Probe::Markdown).await.gives(check, Na, "no page's twin");
    scan(&site.with("/start.html", html("<h1>Start</h1>")), Probe::Markdown).await.gives(
        check,
        Pass,
        "/start.md",
    );
}
