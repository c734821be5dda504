//! Reading every page: what is found, which pages are read, and where it all ends.

mod choice;
mod findings;
mod limits;

use ars_probes::pages::{PageReport, Pages};
use ars_probes::{OptIn, Probe};

use crate::web::{Answer, HOME, Web, header, html, markdown, text};

/// The page that tests spoil, and its twin.
const PAGE: &str = "/guides/b";
const TWIN: &str = "/guides/b.md";
const PATHS: [&str; 7] = ["/", "/guides/a", PAGE, "/guides/c", "/api/a", "/api/b", "/api/c"];

fn lines(path: &str) -> Vec<String> {
    (0..12).map(|step| format!("Step {step} of {path} sends an invoice to its buyer.")).collect()
}

fn twin_path(path: &str) -> String {
    if path == "/" { "/index.md".to_owned() } else { format!("{path}.md") }
}

/// A sound page, with `more` in its content.
fn page(path: &str, more: &str) -> Answer {
    page_with("", path, more)
}

fn page_with(menu: &str, path: &str, more: &str) -> Answer {
    let links: String = PATHS.iter().map(|path| format!("<a href={path}>Page</a>")).collect();
    html(&format!(
        "<link rel=alternate type=text/markdown href={}><nav>{menu}{links}<a href=/llms.txt>Index</a></nav>\
         <main><h1>Acme</h1><p>{}</p>{more}</main>",
        twin_path(path),
        lines(path).join("</p><p>"),
    ))
}

fn twin(path: &str, more: &str) -> Answer {
    markdown(&format!("# Acme\n\n{}\n\n{more}", lines(path).join("\n\n")))
}

fn index(paths: &[&str], more: &str) -> Answer {
    let link = |path: &&str| format!("- [Page]({HOME}{})\n", &twin_path(path)[1..]);
    text(&format!("# Acme\n\n> Invoices.\n\n{}{more}", paths.iter().map(link).collect::<String>()))
}

/// Serves a page, and its Markdown both by negotiation and as a twin.
fn serving(web: Web, path: &str, page: Answer, twin: Answer) -> Web {
    let negotiated = twin.clone().header("vary", "Accept");
    web.with(&twin_path(path), twin).handle(path, move |request| {
        let wants_markdown = header(request, "accept").starts_with("text/markdown");
        if wants_markdown { negotiated.clone() } else { page.clone() }
    })
}

fn clean_site() -> Web {
    let web = Web::default().with("/llms.txt", index(&PATHS, ""));
    PATHS.iter().fold(web, |web, path| serving(web, path, page(path, ""), twin(path, "")))
}

async fn read(web: &Web, pages: Pages) -> PageReport {
    let settings = crate::settings(|it| {
        (it.pages, it.opt_ins) = (Some(pages), vec![OptIn::AgentUserAgents]);
    });
    web.scan_with(settings, &[Probe::Homepage]).await.observations.pages.expect("a report")
}

/// Each finding as `id path`.
fn found(report: &PageReport) -> Vec<String> {
    report.findings.iter().map(|it| format!("{} {}", it.id, it.url.replace(HOME, "/"))).collect()
}

fn paths_read(report: &PageReport) -> Vec<String> {
    report.sizes.iter().map(|page| page.url.replace(HOME, "/")).collect()
}

fn sitemap(root: &str, paths: impl IntoIterator<Item = impl std::fmt::Display>) -> Answer {
    let entry = |path| format!("<url><loc>https://acme.example{path}</loc></url>");
    text(&format!("<{root}>{}</{root}>", paths.into_iter().map(entry).collect::<String>()))
}
