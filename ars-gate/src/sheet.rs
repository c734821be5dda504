//! A scorecard in the terms that sites and tools have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// A scorecard that a gate can judge.
pub trait Subject {
    /// What the scorecard says, in common terms.
    #[doc(hidden)]
    fn sheet(&self) -> Sheet<'_>;
}

/// What one scorecard says.
#[derive(Clone, Debug, Default)]
pub struct Sheet<'a> {
    /// What was scanned or audited.
    pub target: &'a str,
    /// The rubric. Sheets of different rubrics cannot be compared.
    pub rubric: &'a str,
    /// The way in which the target was read, such as `a folder`. It must be the same too.
    pub medium: &'static str,
    /// The score, after any cap.
    pub score: u32,
    /// The score before the cap, if a cap lowered it.
    pub uncapped: Option<u32>,
    /// Where the true score lies, if some answers never came.
    pub range: Option<Range<'a>>,
    /// The most that a scan of this kind could have given, if that is under 100.
    pub attainable: Option<u32>,
    /// Why the scorecard does not show the target itself, if it does not.
    pub unseen: Option<String>,
    /// Whether items of [`Kind::Page`] were looked for.
    pub read_pages: bool,
    /// The URL of every page by its [`part`](Item::part), unless only a sample was read.
    pub all_pages: Option<BTreeMap<&'a str, &'a str>>,
    /// The [`part`](Item::part) and the URL of each page that could not be fetched.
    pub unknown_pages: BTreeSet<(String, &'a str)>,
    /// Every check, then what was found in single pages or commands.
    pub items: Vec<Item<'a>>,
}

/// The scores that the missing answers could have given.
#[derive(Clone, Debug)]
pub struct Range<'a> {
    /// The least.
    pub lowest: u32,
    /// The most.
    pub highest: u32,
    /// Why answers are missing.
    pub causes: &'a [String],
}

/// One check of a site or a tool, or one finding in a page or a command.
#[derive(Clone, Debug, Default)]
pub struct Item<'a> {
    /// The check, the requirement or the kind of finding.
    pub id: &'a str,
    /// The audit that decided a requirement. A waiver may name it in place of the id.
    pub audit: &'a str,
    /// The command, or the page's path under the target. It holds no host, which may change.
    pub part: String,
    /// What tells findings of one kind in one part from each other, such as a link's target.
    pub instance: String,
    /// What it is about.
    pub kind: Kind,
    /// The layer or the principle.
    pub group: &'a str,
    /// How it stands.
    pub level: Level,
    /// The scorecard's own word for that.
    pub status: &'a str,
    /// Whether a miss costs nothing.
    pub is_bonus: bool,
    /// Whether it is a page finding that stands for the same defect in nearly every page.
    pub is_site_wide: bool,
    /// Whether it puts a cap on the score.
    pub caps_score: bool,
    /// What was seen. It may quote the target.
    pub message: &'a str,
    /// What the rule wants, in a few words.
    pub title: &'a str,
    /// Why that matters.
    pub reason: &'a str,
    /// What to change. A miss has none if nothing that its owner does would help.
    pub advice: Option<&'a str>,
    /// How far the score would rise if it passed.
    pub gain: u32,
    /// Where it was seen.
    pub url: Option<&'a str>,
    /// The file that it is in, or should be in.
    pub file: Option<PathBuf>,
    /// The line there, from 1.
    pub line: Option<u32>,
}

/// What an item is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// The target as a whole.
    #[default]
    Check,
    /// What an outside service or a clock says of it, which comes and goes by itself.
    Outside,
    /// One page. A page that has no such item has no such defect.
    Page,
    /// One command of a tool.
    Command,
}

/// How an item stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// It is met.
    Pass,
    /// It is worth knowing, and no defect.
    Note,
    /// It is partly met.
    Warn,
    /// It is not met.
    Fail,
    /// What it would judge is not there, as an MCP server's tools on a site with no server.
    Absent,
    /// There is no call for it, as for a confirmation in a tool that deletes nothing.
    Moot,
    /// It was not measured.
    #[default]
    Skipped,
    /// It was tried, and the answer never came.
    Unknown,
}

impl Level {
    /// Whether it says something about the target.
    pub fn is_measured(self) -> bool {
        !matches!(self, Self::Skipped | Self::Unknown)
    }

    pub(crate) fn is_miss(self) -> bool {
        matches!(self, Self::Warn | Self::Fail)
    }
}

/// What makes an item the same one in another scan.
pub(crate) type Identity<'a> = [&'a str; 4];

impl Item<'_> {
    pub(crate) fn identity(&self) -> Identity<'_> {
        [self.id, self.audit, &self.part, &self.instance]
    }

    /// The page or the command, as people know it.
    pub(crate) fn subject(&self) -> Option<&str> {
        match self.kind {
            Kind::Page => self.url,
            Kind::Command => Some(&self.part),
            Kind::Check | Kind::Outside => None,
        }
    }
}

impl Sheet<'_> {
    /// Names each file from the root of the Git repository that holds the scanned `folder`, or
    /// else from the current folder. A file may be given with `folder` at its start, or below it.
    pub fn place_in_repository(&mut self, folder: &Path) {
        let tidy = |path: &Path| -> PathBuf {
            path.components().filter(|part| *part != Component::CurDir).collect()
        };
        let (given, placed) = (tidy(folder), from_repository_root(folder).unwrap_or_default());
        for item in &mut self.items {
            let file = item.file.as_deref().map_or_else(|| self.target.into(), tidy);
            item.file = Some(placed.join(file.strip_prefix(&given).unwrap_or(&file)));
        }
    }
}

fn from_repository_root(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let root = match folder.ancestors().find(|it| it.join(".git").exists()) {
        Some(root) => root.to_owned(),
        None => Path::new(".").canonicalize().ok()?,
    };
    Some(folder.strip_prefix(root).ok()?.to_owned())
}
