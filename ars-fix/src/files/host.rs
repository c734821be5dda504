//! What a host needs for Markdown by `Accept`, for headers, and for real 404s.

use std::str::FromStr;

use super::{catalog, index};
use crate::draft::Draft;
use crate::folder::Folder;
use crate::site::Site;
use crate::text::markup;
use crate::{Error, Kind, seal};

const NOT_FOUND: &str = "404.html";

/// What serves the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    /// nginx, with a file to include in a `server` block.
    Nginx,
    /// Caddy, with a file to import in a site block.
    Caddy,
    /// Netlify, with an edge function and `_headers`.
    Netlify,
    /// Cloudflare Pages, with a middleware function.
    Cloudflare,
    /// Vercel, with routing middleware.
    Vercel,
}

impl Host {
    /// Every host.
    pub const ALL: &[Self] =
        &[Self::Nginx, Self::Caddy, Self::Netlify, Self::Cloudflare, Self::Vercel];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nginx => "nginx",
            Self::Caddy => "caddy",
            Self::Netlify => "netlify",
            Self::Cloudflare => "cloudflare",
            Self::Vercel => "vercel",
        }
    }

    pub(crate) fn config_file(self) -> &'static str {
        match self {
            Self::Nginx => "ars.nginx.conf",
            Self::Caddy => "ars.caddy",
            Self::Netlify => "netlify/edge-functions/ars-markdown.js",
            Self::Cloudflare => "functions/_middleware.js",
            Self::Vercel => "middleware.js",
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Nginx => include_str!("../../hosts/nginx.conf"),
            Self::Caddy => include_str!("../../hosts/caddy"),
            Self::Netlify => include_str!("../../hosts/netlify.js"),
            Self::Cloudflare => include_str!("../../hosts/cloudflare.js"),
            Self::Vercel => include_str!("../../hosts/vercel.js"),
        }
    }

    fn last_step(self) -> &'static str {
        match self {
            Self::Nginx => {
                "Add `include` with the path of ars.nginx.conf to the site's server block, in \
                 place of its location for the site, and reload nginx."
            }
            Self::Caddy => {
                "Add `import` with the path of ars.caddy to the site's block, beside its root and \
                 file_server, and reload Caddy."
            }
            Self::Netlify => {
                "Deploy netlify/edge-functions/ars-markdown.js with the site. Remove any rule \
                 that rewrites /* to /index.html, since it hides 404s."
            }
            Self::Cloudflare => {
                "Deploy functions/_middleware.js with the site. Each request then counts towards \
                 your quota for functions."
            }
            Self::Vercel => {
                "Commit middleware.js, and add @vercel/functions and \"type\": \"module\" to \
                 package.json. Remove any rewrite of every path to /index.html, since it hides 404s."
            }
        }
    }
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().copied().find(|host| host.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Error::Usage(format!("there is no host named \"{name}\"")))
    }
}

pub(crate) fn plan(
    site: &Site<'_>,
    host: Option<&(Host, Folder)>,
    has_index: bool,
    draft: &mut Draft,
) -> Result<(), Error> {
    let Some((host, config)) = host else {
        let message = "Name your host with `--host`. Only the host can answer `Accept: \
            text/markdown` with a twin, and a missing page with a 404.";
        draft.leave("no-host", message, None);
        return Ok(());
    };
    let base = site.address.url().path();
    if !base.chars().all(|it| it.is_ascii_alphanumeric() || "/-._~".contains(it)) {
        return Err(Error::Usage(format!(
            "a host's settings cannot be written for the path {base}; it may hold only ASCII \
             letters, digits and - . _ ~"
        )));
    }
    let has_catalog = draft.derives(catalog::NAME) || !draft.may_write(catalog::NAME)?;
    let links =
        [(has_index, index::NAME, "describedby"), (has_catalog, catalog::NAME, "api-catalog")];
    let links = links.iter().filter(|(exists, ..)| *exists);
    let links = links.map(|(_, file, rel)| format!("<{}>; rel={rel}", site.address.path_of(file)));
    let links = links.collect::<Vec<_>>().join(", ");
    // Nothing but these three values gets into a template, so no text of the site does.
    let fill = |template: &str| {
        let template = template.replace("@SHARED@\n", include_str!("../../hosts/shared.js"));
        template.replace("@SEAL@", seal::BLANK).replace("@BASE@", base).replace("@LINKS@", &links)
    };

    let name = host.config_file();
    let typescript = name.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
    let has_rival = typescript.is_some_and(|it| config.path(&it).exists());
    if !has_rival && draft.put_in(config, Kind::HostConfig, name, fill(host.template()))? {
        if draft.changes.last().is_some_and(|it| it.kind == Kind::HostConfig) {
            draft.leave("host-last-step", host.last_step(), None);
        }
    } else {
        let message = format!(
            "The project has its own {name}, or one in TypeScript, which is left as it is. Use \
             `--config-dir` to have ours written elsewhere, and merge the two."
        );
        draft.leave("host-file-kept", &message, None);
    }
    match host {
        Host::Netlify => {
            plan_headers(site, fill(include_str!("../../hosts/netlify-headers")), draft)
        }
        Host::Cloudflare => plan_not_found(site, draft),
        _ => Ok(()),
    }
}

fn plan_headers(site: &Site<'_>, text: String, draft: &mut Draft) -> Result<(), Error> {
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).map(str::trim).collect();
    let message = format!(
        "Add these lines to the _headers file at the top of what you publish, which is not one \
         that ars may write: {}",
        lines.iter().map(|line| format!("`{line}`")).collect::<Vec<_>>().join(", ")
    );
    if !(site.address.is_root() && draft.put(Kind::HostFile, "_headers", text)?) {
        draft.leave("host-file-kept", &message, None);
    }
    Ok(())
}

/// Without this page, Cloudflare Pages answers every path with the homepage.
fn plan_not_found(site: &Site<'_>, draft: &mut Draft) -> Result<(), Error> {
    let page = include_str!("../../hosts/404.html").replace("@SEAL@", seal::BLANK);
    let page = page.replace("@HOME@", &markup(site.address.url().as_str()));
    draft.put(Kind::HostFile, NOT_FOUND, page).map(drop)
}
