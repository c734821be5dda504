//! Which pages are read.

use std::collections::BTreeSet;

use super::*;

fn listing(paths: &[String]) -> Web {
    let web = Web::default().with("/sitemap.xml", sitemap("urlset", paths));
    let plain = |path: &str| html(&format!("<main><h1>Acme</h1>{}</main>", lines(path).concat()));
    paths.iter().fold(web.with("/", plain("/")), |web, path| web.with(path, plain(path)))
}

fn in_sections(sections: &[&str], each: usize) -> Vec<String> {
    sections.iter().flat_map(|name| (0..each).map(move |n| format!("/{name}/page-{n}"))).collect()
}

#[tokio::test(start_paused = true)]
async fn a_sample_covers_each_section_and_a_new_page_displaces_one_at_most() {
    let mut paths = [in_sections(&["reference"], 30), in_sections(&["guides", "blog"], 3)].concat();
    let sample = async |paths: &[String]| {
        BTreeSet::from_iter(paths_read(&read(&listing(paths), Pages::sample(7)).await))
    };
    let first = sample(&paths).await;
    assert_eq!(first.len(), 7);
    for section in ["/reference", "/guides", "/blog"] {
        assert!(first.iter().any(|path| path.starts_with(section)), "{first:?}");
    }
    paths.reverse();
    assert_eq!(sample(&paths).await, first);
    for new in ["/guides/new", "/reference/new", "/news/first"] {
        let second = sample(&[&paths[..], &[new.to_owned()]].concat()).await;
        assert!(first.difference(&second).count() <= 1, "{first:?} became {second:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn other_locales_and_versions_are_read_only_on_request() {
    let web = listing(&in_sections(&["guides", "fr/guides", "1.0/guides", "go"], 4));
    assert_eq!(read(&web, Pages::all()).await.read, 9);
    assert_eq!(read(&web, Pages::all().all_editions(true)).await.read, 17);
}

#[tokio::test(start_paused = true)]
async fn patterns_and_robots_txt_narrow_the_pages() {
    let narrow = Pages::all().include("/guides/*").exclude("*/c");
    assert_eq!(paths_read(&read(&clean_site(), narrow).await), ["/", "/guides/a", PAGE]);

    let web = clean_site().with("/robots.txt", text("User-agent: ars\nDisallow: /api\n"));
    let seen = web.scan_with(crate::settings(|it| it.pages = Some(Pages::all())), &[]).await;
    assert_eq!(seen.asked("/api"), [""; 0]);
    assert_eq!(seen.observations.pages.map(|it| it.read), Some(4));
}

#[tokio::test(start_paused = true)]
async fn reading_pages_changes_no_check() {
    let scan = async |pages| {
        let settings = crate::settings(|it| it.pages = pages);
        clean_site().scan_with(settings, Probe::ALL).await.observations
    };
    let (without, with) = (scan(None).await, scan(Some(Pages::all())).await);
    assert_eq!((without.findings, without.pages), (with.findings, None));
}
