//! Whether Wikidata, npm and the directories of agents' tools tie the brand to this site.

use ars_registry::Status;
use url::Url;

use super::repository;
use super::verdict::{Judgement, Sought};
use crate::evidence::Evidence;
use crate::evidence::brand::{NpmPackage, WikidataItem};
use crate::site::Site;
use crate::text::{pattern, quote};

pub(super) fn wikidata(seen: &Evidence) -> Judgement {
    let WikidataItem { source, official_sites } = seen.wikidata().or_skip()?;
    let Some(sites) = official_sites else { return Ok(source.na("found no item")) };
    let is_ours = sites.iter().any(|url| seen.site.owns(url));
    Ok(source.wants(is_ours, "an official website on this domain", Status::Na).at("claims.P856"))
}

pub(super) fn npm_package(seen: &Evidence) -> Judgement {
    if let Some(repository) = seen.repository {
        return repository::package(repository);
    }
    let NpmPackage { source, name, links } = seen.npm().or_skip()?;
    let Some(links) = links else {
        return Ok(source.warn(format!("found no package named {}", quote(name))));
    };
    Ok(match links.iter().find(|(_, link)| points_home(link, seen.site, name)) {
        Some((field, _)) => source
            .pass("gave a package that links to this domain or its GitHub owner")
            .at(format!("/{field}")),
        None => {
            source.warn("gave a package that links to neither this domain nor its GitHub owner")
        }
    })
}

pub(super) fn mcp_registry(seen: &Evidence) -> Judgement {
    let listing = seen.mcp_listing().or_warn()?;
    Ok(listing.source.pass(format!("lists {}", quote(&listing.name))))
}

pub(super) fn skills(seen: &Evidence) -> Judgement {
    let listing = seen.skills_listing().or_warn()?;
    Ok(listing.source.pass(format!("lists a skill from {}", quote(&listing.name))))
}

fn points_home(link: &str, site: &Site, brand: &str) -> bool {
    let link = link.trim().to_lowercase();
    let link = link.strip_prefix("git+").unwrap_or(&link);
    let spelt_out =
        if let Some(found) = pattern!(r"^(?:github:)?([a-z0-9-]+/[^/:]+)$").captures(link) {
            format!("https://github.com/{}", &found[1])
        } else if let Some(found) =
            pattern!(r"^(?:[a-z]+://)?(?:[^@/]+@)?([^/:@]+\.[^/:@]+)(?::[0-9]+/|[:/]|$)(.*)")
                .captures(link)
        {
            // This also turns `git@host:owner/repo` into a URL.
            format!("https://{}/{}", &found[1], &found[2])
        } else {
            return false;
        };
    let Ok(url) = Url::parse(&spelt_out) else { return false };
    let owner = url.path_segments().and_then(|mut segments| segments.next()).unwrap_or_default();
    let is_brands =
        owner.strip_prefix(brand).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    site.owns(&url)
        || (matches!(url.host_str(), Some("github.com" | "www.github.com")) && is_brands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_points_home_by_domain_or_by_github_owner() {
        let site = Site::new("acme.example", None, false, Default::default()).unwrap();
        let home = "https://WWW.acme.example/sdk https://acme.example#readme Acme/sdk \
            github:acme-labs/sdk git@github.com:acme/sdk.git git://github.com/acme/sdk \
            git+ssh://git@github.com/acme/sdk.git git+ssh://git@github.com:acme/sdk.git";
        let away = "https://acme.example.other.example https://other.example/acme.example \
            acmeish/sdk gitlab:acme/sdk https://github.com/other/acme \
            https://acme.example@other.example/ https://notgithub.com/acme/sdk";
        for (links, expected) in [(home, true), (away, false)] {
            for link in links.split_whitespace() {
                assert_eq!(points_home(link, &site, "acme"), expected, "{link}");
            }
        }
    }
}
