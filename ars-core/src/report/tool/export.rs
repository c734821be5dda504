//! The reports that CI systems read, each of which points at files.

use std::collections::BTreeSet;

use ars_gate::{Export, Kind, Level, Sheet, Subject};

use super::ToolReport;

/// What a finding about the program as a whole is pinned to: the first that the project has.
const MANIFESTS: [&str; 6] =
    ["Cargo.toml", "pyproject.toml", "setup.py", "setup.cfg", "package.json", "go.mod"];

impl ToolReport<'_> {
    /// A SARIF 2.1.0 log with a result for each miss, or for each command that has the miss.
    pub fn sarif(&self) -> String {
        Export::new(&by_command(self.sheet_with_files()), self.verdict).sarif()
    }

    /// JUnit XML with a suite for each principle, and a case for each row and each of its commands.
    /// Its failures are those of the [verdict](Self::verdict), or without one, every miss.
    pub fn junit(&self) -> String {
        Export::new(&self.sheet_with_files(), self.verdict).junit()
    }

    /// The commands with which a step of GitHub Actions shows the [verdict](Self::verdict) as
    /// annotations, or without one, the gravest misses.
    pub fn annotations(&self) -> String {
        let mut sheet = self.sheet_with_files();
        // GitHub shows ten, which the commands of one row could fill.
        sheet.items.retain(|item| self.verdict.is_some() || item.kind != Kind::Command);
        Export::new(&sheet, self.verdict).annotations()
    }

    fn sheet_with_files(&self) -> Sheet<'_> {
        let mut sheet = self.card.sheet();
        if let Some(folder) = self.folder {
            let manifest = MANIFESTS.into_iter().find(|name| folder.join(name).is_file());
            for item in sheet.items.iter_mut().filter(|item| item.file.is_none()) {
                item.file = manifest.map(Into::into);
            }
            sheet.place_in_repository(folder);
        }
        sheet
    }
}

/// Leaves out each row whose miss its commands show, so that their alerts close one by one.
fn by_command(mut sheet: Sheet<'_>) -> Sheet<'_> {
    let missing =
        sheet.items.iter().filter(|it| it.kind == Kind::Command && it.level != Level::Pass);
    let shown: BTreeSet<_> = missing.map(|it| (it.id, it.audit, it.status)).collect();
    sheet
        .items
        .retain(|it| it.kind == Kind::Command || !shown.contains(&(it.id, it.audit, it.status)));
    sheet
}
