//! The board of command-line tools.

mod files;
mod registry;
mod tool;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ars_audit::{Group, Layer, Profile};
use askama::Template;

use super::output::Output;
use super::{Board, BoardError, Orphans, Summary, Tally, ranks};
use files::CardFile;
use registry::Entry;
use tool::Tool;

#[derive(Template)]
#[template(path = "board/tools.html")]
struct Index<'a> {
    title: &'a str,
    tools: &'a [(usize, Tool<'a>)],
}

#[derive(Template)]
#[template(path = "board/tool.html")]
struct Page<'a> {
    title: &'a str,
    rank: usize,
    tool: &'a Tool<'a>,
}

pub(super) fn build(
    board: &Board,
    registry: &Path,
    out: &Path,
    mut tally: Tally,
) -> Result<Summary, BoardError> {
    let title = board.title.as_deref().unwrap_or("Agent readiness of command-line tools");
    let entries = registry::read(registry)?;
    let mut files = Vec::new();
    for path in json_files(&board.folder)? {
        match CardFile::new(path) {
            Ok(file) => files.push(file),
            Err(problem) => tally.leave_off(problem),
        }
    }
    tally.summary.orphans = Some(orphans(&entries, &files, tally.warn));

    let mut tools = Vec::new();
    for entry in &entries {
        let own = files.iter().filter(|file| file.name == entry.name);
        let Some(file) = own.max_by_key(|file| file.age()) else { continue };
        match file.read(entry) {
            Ok(card) => tools.push(Tool { entry, version: &file.version, card }),
            Err(problem) => tally.leave_off(problem),
        }
    }
    tools.iter().for_each(|tool| warn_of_another_profile(tool, tally.warn));
    tools.sort_by_key(|tool| (Reverse(tool.card.score()), &tool.entry.name));
    let scores: Vec<_> = tools.iter().map(|tool| tool.card.score()).collect();
    let tools: Vec<_> = ranks(&scores).into_iter().zip(tools).collect();
    tally.summary.ranked = tools.len();

    let mut output = Output::open(out)?;
    for &(rank, ref tool) in &tools {
        let name = &tool.entry.name;
        output.page(&format!("score/{name}.html"), &Page { title, rank, tool })?;
        if let Some(badge) = tool.badge() {
            output.write(&format!("badge/{name}.svg"), badge)?;
        }
    }
    output.page("index.html", &Index { title, tools: &tools })?;
    output.csv(COLUMNS, tools.iter().map(row))?;
    output.finish()?;
    Ok(tally.summary)
}

/// Those in `scorecards/`, or in the folder itself if it has none.
fn json_files(folder: &Path) -> Result<Vec<PathBuf>, BoardError> {
    let nested = folder.join("scorecards");
    let folder = if nested.is_dir() { &nested } else { folder };
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut paths: Vec<_> = list().map_err(|error| {
        BoardError::BadInput(format!("cannot read {}: {error}", folder.display()))
    })?;
    paths.retain(|it| {
        it.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && it.is_file()
    });
    paths.sort();
    Ok(paths)
}

fn orphans(entries: &[Entry], files: &[CardFile], warn: &mut dyn FnMut(&str)) -> Orphans {
    let mut orphans = Orphans::default();
    for file in files.iter().filter(|file| !entries.iter().any(|entry| entry.name == file.name)) {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        warn(&format!("{name} has no entry in the registry; left off the board"));
        orphans.scorecard_orphans.push(name.into_owned());
    }
    for Entry { name, .. } in entries.iter().filter(|it| !files.iter().any(|f| f.name == it.name)) {
        warn(&format!("{name} has no scorecard; left off the board"));
        orphans.registry_orphans.push(name.clone());
    }
    orphans
}

/// A profile can raise a score, so one that the registry did not grant is worth a look.
fn warn_of_another_profile(Tool { entry, card, .. }: &Tool, warn: &mut dyn FnMut(&str)) {
    let [used, listed] =
        [card.audit_profile, entry.audit_profile].map(|it| it.map_or("none", Profile::as_str));
    if used != listed {
        let name = &entry.name;
        warn(&format!(
            "{name} was audited with the profile {used}, but the registry says {listed}"
        ));
    }
}

const COLUMNS: [&str; 13] = [
    "rank",
    "name",
    "version",
    "score",
    "band",
    "principles_met",
    "audience",
    "audit_profile",
    "language",
    "tier",
    "creator",
    "description",
    "page",
];

fn row((rank, Tool { entry, version, card }): &(usize, Tool)) -> [String; COLUMNS.len()] {
    [
        rank.to_string(),
        entry.name.clone(),
        version.to_string(),
        card.score().to_string(),
        card.band.to_string(),
        card.principles_met.to_string(),
        card.audience.map(|it| it.to_string()).unwrap_or_default(),
        card.audit_profile.map(|it| it.to_string()).unwrap_or_default(),
        entry.language.clone(),
        entry.tier.clone(),
        entry.creator.clone(),
        entry.description.clone(),
        format!("score/{}.html", entry.name),
    ]
}
