use ars_probes::Status::{Fail, Na, Pass, Skip, Warn};
use ars_probes::{CheckId, Probe, Settings};

use crate::web::{Answer, Seen, Web, html, status, typed};

async fn scan_page(page: Answer) -> Seen {
    let probes = [Probe::Homepage, Probe::Transport];
    Web::default().with("/", page).scan_with(Settings::default(), &probes).await
}

#[tokio::test(start_paused = true)]
async fn prose_is_counted_to_the_character() {
    for (chars, verdict) in [(500, Pass), (499, Warn), (300, Warn), (299, Fail)] {
        let hidden = "<script>a b</script><style>c</style><svg><text>d</text></svg><!-- e -->";
        let page = html(&format!("{hidden}<h1>&amp;{}</h1>", "é".repeat(chars - 1)));
        let words = format!("has {chars} characters");
        scan_page(page).await.gives(CheckId::CONTENT_NO_JS, verdict, &words);
    }
}

#[tokio::test(start_paused = true)]
async fn markup_counts_only_as_an_element() {
    let tags = [
        (CheckId::META_DESCRIPTION_QUALITY, "<META NAME = Description content=''>"),
        (CheckId::CANONICAL_URL_PRESENT, "<link rel='alternate Canonical' href=/>"),
        (CheckId::JSON_LD_STRUCTURED_DATA, "<script type='application/ld+json'></script>"),
    ];
    for (check, tag) in tags {
        scan_page(html(tag)).await.gives(check, Pass, "has");
        scan_page(html(&format!("<!-- {tag} -->"))).await.gives(check, Warn, "lacks");
    }
}

#[tokio::test(start_paused = true)]
async fn faults_in_the_text_are_named() {
    let cases = [
        (CheckId::HEADING_HIERARCHY, "<h3>a</h3><h1>b</h1><h2>c</h2>", "<h1>a</h1><h3>b</h3>"),
        (CheckId::NOJS_FACT_INTEGRITY, "POST /orders", "Post a letter"),
        (CheckId::CROSSPAGE_POLICY_CONSISTENCY, "No refunds", "No refunds. 14-day refund."),
        (CheckId::PAGE_TOKEN_BUDGET, &"a".repeat(100_000), &"a".repeat(100_001)),
        (CheckId::TEXT_DENSITY_RATIO, "Some words", &"<br>".repeat(100)),
    ];
    for (check, good, bad) in cases {
        scan_page(html(good)).await.gives(check, Pass, "");
        scan_page(html(bad)).await.gives(check, Warn, "GET /");
    }
}

#[tokio::test(start_paused = true)]
async fn a_header_counts_only_with_a_value() {
    let headers = [
        (CheckId::CORS_HEADERS, "access-control-allow-origin"),
        (CheckId::ETAG_CACHING, "etag"),
        (CheckId::CACHE_CONTROL_HEADERS, "cache-control"),
        (CheckId::SECURITY_HEADERS_CSP, "content-security-policy"),
    ];
    for (check, name) in headers {
        scan_page(html("Hi").header(name, "x")).await.gives(check, Pass, "");
        scan_page(html("Hi").header(name, "")).await.gives(check, Warn, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_loading_hint_is_no_link_relation() {
    for (link, verdict) in [("</a>; rel=\"preload describedby\"", Pass), ("</a>; rel=preload", Na)]
    {
        let seen = scan_page(html("Hi").header("link", link)).await;
        seen.gives(CheckId::LINK_HEADER_CANONICAL, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn the_declared_charset_decodes_the_page() {
    scan_page(typed("text/html; charset=iso-8859-1", b"<html>\xc3\xa9"))
        .await
        .gives(CheckId::CONTENT_NO_JS, Fail, "has 2 characters")
        .gives(CheckId::CONTENT_TYPE_CHARSET, Pass, "")
        .gives(CheckId::CHARSET_UTF8_DECLARED, Warn, "");
}

#[tokio::test(start_paused = true)]
async fn a_wall_is_not_scored_as_the_homepage() {
    let seen = scan_page(html("<title>Just a moment...</title>").status(403)).await;
    seen.gives(CheckId::ANTI_CRAWLER_CHALLENGE_FREE, Fail, "")
        .gives(CheckId::STATUS_CODE_ACCURACY, Warn, "403")
        .gives(CheckId::CONTENT_NO_JS, Skip, "was blocked (403)")
        .gives(CheckId::WEBMCP, Skip, "was blocked (403)");
    assert!(!seen.observations.homepage_readable);
    scan_page(status(500)).await.gives(CheckId::ANTI_CRAWLER_CHALLENGE_FREE, Skip, "gave 500");
}

#[tokio::test(start_paused = true)]
async fn a_captcha_on_a_served_page_is_no_challenge() {
    let page = html(&format!("<div class=g-recaptcha></div>{}", "word ".repeat(120)));
    scan_page(page).await.gives(CheckId::ANTI_CRAWLER_CHALLENGE_FREE, Pass, "");
}

#[tokio::test(start_paused = true)]
async fn latency_is_judged_at_1500_ms() {
    for (delay, verdict) in [(1_490, Pass), (1_500, Warn)] {
        let seen = scan_page(html("Hi").after_ms(delay)).await;
        seen.gives(CheckId::RESPONSE_LATENCY_P95, verdict, "");
    }
}

#[tokio::test(start_paused = true)]
async fn tls_is_judged_where_the_redirects_end() {
    let site = Web::default()
        .with("/", status(301).header("location", "http://other.example/"))
        .with("http://other.example/", html("Hi"));
    let seen = site.scan_with(Settings::default(), &[Probe::Transport]).await;
    seen.gives(CheckId::SSL_TLS_ENFORCED, Warn, "");
    assert_eq!(seen.observations.redirected_to.as_deref(), Some("http://other.example/"));
}

#[tokio::test(start_paused = true)]
async fn webmcp_is_read_from_the_source() {
    let cases = [
        ("<script>navigator.modelContext.registerTool ({})</script>", [Pass, Pass, Na, Pass]),
        ("<form toolname='search'>", [Pass, Na, Pass, Warn]),
        ("<script>modelcontext</script>", [Na, Na, Na, Na]),
    ];
    for (source, [any, context, form, registration]) in cases {
        scan_page(html(source))
            .await
            .gives(CheckId::WEBMCP, any, "")
            .gives(CheckId::WEBMCP_MODEL_CONTEXT, context, "")
            .gives(CheckId::WEBMCP_FORM_ATTRIBUTES, form, "")
            .gives(CheckId::WEBMCP_JS_REGISTRATION, registration, "");
    }
}

#[tokio::test(start_paused = true)]
async fn only_markdown_has_fences() {
    let (check, open) = (CheckId::CODE_FENCE_VALIDITY, "# Acme\n\n````\na\n```\n");
    scan_page(crate::web::markdown(open)).await.gives(check, Warn, "never closed");
    scan_page(html(open)).await.gives(check, Pass, "");
}

#[tokio::test(start_paused = true)]
async fn the_prose_of_a_challenge_is_not_the_content() {
    let gate =
        format!("<script id=anubis_challenge>1</script><h1>Wait</h1>{}", "Sums. ".repeat(200));
    scan_page(html(&gate)).await.gives(CheckId::CONTENT_NO_JS, Fail, "a bot challenge");
}
