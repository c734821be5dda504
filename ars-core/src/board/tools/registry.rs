//! `registry.yaml`: the tools that a board lists.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use ars_audit::Profile;
use serde::Deserialize;
use url::Url;

use crate::board::{BoardError, web_url};

#[derive(Deserialize)]
struct Registry {
    tools: Vec<Entry>,
}

/// Further keys are ignored. One of them, `version_extract`, is a shell snippet that is never run.
#[derive(Deserialize)]
pub(super) struct Entry {
    /// Checked to be safe as a file name.
    pub(super) name: String,
    pub(super) binary: String,
    pub(super) language: String,
    pub(super) creator: String,
    pub(super) description: String,
    pub(super) tier: String,
    pub(super) install: Option<String>,
    pub(super) audit_profile: Option<Profile>,
    repo: Option<String>,
    url: Option<String>,
}

pub(super) fn read(path: &Path) -> Result<Vec<Entry>, BoardError> {
    let read = || -> Result<_, Box<dyn Error>> {
        let options = serde_saphyr::options! { with_snippet: false };
        let Registry { tools } =
            serde_saphyr::from_str_with_options(&fs::read_to_string(path)?, options)?;
        let mut names = BTreeSet::new();
        for entry in &tools {
            let repeated = (!names.insert(&entry.name)).then_some("is listed twice");
            if let Some(fault) = repeated.or_else(|| entry.fault(&tools)) {
                return Err(format!("the tool {:?} {fault}", entry.name).into());
            }
        }
        Ok(tools)
    };
    read().map_err(|cause| BoardError::BadInput(format!("cannot read {}: {cause}", path.display())))
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

impl Entry {
    fn fault(&self, all: &[Self]) -> Option<&'static str> {
        let name = self.name.as_str();
        let texts = [&self.binary, &self.language, &self.creator, &self.description];
        let faults = [
            (!is_name(name), "needs a name of lower-case letters, digits and hyphens"),
            (matches!(name, "scorecards" | "live"), "has a reserved name"),
            (
                all.iter().any(|other| other.binary == name && other.name != name),
                "is named as another tool's binary",
            ),
            (
                texts.iter().any(|text| text.trim().is_empty()),
                "needs a binary, a language, a creator and a description",
            ),
            (
                !matches!(self.tier.as_str(), "workhorse" | "agent" | "notable"),
                "needs the tier workhorse, agent or notable",
            ),
            (self.repo.is_none() && self.url.is_none(), "needs a repo or a url"),
        ];
        faults.into_iter().find(|(found, _)| *found).map(|(_, fault)| fault)
    }

    /// The repository and the home page, each with its link if it is what it should be.
    pub(super) fn links(&self) -> Vec<(&str, Option<Url>)> {
        let is_part = |part: &str| {
            part.bytes().any(|byte| byte != b'.')
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        };
        let repo = self.repo.as_deref().map(|repo| {
            let parts =
                repo.split_once('/').filter(|(owner, name)| is_part(owner) && is_part(name));
            (repo, parts.and_then(|_| web_url(&format!("https://github.com/{repo}"))))
        });
        repo.into_iter().chain(self.url.as_deref().map(|url| (url, web_url(url)))).collect()
    }
}
