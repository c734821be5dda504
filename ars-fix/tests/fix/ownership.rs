//! Which files a fix may change.

use std::fs;

use ars_fix::{Error, Fixer};

use crate::site::{Site, left, page, titled};

#[test]
fn the_sites_own_files_are_never_replaced() {
    let own = ["index.md", "llms.txt", "llms-full.txt", "sitemap.xml", "notes.md"];
    let site = Site::new();
    for name in own {
        site.write(name, "Mine");
    }
    let plan = site.write("a.html", titled("A")).write("a.md", "<!doctype html>").fix();
    assert!(own.iter().all(|name| site.read(name) == "Mine"));
    assert_eq!(left(&plan, "twin-kept").unwrap(), ["index.md"]);
    assert_eq!(left(&plan, "twin-blocked").unwrap(), ["a.md"]);
    assert!(site.read("index.html").contains("index.md") && !site.read("a.html").contains("a.md"));
}

#[test]
fn its_own_files_are_refreshed_and_go_with_their_page() {
    let site = Site::new();
    site.write("a.html", titled("Old")).write("b/index.html", titled("B")).fix();
    site.write("a.html", titled("New")).write("a.md", site.read("a.md").replace('\n', "\r\n"));
    fs::remove_file(site.path("b/index.html")).unwrap();
    site.fix();
    assert!(site.read("a.md").contains("# New") && !site.has("b"));
    assert!(!site.read("llms.txt").contains("b/index.md"));
}

#[test]
fn a_file_that_a_person_edits_or_copies_is_theirs() {
    let site = Site::new();
    site.write("a.html", titled("A")).fix();
    let (original, edited) = (site.read("a.md"), site.read("a.md") + "More\n");
    site.write("a.md", &edited).write("copy.md", &original);
    fs::remove_file(site.path("a.html")).unwrap();
    site.fix();
    assert_eq!((site.read("a.md"), site.read("copy.md")), (edited, original));
}

#[test]
fn a_file_that_changes_after_the_plan_is_not_overwritten() {
    for name in ["index.html", "llms.txt"] {
        let site = Site::new();
        let plan = site.fixer().plan().unwrap();
        site.write(name, "Newer");
        assert!(matches!(plan.write(), Err(Error::Write { path, .. }) if path.ends_with(name)));
        assert_eq!(site.read(name), "Newer");
        assert!(site.files().keys().all(|path| !path.to_string_lossy().contains(".ars-fix")));
    }
}

#[cfg(unix)]
#[test]
fn no_write_leaves_the_folder_through_a_link() {
    let site = Site::new();
    site.write("../outside/page.html", titled("Outside")).write("../outside/text", "Mine");
    site.write("openapi.json", r#"{"openapi": "3.1.0", "info": {}}"#);
    site.write("b.html", page("<link rel=alternate type=text/markdown href=../outside/b.md>", "B"));
    fs::hard_link(site.path("../outside/page.html"), site.path("hard.html")).unwrap();
    let links = [
        ("page.html", "a.html"),
        ("text", "llms.txt"),
        ("none", "index.md"),
        ("", ".well-known"),
        ("", "sub"),
    ];
    for (target, name) in links {
        std::os::unix::fs::symlink(format!("../outside/{target}"), site.path(name)).unwrap();
    }
    let outside = || {
        site.files()
            .into_iter()
            .filter(|it| it.0.iter().any(|it| it == "outside"))
            .collect::<Vec<_>>()
    };
    let before = outside();
    let plan = site.fix();
    assert_eq!((outside(), before.len()), (before, 2));
    assert_eq!(left(&plan, "page-not-read").unwrap(), ["a.html"]);
}

#[cfg(unix)]
#[test]
fn a_page_keeps_its_permissions_and_a_new_file_has_the_usual_ones() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::new();
    let mode = |name| fs::metadata(site.path(name)).unwrap().permissions().mode() & 0o777;
    let usual = mode("index.html");
    fs::set_permissions(site.path("index.html"), fs::Permissions::from_mode(0o440)).unwrap();
    site.fix();
    assert_eq!((mode("index.html"), mode("index.md")), (0o440, usual));
}

#[test]
fn settings_that_do_not_fit_are_refused() {
    let site = Site::new();
    for url in [
        "acme.example",
        "ftp://acme.example",
        "https://a:b@acme.example",
        "https://acme.example/?a",
    ] {
        assert!(matches!(Fixer::new(site.path(""), url), Err(Error::Usage(_))), "{url}");
    }
    let sources = Fixer::new(site.path(".."), "https://acme.example").unwrap();
    for fixer in [sources, site.fixer().exclude("mistyped"), site.fixer().exclude("../dist")] {
        assert!(matches!(fixer.plan(), Err(Error::Usage(_))));
    }
}

#[test]
fn a_public_url_that_the_site_contradicts_is_pointed_out() {
    let site = Site::new();
    site.write("index.html", page("<link rel=canonical href=https://acme.example/docs/>", "Text"));
    let is_doubted = |url| left(&site.fixer_at(url).plan().unwrap(), "other-address").is_some();
    assert!(is_doubted("https://acme.example") && !is_doubted("https://acme.example/docs"));
}
