//! Each kind of defect is found at its URL, and what only looks like one is not.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ars_probes::pages::{PageCheck, Pages};

use super::*;
use crate::web::{silence, status};

fn with_page(page: Answer) -> Web {
    serving(clean_site(), PAGE, page, twin(PAGE, ""))
}

fn with_twin(twin: Answer) -> Web {
    serving(clean_site(), PAGE, page(PAGE, ""), twin)
}

fn with_index(index: Answer) -> Web {
    clean_site().with("/llms.txt", index)
}

fn words(chars: usize) -> String {
    "Many words. ".repeat(chars / 12)
}

fn tabs(content: &str) -> Web {
    with_page(page(
        PAGE,
        &format!("<div><div role=tabpanel>{content}</div><div role=tabpanel>{content}</div></div>"),
    ))
}

fn defects() -> Vec<(&'static str, &'static str, Web)> {
    let redirect = |to| status(302).header("location", to);
    let sign_in = html("<title>Sign in</title><form><input type=password></form>");
    let table = format!("<table>{}</table>", "<tr><td>Many words<td>and many more".repeat(3_000));
    let plain = format!("<main><h1>Acme</h1><p>{}</main>", lines(PAGE).join("<p>"));
    let short = format!("<main><h1>Acme</h1><p>{}</main>", lines(PAGE)[..4].join("<p>"));
    let to_html: String = PATHS.iter().map(|path| format!("- [Page]({path})\n")).collect();
    let robots = "User-agent: Claude-User\nDisallow: /guides/b\n";
    let refusing = |request: &_| match header(request, "user-agent").contains("Claude-User") {
        true => status(403),
        false => page(PAGE, ""),
    };
    let unvarying = |request: &_| match header(request, "accept").starts_with("text/markdown") {
        true => twin(PAGE, ""),
        false => page(PAGE, ""),
    };
    vec![
        (
            "page-needs-scripts",
            PAGE,
            with_page(html("<div id=root></div><script src=/a.js></script>")),
        ),
        (
            "page-needs-scripts",
            PAGE,
            with_page(crate::web::typed(
                "text/html",
                "<div id=root></div><script src=/a.js></script>",
            )),
        ),
        ("page-too-long", PAGE, with_page(page(PAGE, &words(60_000)))),
        ("markdown-too-long", PAGE, with_twin(twin(PAGE, &words(60_000)))),
        (
            "page-too-heavy",
            PAGE,
            with_page(page(PAGE, &format!("<script>{}</script>", words(1_100_000)))),
        ),
        ("content-starts-late", PAGE, with_page(page_with(&words(9_000), PAGE, ""))),
        ("tabs-too-long", PAGE, tabs(&words(30_000))),
        ("tab-headings-ambiguous", PAGE, tabs("<h2>Install</h2><p>Run it.")),
        ("bulk-data-inline", PAGE, with_page(page(PAGE, &table))),
        (
            "markdown-twin-missing",
            PAGE,
            with_index(index(&["/"], "")).with(PAGE, html(&plain)).without(&[TWIN]),
        ),
        ("markdown-twin-broken", PAGE, clean_site().with(TWIN, page(PAGE, ""))),
        ("markdown-not-negotiated", PAGE, clean_site().with(PAGE, page(PAGE, ""))),
        ("markdown-vary-missing", PAGE, clean_site().handle(PAGE, unvarying)),
        ("markdown-not-advertised", PAGE, with_page(html(&plain))),
        ("markdown-drift", PAGE, with_twin(twin("/an/older/page", ""))),
        (
            "markdown-drift",
            PAGE,
            serving(clean_site(), PAGE, html(&short), twin("/an/older/page", "")),
        ),
        ("markdown-paginated", PAGE, with_twin(twin(PAGE, "Showing 1-10 of 80 steps"))),
        ("markdown-links-relative", PAGE, with_twin(twin(PAGE, "[Next](c.md)"))),
        ("fence-unclosed", PAGE, with_twin(twin(PAGE, "```sh\nacme send\n"))),
        ("index-not-signposted", PAGE, with_page(html(&plain))),
        (
            "page-soft-404",
            "/guides/a",
            clean_site().with("/guides/a-ars-*", html("<h1>Hello</h1>")),
        ),
        (
            "redirect-cross-host",
            PAGE,
            clean_site()
                .with(PAGE, redirect("https://new.acme.example/b"))
                .with("https://new.acme.example/b", page(PAGE, "")),
        ),
        (
            "redirect-by-script",
            PAGE,
            with_page(html("<script>location.href = '/guides/a'</script>")),
        ),
        (
            "page-behind-login",
            PAGE,
            clean_site().with(PAGE, redirect("/login")).with("/login", sign_in),
        ),
        (
            "cache-too-long",
            PAGE,
            with_twin(twin(PAGE, "").header("cache-control", "max-age=86400")),
        ),
        ("index-too-long", "/llms.txt", with_index(index(&PATHS, &words(60_000)))),
        ("index-malformed", "/llms.txt", with_index(text(&to_html))),
        (
            "index-links-html",
            "/llms.txt",
            with_index(text(&format!("# Acme\n{to_html}"))).with(PAGE, page(PAGE, "")),
        ),
        ("index-incomplete", "/llms.txt", with_index(index(&PATHS[..3], ""))),
        ("link-broken", "/llms.txt", with_index(index(&PATHS, "- [Gone](/gone.md)"))),
        ("link-broken", PAGE, with_page(page(PAGE, "<a href=/gone>Gone</a>"))),
        ("page-disallowed", PAGE, clean_site().with("/robots.txt", text(robots))),
        (
            "page-orphaned",
            "/lost",
            clean_site()
                .with("/sitemap.xml", sitemap("urlset", ["/lost"]))
                .with("/lost", page("/lost", "")),
        ),
        ("agent-refused", PAGE, clean_site().handle(PAGE, refusing)),
    ]
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_defect_is_found_at_its_url() {
    let (mut kinds, mut missed) = (BTreeSet::new(), Vec::new());
    for (id, path, web) in defects() {
        let found = found(&read(&web, Pages::all()).await);
        if !found.contains(&format!("{id} {path}")) {
            missed.push((id, found));
        }
        kinds.insert(id);
    }
    assert_eq!(missed, []);
    assert_eq!(kinds, PageCheck::ALL.iter().map(|check| check.id.as_str()).collect());
}

#[tokio::test(start_paused = true)]
async fn a_sound_site_and_what_only_looks_like_a_defect_have_no_finding() {
    let hidden =
        html("<meta name=robots content=noindex><div id=root></div><script src=/a.js></script>");
    let (fenced, about_errors) =
        ("````md\n```sh\n[Gone](gone.md)\n````\n", "<h2>Page not found</h2>");
    for web in [
        clean_site(),
        with_page(page(PAGE, "<div id=root></div><script src=/a.js></script>")),
        with_page(page(
            PAGE,
            "<a href=https://other.example/gone></a><a href=#top></a><a href=mailto:a@b.c></a>",
        )),
        with_page(page_with("<a href=/app></a>", PAGE, "")).with("/app", status(401)),
        with_page(page_with("<a href=/play></a>", PAGE, "")).with("/play", hidden),
        serving(clean_site(), PAGE, page(PAGE, about_errors), twin(PAGE, "## Page not found")),
        with_twin(twin(PAGE, fenced)),
    ] {
        let report = read(&web, Pages::all()).await;
        assert_eq!((found(&report), report.read, report.readable), (vec![], 7, 7));
    }
}

#[tokio::test(start_paused = true)]
async fn what_every_page_lacks_is_one_finding() {
    let links: String = PATHS.iter().map(|path| format!("<a href={path}>Page</a>")).collect();
    let plain = html(&format!("<main><h1>Acme</h1>{}{links}</main>", words(600)));
    let web = PATHS.iter().fold(Web::default(), |web, path| web.with(path, plain.clone()));
    assert_eq!(found(&read(&web, Pages::all()).await), ["markdown-twin-missing /"]);
}

#[tokio::test(start_paused = true)]
async fn passing_trouble_changes_nothing_and_lasting_trouble_is_no_finding() {
    for trouble in [silence(), status(502), status(429)] {
        let (asked, passing) = (AtomicUsize::new(0), trouble.clone());
        let web = clean_site().handle(TWIN, move |_| match asked.fetch_add(1, SeqCst) {
            0 | 1 => passing.clone(),
            _ => twin(PAGE, ""),
        });
        assert_eq!(read(&web, Pages::all()).await, read(&clean_site(), Pages::all()).await);
    }
    for trouble in [silence(), status(429)] {
        let report = read(&clean_site().with(PAGE, trouble), Pages::all()).await;
        assert_eq!((found(&report), report.unknown), (vec![], vec![format!("{HOME}guides/b")]));
    }
}
