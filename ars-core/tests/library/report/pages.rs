//! What the reports say about pages.

use ars_core::Scorecard;
use ars_core::pages::PageCheck;
use ars_core::report::Report;
use serde_json::{Value, json};

use super::{for_people, sample, sample_with};

/// A folder whose pages grow by 100 characters each. Page `n` has a finding of the kind `id(n)`.
fn site(pages: usize, id: impl Fn(usize) -> Option<&'static str>, message: &str) -> Scorecard {
    let url = |n| format!("https://acme.example/s{}/{n}/", n % 2);
    let size = |n| json!({"url": url(n), "section": format!("s{}", n % 2), "chars": n * 100});
    let finding = |n| {
        Some(json!({
            "id": id(n)?, "severity": "fail", "url": url(n), "message": message, "advice": "",
            "file": format!("dist/{n}.html"), "line": 7,
        }))
    };
    let findings: Vec<_> = (1..=pages).filter_map(finding).collect();
    let sizes: Value = (1..=pages).map(size).collect();
    let readable = pages - findings.len();
    sample_with(json!({"pages": {
        "found": pages, "read": pages, "readable": readable, "findings": findings, "sizes": sizes,
    }}))
}

#[test]
fn a_finding_is_shown_with_its_url_file_and_line() {
    let card = site(1_000, |n| (n == 3).then_some("page-needs-scripts"), "it is empty");
    for output in for_people(Report::new(&card)) {
        let wanted = ["999 of 1,000 pages", "https://acme.example/s1/3/", "dist/3.html:7"];
        assert!(wanted.iter().all(|words| output.contains(words)), "{output}");
    }
    let page = Report::new(&card).html();
    assert!(page.contains("<b>99%</b>") && page.contains("gets 50 pages whole"));
    assert!(page.contains(r#"<span>s1/</span><span>500</span><b class="fail">1</b>"#));
    assert!(Report::new(&card).sarif().contains(r#""startLine": 7"#));
}

#[test]
fn only_a_scan_without_pages_says_that_it_read_the_homepage_alone() {
    let says = |card| Report::new(&card).text().contains("Only the homepage was read");
    assert_eq!([says(sample()), says(site(1, |_| None, ""))], [true, false]);
}

#[test]
fn ten_thousand_findings_leave_each_report_usable() {
    let kind = |n: usize| Some(PageCheck::ALL[n % PageCheck::ALL.len()].id.as_str());
    let card = site(10_000, kind, &"語".repeat(200));
    let (report, comment) = (Report::new(&card), Report::new(&card).markdown());
    assert!(comment.len() < 65_536 && comment.contains("The rest does not fit a comment."));
    assert!(report.text().matches("https://acme.example/s").count() < 100);
    assert_eq!(report.verbose(true).text().matches("https://acme.example/s").count(), 10_000);
    let page = report.html();
    assert!(page.split("ul>").all(|list| list.matches("<li><span><a").count() <= 500));
    assert!(page.contains(">/s1/1/</a>") && page.contains(">/s0/10000/</a>"));
}
