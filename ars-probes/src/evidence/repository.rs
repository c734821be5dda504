//! What a folder holds beside its site: agent rules, a plugin, a package, and signs of commerce.

use ars_registry::Archetype;

/// Where coding agents look for a project's rules.
pub(crate) const RULE_FILES: [&str; 6] =
    ["AGENTS.md", "CLAUDE.md", ".claude", ".cursor", ".cursorrules", ".windsurf"];

pub(crate) struct Repository {
    /// Whether it is a built site, and so says nothing of its codebase.
    pub(crate) is_built: bool,
    /// The first of [`RULE_FILES`] with something in it.
    pub(crate) rules: Option<&'static str>,
    pub(crate) has_plugin: bool,
    /// `None` without a package.json that can be read.
    pub(crate) is_public_package: Option<bool>,
    pub(crate) has_commerce: bool,
    pub(crate) is_docs: bool,
}

impl Repository {
    pub(crate) fn archetype(&self) -> Archetype {
        if self.is_docs { Archetype::Docs } else { Archetype::Api }
    }
}
