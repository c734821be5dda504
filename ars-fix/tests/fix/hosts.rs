//! Where a host's files go. `.ci/hosts` runs them.

use ars_fix::{Error, Host, Kind};

use crate::site::{Site, apply, left};

#[test]
fn a_hosts_settings_are_filled_in_and_lie_outside_the_site() {
    for host in Host::ALL {
        let site = Site::new();
        let plan = apply(site.fixer_at("https://acme.example/docs/").host(*host, site.path("..")));
        let config = plan.changes.iter().find(|it| it.kind == Kind::HostConfig).unwrap();
        let text = std::fs::read_to_string(&config.path).unwrap();
        assert!(
            text.contains("/docs/") && !text.contains("@\n") && !text.contains("@\""),
            "{text}"
        );
        assert!(
            !config.path.canonicalize().unwrap().starts_with(site.path("").canonicalize().unwrap())
        );
        assert!(left(&plan, "host-last-step").is_some());
    }
}

#[test]
fn settings_that_would_be_served_or_misread_are_refused() {
    let site = Site::new();
    let inside = site.fixer().host(Host::Nginx, site.path("../new/../dist/config"));
    let odd = site.fixer_at("https://acme.example/a;b/").host(Host::Nginx, site.path(".."));
    assert!([inside, odd].into_iter().all(|it| matches!(it.plan(), Err(Error::Usage(_)))));
}

#[test]
fn a_projects_own_files_for_its_host_are_kept() {
    for (host, own) in [
        (Host::Vercel, "../middleware.ts"),
        (Host::Cloudflare, "../functions/_middleware.js"),
        (Host::Netlify, "_headers"),
    ] {
        let site = Site::new();
        let plan = apply(site.write(own, "Mine").fixer().host(host, site.path("..")));
        assert!(site.read(own) == "Mine" && left(&plan, "host-file-kept").is_some(), "{own}");
        assert!(!site.has("../middleware.js"));
    }
}

#[test]
fn cloudflare_gets_the_page_without_which_it_gives_no_404() {
    let site = Site::new();
    apply(site.fixer().host(Host::Cloudflare, site.path("..")));
    assert!(site.read("404.html").contains("Page not found") && !site.has("404.md"));
}
