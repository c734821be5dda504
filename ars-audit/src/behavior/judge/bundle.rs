//! P8: discoverable skill bundles.

use super::Judged;
use crate::behavior::evidence::{Command, Evidence};
use crate::help::Page;
use crate::verdict::{Verdict, fail, not_applicable, pass, skip, warn};
use crate::words::is_one_of;

fn skill_command(evidence: &Evidence) -> Option<&Command> {
    evidence.command(&["skill"]).or_else(|| evidence.command(&["skills"]))
}

pub(super) fn installs(evidence: &Evidence) -> Judged {
    let page = evidence.page()?;
    Ok(if let Some(skill) = skill_command(evidence) {
        pass(format!("the help lists `{}`", skill.name()))
    } else if !evidence.has_bundle_file {
        not_applicable("no skill bundle was seen")
    } else if let Some(phrase) = page.words.find("init skill|skills add|agents add") {
        pass(format!("the help mentions \"{phrase}\""))
    } else {
        fail("the project has a bundle, but no command installs it")
    })
}

/// The help of the first of `names` under the skill command, or else that of the command itself.
fn skill_page<'a>(evidence: &'a Evidence, names: &str) -> Result<(String, &'a Page), Verdict> {
    evidence.page()?;
    let skill =
        skill_command(evidence).ok_or_else(|| not_applicable("there is no `skill` command"))?;
    let command = evidence.children(skill).find(|it| is_one_of(&it.entry.name, names));
    let (name, page) = (command.unwrap_or(skill).name(), &command.unwrap_or(skill).page);
    let page = page.as_ref().ok_or_else(|| skip(format!("no help was read for `{name}`")))?;
    Ok((name, page))
}

pub(super) fn installs_everywhere(evidence: &Evidence) -> Judged {
    let (name, page) = skill_page(evidence, "install add")?;
    Ok(match page.flag("--all") {
        Some(_) => pass(format!("`{name}` declares `--all`")),
        None => warn(format!("`{name}` declares no `--all`")),
    })
}

pub(super) fn updates(evidence: &Evidence) -> Judged {
    let (name, page) = skill_page(evidence, "")?;
    Ok(match page.words.find("update|upgrade") {
        Some(word) => pass(format!("`{name} --help` mentions `{word}`")),
        None => warn(format!("`{name} --help` mentions no `update`")),
    })
}
