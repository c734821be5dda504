//! Reads `data/rubrics/*.toml`, and lays each rubric over the one that it extends.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::{Result, read};

/// A rubric with all that it inherits.
#[derive(Clone, Default)]
pub(crate) struct Rubric {
    /// The name of its file, less the extension.
    pub(crate) stem: String,
    pub(crate) name: String,
    pub(crate) score_version: String,
    pub(crate) summary: String,
    pub(crate) checks: Vec<Check>,
    pub(crate) cap: Option<Cap>,
    pub(crate) fetch: toml::Table,
    /// Empty if the rubric does not say how its checks are measured.
    measurements: BTreeMap<String, Measurement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RubricFile {
    name: String,
    score_version: String,
    summary: String,
    /// The stem of a file that sorts before this one.
    extends: Option<String>,
    #[serde(default)]
    remove: Vec<String>,
    /// Files of `data/checks/`, whose rows are added before this file's own.
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    check: Vec<Check>,
    #[serde(default)]
    change: BTreeMap<String, Change>,
    cap: Option<Cap>,
    /// The checks of each kind. One that no rubric lists is `content`.
    #[serde(default)]
    measurement: BTreeMap<Measurement, Vec<String>>,
    #[serde(default)]
    fetch: toml::Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChecksFile {
    check: Vec<Check>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    pub(crate) id: String,
    /// The check that it follows in the catalog. Without one, it comes last so far.
    after: Option<String>,
    pub(crate) layer: Layer,
    pub(crate) points: u8,
    #[serde(default)]
    pub(crate) bonus: bool,
    #[serde(default = "usual")]
    pub(crate) rule: String,
    pub(crate) surface: Option<String>,
    pub(crate) presumes: Option<String>,
    /// Empty for every archetype.
    #[serde(default)]
    pub(crate) archetypes: Vec<Archetype>,
    pub(crate) title: String,
    pub(crate) reason: String,
    pub(crate) fix: String,
    pub(crate) example: String,
}

/// What a rubric changes of a check that it inherits.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    points: Option<u8>,
    bonus: Option<bool>,
    rule: Option<String>,
    fix: Option<String>,
    example: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Discovery,
    Access,
    Usability,
    Payments,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Archetype {
    Api,
    Docs,
    Ecommerce,
    Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Measurement {
    Live,
    Presence,
    Declared,
    Content,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cap {
    pub(crate) score: u8,
    pub(crate) trigger: Vec<Trigger>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trigger {
    pub(crate) check: String,
    pub(crate) on_any_fail: bool,
    pub(crate) reason: String,
}

fn usual() -> String {
    "usual".to_owned()
}

/// Every rubric, in the order of their files' names. The first is the default.
pub(crate) fn read_all() -> Result<Vec<Rubric>> {
    let mut stems = Vec::new();
    for entry in fs::read_dir("data/rubrics")? {
        let name = entry?.file_name();
        stems.extend(name.to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    stems.sort();
    let mut rubrics = Vec::new();
    for stem in stems {
        let path = format!("rubrics/{stem}.toml");
        let rubric = resolve(stem, read(&path)?, &rubrics);
        rubrics.push(rubric.map_err(|error| format!("data/{path}: {error}"))?);
    }
    Ok(rubrics)
}

fn resolve(stem: String, file: RubricFile, earlier: &[Rubric]) -> Result<Rubric> {
    let parent = match &file.extends {
        Some(parent) => earlier.iter().find(|it| it.stem == *parent).cloned(),
        None => Some(Rubric::default()),
    };
    let parent = parent.ok_or("it extends no rubric whose file sorts before its own")?;
    let mut rubric = Rubric {
        stem,
        name: file.name,
        score_version: file.score_version,
        summary: file.summary,
        cap: file.cap.or(parent.cap),
        ..parent
    };
    rubric.fetch.extend(file.fetch);
    for id in &file.remove {
        rubric.checks.remove(rubric.position(id)?);
    }
    for name in &file.include {
        let rows = read::<ChecksFile>(&format!("checks/{name}"))?.check;
        rows.into_iter().try_for_each(|check| rubric.add(check))?;
    }
    file.check.into_iter().try_for_each(|check| rubric.add(check))?;
    for (id, change) in file.change {
        let position = rubric.position(&id)?;
        change.apply(&mut rubric.checks[position]);
    }
    for (kind, ids) in file.measurement {
        for id in ids {
            rubric.position(&id)?;
            rubric.measurements.insert(id, kind);
        }
    }
    let triggers = rubric.cap.iter().flat_map(|cap| &cap.trigger).map(|it| &it.check);
    let named = rubric.checks.iter().flat_map(|it| it.surface.iter().chain(&it.presumes));
    for id in triggers.chain(named) {
        rubric.position(id)?;
    }
    rubric.checks.iter().try_for_each(Check::verify)?;
    Ok(rubric)
}

impl Rubric {
    pub(crate) fn measurement(&self, id: &str) -> Option<Measurement> {
        let listed = self.measurements.get(id).copied();
        (!self.measurements.is_empty()).then(|| listed.unwrap_or(Measurement::Content))
    }

    fn position(&self, id: &str) -> Result<usize> {
        let position = self.checks.iter().position(|check| check.id == id);
        Ok(position.ok_or_else(|| format!("it has no check {id}"))?)
    }

    fn add(&mut self, check: Check) -> Result<()> {
        if self.position(&check.id).is_ok() {
            return Err(format!("it has the check {} twice", check.id).into());
        }
        let position = match &check.after {
            Some(before) => self.position(before)? + 1,
            None => self.checks.len(),
        };
        self.checks.insert(position, check);
        Ok(())
    }
}

impl Check {
    fn verify(&self) -> Result<()> {
        let Self { id, title, reason, fix, example, .. } = self;
        if [title, reason, fix, example].iter().any(|text| text.trim().is_empty()) {
            return Err(format!("{id} has a blank text").into());
        }
        if self.points == 0 && !self.bonus {
            return Err(format!("{id} has no points, so it must be a bonus").into());
        }
        Ok(())
    }
}

impl Change {
    fn apply(self, check: &mut Check) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        set(&mut check.points, self.points);
        set(&mut check.bonus, self.bonus);
        set(&mut check.rule, self.rule);
        set(&mut check.fix, self.fix);
        set(&mut check.example, self.example);
    }
}
