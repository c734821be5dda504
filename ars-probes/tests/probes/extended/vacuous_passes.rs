//! The checks that ARS 3.2 passes when there is nothing to find fault with.

use ars_probes::Status::{Na, Pass, Warn};
use ars_probes::{CheckId, Probe, Settings};

use super::sample::site_with;
use crate::web::{Web, html, markdown};

#[tokio::test(start_paused = true)]
async fn what_passes_the_default_rubric_on_no_evidence_passes_no_more() {
    let prose = format!("<h1>Acme</h1><p>{}</p>", "word ".repeat(120));
    let description = |chars| format!("<meta name=description content={}>", "a".repeat(chars));
    let json_ld = |json| format!("<script type=application/ld+json>{json}</script>");
    let bloat = format!("{prose}<style>a {{ color: #000 }} {}</style>", " ".repeat(20_000));
    for (check, page, expected) in [
        (CheckId::HEADING_HIERARCHY, "<p>Acme".to_owned(), Na),
        (CheckId::HEADING_HIERARCHY, prose.clone(), Pass),
        (CheckId::CLEAN_SEMANTIC_HTML, prose.clone(), Warn),
        (CheckId::CLEAN_SEMANTIC_HTML, format!("<article>{prose}</article>"), Pass),
        (CheckId::CLEAN_SEMANTIC_HTML, format!("<div role=main>{prose}</div>"), Pass),
        (CheckId::META_DESCRIPTION_QUALITY, description(49), Warn),
        (CheckId::META_DESCRIPTION_QUALITY, description(50), Pass),
        (CheckId::JSON_LD_STRUCTURED_DATA, json_ld("{name: 1}"), Warn),
        (CheckId::JSON_LD_STRUCTURED_DATA, json_ld(r#"{"name": "<Acme>"}"#), Pass),
        (CheckId::CONTENT_NO_JS, bloat, Warn),
        (CheckId::CONTENT_NO_JS, prose.clone(), Pass),
        (CheckId::CODE_FENCE_VALIDITY, prose.clone(), Na),
        (CheckId::CROSSPAGE_POLICY_CONSISTENCY, "No refunds.".to_owned(), Na),
    ] {
        let (web, probes) =
            (Web::default().with("/", html(&page)), [Probe::Homepage, Probe::Sample]);
        web.scan_with(Settings::default(), &probes).await.gives(check, Pass, "");
        web.scan_with(crate::web::extended(), &probes).await.gives(check, expected, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_markdown_homepage_need_not_be_dense() {
    let page = format!("# Acme\n{}{}", "word ".repeat(120), " ".repeat(20_000));
    let seen = Web::default().with("/", markdown(&page)).scan(Probe::Homepage).await;
    seen.gives(CheckId::CONTENT_NO_JS, Pass, "");
}

#[tokio::test(start_paused = true)]
async fn fences_are_judged_in_the_samples_markdown() {
    for (page, expected, words) in [
        ("# A\n\n````md\n```\n````\n", Pass, "1 code fence"),
        ("# A\n\n1. Run\n   ```sh\n   ls\n   ```\n", Pass, "1 code fence"),
        ("# A\n\n```sh\nls\n", Warn, "GET /docs/a"),
    ] {
        let seen = site_with(markdown(page)).scan(Probe::Sample).await;
        seen.gives(CheckId::CODE_FENCE_VALIDITY, expected, words);
    }
}

#[tokio::test(start_paused = true)]
async fn policies_are_compared_across_pages() {
    for (home, other, expected) in [
        ("No refunds.", "30-day money back!", Warn),
        ("Unlimited requests!", "The rate limit is 5.", Warn),
        ("14-day refund.", "A 14-day refund.", Pass),
        ("Welcome.", "No refunds.", Na),
    ] {
        let seen = site_with(html(other)).with("/", html(home)).scan(Probe::Sample).await;
        seen.gives(CheckId::CROSSPAGE_POLICY_CONSISTENCY, expected, "2 pages");
    }
}
