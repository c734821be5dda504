use ars_probes::Status::{Pass, Warn};
use ars_probes::fetcher::AllowPrivate;
use ars_probes::{CheckId, Header, Probe, Settings, Target};
use serde_json::json;

use super::{OPEN_ROBOTS, redirect, run};
use crate::web::{HOME, Web, header, html, json, text};
use crate::{bare_site, scan, settings};

const ROBOTS: CheckId = CheckId::ROBOTS_AI_POLICY_QUALITY;
const PRIVATE: [&str; 8] = [
    "http://127.0.0.1/",
    "http://2130706433/",
    "http://0x7f.1/",
    "http://10.1.2.3/",
    "http://[::1]/",
    "http://[::ffff:192.168.0.1]/",
    "http://localhost./",
    "http://app.localhost/",
];

#[tokio::test(start_paused = true)]
async fn a_bad_target_is_refused_with_its_code() {
    let malformed = ["", "not a url", "ftp://acme.example", "https://me:pw@acme.example"];
    let cases = malformed.map(|url| (url, "INVALID_URL"));
    for (url, code) in cases.into_iter().chain(PRIVATE.map(|url| (url, "SSRF_BLOCKED"))) {
        let untouchable = Web::default().handle("http*", |_| panic!("a request was sent"));
        let error = run(untouchable, Settings::default(), url).await.err();
        assert_eq!(error.map(|error| error.code()), Some(code), "{url}");
    }
}

#[tokio::test(start_paused = true)]
async fn no_redirect_link_or_card_leads_to_a_private_host() {
    for url in PRIVATE {
        let site = bare_site()
            .with("/robots.txt", redirect(url))
            .with("/llms.txt", text(&format!("# Acme\n\n## Docs\n\n- [Inside]({url})\n")))
            .with("/.well-known/mcp.json", json(&json!({"name": "acme", "url": url})));
        let seen = site.scan_with(Settings::default(), Probe::ALL).await;
        seen.gives(ROBOTS, Warn, "was refused");
        assert_eq!(seen.asked("http://"), [""; 0], "{url}");
    }
}

#[tokio::test(start_paused = true)]
async fn allow_private_opens_the_target_s_own_port_and_no_other() {
    let site = Web::default()
        .with("http://127.0.0.1:3000/", html("<h1>Acme</h1>"))
        .with("http://127.0.0.1:3000/robots.txt", redirect("http://127.0.0.1:5432/"));
    let allowing = settings(|it| it.allow_private = true);
    let seen = site.scan_at("http://127.0.0.1:3000", allowing, Probe::ALL).await;
    seen.gives(ROBOTS, Warn, "was refused");
    assert_eq!(seen.asked("127.0.0.1:3000/").len(), seen.requests.len());
    assert!(seen.requests.iter().all(|it| it.extensions().get::<AllowPrivate>().is_some()));
}

#[tokio::test(start_paused = true)]
async fn five_redirects_are_followed_and_no_more() {
    for (hops, verdict, words) in [(5, Pass, "allows"), (6, Warn, "too many times")] {
        let site = bare_site().with("/robots.txt", redirect("/x")).handle("/x*", move |request| {
            let path = request.uri().path();
            if path.len() > hops { text(OPEN_ROBOTS) } else { redirect(&format!("{path}x")) }
        });
        scan(&site, Probe::Robots).await.gives(ROBOTS, verdict, words);
    }
}

#[tokio::test(start_paused = true)]
async fn a_caller_s_header_never_crosses_to_another_origin_or_comes_back_from_one() {
    let site = bare_site()
        .with("/robots.txt", redirect("/next"))
        .with("/next", redirect("https://cdn.acme.example/"))
        .with("https://cdn.acme.example/", redirect(&format!("{HOME}back")));
    let key = Header::new(HOME, "X-Key", "sesame-1234").unwrap();
    let seen = site.scan_with(settings(|it| it.headers = vec![key]), &[Probe::Robots]).await;
    let with_key = |text: &str| {
        let request = seen.requests.iter().find(|it| it.uri().to_string().contains(text));
        header(request.unwrap(), "x-key") == "sesame-1234"
    };
    assert_eq!(["/robots.txt", "/next", "cdn.", "/back"].map(with_key), [true, true, false, false]);
}

#[tokio::test(start_paused = true)]
async fn a_header_that_the_site_echoes_is_in_no_finding() {
    let away = "https://other.example/home";
    let site = Web::default()
        .handle("/", move |request| redirect(&format!("{away}?key={}", header(request, "x-key"))))
        .with(away, html("<h1>Elsewhere</h1>"));
    let target = Target::new(HOME).header("X-Key", "sesame-1234").unwrap();
    let seen = run(site, Settings::default(), target).await.unwrap();
    let all = format!("{:?}", seen.observations);
    assert!(all.contains("/home?key=") && !all.contains("sesame"), "{all}");
}
